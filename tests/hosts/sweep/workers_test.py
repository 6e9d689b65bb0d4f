"""Who runs a seed, and when, changes no result."""

import contextlib
import os
import pty
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from sweeping import (
    HERE,
    MPIRUN,
    ORRERY,
    all_results,
    eventually,
    files_in,
    finish,
    needs_mpi,
    result_of,
    run,
    start,
    trap,
)

MIXED = [*trap("mixed", "1..40"), "--keep", 2]
LEDGER = Path("out/unfinished.jsonl")


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    """What one worker makes of MIXED, when nothing interrupts it."""
    with contextlib.chdir(tmp_path_factory.mktemp("alone")):
        return all_results(*MIXED, "--workers", 1, status=3)


@pytest.mark.parametrize("fixed", [("--seed", 5), ("--set", "seed=5")])
def test_a_given_seed_fixes_the_world(fixed):
    plain = result_of("run", "balls", "--seed", 5, "--ticks", 0)
    still = result_of("sweep", "balls", "--seeds", "1..2", "--ticks", 0, "--random-input", *fixed)
    assert set(still["hashes"].values()) == {plain["hash"]}


def test_each_hash_is_that_of_a_run_with_the_seed():
    result = result_of("sweep", "balls", "--seeds", "7..9", "--ticks", 20)
    assert (result["ok"], result["runs"], result["failures"]) == (True, 3, [])
    for seed in ("7", "8", "9"):
        plain = result_of("run", "balls", "--seed", seed, "--ticks", 20)
        assert result["hashes"][seed] == plain["hash"]
    assert len(set(result["hashes"].values())) == 3 and os.listdir() == []
    threaded = result_of("sweep", "balls", "--seeds", "7..9", "--ticks", 20, "--threads", 2)
    assert threaded == result


def test_a_save_is_swept_with_random_input():
    result_of("run", "balls", "--ticks", 10, "--save", "start.orsave")
    words = ["sweep", "start.orsave", "--seeds", "1..6", "--ticks", 100]
    assert "add --random-input" in run(*words, status=2)[1]
    result = result_of(*words, "--random-input", "--assert", "tick < 110", "--keep", 1, status=1)
    assert len(set(result["hashes"].values())) > 1
    assert [failure["tick"] for failure in result["failures"]] == [110] * 6
    assert result_of("replay", result["causes"][0]["recording"], status=1)["tick"] == 110


def test_results_are_the_same_with_any_number_of_workers(alone):
    assert len(alone[1]) > 5
    assert all_results(*MIXED, "--workers", 2, status=3) == alone
    assert all_results(*MIXED, "--workers", 5, status=3) == alone


@needs_mpi
def test_four_ranks_share_the_seeds_and_give_the_same_results(alone):
    assert all_results(*MIXED, launcher=MPIRUN, status=3) == alone


@needs_mpi
def test_ranks_report_bad_input_once():
    errors = run("sweep", "no_such_scene", "--seeds", "1..9", launcher=MPIRUN, status=2)[1]
    assert len([line for line in errors.splitlines() if "no_such_scene" in line]) == 1


def test_a_launched_build_without_mpi_refuses_unless_told_to_sweep_alone():
    launched = {"OMPI_COMM_WORLD_SIZE": "4"}
    words = ["sweep", "balls", "--seeds", "1", "--ticks", "1"]
    assert result_of(*words, "--no-mpi", environment=launched)["runs"] == 1

    Path("bin").mkdir()
    command = [shutil.copy(ORRERY, "bin"), *words]
    refused = subprocess.run(command, env=os.environ | launched, capture_output=True, text=True)
    shutil.rmtree("bin")
    assert refused.returncode == 2
    assert "liborrery_mpi.so" in refused.stderr and "--no-mpi" in refused.stderr


