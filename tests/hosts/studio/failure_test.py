"""A recording of a failure opens just before it."""

import subprocess

import orrery
import pytest
from desk import BIN, eventually

SCENE = """
[[entity]]
name = "fuse"
model = {}
script = { file = "fuse.lua", vars = { length = 999 } }
"""
FUSE = 'return { tick = function(self) assert(orrery.tick() < self.vars.length, "bang") end }'


@pytest.mark.parametrize(
    "option, value", [("--set", "fuse/script.vars.length=70"), ("--assert", "tick < 70")]
)
def test_a_sweeps_recording_opens_paused_one_tick_before(open_desk, tmp_path, option, value):
    (tmp_path / "fuse.toml").write_text(SCENE)
    (tmp_path / "fuse.lua").write_text(FUSE)
    command = [BIN / "orrery", "sweep", "fuse.toml", "--seeds", "5", option, value]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode in (1, 3)

    desk = open_desk("sweep-fuse/seed-5.orrec", paused=False, plain=False, size=(640, 400))
    eventually(lambda: desk.host.tick >= 69)
    desk.settle()
    assert (desk.host.tick, desk.host.status().paused) == (69, True)
    assert "paused at tick 69, before the failure" in desk.log
    if option == "--set":
        with pytest.raises(orrery.Fault, match="bang"):
            desk.host.step()
