"""A hand-out's results for a page that keeps asking, and is sent only the rows that it lacks."""

from collections import defaultdict
from functools import cached_property
from hashlib import sha256
from string import ascii_letters

from webapp.learn.handout import Handout
from webapp.learn.results import Results
from webapp.store.handouts import Enrolled, HandoutStore


def _stamp(roll: list[Enrolled]) -> str:
    """Says who is in a page's table, and then by a letter for each how many answers their row has."""
    who = sha256(" ".join(each.id for each in roll).encode()).hexdigest()[:16]
    return f"{who}-{''.join(ascii_letters[each.answered] for each in roll)}"


class Scoreboard:
    def __init__(self, store: HandoutStore, handout: Handout, seen: str = "") -> None:
        """`seen` is the stamp of the page that asks."""
        self._store, self._handout, self._seen = store, handout, seen
        self._roll = roll = store.roll(handout.id)
        self.stamp = _stamp(roll)
        self.ids = {each.nickname: each.id for each in roll}
        self.finished = sum(each.answered == handout.length for each in roll)

    @cached_property
    def results(self) -> Results:
        return self._store.results(self._handout, self._roll)

    @cached_property
    def shown(self) -> dict[str, bool]:
        """For each student in the page's table, whether their row is current. After a removal no row is trusted."""
        who, _, counts = self._seen.partition("-")
        earlier = self._roll[: len(counts)]
        who_now, _, counts_now = _stamp(earlier).partition("-")
        rows = zip(earlier, counts, counts_now, strict=False)
        return {each.nickname: then == now for each, then, now in rows} if who == who_now else {}

    @property
    def newcomers(self) -> dict[str | None, list[str]]:
        """By the student in the page's table below whom they go; None for the top."""
        found: dict[str | None, list[str]] = defaultdict(list)
        above = None
        for student in self.results.by_student:
            if student in self.shown:
                above = student
            else:
                found[above].append(student)
        return found
