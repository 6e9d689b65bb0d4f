"""Runs the programs, and plays arena from outside as a person would."""

import contextlib
import json
import math
import os
import subprocess
import time
from pathlib import Path

from orrery import Ray

SOURCE = Path(__file__).parents[3]
ARENA = SOURCE / "examples/arena"
BIN = Path(os.environ["ORRERY_BIN"]).parent
COUNTDOWN_TICKS = 185
FLOOR_AND_BUMPERS = 1 | 16


def orrery_json(*arguments):
    finished = subprocess.run(
        [BIN / "orrery", *map(str, arguments), "--json"], capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return json.loads(finished.stdout.splitlines()[-1])


@contextlib.contextmanager
def background(*command, **options):
    with subprocess.Popen([str(word) for word in command], text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def line_in(file):
    return eventually(lambda: file.exists() and file.read_text().strip())


def press(host, action, player=0):
    host.input({action: 1}, player=player)
    host.step()
    host.input({action: 0}, player=player)


def sign(distance):
    return (distance > 0.4) - (distance < -0.4)


def way_to_win(host):
    """Which way orange should go along X and Z: to the nearest crystal, or home with enough."""
    here, robot = host["orange/transform.position"], host["orange/robot"]
    rows = host.query("pickup", "transform", where='pickup.kind == "crystal"')
    crystals = [row["transform"]["position"] for row in rows]
    if not crystals or robot["carried"] >= min(5, host["match.target"] - robot["score"]):
        goal = host["orange_pad/transform.position"]
    else:
        goal = min(crystals, key=lambda place: math.dist(place, here))
    return sign(goal[0] - here[0]), sign(goal[2] - here[2])


def play(host, ticks):
    """Fetches crystals, jumps where no floor lies ahead, and dashes at a rival with a load."""
    x, z = way_to_win(host)
    here, there = host["orange/transform.position"], host["blue/transform.position"]
    above = [here[0] + 1.2 * x, 3, here[2] + 1.2 * z]
    ahead = host.cast(Ray(above, [0, -1, 0], distance=4, mask=FLOOR_AND_BUMPERS))
    jump = ahead is None or ahead.point[1] > 0.1
    dash = math.dist(here, there) < 3.5 and host["blue/robot.carried"] > 0
    if dash := dash and host["orange/robot.recharging"] == 0:
        x, z = sign((there[0] - here[0]) / 2), sign((there[2] - here[2]) / 2)
    host.input({"move_x": x, "move_z": z, "jump": int(jump), "dash": int(dash)})
    host.step()
    host.input({"jump": 0, "dash": 0})
    host.step(ticks - 1)


def winner(host):
    """The title of the robot that has won, or None."""
    if host["flow.phase"] != "won":
        return None
    return host[f"{host['match.winner']}/robot.title"]
