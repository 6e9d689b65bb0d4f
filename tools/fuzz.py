"""Runs the fuzzers of tests/fuzz. `./dev fuzz` builds them first, then calls this.

Each keeps its corpus in build-address, and goes on from it the next time. An input on which one
fails lands in its folder's findings/, where the suite replays it from then on.
"""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FUZZERS = ROOT / "tests" / "fuzz"
BUILD = ROOT / "build-address"

# An input that takes longer, or more memory, should have been refused.
LIMITS = ["-timeout=25", "-rss_limit_mb=2560", "-malloc_limit_mb=2000", "-max_len=65536"]


def run(name: str, seconds: int) -> bool:
    corpus = BUILD / "corpus" / name
    findings = FUZZERS / name / "findings"
    words = FUZZERS / name / "words.dict"
    log = BUILD / f"{name}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    findings.mkdir(exist_ok=True)

    command = [str(BUILD / "bin" / f"{name}_libfuzzer"), str(corpus), *LIMITS]
    command += [f"-max_total_time={seconds}", f"-artifact_prefix={findings}/"]
    # Of the corpus, the inputs that run quickly are mutated more often.
    command += ["-entropic_scale_per_exec_time=1"]
    command += ["-report_slow_units=25", *([f"-dict={words}"] if words.exists() else [])]
    with log.open("w") as output:
        status = subprocess.run(command, stdout=output, stderr=output, check=False).returncode

    text = log.read_text(errors="replace")
    done = re.search(r"^#(\d+)\s+DONE\s+cov: (\d+)", text, re.MULTILINE)
    if status != 0 or done is None:
        print(*text.splitlines()[-60:], f"{name}: FAILED; see {log}", sep="\n", flush=True)
        return False
    print(f"{name}: clean in {seconds} s, {int(done[1]):,} inputs, {done[2]} edges", flush=True)
    return True


def main() -> int:
    known = sorted(source.parent.name for source in FUZZERS.glob("*/CMakeLists.txt"))
    parser = argparse.ArgumentParser(prog="./dev fuzz")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    parser.add_argument("--seconds", type=int, default=600, help="for each fuzzer")
    parser.add_argument("--targets", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    names = arguments.names or known
    for name in set(names) - set(known):
        parser.error(f"there is no fuzzer {name}; there are {', '.join(known)}")

    if arguments.targets:
        print(*(f"{name}_libfuzzer" for name in names))
        return 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(lambda name: run(name, arguments.seconds), names))) else 1


if __name__ == "__main__":
    sys.exit(main())
