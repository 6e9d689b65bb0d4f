import shutil

import pytest

pytest.register_assert_rewrite("projects")

from projects import BUILD, run  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """No other Orrery is in reach, and the compiler cache sees the same paths on every run."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("ORRERY_PLUGIN_PATH", "CMAKE_PREFIX_PATH", "Orrery_ROOT", "DESTDIR"):
            patch.delenv(name, raising=False)
        if shutil.which("ccache"):
            patch.setenv("CMAKE_C_COMPILER_LAUNCHER", "ccache")
            patch.setenv("CMAKE_CXX_COMPILER_LAUNCHER", "ccache")
            patch.setenv("CCACHE_BASEDIR", str(tmp_path_factory.getbasetemp()))
        yield


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation that was then moved, to a path with a space."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    yield (folder / "first").rename(folder / "moved here")
    shutil.rmtree(folder)
