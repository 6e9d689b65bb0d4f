"""Runs clang-tidy on what the build compiles, batch by batch as the compiler does.

That takes minutes, so a batch that passed is remembered by the hash of all that could change the
verdict: the tool, its settings, the flags and every file that the batch includes.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "orrery" / "lint"
TIDY = "clang-tidy-22"


@dataclass
class Batch:
    sources: list[Path]
    flags: list[str]
    includes: list[Path]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def includes_by_object() -> dict[str, list[Path]]:
    """What the compiler read for each object in the last build."""
    includes = {}
    for record in output_of("ninja", "-C", BUILD, "-t", "deps").split("\n\n"):
        title, *lines = record.splitlines() or [""]
        files = [Path(os.path.normpath(BUILD / line.strip())) for line in lines]
        includes[title.partition(": ")[0]] = [file for file in files if file.parent.name != "Unity"]
    return includes


def batches_of(wanted: set[Path]) -> list[Batch]:
    """Each wanted source is in one batch, even if several targets compile it."""
    includes = includes_by_object()
    left = set(wanted)
    batches = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        sources = [Path(entry["file"])]
        if sources[0].parent.name == "Unity":
            names = re.findall(r'#include "(.*)"', sources[0].read_text())
            sources = [Path(os.path.normpath(name)) for name in names]
        sources = [source for source in sources if source in left]
        left -= set(sources)
        words = shlex.split(entry["command"])
        end = words.index("-o")
        if sources:
            batches.append(Batch(sources, words[1:end], includes[words[end + 1]]))
    return batches


@functools.cache
def content_hash(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


@functools.cache
def settings_in(folder: Path) -> str:
    settings = output_of(TIDY, "--dump-config", folder / "any.cpp", "--")
    # It writes some defaults that it refuses to read.
    return re.sub(r".*HungarianPrefix: Off\n", "", settings)


def verdict_file(batch: Batch) -> Path:
    words = " ".join([*batch.flags, *map(str, batch.sources)]).replace(str(ROOT), "")
    digest = hashlib.sha256((version() + settings_in(batch.sources[0].parent) + words).encode())
    for file in batch.includes:
        digest.update(content_hash(file))
    return CACHE / digest.hexdigest()


@functools.cache
def version() -> str:
    return output_of(TIDY, "--version").splitlines()[0]


def check(batch: Batch) -> bool:
    first = batch.sources[0]
    with tempfile.TemporaryDirectory() as folder:
        # The analyser looks into included sources only from a file whose name starts like this.
        unified = Path(folder) / f"UnifiedSource{first.suffix}"
        lines = [f'#include "{source}" // NOLINT(*-include)\n' for source in batch.sources]
        unified.write_text("".join(lines))
        command = [TIDY, "--quiet", f"--config={settings_in(first.parent)}"]
        command += [str(unified if len(batch.sources) > 1 else first), "--", *batch.flags]
        result = subprocess.run(command, cwd=BUILD, check=False, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
        return False
    verdict_file(batch).touch()
    return True


def tidy(sources: list[str]) -> bool:
    CACHE.mkdir(parents=True, exist_ok=True)
    batches = batches_of({ROOT / name for name in sources})
    changed = [batch for batch in batches if not verdict_file(batch).exists()]
    changed.sort(key=lambda batch: -len(batch.sources))

    counts = [sum(len(batch.sources) for batch in group) for group in (changed, batches)]
    print(f"{TIDY}: {counts[0]} of {counts[1]} sources to check", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return bool(batches) and all(list(pool.map(check, changed)))
