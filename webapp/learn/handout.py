"""A set as it was handed out, and the students who took it."""

import hmac

from msgspec import Struct

from webapp.learn.progress import Moment
from webapp.learn.question import Answer, Question
from webapp.learn.results import Mark, mark_of
from webapp.learn.sets import QuestionSet

MOST_STUDENTS = 400


class Dealt(Struct, frozen=True):
    """One student's variant of a question, kept whole from the moment that it is first shown."""

    question: Question
    given: Answer | None = None


class Student(Struct, frozen=True):
    id: str
    nickname: str
    joined: Moment
    dealt: tuple[Dealt, ...] = ()
    """In order. Only the last can be unanswered."""

    @property
    def answered(self) -> tuple[Dealt, ...]:
        return tuple(each for each in self.dealt if each.given is not None)

    @property
    def marks(self) -> list[Mark]:
        numbered = enumerate(self.dealt, 1)
        return [mark_of(self.nickname, n, each.question, each.given) for n, each in numbered if each.given is not None]


class Handout(Struct, frozen=True):
    id: str
    created: Moment
    questions: QuestionSet
    """A copy, which no later edit of the set reaches."""
    marks_at_end: bool = False
    closed: bool = False

    @property
    def length(self) -> int:
        return len(self.questions.items)

    def variant(self, secret: str | bytes, student: Student, number: int) -> Question:
        """Without the secret, nobody can grow the same question elsewhere to see its answer."""
        key = secret.encode() if isinstance(secret, str) else secret
        digest = hmac.digest(key, f"hand-out {self.id} {student.id}".encode(), "sha256")
        return self.questions.question(number - 1, int.from_bytes(digest))

    def is_over_for(self, student: Student) -> bool:
        return self.closed or len(student.answered) == self.length

    def shows_marks_to(self, student: Student) -> bool:
        return not self.marks_at_end or self.is_over_for(student)
