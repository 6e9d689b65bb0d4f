"""The tree of entities, the property grid and the menu Add."""

import base64
import json
import math
import struct
import subprocess
import tomllib
import wave

import pytest
from desk import BIN

# Tall, so that the grid seldom scrolls.
SIZE = (700, 900)

LAMP = """[[entity]]
name = "post"
transform = { position = [0, 1, 0] }
collider = { shape = "capsule", radius = 0.1, half_height = 0.9 }

[[entity]]
name = "bulb"
parent = "post"
transform = { position = [0, 1.1, 0] }
light = { kind = "point" }

[[entity]]
name = "sign"
transform = { position = [1, 2, 0] }
"""

YARD = """[[entity]]
name = "floor"
transform = { position = [0, -0.5, 0] }
collider = { shape = "box", half_extents = [8, 0.5, 8] }

[[entity]]
name = "post"
transform = { position = [3, 1, 0], euler_degrees = [0, 90, 0] }
collider = { radius = 0.25 }

[[entity]]
name = "ball"
transform = { position = [3, 4, 2] }
collider = {}
body = {}
"""

GADGET = """return { components = { gadget = {
  count = { type = "integer", default = 1 },
  share = { type = "number", default = 0.5, min = 0, max = 1 },
  on = false,
  mood = { type = "enum", values = { "calm", "wild" } },
  tint = { type = "color" },
  friend = { type = "entity" },
  note = "",
  extra = { type = "any" },
} } }
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def enter(desk, field, text):
    desk.click(field)
    desk.type(text)


def choose(desk, target, *items):
    desk.click(target, button=3)
    for item in items:
        desk.click(item)


def add_component(desk, name):
    desk.click("Add a component")
    desk.type(name)


def names(desk):
    return [row.name for row in desk.host.query("name")]


def headless_hash(scene, ticks):
    command = [BIN / "orrery", "run", scene, "--ticks", str(ticks), "--json"]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["hash"]


def saved(desk, file):
    desk.key("ctrl+s")
    return tomllib.loads(file.read_text())


def test_a_scene_that_is_built_and_saved_runs_headless_to_the_same_hash(open_desk, tmp_path):
    write(tmp_path, {"yard.toml": YARD, "prefabs/lamp.toml": LAMP})
    desk = open_desk("yard.toml", size=SIZE)
    host = desk.host
    desk.menu("File", "New scene")
    desk.click("Entities")

    desk.menu("Add", "Dynamic body", "Box")
    assert host["box/transform.position.y"] == 0.5, "it rests on the floor"
    enter(desk, "transform.position.x", "2\t3\t-1")
    enter(desk, "transform.rotation.y", "30")
    enter(desk, "name.text", "50% ##off")
    desk.key("ctrl+d")
    enter(desk, "transform.position.y", "5")

    desk.click("Add an entity")
    desk.click("Prefab")
    desk.click("prefabs/lamp.toml")
    enter(desk, "transform.position.x", "-3\t1\t0")
    desk.click("Entity lamp.sign")
    enter(desk, "transform.position.x", "-1")
    assert host["lamp.sign/transform.position"] == [-1, 2, 0]

    desk.menu("Add", "Emitter", "Fire")
    enter(desk, "transform.position.x", "-3\t2.5\t0")
    desk.drag("Entity fire", "Entity lamp")
    desk.menu("Add", "Empty")
    with_empty = host.hash
    choose(desk, "Entity empty", "Delete")
    without_empty = host.hash
    desk.key("ctrl+z")
    assert host.hash == with_empty != without_empty
    desk.key("ctrl+y")
    assert host.hash == without_empty
    choose(desk, "Entity 50% ##off", "Move to a layer", "A new layer")
    desk.type("props")

    desk.key("ctrl+s")
    desk.type("built")
    box = {"body": {}, "collider": {"shape": "box"}, "model": {"color": [0.85, 0.42, 0.1]}}
    _, first, second, lamp, fire = tomllib.loads((tmp_path / "built.toml").read_text())["entity"]
    assert first.pop("transform") == {"position": [2, 3, -1], "euler_degrees": [0, 30, 0]}
    assert second.pop("transform") == {"position": [2, 5, -1], "euler_degrees": [0, 30, 0]}
    assert first == {"name": "50% ##off", "layer": "props"} | box
    assert second == {"name": "50% ##off_2"} | box
    assert lamp == {
        "name": "lamp",
        "prefab": "prefabs/lamp.toml",
        "transform": {"position": [-3, 1, 0]},
        "children": {"sign": {"transform": {"position": [2, 2, 0]}}},
    }
    assert (fire["parent"], fire["transform"]) == ("lamp", {"position": [0, 1.5, 0]})

    assert host.step(150).hash == headless_hash(tmp_path / "built.toml", 150) != without_empty
    assert host["50% ##off/transform.position.y"] < 1, "the box has fallen"


def test_edits_at_a_later_tick_are_commands_that_undo_takes_out(open_desk, tmp_path):
    write(tmp_path, {"yard.toml": YARD})
    desk = open_desk("yard.toml", size=SIZE)
    host = desk.host
    hashes = [host.step(20).hash]

    def note_edit():
        assert host.hash not in hashes
        hashes.append(host.hash)

    desk.click("Entities")
    desk.click("Entity ball")
    enter(desk, "collider.radius", "-2")
    assert desk.shows("collider.radius must be above 0, not -2")
    enter(desk, "transform.position.z", "far")
    assert desk.shows('transform.position.z must be a finite number, not the string "far"')
    choose(desk, "Entity ball", "Rename")
    desk.type("post")
    assert desk.shows('entity 1v1 is already named "post"')
    desk.drag("Entity ball", "Entity post")
    assert '"ball" is a dynamic body' in desk.log
    assert host.hash == hashes[0]

    desk.drag("collider.radius", by=(30, 0))
    assert host["ball/collider.radius"] == pytest.approx(0.8)
    note_edit()
    desk.drag("collider.radius", by=(30, 0), release=False)
    desk.key("Escape")
    desk.xdotool("mouseup", 1)
    assert host.hash == hashes[-1]

    desk.menu("Add", "Empty")
    note_edit()
    for axis, length in zip("xyz", (5, 1, 0)):
        enter(desk, f"transform.position.{axis}", str(length + 0.5))
        note_edit()
    desk.drag("Entity empty", "Entity post")
    note_edit()
    assert host["empty/transform.position"] == pytest.approx([-0.5, 0.5, 2.5], abs=1e-5)
    add_component(desk, "joint")
    note_edit()
    desk.drag("Entity post", "joint.base")
    note_edit()
    choose(desk, "Entity post", "Duplicate")
    note_edit()
    assert host["empty/joint.base"] == "1v1"
    assert host["empty_2/joint.base"] == host["empty_2/parent.entity"] != "1v1"
    desk.drag("Entity empty_2", "The root")
    note_edit()
    assert host["empty_2/transform.position"] == pytest.approx([5.5, 1.5, 0.5], abs=1e-5)
    choose(desk, "Entity post", "Delete")
    note_edit()
    assert names(desk) == ["floor", "ball", "post_2", "empty_2"]

    for earlier in reversed(hashes[:-1]):
        desk.key("ctrl+z")
        assert host.hash == earlier
    desk.key(*["ctrl+y"] * (len(hashes) - 1))
    assert host.hash == hashes[-1]
    assert saved(desk, tmp_path / "yard.toml") == tomllib.loads(YARD)

    desk.click("Entity ball")
    choose(desk, "transform.position label", "Plot its history")
    desk.wait_for("Plot of ball/transform.position")
    choose(desk, "transform.position label", "Why did this change?")
    desk.wait_for("By the system physics.step")


def test_the_grid_edits_each_type_of_a_plugins_component(open_desk, tmp_path):
    scene = f'plugins = ["gadgets.lua"]\n{YARD}[[entity]]\nname = "thing"\ntransform = {{}}\n'
    write(tmp_path, {"yard.toml": scene, "gadgets.lua": GADGET})
    desk = open_desk("yard.toml", size=SIZE)
    desk.click("Entities")
    desk.click("Entity thing")

    # Past 90 degrees of pitch, other angles give the same rotation.
    enter(desk, "transform.rotation.x", "120")
    enter(desk, "transform.rotation.z", "10")
    assert desk.host["thing/transform.rotation.x"] == pytest.approx(
        math.sin(math.radians(60)) * math.cos(math.radians(5))
    )

    add_component(desk, "gadget")
    enter(desk, "gadget.count", str(2**63 - 2))
    desk.drag("gadget.count", by=(40, 0))
    desk.drag("gadget.share", by=(-90, 0))
    assert desk.host["thing/gadget.share"] == 0
    choose(desk, "gadget.share label", "Reset to default")
    desk.click("gadget.on")
    desk.click("gadget.mood")
    desk.click("wild")
    desk.click("gadget.tint")
    enter(desk, "gadget.tint.g", "0.25")
    desk.click("Entities")
    desk.click("gadget.friend")
    desk.type("ball")
    enter(desk, "gadget.note", "1v1")
    for key, kind in (("speed", "Number"), ("spare", "Text"), ("home", "Entity")):
        desk.click("Add to gadget.extra")
        desk.type(key, enter=False)
        desk.click(kind)
    enter(desk, "gadget.extra.speed", "3")
    desk.drag("Entity post", "gadget.extra.home")
    desk.click("Remove gadget.extra.spare")
    desk.click("gadget")

    add_component(desk, "spin")
    assert "spinner" in desk.host.modules()

    desk.click("World")
    enter(desk, "physics.gravity.y", "-1.6")
    written = saved(desk, tmp_path / "yard.toml")
    assert written["settings"] == {"physics": {"gravity": [0, -1.6, 0]}}
    assert written["entity"][-1] == {
        "name": "thing",
        "transform": {"euler_degrees": [120, 0, 10]},
        "spin": {},
        "gadget": {
            "count": 2**63 - 1,
            "on": True,
            "mood": "wild",
            "tint": [1, 0.25, 1, 1],
            "friend": "ball",
            "note": "1v1",
            "extra": {"speed": 3.0, "home": {"entity": "post"}},
        },
    }
    assert isinstance(desk.host["thing/gadget.extra.speed"], float)

    desk.host.step()
    desk.click("Properties")
    add_component(desk, "clip markers")
    for index in range(2):
        desk.click("Add to clip_markers.list")
        desk.click(f"clip_markers.list[{index}] label")
        enter(desk, f"clip_markers.list[{index}].time", str(index + 1))
    desk.click("Remove clip_markers.list[0]")
    assert [marker["time"] for marker in desk.host["thing/clip_markers.list"]] == [2]
    desk.click("Remove clip_markers")
    assert "thing/clip_markers" not in desk.host


def test_a_rotation_replaces_whatever_another_of_the_selection_holds_there(open_desk, tmp_path):
    scene = """plugins = ["gadgets.lua"]

