"""The comments by which a job file tells what it was imported from, and what the import noted."""

import re

from webapp.formats.document import Field

ENDING = ".yml"
"""Added to the name of the file that was imported, so that nothing is ever written over that file."""

_HEADING = "# Imported from "
_NOTE = re.compile(r"\s*# Note: (.*)")


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def heading(path: str) -> str:
    return f"{_HEADING}{_one_line(path)}\n"


def as_comments(notes: tuple[str, ...]) -> str:
    return "".join(f"# Note: {_one_line(note)}\n" for note in notes)


def imported_from(path: str, text: str) -> str:
    """The name of the platform's own file that this one was made from; empty for any other."""
    original = path.removesuffix(ENDING)
    return original if original != path and text.startswith(heading(original)) else ""


def notes_above(job: Field) -> tuple[str, ...]:
    document = job.document
    if not imported_from(document.name, document.text):
        return ()
    text, notes = document.text, []
    end = text.rfind("\n", 0, job.offset)
    while end > 0 and (found := _NOTE.match(text, start := text.rfind("\n", 0, end) + 1, end)):
        notes.append(found[1].rstrip())
        end = start - 1
    return tuple(reversed(notes))
