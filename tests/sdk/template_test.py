import json
import os

import pytest
from projects import BUILD, COMPILERS, build, exports_of, libraries_needed_by, orrery, run


def refusal(*arguments, **options):
    return run(BUILD / "bin/orrery", "new", *arguments, status=2, **options).stderr


def new_plugin(prefix, folder, compiler="gcc"):
    """Builds it with no word of where Orrery is."""
    assert orrery(prefix, "new", "plugin", folder)["name"] == folder.name
    return build(folder, compiler)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_new_plugin_builds_and_passes_its_tests(prefix, tmp_path, compiler):
    built = new_plugin(prefix, tmp_path / "moons", compiler)
    tests = run("ctest", "--test-dir", built, "--output-on-failure")
    assert "0 tests failed out of 2" in tests.stdout
    assert exports_of(built / "moons.so") == ["orrery_module"]
    runtime = ("libc.", "libm.", "libstdc++.", "libgcc_s.", "ld-linux")
    assert all(name.startswith(runtime) for name in libraries_needed_by(built / "moons.so"))

    # A quarter of a turn, at a radius of three metres.
    place = "moon/transform.position"
    result = orrery(prefix, "run", built / "moons.toml", "--ticks", "60", "--get", place)
    assert result["values"][place] == pytest.approx([0, 0, 3], abs=1e-4)


def test_it_builds_against_a_build_folder_too(tmp_path):
    built = new_plugin(BUILD, tmp_path / "moons")
    assert f"Orrery_DIR:PATH={BUILD}/lib/cmake/Orrery\n" in (built / "CMakeCache.txt").read_text()
    run("ctest", "--test-dir", built, "--no-tests=error", "--output-on-failure", "-R", "Moves")


def test_the_name_is_the_folders_unless_one_is_given(tmp_path):
    (tmp_path / "tides/.git").mkdir(parents=True)
    result = run(BUILD / "bin/orrery", "new", "plugin", ".", "--json", cwd=tmp_path / "tides")
    written = json.loads(result.stdout)
    assert written["name"] == "tides"
    assert sorted(os.listdir(tmp_path / "tides")) == sorted([".git", *written["files"]])

    assert "wind.cpp" in orrery(BUILD, "new", "plugin", tmp_path / "A-b", "--name", "wind")["files"]
    for file in (tmp_path / "A-b").iterdir():
        assert "my_plugin" not in file.read_text() and "@" not in file.read_text()


@pytest.mark.parametrize(
    "name, cause, mend",
    [
        ("My-Plugin", "is no identifier", "my_plugin"),
        ("3d", "is no identifier", "my_3d"),
        ("physics", "is the name of one of Orrery's modules", "my_physics"),
    ],
)
def test_a_bad_name_is_refused_and_nothing_is_written(tmp_path, name, cause, mend):
    errors = refusal("plugin", tmp_path / "new", "--name", name)
    assert f'"{name}" {cause}' in errors and f"--name {mend}" in errors
    assert os.listdir(tmp_path) == []


def test_a_folders_name_is_made_an_identifier(tmp_path):
    assert orrery(BUILD, "new", "plugin", tmp_path / "Sea-Wind")["name"] == "sea_wind"


def test_a_folder_that_is_not_empty_and_a_file_are_left_alone(tmp_path):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/notes").write_text("mine")
    assert "taken is not empty" in refusal("plugin", tmp_path / "taken")
    assert "notes is a file" in refusal("plugin", tmp_path / "taken/notes")
    assert "cannot make" in refusal("plugin", tmp_path / "taken/notes/below")
    assert {file.name: file.read_text() for file in (tmp_path / "taken").iterdir()} == {
        "notes": "mine"
    }


def test_the_kind_of_project_must_be_given():
    assert "orrery new plugin DIR" in refusal()
