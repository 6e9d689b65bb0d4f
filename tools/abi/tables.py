"""Describes every table that the C++ headers declare, as its schema does."""

import re
from pathlib import Path

from baseline import Description, parse
from compiler import CXX20, headers_in, includes, output_of_program

PRINTER = Path(__file__).with_name("print_table.hpp")
TABLE = re.compile(r"^ORRERY_REFLECT\(\s*(\w+)", re.MULTILINE)


def describe_tables(interfaces: Path) -> Description:
    types = {
        header: found
        for header in headers_in(interfaces, ".hpp")
        if (found := TABLE.findall((interfaces / header).read_text()))
    }
    source = includes(list(types)) + PRINTER.read_text() + "int main() {\n"
    for found in types.values():
        source += "".join(f"print_table(orrery::schema_of<orrery::{name}>);\n" for name in found)
    return parse(output_of_program(CXX20, source + "}\n", interfaces))
