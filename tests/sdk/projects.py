"""Runs programs and builds CMake projects, as a user of the SDK does."""

import json
import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ORRERY_BUILD", SOURCE / "build"))
COMPILERS = {"gcc": ("gcc", "g++"), "clang": ("clang-19", "clang++-19")}
WARNINGS = "-Wall -Wextra -Wno-missing-field-initializers -Werror"


def run(*command, status=0, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == status, f"{command}\n{result.stdout}\n{result.stderr}"
    return result


def orrery(prefix, *arguments):
    """Runs it from a folder that has nothing to do with it, and returns the JSON."""
    return json.loads(run(prefix / "bin/orrery", *arguments, "--json", cwd="/").stdout)


def write_project(folder, body, languages="CXX", files=None):
    lists = f"cmake_minimum_required(VERSION 3.25)\nproject(user LANGUAGES {languages})\n{body}\n"
    for name, text in {"CMakeLists.txt": lists, **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def configure(folder, compiler="gcc", status=0, **variables):
    """At -O0 unless told otherwise. Debug information would defeat the compiler cache."""
    c, cxx = COMPILERS[compiler]
    variables = {
        "CMAKE_C_COMPILER": c,
        "CMAKE_CXX_COMPILER": cxx,
        "CMAKE_BUILD_TYPE": "Debug",
        "CMAKE_C_FLAGS_DEBUG": f"-O0 {WARNINGS}",
        "CMAKE_CXX_FLAGS_DEBUG": f"-O0 {WARNINGS}",
        **variables,
    }
    options = [f"-D{name}={value}" for name, value in variables.items()]
    return run("cmake", "-S", folder, "-B", folder / "build", "-GNinja", *options, status=status)


def build(folder, compiler="gcc", **variables):
    configure(folder, compiler, **variables)
    run("cmake", "--build", folder / "build", "--parallel", "2")
    return folder / "build"


def exports_of(library):
    symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", library)
    return symbols.stdout.split()


def libraries_needed_by(file):
    lines = run("objdump", "-p", file).stdout.splitlines()
    return [line.split()[-1] for line in lines if line.strip().startswith("NEEDED")]
