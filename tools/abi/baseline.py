"""A description of the ABI, its form as text, and which changes to it are appends.

An entry is a line `KIND NAME: SUMMARY`, and each of its members an indented `NAME: DESCRIPTION`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

# A reader of these passes over what it does not know.
OPEN_KINDS = {"enumerators", "message", "enum", "service"}


@dataclass
class Entry:
    summary: str
    members: dict[str, str] = field(default_factory=dict)


# By "KIND NAME".
Description = dict[str, Entry]


def parse(text: str) -> Description:
    description: Description = {}
    for line in text.splitlines():
        if not line or line.startswith("#"):
            continue
        name, _, rest = line.partition(":")
        if name.startswith(" "):
            next(reversed(description.values())).members[name.strip()] = rest.strip()
        else:
            description[name] = Entry(rest.strip())
    return description


def as_text(description: Description) -> str:
    lines = []
    for title, entry in sorted(description.items()):
        lines.append(f"{title}: {entry.summary}".rstrip())
        lines += [f"    {name}: {text}" for name, text in entry.members.items()]
    return "\n".join(lines) + "\n"


def struct_size(entry: Entry) -> int:
    return int(entry.summary.split()[0])


def member_offset(text: str) -> int:
    return int(text.split()[-1])


def why_not_an_append(kind: str, old: Entry, member: str) -> str | None:
    """What is wrong with giving `old` one more member, which is described so."""
    if kind in OPEN_KINDS:
        return None
    if kind == "table":
        return "a table's layout never changes, so put it in a new table"
    if next(iter(old.members), None) != "struct_size":
        return "only a struct that starts with struct_size can grow"
    if member_offset(member) < struct_size(old):
        return f"it lies within the old {struct_size(old)} bytes, so struct_size cannot tell of it"
    return None


def breaks_of_entry(title: str, old: Entry, new: Entry) -> Iterator[str]:
    kind = title.split()[0]
    for name, text in old.members.items():
        if name not in new.members:
            yield f"{title}.{name} was removed or renamed"
        elif new.members[name] != text:
            yield f"{title}.{name} changed from `{text}` to `{new.members[name]}`"

    added = [name for name in new.members if name not in old.members]
    for name in added:
        if reason := why_not_an_append(kind, old, new.members[name]):
            yield f"{title}.{name} was added, but {reason}"

    grew = kind == "struct" and added and old.summary.split()[1:] == new.summary.split()[1:]
    if new.summary != old.summary and not grew:
        yield f"{title} changed from `{old.summary}` to `{new.summary}`"


def breaks(old: Description, new: Description) -> list[str]:
    """Every change that is not an append."""
    found: list[str] = []
    for title, entry in old.items():
        if title in new:
            found += breaks_of_entry(title, entry, new[title])
        else:
            found.append(f"{title} was removed or renamed")
    return found


def appends(old: Description, new: Description) -> list[str]:
    """The names that `old` lacks."""
    found = []
    for title, entry in new.items():
        if title in old:
            found += [f"{title}.{name}" for name in entry.members if name not in old[title].members]
        else:
            found.append(title)
    return found
