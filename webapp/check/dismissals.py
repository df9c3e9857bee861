"""The file that lists the findings which a team has read and accepted."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct

from webapp.check.finding import KINDS, Finding, finding_id
from webapp.formats.document import Document, Field
from webapp.formats.source import Source, locate
from webapp.formats.writing import block_yaml
from webapp.model.errors import BadInputError

FILE_NAME = ".dagplay-dismissed"

_HEADING = f"# Findings that `dagplay check` leaves out. Commit this as {FILE_NAME} beside the job.\n"


class Dismissal(Struct, frozen=True):
    job: str
    """A job's name or bundle key; empty for every job."""
    id: str
    place: str

    def is_for(self, job_names: Iterable[str]) -> bool:
        """Editors differ in how they store an accent."""
        composed = (unicodedata.normalize("NFC", name) for name in job_names)
        return not self.job or unicodedata.normalize("NFC", self.job) in composed


def names_of(source: Source) -> tuple[str, ...]:
    """What a dismissal may call the job: its name, and then any bundle key."""
    with suppress(BadInputError):
        located = locate(source)
        return (located.name, located.key) if located.in_bundle else (located.name,)
    return (source.job,)


def read_dismissals(text: str, name: str) -> list[Dismissal]:
    root = Document(name, text).root
    if root and not root.is_list:
        raise root.error("Dismissals are a list of {job, rule, task, reason}, so each starts with `- `.")
    return list(map(_dismissal, root.items()))


def _dismissal(field: Field) -> Dismissal:
    field.allow(("job", "rule", "task", "reason"))
    named = finding_id(field["rule"].one_of(KINDS), field["task"].text(""))
    return Dismissal(field["job"].text(""), named, field.document.place(field.offset))


def dismissals_text(job_name: str, findings: Iterable[Finding]) -> str:
    """Files of several jobs can be joined end to end."""
    entries = [
        {name: value for name, value in (("job", job_name), ("rule", each.rule), ("task", each.task)) if value}
        | {"reason": ""}
        for each in {finding.id: finding for finding in findings}.values()
    ]
    return _HEADING + (block_yaml(entries) if entries else "")
