"""The view: its camera, picking, the handles, and trails."""

import math
import tomllib
import zlib

import pytest
from desk import eventually

SLOPE = 0.5

# It looks along -Z, and sees ten metres of the plane z = 0 from bottom to top.
CAMERA = f"""
[[entity]]
name = "camera"
transform = {{ position = [0, 2, 10] }}
camera = {{ field_of_view = {2 * math.atan(SLOPE)} }}
"""

YARD = f"""{CAMERA}
[[entity]]
name = "floor"
layer = "ground"
transform = {{ position = [0, -0.5, 0] }}
collider = {{ shape = "box", half_extents = [8, 0.5, 3] }}
model = {{}}

[[entity]]
name = "crate"
transform = {{ position = [-2, 3, 0] }}
collider = {{ shape = "box" }}
body = {{}}
model = {{ color = [0.8, 0.3, 0.1] }}

[[entity]]
name = "ball"
layer = "toys"
transform = {{ position = [2, 4.5, 0] }}
collider = {{ radius = 0.75 }}
body = {{}}
model = {{ color = [0.1, 0.3, 0.8] }}

[[entity]]
name = "lamp"
transform = {{ position = [4, 3, 0] }}
light = {{ kind = "point" }}
"""

# The hand is at (1e9 + 1, 2, 0): its arm doubles its offset and turns -Y into +X.
FAR_ARM = """
[[entity]]
name = "camera"
transform = { position = [1e9, 2, 10] }
camera = { projection = "orthographic", height = 10 }

[[entity]]
name = "arm"
transform = { position = [999999998, 2, 0], euler_degrees = [0, 0, 90], scale = [2, 2, 2] }

[[entity]]
name = "hand"
parent = "arm"
transform = { position = [0, -1.5, 0] }
model = {}

[[entity]]
name = "block"
transform = { position = [1e9, -1, 0] }
model = {}
"""


@pytest.fixture
def open_scene(open_desk, tmp_path):
    def open_text(text):
        (tmp_path / "scene.toml").write_text(text)
        return open_desk("scene.toml")

    return open_text


def metres(desk, count=1):
    """In the window, of the plane z = 0 as the scene's camera shows it."""
    return count * desk.locate("View")["height"] / 10


def spot(desk, x, y):
    across, down = desk.place("View")
    return (across + metres(desk, x), down - metres(desk, y - 2))


def position(desk, name):
    return list(desk.host[f"{name}/transform.position"])


def eye(desk):
    orbit = desk.host["orbit"]
    yaw, pitch = orbit["yaw"], orbit["pitch"]
    back = (math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch))
    return [part + orbit["distance"] * way for part, way in zip(orbit["target"], back)]


def is_blue(desk, place):
    file = desk.folder / "screen.png"
    desk.screenshot(file)
    rows = zlib.decompress(file.read_bytes().split(b"IDAT", 1)[1])
    start = round(place[1]) * (3 * desk.size[0] + 1) + 1 + 3 * round(place[0])
    red, _, blue = rows[start:start + 3]
    return blue > 1.7 * red


def saved_transform(desk, name):
    desk.key("ctrl+s")
    entities = tomllib.loads((desk.folder / "scene.toml").read_text())["entity"]
    return next(entity["transform"] for entity in entities if entity["name"] == name)


def test_undoing_the_drag_of_a_handle_gives_the_earlier_hash(open_scene):
    desk = open_scene(YARD)
    host = desk.host
    start = host.hash
    desk.click(spot(desk, -2, 3))
    assert desk.place("Entity crate") == pytest.approx(spot(desk, -2, 3), abs=1)
    assert desk.shows("Editing the starting scene")
    desk.drag("Move X", by=(metres(desk, 1.5), 20))
    assert position(desk, "crate") == [pytest.approx(-0.5, abs=0.04), 3, 0]
    assert host.hash != start
    desk.key("ctrl+z")
    assert host.hash == start

    untouched = host.step(90).hash
    host.seek(20, drop_future=True)
    before, height = host.hash, position(desk, "crate")[1]
    desk.wait_for("Editing this run")
    desk.drag("Move Y", by=(0, -metres(desk)), release=False)
    assert host.hash != before
    desk.key("Escape")
    desk.xdotool("mouseup", 1)
    assert host.hash == before

    desk.drag("Move Y", by=(0, -metres(desk)))
    assert position(desk, "crate")[1] == pytest.approx(height + 1, abs=0.04)
    edited = host.step(70).hash
    assert edited != untouched
    desk.key("ctrl+z")
    assert (host.tick, host.hash) == (90, untouched)
    desk.key("ctrl+y")
    assert (host.tick, host.hash) == (90, edited)


