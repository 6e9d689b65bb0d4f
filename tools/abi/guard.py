"""Fails if a header does not compile alone, or if the interfaces changed but by an append."""

import argparse
import sys
from pathlib import Path

from baseline import Description, appends, as_text, breaks, parse
from c_headers import describe_c_headers
from compiler import Failure, headers_that_fail_alone
from protocols import describe_protocols
from tables import describe_tables

INTERFACES = Path(__file__).resolve().parents[2] / "interfaces"
BASELINE = "abi_baseline.txt"
HEADING = "# What built plugins, stored files and clients rely on. `./dev abi --renew` writes it.\n"


def describe(interfaces: Path) -> Description:
    return (
        describe_c_headers(interfaces)
        | describe_tables(interfaces)
        | describe_protocols(interfaces)
    )


def guard(interfaces: Path, renew: bool) -> bool:
    if problems := headers_that_fail_alone(interfaces):
        raise Failure("\n".join(problems))

    baseline = interfaces / BASELINE
    if not renew and not baseline.exists():
        raise Failure(f"there is no {baseline}; `./dev abi --renew` writes it")
    old = parse(baseline.read_text()) if baseline.exists() else {}
    new = describe(interfaces)
    broken = breaks(old, new)
    for line in broken:
        print(f"break: {line}")

    if renew:
        baseline.write_text(HEADING + as_text(new))
        print(f"Pinned {len(new)} entries in {baseline}.")
    elif broken:
        print("Undo these changes, or before a release accept them with `./dev abi --renew`.")
    else:
        for name in appends(old, new):
            print(f"append, not yet pinned: {name}")
        print(f"Every header compiles alone, and the {len(old)} pinned entries hold.")
    return renew or not broken


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev abi", description=__doc__)
    parser.add_argument("--renew", action="store_true", help="pin the interfaces as they are now")
    parser.add_argument("--interfaces", type=Path, default=INTERFACES, metavar="DIR")
    arguments = parser.parse_args()
    try:
        return 0 if guard(arguments.interfaces, arguments.renew) else 1
    except Failure as failure:
        print(failure, file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
