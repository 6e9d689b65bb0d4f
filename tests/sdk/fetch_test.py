import shutil

import pytest
from projects import BUILD, SOURCE, build, configure, exports_of, orrery, run, write_project

UPDRAFT = {"updraft.c": (SOURCE / "tests/modules/updraft.c").read_text()}


@pytest.fixture(scope="module")
def fetch(tmp_path_factory):
    """The lines that fetch Orrery from a repository of the sources as they are now."""
    folder = tmp_path_factory.mktemp("repository")
    for file in ("CMakeLists.txt", "LICENSE"):
        shutil.copy(SOURCE / file, folder)
    for part in ("cmake", "hosts", "interfaces", "kernel", "services", "subsystems"):
        shutil.copytree(SOURCE / part, folder / part)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message=Sources")
    return f"""include(FetchContent)
               FetchContent_Declare(Orrery GIT_REPOSITORY {folder.as_uri()} GIT_TAG main)
               FetchContent_MakeAvailable(Orrery)
               orrery_add_plugin(updraft SOURCES updraft.c)
            """


def test_a_plugin_builds_and_installs_nothing_of_the_engine(fetch, tmp_path):
    built = build(write_project(tmp_path, fetch, "C", UPDRAFT))

    assert [file.name for file in built.rglob("*.o")] == ["updraft.c.o"]
    cache = (built / "CMakeCache.txt").read_text()
    for word in ("Boost_", "gRPC_", "Protobuf_", "PKG_CONFIG", "CMAKE_CXX_COMPILER:FILEPATH"):
        assert word not in cache
    assert exports_of(built / "updraft.so") == ["orrery_module"]
    orrery(BUILD, "run", SOURCE / "tests/hosts/drop.toml", "--use", f"physics={built}/updraft.so",
           "--ticks", "120", "--expect", "ball/transform.position.y > 5.99")

    run("cmake", "--install", built, "--prefix", tmp_path / "out")
    assert [file.name for file in (tmp_path / "out").rglob("*.*")] == ["updraft.so"]


def test_an_option_brings_in_the_engine_without_its_tests(fetch, tmp_path):
    body = fetch + "add_custom_target(play COMMAND Orrery::orrery --version)"
    configure(write_project(tmp_path, body, "C CXX", UPDRAFT), ORRERY_ENGINE="ON")

    commands = run("ninja", "-C", tmp_path / "build", "-t", "commands", "play", "updraft.so").stdout
    for output in ("-build/bin/orrery", "-build/lib/orrery/physics.so", "-o updraft.so"):
        assert output in commands
    assert "GTest_DIR" not in (tmp_path / "build/CMakeCache.txt").read_text()
