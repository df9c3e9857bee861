"""How far a live class has come through each question set."""

from collections.abc import Mapping, Sequence

from webapp.learn.sets import QuestionSet


class Lineup:
    def __init__(self, set_id: str, questions: QuestionSet, sources: Sequence[str]) -> None:
        """`sources` are those of the class's rounds, in order."""
        self.id, self.title, self.items, self.questions = set_id, questions.title, questions.items, questions
        self.asked = [source.partition(" ")[2] for source in sources if self.gave(source)]
        """The keys of its items that have been asked."""
        self.latest = questions.position_of(self.asked[-1]) if self.asked else None

    def source(self, position: int) -> str:
        """It names the item by its key, since the set can be edited while the class goes on."""
        return f"{self.id} {self.items[position].key}"

    def gave(self, source: str) -> bool:
        return source.partition(" ")[0] == self.id

    @property
    def due(self) -> int | None:
        """The position to go on from; None at the end of the set."""
        if self.latest is None:
            return next((n for n, item in enumerate(self.items) if item.key not in self.asked), None)
        return self.latest + 1 if self.latest + 1 < len(self.items) else None


def lineups(sets: Mapping[str, QuestionSet], sources: Sequence[str]) -> dict[str, Lineup]:
    return {set_id: Lineup(set_id, questions, sources) for set_id, questions in sets.items() if questions.items}
