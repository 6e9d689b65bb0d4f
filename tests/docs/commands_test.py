"""Each page's `sh` blocks run in order, in an empty folder, and its prompts answer as shown."""

import re
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from pages import PAGES
from stand_ins import furnish
from terminal import Terminal

PROMPT = "orrery> "


def is_dialogue(block):
    return block.language == "" and block.text.startswith(PROMPT) and not block.noted("not run")


def check_dialogue(terminal, block):
    """In an answer, "..." stands for any text. A line with no answer shown only has to succeed."""
    for exchange in block.text.split(PROMPT)[1:]:
        line, _, shown = exchange.partition("\n")
        answer = terminal.run("orrery-ctl", given=line)
        pattern = ".*".join(map(re.escape, shown.split("...")))
        assert not shown or re.fullmatch(pattern, answer), f"{block.place}: {line}\n{answer}"


def script_of(block):
    script = "\n".join([*block.noted("first"), block.text])
    for note in block.noted("run with"):
        shown, instead = re.fullmatch(r'"(.+)" as "(.*)"', note).groups()
        assert shown in script, block.place
        script = script.replace(shown, instead)
    return script


@pytest.fixture(scope="session")
def display():
    command = "Xvfb -displayfd 1 -screen 0 640x480x24 -nolisten tcp -noreset".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@pytest.fixture
def terminal(tmp_path, display, monkeypatch):
    if shutil.which("ccache"):
        monkeypatch.setenv("CMAKE_CXX_COMPILER_LAUNCHER", "ccache")
        monkeypatch.setenv("CCACHE_BASEDIR", str(tmp_path))
    (tmp_path / "work").mkdir()
    with Terminal(tmp_path / "work", display) as opened:
        yield opened
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if page.blocks_to_run("sh")], ids=repr)
def test_the_commands_of_a_page_run(page, terminal):
    furnish(terminal.folder, page, with_steps=False)
    scripts = page.blocks_to_run("sh")
    for block in page.blocks:
        if block.is_step:
            block.write_into(terminal.folder)
        elif block in scripts:
            terminal.type(script_of(block))
        elif is_dialogue(block):
            check_dialogue(terminal, block)


def test_no_command_hides_in_a_block_of_another_language():
    blocks = [block for page in PAGES for block in page.blocks if block.language != "sh"]
    command = re.compile(r"(\$ )?(orrery[ -]|\./dev )")
    assert [block.place for block in blocks if command.match(block.text)] == []


def test_a_failing_command_is_noticed(terminal):
    with pytest.raises(AssertionError, match="no_such_scene"):
        terminal.type("orrery run no_such_scene")
    terminal.type("orrery run no_such_scene   # exits with 2")


def test_a_wrong_answer_is_noticed(terminal):
    def dialogue(answer):
        return SimpleNamespace(place="here", text=f"{PROMPT}step 2\n{answer}\n")

    terminal.type("orrery run balls --listen 127.0.0.1:7450 --paused &")
    check_dialogue(terminal, dialogue("tick 2  entities ..."))
    with pytest.raises(AssertionError, match="tick 4"):
        check_dialogue(terminal, dialogue("tick 2  entities ..."))
