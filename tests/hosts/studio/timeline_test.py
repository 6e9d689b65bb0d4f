"""The timeline and the history, in the real window."""

import os
from pathlib import Path

import orrery
import pytest
from desk import eventually

MODULES = Path(os.environ["ORRERY_TEST_MODULES"])

DROP = """
[actions]
jump = ["key:j"]

[[entity]]
name = "floor"
collider = { shape = "box", half_extents = [50, 0.5, 50] }

[[entity]]
name = "ball"
transform = { position = [0, 9, 0] }
body = {}
collider = { restitution = 0.8 }
"""


def play(host, stride):
    """Makes 600 ticks with an input and an edit, and returns the hash after each stride."""
    hashes = [host.hash]
    for tick in range(0, 600, stride):
        if tick == 150:
            host.input({"jump": 1})
        if tick == 450:
            host["physics.gravity.x"] = 2
        hashes.append(host.step(stride).hash)
    return hashes


@pytest.fixture
def hashes(tmp_path):
    """Of each tick of drop.toml in a headless run, which is recorded in drop.orrec."""
    (tmp_path / "drop.toml").write_text(DROP)
    options = ["--record", tmp_path / "drop.orrec"]
    with orrery.start(tmp_path / "drop.toml", options=options) as host:
        return play(host, 1)


def test_scrubbing_back_and_resuming_comes_to_the_same_hash(open_desk, hashes):
    desk = open_desk("drop.toml")
    host = desk.host
    play(host, 150)
    assert not desk.shows("Take control")

    desk.drag(desk.place("Whole run", across=0.9), desk.place("Whole run", across=0.2))
    tick = host.tick
    assert abs(tick - 120) <= 1 and host.hash == hashes[tick]
    desk.key("comma")
    assert host.hash == hashes[tick - 1]
    desk.point(desk.place("Whole run", across=0.75))
    assert desk.shows("Tick 451: set physics.gravity.x = 2")

    desk.click("History")
    desk.click("Breakpoint")
    desk.type("tick == 600")
    desk.click("Speed")
    desk.click("10×")
    desk.click("Play or pause")
    desk.wait_for("Breakpoint hit")
    assert (host.hash, host.status().speed) == (hashes[600], 10)
    desk.click("Delete tick == 600")
    assert host.breakpoints() == []

    desk.click("Path")
    desk.type("ball/transform.position")
    desk.click(desk.place("Plot of ball/transform.position", across=0.4))
    assert 100 < host.tick < 300 and host.hash == hashes[host.tick]
    desk.click("To the end")
    desk.click("Path")
    desk.type("physics.gravity", enter=False)
    desk.click("Why?")
    desk.click("Go to tick 451")
    assert desk.shows('By a "set" command') and host.hash == hashes[451]

    desk.click("Take control")
    assert host.status().last_tick == 451 and not desk.shows("Take control")


def test_a_recording_is_scrubbed_over_its_whole_length(open_desk, hashes):
    desk = open_desk("drop.orrec")
    host = desk.host
    desk.point(desk.place("Whole run", across=0.25))
    assert desk.shows("Tick 151: input jump = 1")

    # A key that is held meanwhile must not change the recorded run.
    desk.xdotool("keydown", "j")
    desk.click(desk.place("Whole run", across=0.1))
    eventually(lambda: abs(host.tick - 60) <= 1, "the seek")
    assert host.hash == hashes[host.tick]
    desk.xdotool("keyup", "j")
    desk.click("To the end")
    eventually(lambda: host.tick == 600, "the end")
    assert host.hash == hashes[600]
    desk.drag(desk.place("Whole run", across=0.8), desk.place("Whole run", across=0.5))
    assert abs(host.tick - 300) <= 1 and host.hash == hashes[host.tick]

    width = desk.locate("Whole run")["width"]
    desk.click("Ruler", button=4, times=2)
    assert desk.locate("Whole run")["width"] > 1.9 * width
    desk.click("Take control")
    tick = host.tick
    desk.click("To the end")
    assert host.tick == tick


def test_a_fault_is_shown_with_its_blame(open_desk, tmp_path):
    (tmp_path / "gauge.toml").write_text('entity = [{ name = "meter", gauge = { from_tick = 3 } }]')
    desk = open_desk("gauge.toml", "--plugin", MODULES / "writes_nan.so")
    desk.click("Start")
    desk.click("Details")
    assert desk.host.tick == 2
    assert desk.shows("Module: writes_nan") and desk.shows("Field: gauge.level")
