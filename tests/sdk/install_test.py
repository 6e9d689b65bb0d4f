import os
import re
import shutil
import sys

from projects import BUILD, SOURCE, build, configure, orrery, run, write_project

UPDRAFT = {"updraft.c": (SOURCE / "tests/modules/updraft.c").read_text()}
FIND = "find_package(Orrery REQUIRED)\n"


def files_in(folder):
    return {str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file()}


def test_it_holds_every_module_scene_and_interface_and_nothing_of_the_tests(prefix):
    installed = files_in(prefix)
    scenes = list(SOURCE.glob("examples/*/*.toml"))
    games = {file.parent for file in scenes if file.name == "game.toml"}
    expected = {
        *(f"lib/orrery/{file}" for file in files_in(BUILD / "lib/orrery")),
        *(f"share/orrery/scenes/{file.name}" for file in scenes if file.parent not in games),
        *(f"share/orrery/scenes/{game.name}/game.toml" for game in games),
        *(f"include/orrery/{file}" for file in files_in(SOURCE / "interfaces/orrery")),
        *(f"share/orrery/proto/{file}" for file in files_in(SOURCE / "interfaces/proto")),
        "lib/orrery/physics.so",
        "share/orrery/scenes/balls.toml",
        "share/orrery/mix.conf",
        "share/doc/orrery/LICENSE",
        "share/doc/orrery/docs/plugins.md",
    }
    assert expected - installed == set()
    assert files_in(prefix / "bin") == {"orrery", "orrery-ctl", "orrery-studio"}
    assert "lib/orrery/updraft.so" not in installed


def test_the_manual_links_to_interfaces_and_examples_that_are_there(prefix):
    links = [
        page.parent / target
        for page in (prefix / "share/doc/orrery").rglob("*.md")
        for target in re.findall(r"]\(((?:\.\./)*(?:interfaces|examples)[^)#]*)", page.read_text())
    ]
    assert any("interfaces" in link.parts for link in links)
    assert [link for link in links if not link.exists()] == []


def test_nothing_that_finds_a_file_names_the_source_the_build_or_the_first_prefix(prefix):
    for file in (prefix / "lib/cmake/Orrery").iterdir():
        for place in (SOURCE, BUILD, prefix.parent):
            assert str(place) + "/" not in file.read_text(), file
    for file in [*(prefix / "bin").iterdir(), *(prefix / "lib").rglob("*.so")]:
        for line in run("objdump", "-p", file).stdout.splitlines():
            assert not line.strip().startswith(("RPATH", "RUNPATH")) or "$ORIGIN" in line, file


def test_the_moved_programs_verify_a_built_in_scene(prefix):
    result = run(prefix / "bin/orrery", "verify", "balls", "--ticks", "30", cwd="/")
    assert "LD_PRELOAD" not in result.stderr
    assert orrery(BUILD, "run", "balls", "--ticks", "30")["hash"] in result.stdout


def test_the_python_client_steers_the_installed_program(prefix):
    script = """if True:
        import orrery
        with orrery.start("balls") as host:
            print(orrery.__file__, host.step(7).tick)"""
    packages = prefix / "lib/python3/dist-packages"
    places = {"PYTHONPATH": packages, "ORRERY_BIN": prefix / "bin/orrery"}
    output = run(sys.executable, "-B", "-c", script, env=os.environ | places, cwd="/").stdout
    assert output == f"{packages}/orrery/__init__.py 7\n"


def test_a_project_in_c_alone_builds_a_subsystem_with_no_other_package(prefix, tmp_path):
    body = "orrery_add_plugin(updraft SOURCES updraft.c)"
    built = build(write_project(tmp_path, FIND + body, "C", UPDRAFT), CMAKE_PREFIX_PATH=prefix)

    cache = (built / "CMakeCache.txt").read_text().splitlines()
    assert [line.split(":")[0] for line in cache if "_DIR:PATH" in line] == ["Orrery_DIR"]
    height = "ball/transform.position.y"
    result = orrery(prefix, "run", SOURCE / "tests/hosts/drop.toml", "--ticks", "120",
                    "--use", f"physics={built / 'updraft.so'}", "--get", height)
    assert abs(result["values"][height] - 6) < 1e-5


def test_a_request_for_an_earlier_version_is_met(prefix, tmp_path):
    project = write_project(tmp_path, "find_package(Orrery 0.0 REQUIRED)", "NONE")
    configure(project, CMAKE_PREFIX_PATH=prefix)
    assert f"Orrery_DIR:PATH={prefix}/" in (project / "build/CMakeCache.txt").read_text()


def test_a_request_for_a_later_version_is_refused(prefix, tmp_path):
    project = write_project(tmp_path, "find_package(Orrery 99.0 REQUIRED)", "NONE")
    errors = configure(project, status=1, CMAKE_PREFIX_PATH=prefix).stderr
    assert 'requested version "99.0"' in " ".join(errors.split())


def test_assets_and_scenes_are_copied_renewed_and_installed_with_their_plugin(prefix, tmp_path):
    body = "orrery_add_plugin(updraft SOURCES updraft.c ASSETS art)\norrery_add_scene(rise.toml)"
    files = UPDRAFT | {"art/sky/a.glsl": "first", "rise.toml": "plugins = ['updraft']"}
    built = build(write_project(tmp_path, FIND + body, "C", files), CMAKE_PREFIX_PATH=prefix)
    assert (built / "assets/sky/a.glsl").read_text() == "first"

    (tmp_path / "art/sky/a.glsl").write_text("second")
    (tmp_path / "art/b.glsl").write_text("new")
    run("cmake", "--build", built)
    assert (built / "assets/sky/a.glsl").read_text() == "second"
    assert (built / "assets/b.glsl").read_text() == "new"

    run("cmake", "--install", built, "--prefix", tmp_path / "out")
    assert files_in(tmp_path / "out") == {
        "lib/orrery/updraft.so",
        "lib/orrery/assets/sky/a.glsl",
        "lib/orrery/assets/b.glsl",
        "share/orrery/scenes/rise.toml",
    }


def test_a_game_is_installed_as_a_built_in_scene_with_its_folder(prefix, tmp_path):
    scene = "[[entity]]\nshader.file = 'art/a.glsl'"
    files = {"game.toml": scene, "art/a.glsl": "", "README.md": "", ".hidden/notes": ""}
    project = write_project(tmp_path / "source", FIND + "orrery_add_game(pond)", "C", files)
    built = build(project, CMAKE_PREFIX_PATH=prefix)
    run("cmake", "--install", built, "--prefix", tmp_path / "out")
    assert files_in(tmp_path / "out/share/orrery/scenes") == {"pond/game.toml", "pond/art/a.glsl"}

    shutil.copytree(prefix, tmp_path / "out", dirs_exist_ok=True, symlinks=True)
    orrery(tmp_path / "out", "run", "pond", "--ticks", "1", "--save", tmp_path / "one.orsave")
    (tmp_path / "out").rename(tmp_path / "moved")
    resumed = run(tmp_path / "moved/bin/orrery", "run", tmp_path / "one.orsave", "--ticks", "1")
    assert resumed.stderr == ""


def test_two_plugins_with_one_asset_are_both_named(prefix, tmp_path):
    body = "".join(f"orrery_add_plugin({n} SOURCES updraft.c ASSETS {n})\n" for n in ("hen", "egg"))
    project = write_project(tmp_path, FIND + body, "C", UPDRAFT | {"hen/a": "", "egg/a": ""})
    errors = configure(project, status=1, CMAKE_PREFIX_PATH=prefix).stderr
    assert "The plugins hen and egg both have the asset a" in errors