def test_a_body_stays_in_the_hand_while_the_world_runs(open_scene):
    desk = open_scene(YARD)
    desk.host.step(200)
    desk.click(spot(desk, -2, 0.5))
    desk.host.resume()
    desk.drag("Move Y", by=(0, -metres(desk, 3)), release=False)
    held_from = desk.host.tick
    eventually(lambda: desk.host.tick > held_from + 120)
    assert position(desk, "crate")[1] == pytest.approx(3.5, abs=0.05)
    desk.xdotool("mouseup", 1)
    eventually(lambda: position(desk, "crate")[1] < 1, "the crate to fall")


def test_handles_leave_tidy_numbers_under_a_turned_parent_far_from_the_origin(open_scene):
    desk = open_scene(FAR_ARM)
    desk.click(spot(desk, 1, 2))
    assert not desk.shows("Move Z")
    desk.click("Snap")
    desk.drag("Move XY", by=(metres(desk, 1.1), -metres(desk, 0.4)))
    assert saved_transform(desk, "hand") == {"position": [0.25, -2, 0]}

    # The block is the primary now, so the hand swings round it from (2, 3.5) to (-3.5, 2).
    desk.click(spot(desk, 0, -1), holding="ctrl")
    desk.key("e")
    (x, y), (grip_x, grip_y) = spot(desk, 0, -1), desk.place("Rotate Z")
    desk.drag("Rotate Z", (x + (grip_y - y), y - (grip_x - x)))
    turned = {"euler_degrees": [0, 0, 90]}
    assert saved_transform(desk, "block") == {"position": [1e9, -1, 0]} | turned
    assert saved_transform(desk, "hand") == {"position": [-0.5, 0.75, 0]} | turned

    desk.key("Escape", "r")
    desk.click(spot(desk, 0, -1))
    desk.drag("Scale X", by=(0, desk.place("Scale X")[1] - y))
    assert saved_transform(desk, "block")["scale"] == [2, 1, 1]
    desk.key("w", "x")
    desk.xdotool("keydown", "ctrl")
    desk.drag("Move X", by=(0, -metres(desk, 0.7)))
    desk.xdotool("keyup", "ctrl")
    x, y, z = saved_transform(desk, "block")["position"]
    assert (x, z) == (1e9, 0) and y == round(y, 2) == pytest.approx(-0.3, abs=0.04)


def test_picks_many_then_aligns_and_drops_them(open_scene):
    desk = open_scene(YARD)
    desk.click(spot(desk, 4, 3))
    assert desk.shows("Entity lamp")
    desk.click(spot(desk, 0, 5))
    assert not desk.shows("Entity lamp")

    desk.xdotool("keydown", "shift")
    desk.drag(spot(desk, -3, 2), spot(desk, 3, 5))
    desk.xdotool("keyup", "shift")
    desk.click("Align tool")
    desk.click("Min X")
    assert [position(desk, name)[0] for name in ("crate", "ball", "lamp")] == [-2, -1.75, 4]
    desk.key("End")
    assert position(desk, "crate") == [-2, 0.5, 0]
    assert position(desk, "ball") == [-1.75, 1.75, 0]


