"""The "fix this job" puzzles, read from the YAML files beside this one."""

import re
from functools import cache

import msgspec
from msgspec import Struct

from webapp.formats.document import Field
from webapp.formats.source import Source, SourceFile, job_of
from webapp.formats.writing import block_yaml
from webapp.learn.numbered import numbered_files
from webapp.learn.puzzles.claims import Claim, read_claim
from webapp.learn.puzzles.values import Value
from webapp.model.job import Job

MARK = "puzzle:"
"""Begins the origin of a puzzle's saved job, and the line of the answers log that says it was solved."""


class Need(Struct, frozen=True):
    """One line of the checklist."""

    says: str
    claims: tuple[Claim, ...]

    @property
    def is_absolute(self) -> bool:
        """It must hold even when an added task fails. The words decide, so that they cannot promise less."""
        return bool(re.search(r"\b(always|never)\b", self.says, re.IGNORECASE))


class Puzzle(Struct, frozen=True, eq=False):
    id: str
    number: int
    title: str
    level: str
    story: str
    values: dict[str, Value]
    needs: tuple[Need, ...]
    hints: tuple[str, ...]
    moral: str
    """Shown once it is solved."""
    rules: tuple[str, ...]
    source: Source

    @property
    def job(self) -> Job:
        return job_of(self.source)

    @property
    def mark(self) -> str:
        return MARK + self.id


@cache
def puzzles() -> dict[str, Puzzle]:
    """From easy to hard, by id."""
    return {name: _puzzle(number, name, root) for number, name, root in numbered_files(__name__)}


def puzzle_marked(mark: str | None) -> Puzzle | None:
    return puzzles().get(mark.removeprefix(MARK)) if mark and mark.startswith(MARK) else None


def _puzzle(number: int, name: str, root: Field) -> Puzzle:
    return Puzzle(
        id=name,
        number=number,
        title=root["title"].text(),
        level=root["level"].text(),
        story=root["story"].text(),
        values=msgspec.convert(root["values"].data() or {}, dict[str, Value]),
        needs=tuple(
            Need(need["says"].text(), tuple(map(read_claim, need["claims"].data()))) for need in root["needs"].items()
        ),
        hints=tuple(root["hints"].data()),
        moral=root["moral"].text(),
        rules=tuple(root["rules"].data()),
        source=Source((SourceFile("job.yml", block_yaml(root["job"].data())),), "0"),
    )
