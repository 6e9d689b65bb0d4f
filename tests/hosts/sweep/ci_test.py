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


def test_so_does_that_of_a_broken_expectation():
    run("run", "balls", "--ticks", 5, "--expect", "tick > 9", "--record", "run.orrec", status=1)
    assert "--expect tick > 9" in run("replay", "run.orrec", status=1)[1]


def test_verify_holds_its_plain_run_to_the_checks():
    words = ["verify", "balls", "--ticks", 12]
    final = result_of("run", "balls", "--ticks", 12)["hash"]
    assert result_of(*words, "--expect-hash", final, "--expect", "tick == 12")["ok"]
    assert f"the hash is {final}" in run(*words, "--expect-hash", "0x1", status=1)[0]

    result = result_of(*words, "--assert", "tick < 9", "--junit", "report.xml", status=1)
    assert (result["ok"], result["tick"], result["checks"][0]["ok"]) == (False, 9, False)
    assert all(result["gates"].values())
    assert ElementTree.parse("report.xml").find("testsuite").get("failures") == "1"
    run("replay", result["recording"], status=1)


@pytest.mark.parametrize(
    "words, message",
    [
        ("run balls --asert x", '--asert; did you mean "--assert"? See orrery run --help'),
        ("replay a.orrec --seed=3", "there is no option --seed;"),
        ("run balls pile", '"pile" was not expected; see orrery run --help'),
        ("swep balls", '"swep" was not expected; did you mean "sweep"? See orrery --help'),
    ],
)
def test_an_unknown_word_is_named_with_the_likely_mend(words, message):
    assert message in run(*words.split(), status=2)[1]
