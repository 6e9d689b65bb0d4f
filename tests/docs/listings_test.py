"""Each scene and script that a page shows loads, with no warning."""

import re
import subprocess

import pytest
from pages import BIN, PAGES, SOURCE, Page
from stand_ins import furnish

LISTINGS = [(page, block) for page in PAGES for block in page.blocks_to_run("toml", "lua")]
AS_PLUGIN = 'plugins = ["listing.lua"]\n'
ON_ENTITY = '[[entity]]\nscript = { file = "listing.lua" }\n'


def orrery(*arguments):
    result = subprocess.run([BIN / "orrery", *arguments], capture_output=True, text=True)
    assert (result.returncode, "warning" in result.stderr) == (0, False), result.stderr


def scene_of(block):
    """A block that does not begin with a section or a scene's key holds an entity's components."""
    bases = block.noted("adds to")
    if not bases:
        return block.text + "[[entity]]\n"  # A scene with none draws a warning.
    is_entity = not re.match(r"(#.*\n)*\[", block.text)
    instance = f'[[entity]]\nprefab = "{bases[0]}"\n' if is_entity else ""
    return f'include = ["{bases[0]}"]\n{instance}{block.text}'


def script_of(block):
    """A part of a script is only compiled."""
    is_whole = re.search(r"^return ", block.text, re.MULTILINE)
    return block.text if is_whole else f"local function part(M, self)\n{block.text}end\nreturn {{}}"


@pytest.mark.parametrize(
    ("page", "block"),
    [pytest.param(page, block, id=block.place) for page, block in LISTINGS if not block.is_step],
)
def test_a_listing_loads(page, block, tmp_path):
    furnish(tmp_path, page, with_steps=True)
    scene = tmp_path / "listing.toml"
    if block.language == "lua":
        (tmp_path / "listing.lua").write_text(script_of(block))
        is_plugin = re.search(r"^M\.(components|systems) =", block.text, re.MULTILINE)
        scene.write_text(AS_PLUGIN if is_plugin else ON_ENTITY)
        orrery("run", scene, "--ticks", "0")
        return

    if block.file:
        scene = tmp_path / block.file
    else:
        scene.write_text(scene_of(block))
    is_drawn = re.search(r"\.(glsl|hdr|png)\b", block.text)
    picture = ["--screenshot", tmp_path / "listing.png", "--size", "16x16"] if is_drawn else []
    orrery("run", scene, "--ticks", "2", *picture)


def test_the_first_game_runs_after_each_step_and_ends_as_the_template(tmp_path):
    page = Page(SOURCE / "docs/first-game.md")
    assert all(block.is_step for block in page.blocks_to_run("toml", "lua"))
    typed, template = tmp_path / "typed", tmp_path / "template"
    steps = [block for block in page.blocks if block.is_step]
    for block in steps:
        block.write_into(typed)
        if block.file == "game.toml":
            orrery("run", typed, "--ticks", "60")
    orrery("new", "game", template)

    def code_in(folder):
        files = [*folder.glob("*.toml"), *folder.glob("*.lua")]
        return {file.name: file.read_text() for file in files}

    assert code_in(typed) == code_in(template)
