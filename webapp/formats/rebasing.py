"""Carrying a job's edits over to newer files."""

import re
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from webapp.formats.changes import Change, changes_between, line_edits, lines_in
from webapp.formats.source import Source, SourceFile, document_of, job_of, locate, with_settings
from webapp.formats.splicing import rewritten
from webapp.model.errors import BadInputError

_ABSENT = object()
_ENTRY_KEYS = ("task_key", "job_cluster_key", "environment_key", "job_id", "name")
_COMMENT = re.compile(r"#[^\r\n]*")


class Rebased(Struct, frozen=True):
    source: Source
    """Where the two sides clash, it follows the newer files."""
    clashed: bool = False
    insisting: Source | None = None
    """After a clash, the newer files with the job's own edits put first, if those can be placed."""


def rebased(base: Source, mine: Source, theirs: Source) -> Rebased:
    """`theirs`, with the edits that led from `base` to `mine`."""
    changes, yielding = changes_between(base, mine), _Joining(insists=False)
    source = yielding.source(changes, theirs)
    if source and not yielding.clashed:
        return Rebased(source)
    insisting = _Joining(insists=True).source(changes, theirs)
    if insisting is None:
        with suppress(BadInputError):
            whole = with_settings(theirs, locate(mine).settings)
            job_of(whole)
            insisting = whole
    return Rebased(source or theirs, True, insisting)


class _Joining:
    def __init__(self, *, insists: bool) -> None:
        self._insists = insists
        self.clashed = False

    def source(self, changes: list[Change], theirs: Source) -> Source | None:
        """None if the two sides together are no job."""
        files = {file.path: file for file in theirs.files}
        if any(change.before.path not in files for change in changes):
            return None
        try:
            files |= {change.before.path: self._file(change, files[change.before.path]) for change in changes}
            source = replace(theirs, files=tuple(files.values()))
            job_of(source)
        except BadInputError:
            return None
        return source

    def _file(self, change: Change, theirs: SourceFile) -> SourceFile:
        base, mine = change.before, change.after
        if theirs in (base, mine):
            return mine
        wanted = self._value(*(document_of(file).data for file in (base, mine, theirs)))
        # Joining by line keeps comments, but tasks look so alike that it can put an edit on the wrong one.
        first, second = (mine, theirs) if self._insists else (theirs, mine)
        joined = SourceFile(theirs.path, _by_line(base.text, first.text, second.text))
        if not _holds(joined, wanted):
            document = rewritten(document_of(theirs), wanted)
            joined = SourceFile(theirs.path, document.mark + document.text)
        typed = set(_COMMENT.findall(mine.text)) - set(_COMMENT.findall(base.text))
        self.clashed |= any(comment not in joined.text for comment in typed)
        return joined

    def _value(self, base: Any, mine: Any, theirs: Any) -> Any:
        if mine in (base, theirs):
            return theirs
        if theirs == base:
            return mine
        sides = (type(mine)() if base is _ABSENT else base, mine, theirs)
        if all(isinstance(side, dict) for side in sides):
            return self._members(*sides)
        if keyed := _keyed(sides):
            return list(self._members(*keyed).values())
        self.clashed = True
        return mine if self._insists else theirs

    def _members(self, base: dict[Any, Any], mine: dict[Any, Any], theirs: dict[Any, Any]) -> dict[Any, Any]:
        names = mine | theirs if list(theirs) == list(base) else theirs | mine
        joined = {name: self._value(*(side.get(name, _ABSENT) for side in (base, mine, theirs))) for name in names}
        return {name: value for name, value in joined.items() if value is not _ABSENT}


def _keyed(lists: tuple[Any, ...]) -> list[dict[str, Any]] | None:
    """Each list by the key that tells its entries apart, if they all have one."""
    if all(isinstance(each, list) and all(isinstance(entry, dict) for entry in each) for each in lists):
        for key in _ENTRY_KEYS:
            keyed = [{str(entry[key]): entry for entry in each if key in entry} for each in lists]
            if list(map(len, keyed)) == list(map(len, lists)):
                return keyed
    return None


def _holds(file: SourceFile, data: Any) -> bool:
    try:
        return bool(document_of(file).data == data)
    except BadInputError:
        return False


def _by_line(base: str, first: str, second: str) -> str:
    """With the edits of `first`, and those of `second` that are to other lines."""
    old = lines_in(base)
    edits = line_edits(old, lines_in(first))
    edits += [
        edit
        for edit in line_edits(old, lines_in(second))
        if edit not in edits and all(edit[1] <= start or end <= edit[0] for start, end, _ in edits)
    ]
    merged: list[str] = []
    reached = 0
    for start, end, new in sorted(edits):
        merged += old[reached:start] + new
        reached = end
    return "".join(merged + old[reached:])
