"""The commands, options, scenes and benchmarks that the manual lists are those that exist."""

import re
import subprocess

import pytest
from pages import BIN, PAGES, SOURCE

COMMANDS = (SOURCE / "docs/commands.md").read_text()
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


def help_of(program, *words):
    return subprocess.run([program, *words, "--help"], capture_output=True, text=True).stdout


def verbs_of(*command):
    return re.findall(r"^  ([a-z-]+)  ", help_of(*command).partition("Subcommands")[2], re.M)


@pytest.fixture(scope="module")
def options():
    texts = [help_of(BIN / "orrery-studio")]
    for program in (BIN / "orrery", BIN / "orrery-ctl"):
        texts += [help_of(program), *(help_of(program, verb) for verb in verbs_of(program))]
    texts += [help_of(BIN / "orrery", "new", verb) for verb in verbs_of(BIN / "orrery", "new")]
    return set(OPTION.findall("".join(texts)))


def test_the_table_of_commands_has_each_verb():
    listed = set(re.findall(r"^\| `orrery ([a-z-]+)", COMMANDS, re.M))
    assert "run" in listed
    assert listed == set(verbs_of(BIN / "orrery"))


def test_the_manual_has_each_option(options):
    assert "--seed" in options
    assert options - {name for page in PAGES for name in OPTION.findall(page.text)} == set()


def test_each_option_on_the_page_of_commands_exists(options):
    assert set(OPTION.findall(COMMANDS.partition("## `./dev`")[0])) - options == set()


def test_the_manual_has_each_command_of_dev_and_no_other():
    """The blocks that show it are not run, because it is what builds and runs these tests."""
    known = set(re.findall(r"^\./dev (\w+)", help_of(SOURCE / "dev"), re.M))
    shown = {word for page in PAGES for word in re.findall(r"\./dev (\w+)", page.text)}
    assert shown - {"help"} == known


def test_the_list_of_built_in_scenes_is_whole():
    folder = BIN.parent / "share/orrery/scenes"
    scenes = {file.stem for file in folder.glob("*.toml")}
    games = {file.parent.name for file in folder.glob("*/game.toml")}
    listed = COMMANDS.partition("built-in scene:")[2].partition("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", listed)) == scenes | games


def test_each_benchmark_has_its_figures():
    source = (SOURCE / "tests/benchmarks/main.cpp").read_text()
    page = (SOURCE / "docs/performance.md").read_text()
    known = set(re.findall(r'Benchmark\{"(\w+)"', source))
    assert "state" in known
    assert set(re.findall(r"`\./dev bench (\w+)", page)) == known
