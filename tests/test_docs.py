"""The manual's links lead somewhere, and its map leads to every page."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[1]
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "examples/README.md", *MANUAL]


@cache
def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def anchors(page):
    """The anchor that GitHub gives each heading. A heading that comes again gets `-1`, `-2` and so on."""
    found, seen = set(), Counter()
    for opening, content in pairwise(blocks(page)):
        if opening.type == "heading_open":
            title = "".join(part.content for part in content.children)
            anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            found.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
    return found


def relative_links(page):
    """Each link or image within the repository: its address as written, its file and its anchor."""
    for block in blocks(page):
        for part in block.children or []:
            address = part.attrGet("href") or part.attrGet("src")
            if address is None or urlsplit(address).scheme:
                continue
            path, _, anchor = unquote(address).partition("#")
            yield address, (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    broken = []
    for address, target, anchor in relative_links(page):
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target)):
            broken.append(address)
    return broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_every_page_can_be_reached_from_the_map():
    reached, waiting = set(), [ROOT / "docs/README.md"]
    while waiting:
        page = waiting.pop()
        if page in MANUAL and page not in reached:
            reached.add(page)
            waiting.extend(target for _, target, _ in relative_links(page))
    assert [page for page in MANUAL if page not in reached] == []


def test_a_missing_file_or_heading_counts_as_broken_and_code_is_neither_link_nor_heading(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A repair's `grammar`\n\n"
        "```sh\n# comment\n[in code](nowhere.md)\n```\n\n"
        "[sound](#a-repairs-grammar) [away](https://example.com/x.md) [not a heading](page.md#comment)\n\n"
        "| Table |\n|---|\n| [no file](gone.md) ![no image](gone.png) |\n"
    )
    assert broken_links(page) == ["page.md#comment", "gone.md", "gone.png"]
