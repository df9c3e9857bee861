"""What a learner knows, worked out from the log of their answers. Only the log is stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache
from random import Random
from typing import Annotated

from fsrs import Card, Rating, Scheduler
from msgspec import Meta, Struct

from webapp.engine.platforms import DEFAULT_PLATFORM
from webapp.learn.generator import platform_in
from webapp.learn.lessons import Lesson
from webapp.learn.misconceptions import Misconception
from webapp.learn.platforms import syllabus_of
from webapp.learn.puzzles import MARK, Puzzle, puzzle_marked
from webapp.learn.question import Answer, Question
from webapp.learn.syllabus import Unit

MASTERED = 0.75
_LATEST_ANSWER = 0.4
"""The weight of the latest answer: three right in a row master a rule, and a wrong one undoes that."""

_AFTER_A_MISTAKE = (timedelta(minutes=10),)
_SCHEDULER = Scheduler(learning_steps=_AFTER_A_MISTAKE, relearning_steps=_AFTER_A_MISTAKE, enable_fuzzing=False)

Moment = Annotated[float, Meta(ge=0, le=2**33)]


class Answered(Struct, frozen=True):
    question: str
    rule: str
    right: bool
    at: Moment
    misconception: str = ""
    checkpoint: str = ""


def marked(question: Question, given: Answer, at: float, checkpoint: str = "") -> Answered:
    mistake = question.mistake(given)
    shown = mistake.misconception if mistake else ""
    return Answered(question.id, question.rule, given == question.answer, at, shown, checkpoint)


def solving(puzzle: Puzzle, at: float) -> Answered:
    return Answered(puzzle.mark, rule="", right=True, at=at)


def checkpoint_name(lesson: Lesson, position: int) -> str:
    return f"{lesson.id}.{position}"


class Standing(Struct, frozen=True):
    """How well one rule is known."""

    asked: int = 0
    right: int = 0
    mastery: float = 0
    due: float | None = None


@lru_cache(maxsize=256)
def _remembered(answers: tuple[Answered, ...]) -> tuple[Card, float]:
    # Without an id, a card sleeps for a millisecond to make one up.
    card, accuracy = Card(card_id=0), 0.0
    for answer in answers:
        rating = Rating.Good if answer.right else Rating.Again
        card, _ = _SCHEDULER.review_card(card, rating, datetime.fromtimestamp(answer.at, UTC))
        accuracy += _LATEST_ANSWER * (answer.right - accuracy)
    return card, accuracy


def _standing(answers: Sequence[Answered], now: float) -> Standing:
    if not answers:
        return Standing()
    card, accuracy = _remembered(tuple(answers))
    recall = _SCHEDULER.get_card_retrievability(card, datetime.fromtimestamp(now, UTC))
    return Standing(len(answers), sum(answer.right for answer in answers), accuracy * recall, card.due.timestamp())


class Progress:
    def __init__(self, log: Iterable[Answered], now: float, platform: str = DEFAULT_PLATFORM) -> None:
        """Only the answers about `platform` count: on another, the same id is another rule."""
        self._syllabus = syllabus_of(platform)
        own = (answer for answer in log if platform_in(answer.question) == platform)
        entries = sorted(own, key=lambda answer: answer.at)
        self.log = [answer for answer in entries if not answer.question.startswith(MARK)]
        """Without the puzzles: one can be tried until it is right, which says little of mastery."""
        self.solved = {puzzle.id for entry in entries if (puzzle := puzzle_marked(entry.question))}
        self.now = now
        self._by_rule: dict[str, list[Answered]] = defaultdict(list)
        for answer in self.log:
            self._by_rule[answer.rule].append(answer)
        self._passed = {answer.checkpoint for answer in self.log if answer.right}

    @cached_property
    def rules(self) -> dict[str, Standing]:
        """Most pages want only the log, the checkpoints or the puzzles, and need not wait for FSRS."""
        return {rule: _standing(self._by_rule[rule], self.now) for rule in self._syllabus.tested}

    @property
    def mastered(self) -> list[str]:
        return [rule for rule, standing in self.rules.items() if standing.mastery >= MASTERED]

    @property
    def due(self) -> list[str]:
        """The rules to review, the longest overdue first."""
        times = {rule: standing.due for rule, standing in self.rules.items() if standing.due is not None}
        return sorted((rule for rule, due in times.items() if due <= self.now), key=times.__getitem__)

    @property
    def next_due(self) -> float | None:
        return min((standing.due for standing in self.rules.values() if standing.due is not None), default=None)

    @property
    def weak(self) -> list[str]:
        """The rules that were got wrong and are not yet mastered, the weakest first."""
        missed = [rule for rule, each in self.rules.items() if each.right < each.asked and each.mastery < MASTERED]
        return sorted(missed, key=lambda rule: self.rules[rule].mastery)

    @property
    def beliefs(self) -> list[tuple[Misconception, int]]:
        """The misconceptions shown about rules that are still weak, the commonest first."""
        shown = Counter(answer.misconception for rule in self.weak for answer in self._by_rule[rule])
        known = self._syllabus.misconceptions
        return [(known[name], times) for name, times in shown.most_common() if name in known]

    def weak_spot(self, rng: Random) -> str | None:
        """A rule to practise, or the misconception that its last answer showed."""
        weak = [rule for rule in self.weak if rule != self.log[-1].rule] or self.weak
        if not weak:
            return None
        [rule] = rng.choices(weak, [1 - self.rules[rule].mastery for rule in weak])
        belief = self._syllabus.misconceptions.get(self._by_rule[rule][-1].misconception)
        return belief.id if belief and belief.rule == rule else rule

    def mastery_of(self, lesson: Lesson | Unit) -> float:
        return sum(self.rules[rule].mastery for rule in lesson.rules) / len(lesson.rules)

    def passed(self, lesson: Lesson) -> list[bool]:
        return [checkpoint_name(lesson, position) in self._passed for position in range(len(lesson.checkpoints))]