[[entity]]
name = "odd"
gadget = { extra = { pose = { rotation = 3, speed = 1 } } }

[[entity]]
name = "turned"
gadget = { extra = { pose = { rotation = [0.0, 0.0, 0.0, 1.0] } } }
"""
    write(tmp_path, {"poses.toml": scene, "gadgets.lua": GADGET})
    desk = open_desk("poses.toml", size=SIZE)
    desk.host.step()
    desk.click("Entities")
    desk.click("Entity odd")
    desk.click("Entity turned", holding="ctrl")
    enter(desk, "gadget.extra.pose.y", "90")
    quarter_turn = pytest.approx([0, math.sqrt(0.5), 0, math.sqrt(0.5)], abs=1e-6)
    for name in ("odd", "turned"):
        assert desk.host[f"{name}/gadget.extra.pose"]["rotation"] == quarter_turn


def test_many_are_searched_for_selected_and_edited_unless_locked(open_desk, tmp_path):
    write(tmp_path, {"yard.toml": YARD + '\n[[entity]]\nparent = "post"\nlight = {}\n'})
    desk = open_desk("yard.toml", size=SIZE)
    host = desk.host
    desk.click("World")
    desk.click("Entities")
    desk.click("Entity post")
    desk.click("Entity ball", holding="shift")
    assert desk.shows("4 entities, 3 selected") and not desk.shows("collider")
    desk.click("Entity 3v1", holding="ctrl")
    assert desk.shows("collider.radius differs") and not desk.shows("body")
    assert desk.shows("collider.friction") and not desk.shows("collider.friction differs")
    enter(desk, "transform.position.x", "7")
    assert host["post/transform.position"] == [7, 1, 0]
    assert host["ball/transform.position"] == [7, 4, 2]

    desk.click("Entity post")
    enter(desk, "layer.name", "props")
    desk.click("Lock props")
    desk.click("Entity 3v1")
    assert desk.shows("Its layer is locked."), "a child is in its parent's layer"
    desk.key("Delete")
    enter(desk, "Name or component", "coll")
    assert desk.shows("3 of 4") and not desk.shows("Entity 3v1")
    desk.key("ctrl+a")
    enter(desk, "collider.radius", "2")
    assert [host[f"{name}/collider.radius"] for name in ("floor", "post", "ball")] == [2, 0.25, 2]

    enter(desk, "Name or component", "OS")
    assert desk.shows("Entity post") and not desk.shows("Entity ball")
    host.spawn(name="ghost")
    desk.wait_for("Entity ghost")
    host.despawn("post")
    desk.wait_for("1 of 3, 3 selected")


def triangle(height):
    """It reaches from -height / 2 to height / 2."""
    half = height / 2
    points = struct.pack("<9f", -half, -half, 0, half, -half, 0, 0, half, 0)
    bounds = {"min": [-half, -half, 0], "max": [half, half, 0]}
    positions = {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}
    uri = "data:application/octet-stream;base64," + base64.b64encode(points).decode()
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [positions | bounds],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": uri}],
    }
    return json.dumps(model)


def test_files_are_imported_if_they_load(open_desk, tmp_path):
    write(tmp_path, {"game/yard.toml": YARD, "game/broken.glb": "glTF"})
    write(tmp_path, {"art/sail.gltf": triangle(200)})
    with wave.open(str(tmp_path / "game/click.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(1600))
    desk = open_desk("game/yard.toml", size=SIZE)
    host = desk.host
    before = host.hash

    desk.menu("Add", "Import a model…")
    desk.type("broken.glb")
    assert host.hash == before and "broken.glb" in desk.log

    desk.menu("Add", "Import a model…")
    desk.type("../art/sail.gltf")
    desk.menu("Add", "Import a sound…")
    desk.type("click.wav")
    written = saved(desk, tmp_path / "game/yard.toml")
    sail, click = written["entity"][-2:]
    assert [folder.rstrip("/") for folder in written["assets"]] == ["../art"]
    assert (sail["name"], sail["model"]) == ("sail", {"file": "sail.gltf"})
    assert sail["transform"]["scale"] == [0.01] * 3
    assert click["sound"] == {"file": "click.wav"}
    assert sail["transform"]["position"] == click["transform"]["position"], "each is a metre up"
    assert host.step(5).hash == headless_hash(tmp_path / "game/yard.toml", 5)
