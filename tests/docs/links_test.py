"""Every link leads somewhere, and every page can be reached."""

import re

import pytest
from pages import PAGES, SOURCE, Page

FOLDERS = ("cmake", "examples", "hosts", "interfaces", "kernel", "services", "subsystems", "tests", "tools")


def links_of(page):
    """The file and the anchor of each link within the project."""
    for target in re.findall(r"\]\(([^)\s]+)\)", page.prose):
        if "://" not in target:
            name, _, anchor = target.partition("#")
            yield (page.file.parent / name).resolve() if name else page.file, anchor


@pytest.mark.parametrize("page", PAGES, ids=repr)
def test_each_link_leads_to_a_file_and_a_heading(page):
    anchors = {other.file: other.anchors() for other in PAGES if other.file in dict(links_of(page))}
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors.get(file, []))
    ]
    assert broken == []


@pytest.mark.parametrize("page", PAGES, ids=repr)
def test_each_path_that_a_page_names_is_in_the_repository(page):
    paths = re.findall(rf"`((?:{'|'.join(FOLDERS)})/[\w./*-]*)`", page.prose)
    assert [path for path in paths if not any(SOURCE.glob(path.rstrip("/")))] == []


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
