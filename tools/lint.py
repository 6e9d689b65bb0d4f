"""Runs every formatter check and linter. `./dev lint` builds first, then calls this.

clang-tidy takes minutes, so a source that passed is remembered by the hash of all that could
change the verdict: the tool, its settings, the flags and every file that the source includes.
"""

import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "orrery" / "lint"
TIDY = "clang-tidy-19"
MYPY_OPTIONS = [
    "--strict",
    "--config-file=hosts/python/pyproject.toml",
    f"--cache-dir={BUILD / 'mypy'}",
]


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def project_files(*patterns: str) -> list[str]:
    listed = output_of("git", "ls-files", "--cached", "--others", "--exclude-standard", *patterns)
    return [name for name in listed.splitlines() if (ROOT / name).is_file()]


def passes(*command: str) -> bool:
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


@functools.cache
def content_hash(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()


def includes_by_source() -> dict[Path, list[Path]]:
    """What the compiler read for each source in the last build, the source itself first."""
    includes = {}
    for record in output_of("ninja", "-C", str(BUILD), "-t", "deps").split("\n\n"):
        files = [Path(os.path.normpath(BUILD / line.strip())) for line in record.splitlines()[1:]]
        if files:
            includes[files[0]] = files
    return includes


def verdict_key(source: Path, command: str, includes: list[Path], tool: str) -> str:
    digest = hashlib.sha256((tool + command.replace(str(ROOT), "")).encode())
    settings = [folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(ROOT)]
    for file in includes + [file for file in settings if file.exists()]:
        digest.update(content_hash(file))
    return digest.hexdigest()


def tidy_one(source: Path, key: str) -> bool:
    result = subprocess.run(
        [TIDY, "-p", str(BUILD), "--quiet", str(source)],
        check=False,
        capture_output=True,
        text=True,
    )
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
        return False
    (CACHE / key).touch()
    return True


def tidy(only: list[str]) -> bool:
    CACHE.mkdir(parents=True, exist_ok=True)
    tool = output_of(TIDY, "--version").splitlines()[0]
    includes = includes_by_source()
    ours = {ROOT / name for name in project_files("*.c", "*.cpp") if name.startswith(tuple(only))}

    keys = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source in ours and source not in keys:
            keys[source] = verdict_key(source, entry["command"], includes[source], tool)
    changed = {source: key for source, key in keys.items() if not (CACHE / key).exists()}

    print(f"{TIDY}: {len(changed)} of {len(keys)} sources to check", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(tidy_one, changed, changed.values())))


def main(arguments: list[str]) -> int:
    """Arguments other than --fix are the folders or files to run clang-tidy on; all by default."""
    format_mode = ["-i"] if "--fix" in arguments else ["--dry-run", "--Werror"]
    python = project_files("*.py")
    typed = [name for name in python if not name.startswith("tests/")]
    results = {
        "clang-format": passes(
            "clang-format-19", *format_mode, *project_files("*.c", "*.h", "*.cpp", "*.hpp")
        ),
        "shellcheck": passes("shellcheck", "dev", ".ci/run", *project_files("*.sh")),
        "luacheck": passes("luacheck", "--quiet", "--no-color", *project_files("*.lua")),
        "flake8": passes(sys.executable, "-m", "flake8", "--max-line-length=100", *python),
        "mypy": passes(sys.executable, "-m", "mypy", *MYPY_OPTIONS, *typed),
        "clang-tidy": tidy([name for name in arguments if name != "--fix"] or [""]),
    }
    for name, passed in results.items():
        print(f"{name}: {'ok' if passed else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
