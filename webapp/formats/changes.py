"""How a job's files differ from the ones that it was opened from."""

import re
from difflib import SequenceMatcher

from msgspec import Struct
from msgspec.structs import replace

from webapp.formats.source import Source, SourceFile
from webapp.model.errors import BadInputError

CONTEXT = 3

_LINE = re.compile(r"[^\n]*\n|[^\n]+")

Edit = tuple[int, int, list[str]]
"""The old lines from one position up to another, and what takes their place."""


class Line(Struct, frozen=True):
    sign: str
    """`+`, `-` or a space."""
    old: int
    new: int
    """Its number on either side, or that of the next line if it is not on that side."""
    text: str


class Change(Struct, frozen=True):
    before: SourceFile
    after: SourceFile

    def hunks(self) -> list[list[Line]]:
        old = lines_in(self.before.text)
        lines: list[tuple[str, str]] = []
        reached = 0
        for start, end, new in line_edits(old, lines_in(self.after.text)):
            lines += [(" ", text) for text in old[reached:start]]
            lines += [("-", text) for text in old[start:end]] + [("+", text) for text in new]
            reached = end
        lines += [(" ", text) for text in old[reached:]]
        shown = {n + near for n, (sign, _) in enumerate(lines) if sign != " " for near in range(-CONTEXT, CONTEXT + 1)}
        hunks: list[list[Line]] = []
        left = right = 1
        for n, (sign, text) in enumerate(lines):
            if n in shown:
                if not n or n - 1 not in shown:
                    hunks.append([])
                hunks[-1].append(Line(sign, left, right, text))
            left, right = left + (sign != "+"), right + (sign != "-")
        return hunks


def lines_in(text: str) -> list[str]:
    """Unlike `splitlines`, this ends a line only where git does."""
    return _LINE.findall(text)


def line_edits(old: list[str], new: list[str]) -> list[Edit]:
    # Job files repeat their lines, which makes the matcher slow, so it gets only the part that differs.
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - head) if old[~n] != new[~n]), shorter - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    opcodes = SequenceMatcher(None, old, new).get_opcodes()
    return [(head + start, head + end, new[first:last]) for tag, start, end, first, last in opcodes if tag != "equal"]


def changes_between(before: Source, after: Source) -> list[Change]:
    old = {file.path: file for file in before.files}
    return [Change(old[file.path], file) for file in after.files if old.get(file.path, file) != file]


def as_patch(changes: list[Change]) -> str:
    """For `git apply`, from the folder that the files' paths start at."""
    parts = []
    for change in changes:
        parts.append(f"--- a/{change.before.path}\n+++ b/{change.after.path}\n")
        for hunk in change.hunks():
            old, new = (sum(line.sign != absent for line in hunk) for absent in "+-")
            parts.append(f"@@ -{hunk[0].old},{old} +{hunk[0].new},{new} @@\n")
            for line in hunk:
                parts += [line.sign, line.text, "" if line.text.endswith("\n") else "\n\\ No newline at end of file\n"]
    return "".join(parts)


def with_typed_text(source: Source, path: str, typed: str) -> Source:
    """A browser sends every line ending alike, so each line gets back the one that it had."""
    old = next((file for file in source.files if file.path == path), None)
    if old is None:
        raise BadInputError(f"This job has no file {path}.")
    endings = {line.rstrip("\r\n"): line for line in lines_in(old.text) if line.endswith("\n")}
    usual = "\r\n" if 2 * old.text.count("\r\n") > old.text.count("\n") else "\n"
    *whole, last = typed.replace("\r\n", "\n").split("\n")
    text = "".join(endings.get(line, line + usual) for line in whole) + last
    return replace(source, files=tuple(SourceFile(path, text) if file is old else file for file in source.files))
