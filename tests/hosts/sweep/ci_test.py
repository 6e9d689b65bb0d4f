"""What `run`, `replay` and `verify` leave for a CI job when a game goes wrong."""

from xml.etree import ElementTree

import pytest
from sweeping import HERE, PLUGIN, result_of, run


@pytest.mark.parametrize("verb", ["run", "verify"])
@pytest.mark.parametrize(
    "setting, words",
    [
        ("trap/script.vars.way=at_start", "the trap is broken"),
        ("trap/gauge.count=2", "the gauge is stuck"),
        ("trap/gauge.count=3", "misbehaves.act crashed"),
    ],
)
def test_a_fault_or_a_crash_is_in_the_junit_report(verb, setting, words):
    run(verb, HERE / "trap.toml", *PLUGIN, "--set", setting, "--junit", "report.xml", status=3)
    suite = ElementTree.parse("report.xml").find("testsuite")
    assert suite.get("name") == "trap" and words in suite.find(".//failure").get("message")


def test_the_recording_of_a_broken_assertion_fails_as_its_run_did():
    run("run", "balls", "--assert", "tick < 9", "--record", "run.orrec", status=1)
    assert "--assert tick < 9: failed at tick 9" in run("replay", "run.orrec", status=1)[1]
    assert result_of("replay", "run.orrec", "--to", 8)["ok"]
    assert result_of("info", "run.orrec")["failure"] == "tick 9: it is false that tick < 9"
