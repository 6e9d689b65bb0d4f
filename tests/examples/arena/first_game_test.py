"""The template of a game plays as docs/first-game.md says."""

import json
from pathlib import Path

import pytest
from playing import SOURCE, eventually, orrery_json, sign

PAGE = (SOURCE / "docs/first-game.md").read_text()


@pytest.fixture
def game(tmp_path):
    orrery_json("new", "game", tmp_path / "coins")
    return tmp_path / "coins"


def test_the_language_server_finds_the_annotations(game):
    (library,) = json.loads((game / ".luarc.json").read_text())["workspace.library"]
    assert "---@meta" in (Path(library) / "orrery.lua").read_text()
    assert (game / "README.md").read_text().startswith("# coins\n")


def test_ten_coins_win_it_and_a_rewind_takes_them_back(game, start_host):
    host = start_host(game)
    host.despawn("blue")
    while "wins" not in host["rules/hud.text"] and host.tick < 3600:
        coin = host.query("trigger", "transform")[0]["transform"]["position"]
        here = host["orange/transform.position"]
        x, z = (sign(2 * (coin[axis] - here[axis])) for axis in (0, 2))
        host.input({"move_x": x, "move_z": z})
        host.step(4)
    assert (host["rules/hud.text"], host["orange/script.vars.coins"]) == ("orange wins!", 10)
    assert host.why("orange/script.vars.coins").module == "script"

    host.back(120)
    assert host["orange/script.vars.coins"] < 10


def test_the_pages_edit_doubles_the_speed_of_a_running_robot(game, start_host):
    host = start_host(game, options=["--watch"])
    host.input({"move_z": 1})
    host.step(10)
    assert host["orange/character.walk.z"] == 5

    speed = "move * self.vars.speed"
    assert f"`{speed}`" in PAGE
    script = game / "player.lua"
    script.write_text(script.read_text().replace(speed, speed + " * 2"))
    eventually(lambda: host.step() and host["orange/character.walk.z"] == 10)
