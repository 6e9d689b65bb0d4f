"""Runs every formatter check and linter. `./dev lint` builds first, then calls this."""

import subprocess
import sys

from tidy import BUILD, ROOT, output_of, tidy

MYPY_OPTIONS = [
    "--strict",
    "--config-file=hosts/python/pyproject.toml",
    f"--cache-dir={BUILD / 'mypy'}",
]


def project_files(*patterns: str) -> list[str]:
    listed = output_of("git", "ls-files", "--cached", "--others", "--exclude-standard", *patterns)
    return [name for name in listed.splitlines() if (ROOT / name).is_file()]


def passes(*command: str) -> bool:
    return subprocess.run(command, cwd=ROOT, check=False).returncode == 0


def main(arguments: list[str]) -> int:
    """Arguments other than --fix are the folders or files to run clang-tidy on; all by default."""
    format_mode = ["-i"] if "--fix" in arguments else ["--dry-run", "--Werror"]
    only = tuple(name for name in arguments if name != "--fix") or ""
    python = project_files("*.py")
    typed = [name for name in python if not name.startswith("tests/")]
    results = {
        "clang-format": passes(
            "clang-format-19", *format_mode, *project_files("*.c", "*.h", "*.cpp", "*.hpp")
        ),
        "shellcheck": passes("shellcheck", "dev", ".ci/run", *project_files("*.sh")),
        "luacheck": passes("luacheck", "--quiet", "--no-color", *project_files("*.lua")),
        "flake8": passes(sys.executable, "-m", "flake8", "--max-line-length=100", *python),
        "mypy": passes(sys.executable, "-m", "mypy", *MYPY_OPTIONS, *typed),
        "clang-tidy": tidy([n for n in project_files("*.c", "*.cpp") if n.startswith(only)]),
    }
    for name, passed in results.items():
        print(f"{name}: {'ok' if passed else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
