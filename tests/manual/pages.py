"""The README and the docs, as their fenced examples, links and headings."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]

_FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)


class Example(NamedTuple):
    page: Path
    language: str
    text: str

    @property
    def file(self):
        """The name that its first line gives it, in a comment."""
        named = re.match(r"(?:#|--) ([\w./-]*\.[\w-]+)\n", self.text)
        return named and named[1]


def examples(*pages):
    found = ((page, match) for page in pages or PAGES for match in _FENCED.finditer(page.read_text("utf-8")))
    return [Example(page, match[2], re.sub(rf"(?m)^{match[1]}", "", match[3])) for page, match in found]


def prose(page):
    return _FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
