"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches

from msgspec import Struct


class Fault(Struct, frozen=True):
    """One thing that is wrong at one place in a file."""

    text: str
    file: str
    line: int
    task: str | None = None
    is_outcome: bool = False
    """It is about the `outcome` of one of the task's edges."""

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.text}"


class BadInputError(Exception):
    """Input that Dagplay refuses. The message names the cause and, where there is one, the place."""

    def __init__(self, message: str, faults: Iterable[Fault] = ()) -> None:
        """`faults` say the same as the message, for a caller that needs the places."""
        super().__init__(message)
        self.faults = tuple(faults)


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence offering the nearest known name, with a leading space; empty if nothing is near."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = get_close_matches(name[:200].casefold(), by_folded, n=1, cutoff=0.5)
    if nearest:
        return f" Did you mean “{by_folded[nearest[0]]}”?"
    return f" Choose from: {', '.join(by_folded.values())}." if 0 < len(by_folded) <= 12 else ""
