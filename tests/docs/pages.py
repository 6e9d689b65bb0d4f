"""The pages of the manual, and the blocks of code in them.

A block is a file if its first line is a comment that begins with the file's name, or if the line
before it is "Write `NAME`:" or "Add to `NAME`:". Comments just above a block speak to the tests:

    <!-- not run: REASON -->         leaves it out
    <!-- run with "A" as "B" -->     replaces text, to make a run short or local
    <!-- first: COMMAND -->          makes something that the page takes as given
    <!-- files of: PAGE -->          brings in the files that another page shows
    <!-- stand-ins: NAME... -->      makes files in place of the reader's own
    <!-- adds to: FILE -->           adds entities to that scene, or components to its first entity

A command must exit with 0, unless its comment says "exits with N".
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("ORRERY_BIN", SOURCE / "build/bin/orrery")).parent

BLOCK = re.compile(
    r"(?:^(?P<verb>Write|Add to) `(?P<name>[^`]+)`:\n\n)?(?P<notes>(?:^<!-- .* -->\n)*)"
    r"^```(?P<language>\w*)\n(?P<text>(?s:.*?))^```\n",
    re.MULTILINE,
)
NOTE = re.compile(r"<!-- (not run:|run with|first:|files of:|stand-ins:|adds to:) (.+) -->")
FILE_COMMENT = re.compile(r"(?:#|--|//) ([\w/]+\.(?:toml|lua|glsl|py|txt))\b")


@dataclass
class Block:
    place: str
    language: str
    text: str
    notes: list[tuple[str, str]]
    file: str | None
    appends: bool
    is_step: bool
    """Whether the reader writes it at this point, and not before the page's commands."""

    def noted(self, kind):
        return [text for key, text in self.notes if key == kind]

    def write_into(self, folder):
        file = folder / self.file
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text((file.read_text() + "\n" if self.appends else "") + self.text)


class Page:
    def __init__(self, file):
        self.file = file.resolve()
        self.name = str(self.file.relative_to(SOURCE))
        self.text = file.read_text()
        self.prose = BLOCK.sub("", self.text)
        self.blocks = [self._block(found) for found in BLOCK.finditer(self.text)]

    def __repr__(self):
        return self.name

    def _block(self, found):
        place = f"{self.name}:{self.text.count(chr(10), 0, found.start('text'))}"
        notes = [NOTE.fullmatch(line) for line in found["notes"].splitlines()]
        assert all(notes), f"{place}: a comment above it is none of those that {__file__} lists"
        notes = [(note[1].rstrip(":"), note[2]) for note in notes]
        comment = FILE_COMMENT.match(found["text"])
        file = found["name"] or (comment[1] if comment else None)
        appends, is_step = found["verb"] == "Add to", bool(found["verb"])
        return Block(place, found["language"], found["text"], notes, file, appends, is_step)

    def blocks_to_run(self, *languages):
        return [b for b in self.blocks if b.language in languages and not b.noted("not run")]

    def anchors(self):
        """As GitHub makes them from headings."""
        anchors = []
        for heading in re.findall(r"^#+ (.+)$", self.prose, re.MULTILINE):
            anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            taken = sum(re.fullmatch(rf"{anchor}(-\d+)?", other) is not None for other in anchors)
            anchors.append(f"{anchor}-{taken}" if taken else anchor)
        return anchors


PAGES = [
    Page(file)
    for pattern in ("README.md", "docs/**/*.md", "examples/*/README.md")
    for file in sorted(SOURCE.glob(pattern))
]