def stalled_sweep(*words, launcher=()):
    """Starts a sweep that cannot get past seed 31, and waits for seed 7 and a recording."""
    stall = {"ORRERY_TEST_STALL": "31"}
    words = [*words, "--workers", 1, "--out", "out"]
    process = start(*words, launcher=launcher, environment=stall, start_new_session=True)
    for mark in ('{"seed":7,', '"is_recorded"'):
        eventually(lambda: LEDGER.exists() and mark in LEDGER.read_text())
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_sweep_resumes_and_runs_no_seed_again(alone, number):
    process = stalled_sweep(*MIXED)
    assert "another sweep is using out" in run(*MIXED, "--out", "out", status=2)[1]
    os.killpg(process.pid, number)  # As a terminal or a scheduler does, to every process.
    errors = finish(process, -number if number == signal.SIGKILL else 128 + number)[1]
    assert ("the same command resumes" in errors) == (number != signal.SIGKILL)

    with LEDGER.open("a") as ledger:
        ledger.write('{"verdicts":[{"seed":31,"ha')
    if number == signal.SIGTERM:
        for recording in Path("out").glob("*.orrec"):
            recording.unlink()
    passed = min(set(range(1, 41)) - {failure["seed"] for failure in alone[0]["failures"]})
    assert f'{{"seed":{passed},' in LEDGER.read_text()
    stall = {"ORRERY_TEST_STALL": str(passed)}
    assert all_results(*MIXED, "--workers", 2, environment=stall, status=3) == alone


@needs_mpi
def test_a_sweep_that_ranks_began_is_finished_by_one_process(alone):
    process = stalled_sweep(*MIXED, launcher=MPIRUN)
    process.terminate()
    process.communicate()
    assert LEDGER.exists()
    assert all_results(*MIXED, status=3) == alone


def test_a_sweep_that_differs_does_not_resume_and_loses_nothing():
    for name in ("trap.toml", "trap.lua"):
        shutil.copy(HERE / name, name)
    words = ["sweep", "trap.toml", *MIXED[2:]]
    process = stalled_sweep(*words)
    process.terminate()
    finish(process, 143)
    kept = files_in("out")

    words += ["--out", "out"]
    assert "differs in: --assert;" in run(*words, "--assert", "tick < 999", status=2)[1]
    with open("trap.lua", "a") as script:
        script.write("-- Changed.\n")
    errors = run(*words, status=2)[1]
    assert "trap.lua" in errors and "--restart" in errors
    assert files_in("out") == kept

    assert "resuming" not in run(*words, "--restart", status=3)[1]
    assert not LEDGER.exists()


def test_a_terminal_gets_a_progress_bar_and_a_log_none():
    words = trap("none", "1..20")
    reader, terminal = pty.openpty()
    process = start(*words, stderr=terminal, environment={"TERM": "xterm"})
    assert process.communicate()[0] == "20 runs, no failure\n"
    shown = os.read(reader, 65536).decode()
    os.close(terminal)
    os.close(reader)
    assert shown.startswith("\r[") and " of 20 seeds, 0 failed" in shown
    assert shown.endswith("\r\x1b[K")
    assert "\r" not in run(*words)[1]


@pytest.mark.parametrize(
    "words, message",
    [
        ("balls", "say which seeds to run"),
        ("balls --seeds 9..1", "did you mean 1..9?"),
        ("balls --seeds 1-9", "such as 1..1000"),
        ("balls --seeds 0..1000000", "at most 1000000 seeds"),
        ("balls --seeds 1..2 --workers 1001", "from 1 to 1000"),
        ("balls --seeds 1..2 --keep 10001", "from 0 to 10000"),
        ("balls --seeds 1..2 --shrink-runs 1000001", "from 0 to 1000000"),
        ("balls --seeds 1..2 --tick-limit 0,5", 'from 0.05 to 86400, not "0,5"'),
        ("balls --seeds 1..2 --seed 3", "every run would be the same"),
        ("balls --seeds 1..2 --players 2", "without --random-input"),
        ("balls --seeds 1..2 --random-input --action spwan", 'did you mean "spawn"'),
        ("balls --seeds 1..2 --random-input --ticks 99999999", "250000 action-seconds"),
        ("balls --seeds 1..2 --assert physics.gravty<0", 'did you mean "gravity"'),
        ("balls --seeds 1..2 --assert nobody/transform.position.y<0", "nobody"),
        ("balls --seeds 1..2 --set balls.cuont=1", 'did you mean "count"'),
        ("balls --seeds 1..2 --junit gone/report.xml", "cannot write gone/report.xml"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(words, message):
    assert message in run("sweep", *words.split(), status=2)[1]
    assert os.listdir() == []
