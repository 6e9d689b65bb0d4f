"""arena in each way that it can be run: recorded, in a window, over a network and packed."""

import contextlib
import json
import os
import shutil
import subprocess

import orrery
import pytest
from playing import (
    ARENA,
    BIN,
    COUNTDOWN_TICKS,
    background,
    eventually,
    line_in,
    orrery_json,
    play,
    press,
    way_to_win,
    winner,
)

SMALL = ["--size", "160x90", "--set", "graphics.shadows=false"]
PATIENT = ["--net-timeout", 60]


@pytest.fixture
def display():
    """The environment of a program that is to use an X server of the test's own."""
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-nolisten", "tcp"]
    with background(*server, "-noreset", stdout=subprocess.PIPE) as process:
        number = int(process.stdout.readline())
        yield {**os.environ, "DISPLAY": f":{number}", "ALSOFT_DRIVERS": "null"}


def xdotool(display, *words):
    command = ["xdotool", *words]
    return subprocess.run(command, env=display, check=True, capture_output=True, text=True).stdout


@pytest.fixture
def open_window(display, tmp_path):
    """Opens arena in a small window that has the keyboard, and returns a client of it."""

    def open_one(*options):
        listen = ["--listen", "127.0.0.1:0", "--addr-file", tmp_path / "inspector"]
        command = [BIN / "orrery-studio", "arena", *SMALL, *listen, *options]
        stack.enter_context(background(*command, env=display))
        client = stack.enter_context(orrery.connect(line_in(tmp_path / "inspector")))
        window = xdotool(display, "search", "--sync", "--name", "tick").split()[0]
        xdotool(display, "mousemove", "--window", window, "80", "45")
        xdotool(display, "windowfocus", "--sync", window)
        return client

    with contextlib.ExitStack() as stack:
        yield open_one


def shown(client, element):
    return client[f"{element}/local_hud.text"] if f"{element}/local_hud" in client else ""


def test_a_recording_wins_and_replays(start_host, tmp_path):
    recording = tmp_path / "win.orrec"
    easy = {"match.target": 10, "match.difficulty": "easy"}
    host = start_host("arena", set=easy, options=["--record", recording])
    press(host, "start")
    host.step(COUNTDOWN_TICKS)
    while not winner(host) and host.tick < 3600:
        play(host, 8)
    assert winner(host) == "Orange"
    final_hash = host.hash
    host.close()

    won = 'flow.phase == "won" and orange/robot.wins == 1'
    assert orrery_json("replay", recording, "--expect", won)["hash"] == final_hash
    settings = [word for path, value in easy.items() for word in ("--set", f"{path}={value}")]
    orrery_json("run", "arena", *settings, "--inputs", recording, "--expect", won)


def test_real_keys_win_it_in_the_window(display, open_window):
    host = open_window("--paused", "--set", "match.target=2", "--set", "match.difficulty=easy")

    def step_with(*key_events):
        """The key that steps follows the others, so the tick has seen them all."""
        tick = host.tick
        xdotool(display, *key_events, "key", "period")
        eventually(lambda: host.tick > tick)

    step_with("key", "Return")
    host.step(COUNTDOWN_TICKS)
    held = set()
    while not winner(host) and host.tick < 900:
        x, z = way_to_win(host)
        wanted = {"a d"[x + 1], "w s"[z + 1]} - {" "}
        if wanted != held:
            ups = [word for key in held - wanted for word in ("keyup", key)]
            step_with(*ups, *[word for key in wanted - held for word in ("keydown", key)])
            held = wanted
        host.step(6)
    assert winner(host) == "Orange"
    eventually(lambda: shown(host, "verdict") == "You win!")


def test_two_processes_end_on_the_hash_of_a_local_run(tmp_path):
    def game_with(name, presses):
        folder = shutil.copytree(ARENA, tmp_path / name)
        with open(folder / "game.toml", "a") as scene:
            for player, action, tick, hold, value in presses:
                scene.write(f'\n[[input]]\nplayer = {player}\naction = "{action}"\n')
                scene.write(f"tick = {tick}\nhold = {hold}\nvalue = {value}\n")
        return folder

    charge = [(0, "move_x", 170, 90, 1), (1, "move_x", 180, 90, -1), (1, "dash", 245, 1, 1)]
    online = game_with("online", charge)
    local = game_with("local", charge + [(player, "connected", 1, 999, 1) for player in (0, 1)])
    options = ["--ticks", 300, *PATIENT]
    hosting = ["--net-host", "127.0.0.1:0", "--net-addr-file", tmp_path / "address", "--json"]

    with background(
        BIN / "orrery", "run", online, *options, *hosting, stdout=subprocess.PIPE
    ) as host:
        guest = orrery_json("run", online, *options, "--net-join", line_in(tmp_path / "address"))
        hosted = json.loads(host.communicate()[0])
    alone = orrery_json("run", local, "--ticks", 300, "--expect", "orange/robot.shoved > 0")
    assert guest["hash"] == hosted["hash"] == alone["hash"]


