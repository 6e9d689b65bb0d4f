"""A rare bug, planted in a copy of arena, is found and shrunk."""

import shutil
from pathlib import Path

import pytest
from sweeping import HERE, MPIRUN, all_results, needs_mpi, presses, result_of, run

SWEEP = ["sweep", "arena", "--random-input", "--players", 2, "--ticks", 200]

# The bug strikes about one seed in 250. These are around one in which it strikes late.
SEEDS = "439..539"
FEW_SEEDS = "439..446"


@pytest.fixture(autouse=True)
def arena(in_an_empty_folder):
    shutil.copytree(HERE.parents[2] / "examples/arena", "arena")
    robot = Path("arena/scripts/robot.lua")
    sound = robot.read_text()
    assert sound.endswith("return M\n")
    robot.write_text(sound.removesuffix("return M\n") + (HERE / "planted_bug.lua").read_text())


def test_the_bug_is_found_among_a_hundred_seeds_and_shrunk_to_its_three_presses():
    result = result_of(*SWEEP, "--seeds", SEEDS, status=3)
    (failure,) = result["failures"]
    assert result["runs"] > 100 and failure["input_count"] >= 200
    assert presses(failure) == [("jump", 1), ("dash", 1), ("back", 1)]
    assert "combination" in run("replay", failure["recording"], status=3)[1]

    shutil.rmtree("arena")
    run("run", "arena", "--inputs", failure["recording"])


@needs_mpi
def test_one_worker_two_and_four_ranks_agree():
    words = [*SWEEP, "--seeds", FEW_SEEDS]
    alone = all_results(*words, "--workers", 1, status=3)
    assert all_results(*words, "--workers", 2, status=3) == alone
    assert all_results(*words, launcher=MPIRUN, status=3) == alone
