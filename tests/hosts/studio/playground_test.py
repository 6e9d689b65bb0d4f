"""The playground, its proof and the tour, in the real window."""

import json
import os
import subprocess
from pathlib import Path

from desk import eventually

MODULES = Path(os.environ["ORRERY_TEST_MODULES"])

GAUGE = """
[[entity]]
name = "meter"
gauge = { from_tick = 7 }
"""


def headless_hash(*arguments):
    command = [os.environ["ORRERY_BIN"], "run", "--json", *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["hash"]


def run_proof(desk, tick):
    desk.click("Proof tick")
    desk.type(str(tick))
    desk.click("Run proof")
    eventually(lambda: any(map(desk.shows, ["MATCH", "MISMATCH", "FAILED"])), "a verdict")


def test_the_proof_matches_a_headless_run_and_then_the_run_on_screen(open_desk):
    desk = open_desk("balls", "--set", "balls.count=3")
    host = desk.host
    desk.click("Seed")
    desk.type("7")
    run_proof(desk, 90)
    plain = headless_hash("balls", "--set", "balls.count=3", "--seed", 7, "--ticks", 90)
    assert desk.shows("MATCH") and desk.shows(f"Run 1: {plain}") and desk.shows(f"Run 2: {plain}")
    assert host.tick == 0

    desk.click("Step once")
    before = host.status()
    desk.click("Spawn ten")
    assert (before.tick, host.status().entities) == (1, before.entities + 10)
    desk.key("ctrl+z")
    assert host.hash == before.hash
    desk.key("ctrl+y")
    desk.click(desk.place("Gravity", across=0.99))
    assert host["physics.gravity.y"] > 4
    meddled = host.step(89).hash
    assert meddled != plain

    desk.menu("Run", "Run proof")
    desk.wait_for(f"Run 2: {meddled}")
    assert desk.shows("MATCH") and desk.shows("Same as on screen")

    host.add_breakpoint("tick == 90")
    desk.click("Replay from seed")
    eventually(lambda: host.breakpoints()[0].hits == 1, "the replay")
    assert host.hash == meddled
    desk.click("Reset")
    assert host.step(90).hash == plain


def test_the_proof_blames_a_faulty_plugin(open_desk, tmp_path):
    (tmp_path / "gauge.toml").write_text(GAUGE)
    desk = open_desk("gauge.toml", "--plugin", MODULES / "thread_sum.so")
    desk.click("Run proof")
    desk.wait_for("MISMATCH")
    facts = ["Tick: 7", "Module: thread_sum", "System: sum", "Entity: meter", "Field: gauge.level"]
    assert [fact for fact in facts if not desk.shows(fact)] == []
    assert not desk.shows("MATCH")


def test_the_tour_blocks_nothing_and_is_remembered(open_desk, tmp_path):
    desk = open_desk("balls", "--set", "balls.count=3", tour=True)
    assert desk.shows("Welcome to Orrery")
    desk.click("Next")
    assert desk.shows("One number for the whole world")

    entities = desk.host.status().entities
    desk.click("Count")
    desk.type("1000001")
    assert desk.shows("Refusal") and desk.host.status().entities == entities
    desk.click("Count")
    desk.type("5")
    assert not desk.shows("Refusal") and desk.host.status().entities == entities + 2

    assert not (tmp_path / "state/orrery/toured").exists()
    desk.click("Skip")
    assert not desk.shows("Next") and (tmp_path / "state/orrery/toured").exists()
    desk.menu("Help", "Tour")
    assert desk.shows("Welcome to Orrery")
