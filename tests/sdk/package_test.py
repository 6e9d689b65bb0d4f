"""The Debian package is unpacked into a temporary folder, and never installed."""

import re
import shutil
from pathlib import Path

import pytest
from projects import BUILD, libraries_needed_by, orrery, run

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="this is not Debian")


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder, cwd=folder)
    (file,) = folder.glob("orrery_*.deb")
    run("dpkg-deb", "--extract", file, folder / "root")
    yield file
    shutil.rmtree(folder)


def named_in(package, *fields):
    lists = ",".join(run("dpkg-deb", "--field", package, field).stdout for field in fields)
    return {entry.split()[0] for entry in re.split("[,|]", lists)}


def binaries(package):
    files = [file for file in (package.parent / "root").rglob("*") if file.is_file()]
    return [file for file in files if file.read_bytes()[:4] == b"\x7fELF"]


def owners(libraries):
    """For each library's name, the installed packages that have such a file."""
    found = {name: set() for name in libraries}
    for line in run("dpkg-query", "--search", *(f"*/{name}" for name in found)).stdout.splitlines():
        packages, path = line.rsplit(": ", 1)
        found[Path(path).name] |= {name.split(":")[0] for name in packages.split(", ")}
    return found


def test_it_depends_on_the_package_of_every_library_that_is_linked(package):
    needed = {name for file in binaries(package) for name in libraries_needed_by(file)}
    assert {"libtbb.so.12", "libglfw.so.3", "libopenal.so.1"} <= needed
    depends = named_in(package, "Depends")
    assert [name for name, packages in owners(needed).items() if not packages & depends] == []
    assert not [name for name in depends if name.endswith("-dev") or "mpi" in name]


def test_it_names_the_package_of_every_library_that_is_opened_at_run_time(package):
    opened = set()
    for file in binaries(package):
        spelt = re.findall(rb"\0(lib[\w+-]+\.so\.[\d.]+)(?=\0)", file.read_bytes())
        # A linked library's name also starts the names of its symbols' versions.
        linked = ("liborrery", *libraries_needed_by(file))
        opened |= {name for name in map(bytes.decode, spelt) if not name.startswith(linked)}
    assert "libEGL.so.1" in opened

    named = named_in(package, "Depends", "Recommends")
    assert [name for name, packages in owners(opened).items() if not packages & named] == []
    assert {"libegl1", "libegl-mesa0", "libgl1-mesa-dri"} <= named_in(package, "Depends")


def test_the_unpacked_program_verifies_a_scene(package):
    result = orrery(package.parent / "root/usr", "verify", "balls", "--ticks", "60")
    assert result["ok"]
    assert result["hash"] == orrery(BUILD, "run", "balls", "--ticks", "60")["hash"]
