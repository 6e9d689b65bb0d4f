"""Every link leads somewhere, and every page can be reached."""

import re

import pytest
from pages import PAGES, SOURCE, Page

FOLDERS = "cmake examples hosts interfaces kernel services subsystems tests tools".split()
ANCHORS = {page.file: page.anchors() for page in PAGES}


def links_of(page):
    """The file and the anchor of each link within the project."""
    for target in re.findall(r"\]\(([^)\s]+)\)", page.prose):
        if "://" not in target:
            name, _, anchor = target.partition("#")
            yield (page.file.parent / name).resolve() if name else page.file, anchor


def broken_links_of(page):
    return [
        f"{file.name}#{anchor}"
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in ANCHORS.get(file, []))
    ]


@pytest.mark.parametrize("page", PAGES, ids=repr)
def test_each_link_leads_to_a_file_and_a_heading(page):
    assert broken_links_of(page) == []


def test_a_broken_link_is_noticed():
    page = Page(SOURCE / "docs/formats.md")
    page.prose = "[a](scenes.md#paths), [b](scenes.md#no-such-heading) and [c](no-such-page.md)"
    assert broken_links_of(page) == ["scenes.md#no-such-heading", "no-such-page.md#"]


@pytest.mark.parametrize("page", PAGES, ids=repr)
def test_each_path_that_a_page_names_is_in_the_repository(page):
    paths = re.findall(rf"`((?:{'|'.join(FOLDERS)})/[\w./*-]*)`", page.prose)
    paths = [path.partition("/NAME")[0].rstrip("/") for path in paths]
    assert [path for path in paths if not any(SOURCE.glob(path))] == []


def test_the_readme_leads_to_every_page_of_the_manual():
    linked = {file for file, _ in links_of(Page(SOURCE / "README.md"))}
    assert set((SOURCE / "docs").rglob("*.md")) - linked == set()


def test_each_picture_is_shown():
    linked = {file for page in PAGES for file, _ in links_of(page)}
    assert set((SOURCE / "docs/images").iterdir()) - linked == set()


def test_each_page_that_a_source_names_exists():
    files = [file for folder in FOLDERS for file in (SOURCE / folder).rglob("*") if file.is_file()]
    missing = [
        (file, name)
        for file in files
        for name in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text(errors="replace"))
        if not (SOURCE / name).exists()
    ]
    assert missing == []
