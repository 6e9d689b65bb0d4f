"""Opening and saving, and what keeps work from being lost."""

import json
import signal
import subprocess

from desk import BIN, eventually

SCENE = """# A crate to move about.
[actions]
push = ["key:d"]

[[entity]]
name = "crate"    # the only one
collider = { shape = "box" }
model = {}

[[entity]]
name = "spare"
transform = { position = [0, 0, -3] }
"""


def scene_in(folder):
    (folder / "yard.toml").write_text(SCENE)
    return folder / "yard.toml"


def duplicate_the_crate(desk):
    desk.click("View")
    desk.key("ctrl+d")
    eventually(lambda: "crate_2/collider" in desk.host)


def headless_hash(*words):
    command = [BIN / "orrery", "run", *map(str, words), "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["hash"]


def test_unsaved_work_outlasts_a_crash_and_is_asked_about_on_exit(open_desk, tmp_path):
    scene = scene_in(tmp_path)
    desk = open_desk(scene)
    duplicate_the_crate(desk)
    edited = desk.host.hash
    desk.process.send_signal(signal.SIGKILL)
    desk.close()
    assert scene.read_text() == SCENE

    desk = open_desk(scene)
    desk.click("Restore")
    assert desk.host.hash == edited

    desk.key("ctrl+q")
    desk.click("Cancel")
    desk.key("ctrl+q")
    desk.xdotool("mousemove", *map(round, desk.place("Save")), "click", 1)
    assert desk.process.wait(60) == 0
    assert "# the only one" in scene.read_text()
    assert headless_hash(scene, "--ticks", 0) == edited
    assert not list((tmp_path / "state/orrery/drafts").iterdir())


def test_a_scene_that_fails_to_load_shows_why_and_leaves_the_world_alone(open_desk, tmp_path):
    (tmp_path / "broken.toml").write_text('[[entity]]\nmodel = { file = "missing.glb" }\n')
    (tmp_path / "needy.toml").write_text('plugins = ["absent"]\n')
    desk = open_desk(scene_in(tmp_path))
    before = desk.host.step(5).hash

    for name, cause in (("broken.toml", "missing.glb"), ("needy.toml", '"absent"')):
        desk.key("ctrl+o")
        desk.type(name)
        assert cause in desk.log
        desk.click("error")
        assert (desk.host.tick, desk.host.hash) == (5, before)


def test_a_moment_is_saved_and_opened_while_a_client_stays_connected(open_desk, tmp_path):
    desk = open_desk("stack2d")
    moment = desk.host.step(20).hash
    desk.menu("File", "Save this moment…")
    desk.key("Return")
    assert headless_hash(tmp_path / "stack2d-20.orsave", "--ticks", 0) == moment

    desk.key("ctrl+n")
    assert desk.host.status().entities == 1
    desk.key("ctrl+o")
    desk.type("stack2d-20.orsave")
    assert desk.host.hash == moment
    assert desk.host.step(5).hash == headless_hash("stack2d", "--ticks", 25)


def test_a_scene_saved_in_another_folder_still_finds_its_files(open_desk, tmp_path):
    for folder in ("here", "there"):
        (tmp_path / folder).mkdir()
    (tmp_path / "here/idle.lua").write_text("return {}")
    (tmp_path / "here/a.toml").write_text('[[entity]]\nscript = { file = "idle.lua" }\n')
    desk = open_desk(tmp_path / "here/a.toml", "--seed", "9")
    desk.key("ctrl+shift+s")
    desk.type("../there/b")
    assert headless_hash(tmp_path / "there/b.toml", "--ticks", 0) == desk.host.hash


def test_no_key_sticks_and_typing_does_not_reach_the_game(open_desk, tmp_path):
    (tmp_path / "count.lua").write_text(
        'return { tick = function(self) self.vars.push = orrery.input("push") end }'
    )
    (tmp_path / "keys.toml").write_text(
        SCENE + '[[entity]]\nname = "meter"\nscript = { file = "count.lua" }\n'
    )
    desk = open_desk(tmp_path / "keys.toml")
    root = desk.xdotool("search", "--maxdepth", 0, "--name", "").split()[0]

    def pushed():
        desk.settle()
        desk.host.step(3)
        return desk.host["meter/script.vars.push"]

    desk.xdotool("keydown", "d")
    assert pushed() == 1
    desk.xdotool("windowsize", desk.window, 900, 560, "keyup", "d")
    assert pushed() == 0

    for leave, come_back in (
        (["windowfocus", root], ["windowfocus", desk.window]),
        (
            ["windowunmap", desk.window],
            ["windowmap", "--sync", desk.window, "windowfocus", desk.window],
        ),
    ):
        desk.xdotool("keydown", "d")
        assert pushed() == 1
        desk.xdotool(*leave)
        desk.xdotool("keyup", "d")
        assert pushed() == 0
        desk.xdotool(*come_back)

    desk.key("ctrl+o")
    desk.xdotool("keydown", "d")
    assert pushed() == 0
    desk.xdotool("keyup", "d")


def test_edits_in_a_run_are_asked_about_and_a_changed_file_is_not_overwritten(open_desk, tmp_path):
    scene = scene_in(tmp_path)
    desk = open_desk(scene)
    duplicate_the_crate(desk)
    scene.write_text(SCENE + "# from a text editor\n")
    desk.key("ctrl+s")
    desk.wait_for("File name")
    desk.key("Escape")
    assert "text editor" in scene.read_text()

    desk.host.step(3)
    desk.key("ctrl+d")
    moment = desk.host.hash
    desk.key("ctrl+q")
    desk.click("Save")
    desk.key("Return")
    assert headless_hash(tmp_path / "yard-3.orsave", "--ticks", 0) == moment
    desk.xdotool("mousemove", *map(round, desk.place("Discard")), "click", 1)
    assert desk.process.wait(60) == 0


def test_a_recording_starts_again_with_an_edited_scene(open_desk, tmp_path):
    desk = open_desk(scene_in(tmp_path), "--record", "run.orrec")
    duplicate_the_crate(desk)
    last = desk.host.step(10).hash
    desk.host.quit()
    assert desk.process.wait(60) == 0
    command = [BIN / "orrery", "replay", tmp_path / "run.orrec", "--json"]
    replay = subprocess.run(command, check=True, capture_output=True)
    assert json.loads(replay.stdout)["hash"] == last
