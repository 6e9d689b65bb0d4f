"""Checks that every build gives the same bits. `./dev cross` makes the builds, then calls this.

Each build runs each scene and saves it half way, and every other build runs on from that save. All
the runs of a scene must agree on the hash of every tick.
"""

import argparse
import itertools
import os
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SCENE_LIST = ROOT / "tests" / "cross" / "scenes.txt"
SAVES = ROOT / "build-cross-saves"
ORRERY = ROOT / "build" / "bin" / "orrery"
RUN_LIMIT_SECONDS = 600


class CannotCompare(Exception):
    """The scene list is wrong, or a run did not reach its end."""


@dataclass(frozen=True)
class Build:
    name: str
    emulator: tuple[str, ...] = ()

    @property
    def folder(self) -> Path:
        return ROOT / f"build-cross-{self.name}"


@dataclass(frozen=True)
class Scene:
    name: str
    source: str
    ticks: int
    changes: tuple[str, ...]

    @property
    def middle(self) -> int:
        return self.ticks // 2


@dataclass(frozen=True)
class Run:
    """A scene on one build: from its start, or from the save that the run `resumes` made."""

    scene: Scene
    build: Build
    resumes: "Run | None" = None

    def __str__(self) -> str:
        origin = f" from the save of {self.resumes}" if self.resumes else ""
        return self.build.name + origin

    def save(self, tick: int) -> Path:
        origin = f"-from-{self.resumes}" if self.resumes else ""
        return SAVES / f"{self.scene.name}-{tick}-{self.build.name}{origin}.orsave"


@dataclass(frozen=True)
class Trace:
    hashes: dict[int, str]
    seconds: float


def read_scenes(wanted: list[str]) -> list[Scene]:
    scenes: dict[str, Scene] = {}
    for number, line in enumerate(SCENE_LIST.read_text().splitlines(), 1):
        words = shlex.split(line, comments=True)
        if not words:
            continue
        if len(words) < 2 or not words[1].isdecimal() or int(words[1]) < 2:
            raise CannotCompare(f"{SCENE_LIST}:{number}: expected a scene, then 2 or more ticks")
        name = Path(words[0]).stem
        if name in scenes:
            name += f"_{number}"
        source = str(SCENE_LIST.parent / words[0]) if words[0].endswith(".toml") else words[0]
        scenes[name] = Scene(name, source, int(words[1]), tuple(words[2:]))

    if not scenes:
        raise CannotCompare(f"{SCENE_LIST} lists no scene")
    for name in wanted:
        if name not in scenes:
            raise CannotCompare(f'there is no scene "{name}"; there are {", ".join(scenes)}')
    return [scene for name, scene in scenes.items() if name in wanted or not wanted]


def execute(run: Run, last_tick: int, save_tick: int) -> Trace:
    scene = run.scene
    source = run.resumes.save(scene.middle) if run.resumes else scene.source
    changes = () if run.resumes else scene.changes
    runner = run.build.folder / "bin" / "orrery-cross"
    words = [*run.build.emulator, runner, source, last_tick, save_tick, run.save(save_tick)]
    command = [*map(str, words), *changes]
    environment = {**os.environ, "ORRERY_PLUGIN_PATH": str(run.build.folder / "tests" / "modules")}

    start = time.monotonic()
    try:
        result = subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=RUN_LIMIT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise CannotCompare(f"{scene.name}: {run} did not run: {error}") from error
    if result.returncode != 0:
        raise CannotCompare(
            f"{scene.name}: {run} ended with status {result.returncode}\n{result.stderr.rstrip()}"
        )

    hashes = {int(tick): value for tick, value in map(str.split, result.stdout.splitlines())}
    if list(hashes) != list(range(scene.middle if run.resumes else 0, last_tick + 1)):
        raise CannotCompare(f"{scene.name}: {run} did not print the hash of every tick")
    return Trace(hashes, time.monotonic() - start)


def trace_all(runs: list[Run]) -> dict[Run, Trace]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        traces = pool.map(lambda run: execute(run, run.scene.ticks, run.scene.middle), runs)
        return dict(zip(runs, traces))


def first_difference(expected: Trace, actual: Trace) -> int | None:
    differing = (tick for tick, value in actual.hashes.items() if value != expected.hashes[tick])
    return next(differing, None)


def explain(a: Run, b: Run, tick: int) -> str:
    """Saves both worlds at the tick, and has `orrery diff` name the field if it is built."""
    for run in a, b:
        execute(run, tick, tick)
    command = [os.path.relpath(ORRERY), "diff", *(os.path.relpath(r.save(tick)) for r in (a, b))]
    lines = [f"{a.scene.name}: {b} first differs from {a} at tick {tick}"]
    if ORRERY.exists():
        result = subprocess.run(command, capture_output=True, text=True)
        lines += [f"$ {shlex.join(command)}", *(result.stdout + result.stderr).splitlines()]
    else:
        lines += [f"To name the field: ./dev build && {shlex.join(command)}"]
    return "\n    ".join(lines)


def differences(reference: Run, traces: dict[Run, Trace]) -> dict[Run, int]:
    """The runs that stray from the reference, each with the first tick at which it does."""
    ticks = {run: first_difference(traces[reference], trace) for run, trace in traces.items()}
    return {run: tick for run, tick in ticks.items() if tick is not None}


def check(scene: Scene, builds: list[Build]) -> tuple[list[str], list[str]]:
    """Returns the scene's row of the table, and a report for each difference."""
    fresh = [Run(scene, build) for build in builds]
    reference = fresh[0]
    traces = trace_all(fresh)
    strays = differences(reference, traces)

    # Builds that differ from the start would only repeat that difference from each other's saves.
    saves = "not tried"
    if not strays:
        pairs = itertools.permutations(fresh, 2)
        resumed = [Run(scene, loader.build, saver) for saver, loader in pairs]
        strays = differences(reference, traces | trace_all(resumed))
        saves = f"{len(resumed) - len(strays)} of {len(resumed)} agree"

    cells = [f"{trace.hashes[scene.ticks]} {trace.seconds:.2f} s" for trace in traces.values()]
    row = [scene.name, str(scene.ticks), *cells, saves, "DIFFERS" if strays else "same"]
    return row, [explain(reference, run, tick) for run, tick in strays.items()]


def print_table(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())


def builds_with(arm_root: Path) -> list[Build]:
    """The first is the one that the others are compared with."""
    libraries = f"{arm_root}/usr/lib/aarch64-linux-gnu:{arm_root}/lib/aarch64-linux-gnu"
    qemu = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-E", f"LD_LIBRARY_PATH={libraries}")
    return [Build("gcc"), Build("clang"), Build("aarch64", qemu)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arm-root", type=Path, required=True, help="where Arm's libraries lie")
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help="all that are listed by default")
    arguments = parser.parse_args()
    builds = builds_with(arguments.arm_root)

    shutil.rmtree(SAVES, ignore_errors=True)
    SAVES.mkdir()
    try:
        results = [check(scene, builds) for scene in read_scenes(arguments.scenes)]
    except CannotCompare as error:
        print(error, file=sys.stderr)
        return 2

    heading = ["scene", "ticks", *(build.name for build in builds), "saves", "result"]
    print_table([heading, *(row for row, _ in results)])
    reports = [report for _, reports in results for report in reports]
    for report in reports:
        print(f"\n{report}")
    return 1 if reports else 0


if __name__ == "__main__":
    sys.exit(main())
