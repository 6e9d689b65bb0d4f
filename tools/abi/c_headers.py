"""Describes the C headers. Clang lists what they declare, and a program prints the numbers."""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from baseline import Description, Entry, parse
from compiler import C11, Failure, headers_in, includes, output_of, output_of_program

# These hold no value: they are spelt differently for each language or system.
SYNTAX_MACROS = {"ORR_BEGIN_C", "ORR_END_C", "ORR_EXPORT"}

Node = dict[str, Any]


def ask_clang(interfaces: Path, source: str, *options: str) -> str:
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "all.c").write_text(source)
        command = ["clang-19", "-std=c11", f"-I{interfaces.resolve()}", *options, "all.c"]
        return output_of(*command, folder=Path(name))


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child.get("kind") == kind]


def is_ours(node: Node) -> bool:
    return str(node.get("name", "")).lower().startswith(("orr_", "orrery_"))


def type_of(node: Node) -> str:
    spelling = re.sub(r"\bstruct ", "", node["type"]["qualType"])
    return re.sub(r"\b_Bool\b", "bool", spelling)


def print_line(text: str, *numbers: str) -> str:
    """A statement that prints `text`, with a C expression for each %lld."""
    values = "".join(f", (long long)({number})" for number in numbers)
    return f'printf("{text}\\n"{values});'


def print_struct(node: Node) -> Iterator[str]:
    name = node["name"]
    c_type = f"{node['tagUsed']} {name}"
    yield print_line(
        f"struct {name}: %lld bytes, aligned to %lld", f"sizeof({c_type})", f"_Alignof({c_type})"
    )
    for member in children(node, "FieldDecl"):
        if "name" not in member or member.get("isBitfield") or "(unnamed" in type_of(member):
            raise Failure(f"struct {name} has a bit field or a nameless struct; use neither")
        yield print_line(
            f"    {member['name']}: {type_of(member)} at %lld",
            f"offsetof({c_type}, {member['name']})",
        )


def print_declarations(unit: Node) -> Iterator[str]:
    for node in filter(is_ours, children(unit, "RecordDecl")):
        if node.get("completeDefinition"):
            yield from print_struct(node)
    for node in filter(is_ours, children(unit, "TypedefDecl")):
        if type_of(node) != node["name"]:
            yield print_line(f"typedef {node['name']}: {type_of(node)}")
    for node in filter(is_ours, children(unit, "FunctionDecl")):
        yield print_line(f"function {node['name']}: {type_of(node)}")
    for enum in children(unit, "EnumDecl"):
        for node in filter(is_ours, children(enum, "EnumConstantDecl")):
            yield print_line(f"constant {node['name']}: %lld", node["name"])


def describe_macros(interfaces: Path, source: str) -> Description:
    definitions = ask_clang(interfaces, source, "-E", "-dM")
    return {
        f"macro {name}": Entry(value.strip())
        for name, value in re.findall(r"^#define (ORR(?:ERY)?_\w+)(.*)", definitions, re.MULTILINE)
        if value.strip() and name not in SYNTAX_MACROS
    }


def describe_c_headers(interfaces: Path) -> Description:
    source = includes(headers_in(interfaces, ".h"))
    unit = json.loads(ask_clang(interfaces, source, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    body = "\n".join(print_declarations(unit))
    program = f"{source}{includes(['stddef.h', 'stdio.h'])}int main(void) {{\n{body}\n}}\n"
    return parse(output_of_program(C11, program, interfaces)) | describe_macros(interfaces, source)