def test_the_title_hosts_a_match_that_starts_when_a_guest_joins(display, open_window):
    host = open_window("--set", "lobby/script.vars.address=127.0.0.1:0", *PATIENT)
    xdotool(display, "key", "h")
    eventually(lambda: shown(host, "network").startswith("Waiting on"))

    address = shown(host, "network").split()[2]
    with background(BIN / "orrery", "run", "arena", "--net-join", address, *PATIENT):
        eventually(lambda: "ping" in shown(host, "network") and host["flow.phase"] == "playing")
    eventually(lambda: "has left" in shown(host, "network"))


def test_a_key_stops_the_wait_for_a_guest(display, open_window):
    host = open_window("--set", "lobby/script.vars.address=127.0.0.1:0")
    xdotool(display, "key", "h")
    eventually(lambda: shown(host, "network").startswith("Waiting on"))
    xdotool(display, "key", "BackSpace")
    eventually(lambda: "H: host" in shown(host, "menu"))

    xdotool(display, "key", "Return")
    eventually(lambda: host["flow.phase"] == "playing")


def test_a_guest_joins_from_the_title_and_hears_as_blue(display, open_window, tmp_path):
    hosting = ["--net-host", "127.0.0.1:0", "--net-addr-file", tmp_path / "address", *PATIENT]
    with background(BIN / "orrery", "run", "arena", *hosting):
        address = line_in(tmp_path / "address")
        guest = open_window("--set", f"lobby/script.vars.address={address}", *PATIENT)
        xdotool(display, "key", "j")

        eventually(lambda: guest["flow.phase"] == "playing")
        eventually(lambda: guest[f"{guest['local_audio.listener']}/robot.title"] == "Blue")
        eventually(lambda: guest["local_camera.position.x"] > 1)


def test_its_packed_folder_runs_after_being_moved(display, tmp_path):
    orrery_json("pack", "arena", "--out", tmp_path / "packed")
    moved = shutil.move(tmp_path / "packed", tmp_path / "elsewhere")

    command = [moved / "arena", *SMALL, "--ticks", "300", "--fps", "2", "--json"]
    finished = subprocess.run(command, env=display, cwd="/", capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    assert "warning" not in finished.stderr
    unpacked = orrery_json("run", "arena", "--ticks", 300)
    assert json.loads(finished.stdout)["hash"] == unpacked["hash"]


def test_it_passes_verify_while_the_bots_play():
    floored = "orange/robot.shoved > 0 or blue/robot.shoved > 0"
    orrery_json("run", "arena", "--ticks", 240, "--expect", floored)
    assert orrery_json("verify", "arena", "--ticks", 240)["ok"]


def test_present_hears_each_press_of_a_remote_player_once(tmp_path):
    (tmp_path / "ear.lua").write_text(
        "return { present = function(self) "
        'self.locals.heard = (self.locals.heard or 0) + (orrery.pressed("ring", 1) and 1 or 0) '
        "end }"
    )
    rings = ", ".join(f'{{ tick = {n}, action = "ring", player = 1 }}' for n in (60, 120, 180))
    (tmp_path / "game.toml").write_text(
        f'actions.ring = []\ninput = [{rings}]\n[[entity]]\nname = "ear"\nscript.file = "ear.lua"'
    )
    playing = [BIN / "orrery", "run", tmp_path, "--ticks", "300", *PATIENT]
    playing += ["--net-sim", "delay=60ms"]
    hosting = ["--net-host", "127.0.0.1:0", "--net-addr-file", tmp_path / "address"]
    hearing = ["--audio", tmp_path / "mix.wav", "--expect", "ear/local_script.vars.heard == 3"]
    with background(*playing, *hosting, *hearing) as host:
        with background(*playing, "--net-join", line_in(tmp_path / "address")):
            assert host.wait(60) == 0
