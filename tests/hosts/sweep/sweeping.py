"""Runs `orrery` in the working directory, as a CI job would."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ORRERY = Path(os.environ["ORRERY_BIN"])
MISBEHAVES = Path(os.environ["ORRERY_TEST_MODULES"]) / "misbehaves.so"
PLUGIN = ["--plugin", MISBEHAVES]

# The ranks stay on this machine, and talk through shared memory. CI jobs often run as root.
MPIRUN = [
    *("mpirun", "--allow-run-as-root", "--host", "localhost:4", "--bind-to", "none", "-np", "4"),
    *("--mca", "plm", "isolated", "--mca", "oob_tcp_if_include", "lo"),
    *("--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "osc", "sm"),
    # Open MPI does not free all that it allocates, which a sanitized build would report.
    *("-x", f"ASAN_OPTIONS={os.environ.get('ASAN_OPTIONS', '')}:detect_leaks=0"),
]
needs_mpi = pytest.mark.skipif(
    not shutil.which("mpirun") or not (ORRERY.parents[1] / "lib/liborrery_mpi.so").exists(),
    reason="Open MPI is not installed, or this build is without it",
)


def trap(way, seeds="1..12", ticks=120):
    """The words of a sweep of trap.toml with random input."""
    return [
        *("sweep", HERE / "trap.toml", *PLUGIN, "--set", f"trap/script.vars.way={way}"),
        *("--seeds", seeds, "--ticks", ticks, "--random-input"),
        *("--assert", "not trap/script.vars.sprung"),
    ]


def start(*words, launcher=(), environment=None, **settings):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    return subprocess.Popen(
        [str(word) for word in (*launcher, ORRERY, *words)],
        env=os.environ | (environment or {}),
        text=True,
        errors="replace",
        **pipes | settings,
    )


def finish(process, status):
    output, errors = process.communicate()
    assert process.returncode == status, output + errors
    return output, errors


def run(*words, status=0, **settings):
    """Returns standard output and standard error."""
    return finish(start(*words, **settings), status)


def result_of(*words, **settings):
    return json.loads(run(*words, "--json", **settings)[0])


def files_in(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def all_results(*words, **settings):
    """The JSON, the JUnit report and the recordings of a sweep, which are then removed."""
    result = result_of(*words, "--out", "out", "--junit", "out/report.xml", **settings)
    files = files_in("out")
    shutil.rmtree("out")
    return result, files


def presses(failure):
    return [(entry["action"], entry["value"]) for entry in failure["shrunk"]["inputs"]]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
