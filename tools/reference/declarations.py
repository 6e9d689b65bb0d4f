"""Reads the `///` comments of the structs that the sources declare.

A comment above a struct describes it. One after a member (`///<`) describes that member, and one
above a member holds for each member from there to the next blank line.
"""

import re
from dataclasses import dataclass
from pathlib import Path

ABOVE = r"(?:^ *///(?!<).*\n)"
STRUCT = re.compile(
    rf"(?P<comment>{ABOVE}*)^(?:typedef )?struct (?P<name>\w+)(?: : (?P<base>\w+))? "
    r"\{(?:\}|(?P<body>\n(?s:.*?))^\})",
    re.MULTILINE,
)
MEMBER = re.compile(
    rf"(?P<above>{ABOVE}+)"
    r"|^    (?!static |using |friend )(?P<type>\w[\w:<>, ]*?) (?P<name>\w+)"
    r"(?:\s*=[^;]*|\{[^;]*\})?;(?P<after>(?:\s*///<.*)*)",
    re.MULTILINE,
)
TABLE = re.compile(r'^ORRERY_\w+\((?P<struct>\w+), "(?P<name>\w+)"(?P<rest>[^;]*)', re.MULTILINE)
GUIDE = re.compile(r"docs/(guides/[\w-]+\.md)")


@dataclass(frozen=True)
class Member:
    type: str
    meaning: str


@dataclass
class Struct:
    name: str
    file: Path
    position: int
    comment: str
    base: str | None
    members: dict[str, Member]
    guide: str | None
    """The page that the head of its file names."""
    table: str | None
    is_working_state: bool

    @property
    def place(self) -> tuple[str, int]:
        return str(self.file), self.position


@dataclass(frozen=True)
class Option:
    path: str
    choices: list[str]
    meaning: str


def prose(comment: str) -> str:
    return " ".join(re.sub(r"///<?", "", comment).split())


def members_in(body: str) -> dict[str, Member]:
    members = {}
    for paragraph in body.split("\n\n"):
        above = ""
        for found in MEMBER.finditer(paragraph + "\n"):
            if found["above"]:
                above = found["above"]
            elif "Padding<" not in found["type"]:
                members[found["name"]] = Member(found["type"], prose(f"{found['after']} {above}"))
    return members


def structs_in(file: Path) -> list[Struct]:
    text = file.read_text()
    tables = {found["struct"]: found["name"] for found in TABLE.finditer(text)}
    working = {found["struct"] for found in TABLE.finditer(text) if "_WORKING" in found["rest"]}
    guide = GUIDE.search(text.partition("\n#")[0])
    return [
        Struct(
            name=found["name"],
            file=file,
            position=found.start(),
            comment=prose(found["comment"]),
            base=found["base"],
            members=members_in(found["body"] or ""),
            guide=guide[1] if guide else None,
            table=tables.get(found["name"]),
            is_working_state=found["name"] in working,
        )
        for found in STRUCT.finditer(text)
    ]


def options_in(file: Path, module: str) -> list[Option]:
    """An option is a member of the type `Option`, made from its path and its choices."""
    text = file.read_text()
    made = re.findall(rf'(\w+)\(setup, "({module}\.\w+)", "([\w, ]+)"', text)
    members = members_in(text)
    return [
        Option(path, choices.split(", "), members[name].meaning)
        for name, path, choices in made
        if name in members and members[name].type.endswith("Option")
    ]


def sources_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.suffix in (".c", ".h", ".cpp", ".hpp"))


@dataclass
class Declarations:
    """The structs that a module can see. Its own come first."""

    structs: list[Struct]

    def named(self, type_name: str) -> Struct:
        """Looks through a namespace or a container, as in `orrery::Owned<Point>`."""
        name = re.findall(r"\w+", type_name)[-1]
        for struct in self.structs:
            if struct.name == name:
                return struct
        raise LookupError(f"no source declares the struct {name}")

    def members_of(self, struct: Struct) -> dict[str, Member]:
        return self.members_of(self.named(struct.base)) if struct.base else struct.members

    def with_fields(self, names: list[str], table: str | None = None) -> Struct:
        """The declaration of a table, or of a struct whose name the product does not report."""
        named = [struct for struct in self.structs if table and struct.table == table]
        for struct in named or [struct for struct in self.structs if not struct.base]:
            if list(self.members_of(struct)) == names:
                return struct
        raise LookupError(f"no source declares {table or 'a struct'} with the fields {names}")