def test_a_click_finds_a_body_before_its_part_and_a_sprite_and_minds_layers(open_scene):
    desk = open_scene(
        YARD
        + """
        [[entity]]
        name = "lid"
        parent = "crate"
        transform = { position = [-1, -1, 0] }
        model = {}

        [[entity]]
        name = "poster"
        transform = { position = [2.2, 4.75, -1], scale = [3, 3, 1] }
        sprite = { color = [1, 0, 0] }
        """
    )
    for name in ("crate", "lid"):
        desk.click(spot(desk, -3.3, 1.7))
        assert desk.shows(f"Entity {name}")

    def toggle(button):
        for target in ("Entities", button, "Playground"):
            desk.click(target)

    # The ball's edge shows that the picture lies where the view is.
    middle, inside, outside = (spot(desk, x, 4.5) for x in (2, 1.4, 1.1))
    desk.click(middle)
    assert desk.shows("Entity ball") and desk.shows("Move X")
    desk.key("Escape")
    assert is_blue(desk, inside) and not is_blue(desk, outside)
    desk.click(middle)
    toggle("Lock toys")
    assert not desk.shows("Move X")
    desk.click(middle)
    assert desk.shows("Entity poster")

    desk.key("Escape")
    toggle("Lock toys")
    picture = desk.host.screenshot(64, 64)
    toggle("Hide toys")
    assert not is_blue(desk, inside)
    assert desk.host.screenshot(64, 64) == picture
    desk.click(middle)
    assert desk.shows("Entity poster")


def test_the_camera_moves_and_outlasts_an_edit_of_the_scene(open_scene):
    desk = open_scene(YARD)
    desk.drag(spot(desk, 0, 5), by=(0, metres(desk)), button=2)
    assert eye(desk) == pytest.approx([0, 3, 10], abs=0.05)
    desk.click(spot(desk, 0, 5), button=4)
    assert eye(desk) == pytest.approx([0, 3, 10 * 2**-0.2], abs=0.05)

    desk.key("Home")
    desk.xdotool("mousedown", 3, "keydown", "d")
    eventually(lambda: desk.host["orbit.steered"] and eye(desk)[0] > 0.5)
    desk.xdotool("keyup", "d")
    desk.settle()
    flown = eye(desk)
    assert flown[1:] == pytest.approx([2, 10], abs=1e-3)
    desk.point(spot(desk, 1, 4))
    desk.xdotool("mouseup", 3)
    assert eye(desk) == pytest.approx(flown, abs=1e-3) and desk.host["orbit.yaw"] < -0.1

    desk.key("Home")
    desk.click(spot(desk, 2, 4.5))
    desk.key("f")
    desk.drag(spot(desk, -3, -1), by=(-metres(desk, 2), metres(desk)))
    assert list(desk.host["orbit.target"]) == [2, 4.5, 0]
    assert desk.host["orbit.yaw"] == pytest.approx(math.pi / 5, abs=0.02)
    assert desk.place("Entity ball") == pytest.approx(desk.place("View"), abs=1)

    orbit = desk.host["orbit"]
    desk.drag("Move Z", by=(-30, 5))
    assert position(desk, "ball")[2] > 0 and desk.host["orbit"] == orbit

    # In the middle of a tick, undoing takes another engine.
    desk.host.step_systems(1)
    desk.xdotool("key", "ctrl+z")
    eventually(lambda: position(desk, "ball")[2] == 0)
    desk.settle()
    assert desk.host["orbit"] == orbit
    desk.key("ctrl+n")
    assert "ball/transform" not in desk.host and not desk.host["orbit.steered"]


def test_a_trail_reaches_three_seconds_back_after_a_seek(open_scene):
    desk = open_scene(
        CAMERA
        + """
        [[entity]]
        name = "puck"
        transform = { position = [-4, 2, 0] }
        velocity = { linear = [1, 0, 0] }
        collider = {}
        body = { kind = "kinematic" }
        model = {}
        """
    )

    def trail_starts_at(x):
        eventually(lambda: desk.place("Trail puck") == pytest.approx(spot(desk, x, 2), abs=2))

    present = desk.host.step(600).hash
    desk.click(spot(desk, 1, 2))
    trail_starts_at(-2)
    assert desk.host.hash == present
    desk.host.seek(420)
    trail_starts_at(-3.5)
    desk.host.step(300)
    trail_starts_at(-1)
    desk.menu("View", "Trails of the selection")
    assert not desk.shows("Trail puck")
