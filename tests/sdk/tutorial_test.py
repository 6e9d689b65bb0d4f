"""The steps of docs/plugins.md, against an installed Orrery."""

import json
import subprocess
import time

import pytest
from projects import build, orrery, run

TILT = {
    "float angle = 0;": "float angle = 0;\n    float tilt = 0.5F;",
    "turns_per_second, angle)": "turns_per_second, angle, tilt)",
    "sin(orbit.angle);": "sin(orbit.angle);\n"
    "transform.position.y = orbit.tilt * transform.position.z;",
}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def edit_and_build(project, edits):
    text = (project / "moons.cpp").read_text()
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    (project / "moons.cpp").write_text(text)
    run("cmake", "--build", project / "build")


@pytest.fixture
def project(prefix, tmp_path):
    orrery(prefix, "new", "plugin", tmp_path / "moons")
    return build(tmp_path / "moons").parent


@pytest.fixture
def ctl(prefix, project):
    """Runs orrery-ctl on a paused host that watches the project."""
    address = project / "address"
    options = ["--watch", "--paused", "--listen", "127.0.0.1:0", "--addr-file", address]

    def control(*words):
        program = prefix / "bin/orrery-ctl"
        return run(program, "--connect", address.read_text().strip(), *words, "--json").stdout

    command = [prefix / "bin/orrery", "run", "build/moons.toml", *options]
    with subprocess.Popen(command, cwd=project) as host:
        try:
            wait_until(address.exists)
            yield control
        finally:
            host.kill()


def test_a_running_world_takes_up_a_new_field_and_new_code(project, ctl):
    def position():
        path = "moon/transform.position"
        return json.loads(ctl("get", path))["values"][path]

    # At a turn and a half a second, 20 ticks are a quarter of a turn.
    ctl("set", "moon/moons_orbit.radius=2")
    ctl("call", "moons.boost", "factor=3")
    ctl("step", "19")
    edit_and_build(project, TILT)
    wait_until(lambda: "tilt" in ctl("get", "moon/moons_orbit"))
    ctl("step")
    assert position() == pytest.approx([0, 1, 2], abs=1e-4)

    # The old code left the moon level on tick 10. The new code meets the same edit and command.
    ctl("reload", "moons")
    ctl("seek", "0")
    ctl("step", "10")
    assert position() == pytest.approx([2**0.5, 2**0.5 / 2, 2**0.5], abs=1e-4)


def test_the_check_names_the_c_librarys_cosine(prefix, project):
    edit_and_build(project, {"orrery::cos": "std::cos"})
    result = run(prefix / "bin/orrery", "check-plugin", project / "build/moons.so", status=1)
    assert "cosf" in result.stdout
