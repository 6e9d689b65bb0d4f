"""Runs the compilers for the guard."""

import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

C11 = ["gcc", "-std=c11", "-xc"]
CXX20 = ["g++", "-std=c++20", "-xc++"]
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-pedantic-errors", "-Wno-missing-field-initializers"]
CACHE = ["ccache"] if shutil.which("ccache") else []


class Failure(Exception):
    """A tool refused the interfaces, or they hold what cannot be pinned."""


def output_of(*command: str | Path, folder: Path) -> str:
    result = subprocess.run(command, cwd=folder, check=False, capture_output=True, text=True)
    if result.returncode != 0:
        raise Failure(result.stderr.strip() or f"{command[0]} ended with {result.returncode}")
    return result.stdout


def headers_in(interfaces: Path, ending: str) -> list[str]:
    """As they are included."""
    return sorted(str(file.relative_to(interfaces)) for file in interfaces.rglob("*" + ending))


def includes(headers: list[str]) -> str:
    return "".join(f"#include <{header}>\n" for header in headers)


def compile_in(folder: Path, compiler: list[str], source: str, interfaces: Path) -> None:
    """Makes probe.o. No path on the command line varies, so the compiler cache can serve it."""
    (folder / "include").symlink_to(interfaces.resolve())
    (folder / "probe").write_text(source)
    output_of(*CACHE, *compiler, "-Iinclude", "-c", "probe", "-o", "probe.o", folder=folder)


def output_of_program(compiler: list[str], source: str, interfaces: Path) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compile_in(folder, compiler, source, interfaces)
        output_of(compiler[0], "probe.o", "-o", "program", folder=folder)
        return output_of("./program", folder=folder)


def headers_that_fail_alone(interfaces: Path) -> list[str]:
    """Compiles each C header as C11 and as C++, and each C++ header. Lists the failures."""

    def problem(header: str, language: str, compiler: list[str]) -> str | None:
        # It is included twice to try its guard. C wants a declaration in every file.
        source = includes([header, header]) + "typedef int not_empty;\n"
        with tempfile.TemporaryDirectory() as folder:
            try:
                compile_in(Path(folder), compiler + WARNINGS, source, interfaces)
            except Failure as failure:
                return f"{header} does not compile alone as {language}:\n{failure}"
        return None

    c_headers = headers_in(interfaces, ".h")
    jobs = [(header, "C11", C11) for header in c_headers]
    jobs += [(header, "C++", CXX20) for header in c_headers + headers_in(interfaces, ".hpp")]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return [found for found in pool.map(lambda job: problem(*job), jobs) if found]
