"""The examples build from their installed sources, and compute what our own builds of them do."""

import os
import shutil

import pytest
from projects import BUILD, COMPILERS, build, exports_of, orrery, run, write_project

PLUGINS = ["cloth", "hound", "scent", "spinner", "touch"]
SPIN = 'plugins = ["spinner"]\nentity = [{ transform = {}, spin = {} }]\n'

SANITIZED = "-fsanitize=address,undefined" if "ASAN_OPTIONS" in os.environ else ""


@pytest.fixture(scope="module")
def sources(prefix):
    """Our builds of the plugins leave the prefix, so only the new ones can be loaded."""
    for name in PLUGINS:
        (prefix / f"lib/orrery/{name}.so").unlink()
    shutil.rmtree(prefix / "lib/orrery/assets")
    return prefix / "share/doc/orrery/examples"


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_plugins_give_our_hashes(prefix, sources, tmp_path, compiler):
    body = "find_package(Orrery REQUIRED)\norrery_add_scene(spinner.toml)\n"
    for name in PLUGINS:
        shutil.copytree(sources / name, tmp_path / name)
        body += f"add_subdirectory({name})\n"
    write_project(tmp_path, body, "C CXX", {"spinner.toml": SPIN})
    built = build(tmp_path, compiler, CMAKE_PREFIX_PATH=prefix)

    for name in PLUGINS:
        assert exports_of(built / f"{name}.so") == ["orrery_module"]
        original = tmp_path / "spinner.toml" if name == "spinner" else name
        ours = orrery(BUILD, "run", original, "--ticks", "60")
        theirs = orrery(prefix, "run", built / f"{name}.toml", "--ticks", "60")
        assert theirs["hash"] == ours["hash"], name


@pytest.mark.parametrize("compiler", COMPILERS)
def test_the_embedding_program_runs_from_any_folder(prefix, sources, tmp_path, compiler):
    project = shutil.copytree(sources / "embedding", tmp_path / "embedding")
    if SANITIZED:
        # The library leaves Clang's run-time support to the program.
        built = build(project, "clang", CMAKE_PREFIX_PATH=prefix, CMAKE_EXE_LINKER_FLAGS=SANITIZED)
    else:
        built = build(project, compiler, CMAKE_PREFIX_PATH=prefix)

    assert f"=> {prefix}/lib/" in run("ldd", built / "embedding").stdout
    assert run(built / "embedding", cwd="/").stdout.endswith("replayed exactly\n")
