"""A timed test over every lesson. Its clock runs only while one of its pages is on screen."""

from random import Random
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from webapp.learn.lessons import lessons
from webapp.learn.progress import Answered, Moment, marked
from webapp.learn.question import Answer, Question
from webapp.learn.tracks import fresh_question

LENGTH = 20
SECONDS = 30 * 60
PULSE = 5
"""How often, in seconds, a page on screen says so."""
_LEVELS = (1, 2, 2, 2, 3)


class Sitting(Struct, frozen=True):
    """All that changes while a test is taken."""

    given: tuple[Answer | None, ...]
    flagged: frozenset[int] = frozenset()
    used: Annotated[float, Meta(ge=0, le=SECONDS)] = 0
    seen: Moment = 0
    """When the clock was last brought up to date."""
    score: int | None = None
    """None until the test is finished."""

    @property
    def left(self) -> float:
        return SECONDS - self.used

    @property
    def answered(self) -> int:
        return sum(given is not None for given in self.given)

    def ticked(self, now: float) -> "Sitting":
        """A gap of several pulses means that the test was put down, and costs one pulse."""
        gap = max(0, now - self.seen) if self.seen else 0
        return replace(self, used=min(SECONDS, self.used + (gap if gap <= 4 * PULSE else PULSE)), seen=now)

    def with_answer(self, position: int, given: Answer) -> "Sitting":
        return replace(self, given=(*self.given[:position], given, *self.given[position + 1 :]))


class MockTest(Struct, frozen=True):
    id: str
    created: Moment
    questions: tuple[Question, ...]
    sitting: Sitting

    @property
    def right(self) -> list[bool]:
        return [given == question.answer for question, given in zip(self.questions, self.sitting.given, strict=True)]

    def marks(self, now: float) -> list[Answered]:
        """A question that was left out lowers the score, but says nothing of its rule."""
        pairs = zip(self.questions, self.sitting.given, strict=True)
        return [marked(question, given, now) for question, given in pairs if given is not None]


def draw_questions(rng: Random) -> tuple[Question, ...]:
    """One from each lesson, and the rest from any."""
    focuses = [rng.choice(lesson.rules) for lesson in lessons().values()]
    focuses += [""] * (LENGTH - len(focuses))
    rng.shuffle(focuses)
    return tuple(fresh_question(rng, rng.choice(_LEVELS), focus) for focus in focuses)
