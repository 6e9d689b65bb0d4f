"""Each kind of failure is found, shrunk and recorded, and ends no sweep."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from sweeping import HERE, PLUGIN, presses, result_of, run, trap

QUICK = ["--tick-limit", "0.1"]


@pytest.fixture(scope="module")
def sprung(tmp_path_factory):
    """The tick on which each failing seed springs the trap."""
    result = result_of(*trap("assertion"), "--out", tmp_path_factory.mktemp("out"), status=1)
    assert 0 < len(result["failures"]) < result["runs"]
    return {failure["seed"]: failure["tick"] for failure in result["failures"]}


@pytest.mark.parametrize(
    "way, kind, words, status",
    [
        ("assertion", "assertion", "trap/script.vars.sprung", 1),
        ("script_error", "script_error", "trap.lua:11: the trap sprang", 3),
        ("writes_nan", "nan", "gauge.level", 3),
        ("throws", "fault", "the gauge is stuck", 3),
        ("bad_address", "crash", "system misbehaves.act crashed (SIGSEGV", 3),
        ("aborts", "crash", "system misbehaves.act crashed (SIGABRT", 3),
    ],
)
def test_a_failure_is_shrunk_to_its_two_presses_and_replays(sprung, way, kind, words, status):
    result = result_of(*trap(way), status=status)
    assert {failure["seed"]: failure["tick"] for failure in result["failures"]} == sprung
    assert result["runs"] == 12 and not result["ok"]
    (cause,) = result["causes"]
    assert (cause["kind"], cause["seeds"]) == (kind, sorted(sprung))
    assert words in cause["title"]
    without_hash = {int(seed) for seed, found in result["hashes"].items() if found is None}
    assert without_hash == (set() if kind == "assertion" else set(sprung))

    assert max(failure["input_count"] for failure in result["failures"]) > 5
    for failure in result["failures"]:
        assert sorted(presses(failure)) == [("arm", 1), ("fire", 1)]
        assert failure["recurs"] and failure["shrunk"]["tick"] == 1
        assert Path(failure["recording"]).is_file()
    assert words in run("replay", cause["recording"], *PLUGIN, status=status)[1]
    assert result_of("info", cause["recording"])["failure"].startswith("tick 1: ")


def test_a_tick_that_spins_has_hung_and_so_does_its_replay(sprung):
    seed = min(sprung)
    result = result_of(*trap("spins", f"{seed}..{seed + 1}"), *QUICK, "--keep", 1, status=3)
    failure = result["failures"][0]
    assert (failure["seed"], failure["kind"], failure["tick"]) == (seed, "hang", sprung[seed])
    assert result["runs"] == 2 and sorted(presses(failure)) == [("arm", 1), ("fire", 1)]
    errors = run("replay", failure["recording"], *PLUGIN, status=3)[1]
    assert "tick 1: system misbehaves.act hung" in errors


@pytest.mark.parametrize(
    "way, kind, words, options",
    [
        ("waits", "hang", "system misbehaves.act hung", QUICK),
        ("exits", "crash", "ended the process with status 0", []),
        ("endless", "script_error", "budget", ["--tick-limit", "600"]),
    ],
)
def test_a_world_that_does_not_come_back_is_a_failure(sprung, way, kind, words, options):
    seed = min(sprung)
    result = result_of(*trap(way, seed), *options, "--keep", 0, status=3)
    (failure,) = result["failures"]
    assert (failure["kind"], failure["tick"], failure["recording"]) == (kind, sprung[seed], None)
    assert words in result["causes"][0]["message"]


def test_a_failure_as_the_world_starts_has_no_recording():
    output = run(*trap("at_start", "1..3"), status=3)[0]
    assert "the trap is broken" in output and "there is no recording" in output
    assert "3 runs, 3 failed, of 1 cause" in output and not Path("sweep-trap").exists()


def test_an_expectation_is_held_at_the_end_and_its_recording_fails_it():
    expectation = "trap/script.vars.sum < 60"
    result = result_of(*trap("none"), "--expect", expectation, "--keep", 1, status=1)
    assert {failure["tick"] for failure in result["failures"]} == {120}
    assert result["causes"][0]["title"] == f"--expect {expectation}"
    assert expectation in run("replay", result["causes"][0]["recording"], *PLUGIN, status=1)[1]


def test_a_recording_tests_the_mend():
    recording = result_of(*trap("script_error"), "--keep", 1, status=3)["causes"][0]["recording"]
    words = ["run", HERE / "trap.toml", *PLUGIN, "--inputs", recording]
    run(*words, "--set", "trap/script.vars.way=script_error", status=3)
    run(*words)


def test_causes_are_told_apart_in_text_json_and_junit():
    words = [*trap("mixed", "1..60"), "--keep", 2, "--out", "out of ça", "--junit", "report.xml"]
    result = result_of(*words, status=3)
    causes = result["causes"]
    assert sorted(one["kind"] for one in causes) == ["assertion", "crash", "nan", "script_error"]
    for failure in result["failures"]:
        seeds = causes[failure["cause"]]["seeds"]
        assert (failure["recording"] is not None) == (seeds.index(failure["seed"]) < 2)
    kept = {failure["recording"] for failure in result["failures"]} - {None}
    assert {str(file) for file in Path("out of ça").iterdir()} == kept

    suite = ElementTree.parse("report.xml").find("testsuite")
    assert (suite.get("name"), suite.get("tests"), suite.get("failures")) == ("trap", "5", "4")
    output = run(*words, status=3)[0]
    for cause, case in zip(causes, suite.findall("testcase")[1:], strict=True):
        assert case.get("name") == cause["title"]
        assert cause["recording"] in case.find("failure").get("message")
        assert f"FAIL  {cause['title']}\n" in output
    assert "the first 2 kept" in output


@pytest.mark.parametrize("verb", ["sweep", "run"])
def test_any_bytes_in_an_error_leave_the_reports_and_the_recording_readable(verb):
    words = [*trap("bytes"), "--keep", 1, "--junit", "report.xml"]
    output = run(*words, "--json", status=3)[0]
    recording = json.loads(output)["causes"][0]["recording"]
    if verb == "run":
        scene = [HERE / "trap.toml", *PLUGIN, "--set", "trap/script.vars.way=bytes"]
        keeping = ["--junit", "report.xml", "--record", "run.orrec"]
        run("run", *scene, "--inputs", recording, *keeping, status=3)
        recording = "run.orrec"
    assert "& >" in ElementTree.parse("report.xml").find(".//failure").get("message")
    assert "trap.lua:13" in result_of("info", recording)["failure"]
