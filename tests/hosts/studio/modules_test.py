"""The modules, the profile and the log, in the real window."""

import os
import shutil
from pathlib import Path

MODULES = Path(os.environ["ORRERY_TEST_MODULES"])

HIVE = """
plugins = ["./hive.so"]
actions = { rest = [] }
entity = [{ name = "maya", bee = {} }]
"""


def test_commands_a_reload_and_one_that_fails(open_desk, tmp_path):
    def build(name):
        shutil.copy(MODULES / f"hive_{name}.so", tmp_path / "hive.so")

    build("first")
    (tmp_path / "hive.toml").write_text(HIVE)
    desk = open_desk("hive.toml", size=(1000, 760))
    host = desk.host
    host.step(5)
    desk.click("Modules")
    desk.click("hive.feed bee")
    desk.type("maya")
    assert host["maya/bee.nectar"] == 105
    desk.click("hive.count")
    assert desk.shows("nectar = 105")
    desk.click("hive.feed amount")
    desk.type("1001")
    assert host["maya/bee.nectar"] == 105

    build("faster")
    desk.click("Reload hive")
    before = host.step().hash
    assert host["maya/bee.nectar"] == 115 and not desk.shows("error")

    build("fails_to_start")
    desk.click("Reload hive")
    assert desk.shows("error") and "the bees have left" in desk.log
    assert host.hash == before
    host.step()
    assert host["maya/bee.nectar"] == 125

    build("faster")
    desk.click("Reload hive")
    assert not desk.shows("error")

    desk.click("Log")
    desk.click("Log filter")
    desk.type("BEES HAVE")
    assert desk.shows("Log lines: 1")
    desk.click("Errors")
    assert desk.shows("Log lines: 0")

    desk.click("Profile")
    desk.wait_for("studio.panels")
