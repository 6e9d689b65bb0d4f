"""Prints docs/components.md. Usage: reference.py PATH_OF_ORRERY

The built product gives the names, types, defaults and ranges, and the comments of the sources give
the meanings. `./dev renew` calls this.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from declarations import Declarations, Option, Struct, options_in, sources_in, structs_in
from survey import Offer, Product

import orrery

ROOT = Path(__file__).resolve().parents[2]
INTERFACES = ROOT / "interfaces/orrery"
INTRODUCTION = """\
# Components

<!-- ./dev renew makes this page. To change it, change the declarations and their comments. -->

Every table, option and command of Orrery's modules. [Scenes](scenes.md) says how to write them,
and `orrery-ctl schema` lists those of a running world, with your own plugins'. Units are metres,
kilograms, seconds and radians, and colours are linear.

| Kind | Has | In a scene | As a [path](scenes.md#paths) |
|---|---|---|---|
| component | a row for each entity that has it | `body = { mass = 2 }` | `ball/body.mass` |
| singleton | one row | `[settings.physics]` | `physics.gravity` |
| event | rows that each system sees once | | `contact[0]` |
| rows | rows with numbers of their own | | `swarm_boid[7]` |
| option | a choice that cannot change a result | `[settings.swarm]` | `swarm.backend` |

A local table is one player's own: it is never hashed, saved or rolled back. Every engine has the
standard tables. Naming any other in a scene loads its module."""
LARGEST = {4294967295: "all bits", 1e30: "no limit", 3.4028235e38: "no limit"}


def markdown_table(heads: list[str], rows: list[list[str]]) -> str:
    """Leaves out the columns that are empty."""
    used = [column for column in range(len(heads)) if any(row[column] for row in rows)]
    lines = [
        "| " + " | ".join(row[column].replace("|", "\\|") for column in used) + " |"
        for row in [heads, *rows]
    ]
    return "\n".join([lines[0], "|---" * len(used) + "|", *lines[1:]])


def shown(value: orrery.Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (int, float)):
        return LARGEST.get(abs(value)) or f"{value:.7g}"
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    return f"`{value}`" if value and isinstance(value, str) else ""


def type_text(name: str) -> str:
    if enum := re.fullmatch(r"enum\((.*)\)(\[\d*\])?", name):
        return ("list of " if enum[2] else "") + re.sub(r"\w+", r"`\g<0>`", enum[1])
    return name


def field_rows(
    fields: dict[str, orrery.Field],
    struct: Struct,
    known: Declarations,
    prefix: str = "",
    defaults: orrery.Value = None,
) -> Iterator[list[str]]:
    """A struct's fields follow it. `defaults` are those that the enclosing struct gives them."""
    members = known.members_of(struct)
    for name, field in fields.items():
        path, member = prefix + name, members[name]
        default = defaults[name] if isinstance(defaults, dict) else field.default
        if not field.fields:
            limits = field.range or ""
            yield [f"`{path}`", type_text(field.type), shown(default), limits, member.meaning]
            continue

        nested = known.named(member.type)
        if nested.table:
            yield [f"`{path}`", f"a [`{nested.table}`](#{nested.table})", "", "", member.meaning]
            continue
        is_list = field.type.endswith("]")
        meaning = f"{nested.comment} {member.meaning}".strip()
        if meaning or is_list:
            yield [f"`{path}`", "list" if is_list else "struct", "", "", meaning]
        yield from field_rows(field.fields, nested, known, path + "[]" * is_list + ".", default)


def fields_of(
    head: str, fields: dict[str, orrery.Field], struct: Struct, known: Declarations
) -> Iterator[str]:
    if struct.base:
        base = known.named(struct.base).table
        yield f"It has the fields of [`{base}`](#{base})."
    elif fields:
        rows = list(field_rows(fields, struct, known))
        yield markdown_table([head, "Type", "Default", "Range", "Meaning"], rows)


def table_entry(
    name: str, table: orrery.Table, struct: Struct, known: Declarations
) -> Iterator[str]:
    kind = ("local " * table.local + table.kind).capitalize()
    guide = f"[Guide]({struct.guide})." if struct.guide else ""
    yield f"### `{name}`"
    yield " ".join(filter(None, [f"*{kind}.*", struct.comment, guide]))
    yield from fields_of("Field", table.fields, struct, known)


def command_entry(name: str, command: orrery.Command, known: Declarations) -> Iterator[str]:
    yield f"### `{name}`"
    yield f"*{'Journalled command' if command.journalled else 'Command'}.* {command.help}"
    for head, fields in (("Argument", command.arguments), ("Result", command.result)):
        if fields:
            yield from fields_of(head, fields, known.with_fields(list(fields)), known)


def option_entry(option: Option, default: orrery.Value) -> Iterator[str]:
    choices = " or ".join(f"`{choice}`" for choice in option.choices)
    yield f"### `{option.path}`"
    yield f"*Option:* {choices}; {shown(default)} by default. {option.meaning}"


def entries(module: str, offer: Offer, options: list[Option], known: Declarations) -> Iterator[str]:
    structs = {
        name: known.with_fields(list(table.fields), name) for name, table in offer.tables.items()
    }
    working = []
    for name, struct in sorted(structs.items(), key=lambda item: item[1].place):
        table = offer.tables[name]
        is_private = not struct.file.is_relative_to(INTERFACES)
        if is_private and (table.kind == "rows" or struct.is_working_state):
            working.append(f"`{name}`")
        else:
            yield from table_entry(name, table, struct, known)
    for option in options:
        yield from option_entry(option, offer.options[option.path])
    for name, command in offer.commands.items():
        yield from command_entry(f"{module}.{name}", command, known)
    if working:
        yield f"The module keeps its own working state in {', '.join(working)}."


def is_example(module: str) -> bool:
    return not (ROOT / "subsystems" / module).is_dir()


def sections(product: Product) -> Iterator[tuple[str, list[str]]]:
    headers = [file for file in sources_in(INTERFACES) if file.suffix == ".hpp"]
    shared = [struct for file in headers for struct in structs_in(file)]
    standard = product.standard_tables()
    yield "Standard tables", list(entries("", Offer(standard, {}, {}), [], Declarations(shared)))

    seen = set(standard)
    for module in sorted(product.modules(), key=is_example):
        sources = sources_in(ROOT / ("examples" if is_example(module) else "subsystems") / module)
        options = [option for file in sources for option in options_in(file, module)]
        offer = product.offer_of(module, [option.path for option in options])
        for name in seen & set(offer.tables):
            del offer.tables[name]
        seen |= set(offer.tables)

        own = [struct for file in sources for struct in structs_in(file)]
        if blocks := list(entries(module, offer, options, Declarations(own + shared))):
            yield f"{'Example' if is_example(module) else 'Module'} `{module}`", blocks


def links_to(blocks: list[str]) -> str:
    names = [block[5:-1] for block in blocks if block.startswith("### ")]
    return ", ".join(f"[`{name}`](#{name.replace('.', '')})" for name in names)


def page(product: Product) -> str:
    parts = list(sections(product))
    index = [[title, links_to(blocks)] for title, blocks in parts if links_to(blocks)]
    body = [block for title, blocks in parts for block in (f"## {title}", *blocks)]
    return "\n\n".join([INTRODUCTION, markdown_table(["From", "Names"], index), *body]) + "\n"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(page(Product(Path(sys.argv[1]))), end="")
