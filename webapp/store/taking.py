"""One visitor at one hand-out. The rows are the teacher's, and this reaches only the visitor's own among them."""

import time
from contextlib import suppress

from sqlalchemy import ColumnElement, Engine, select, update
from sqlalchemy.exc import IntegrityError

from webapp.learn.handout import MOST_STUDENTS, Dealt, Handout, Student
from webapp.learn.names import folded
from webapp.learn.question import Answer, Question
from webapp.model.errors import BadInputError
from webapp.store.handouts import add_dealt, add_student, handout_of, students_where
from webapp.store.tables import handout_answers, handout_students, handouts, new_id, packed


class Taker:
    def __init__(self, engine: Engine, handout: Handout, teacher: str, visitor: str) -> None:
        self.handout, self.is_teacher = handout, teacher == visitor
        self._engine, self._teacher, self._visitor = engine, teacher, visitor
        self._here = handout_students.c.handout == handout.id

    def student(self) -> Student | None:
        return self._student(handout_students.c.visitor == self._visitor)

    def _student(self, which: ColumnElement[bool]) -> Student | None:
        with self._engine.connect() as connection:
            found = students_where(connection, self._here & which)
        return found[0] if found else None

    def join(self, nickname: str) -> None:
        """Joining again changes nothing."""
        with self._engine.begin() as connection:
            # The lock makes those who join at once take turns, so that each sees the names before theirs.
            state = select(handouts.c.closed).where(handouts.c.id == self.handout.id).with_for_update()
            closed = connection.scalar(state)
            rows = connection.execute(select(handout_students.c.visitor, handout_students.c.folded).where(self._here))
            names = {row.visitor: row.folded for row in rows}
            if self._visitor in names:
                return
            if closed is not False:
                raise BadInputError("This hand-out is closed.")
            if len(names) >= MOST_STUDENTS:
                raise BadInputError(f"This hand-out is full: it takes {MOST_STUDENTS} students.")
            if folded(nickname) in names.values():
                raise BadInputError(
                    "Someone here has that nickname. If it is you, go on in the browser you began in, "
                    "or ask your teacher for a link."
                )
            student = Student(new_id(), nickname, time.time())
            add_student(connection, self._teacher, self.handout.id, self._visitor, student)

    def take_over(self, student_id: str, visitor: str) -> None:
        """Move a student to this browser, unless they have moved on from `visitor` meanwhile."""
        moved = update(handout_students).where(self._here).filter_by(id=student_id, visitor=visitor)
        try:
            with self._engine.begin() as connection:
                connection.execute(moved.values(visitor=self._visitor))
        except IntegrityError:
            raise BadInputError(
                "This browser has joined under another nickname. Ask your teacher to remove that one first."
            ) from None

    def student_with(self, student_id: str) -> Student | None:
        return self._student(handout_students.c.id == student_id)

    def deal(self, student: Student, number: int, question: Question) -> None:
        # Another tab may just have been dealt the same one.
        with suppress(IntegrityError), self._engine.begin() as connection:
            add_dealt(connection, self._teacher, student.id, number, Dealt(question))

    def answer(self, student: Student, number: int, given: Answer) -> None:
        """Does nothing if the question has an answer, or the hand-out is closed."""
        is_open = select(handouts.c.id).where(handouts.c.id == self.handout.id, ~handouts.c.closed).exists()
        unanswered = update(handout_answers).filter_by(student=student.id, number=number, given=None)
        with self._engine.begin() as connection:
            connection.execute(unanswered.where(is_open).values(given=packed(given)))


def taker_of(engine: Engine, handout_id: str, visitor: str) -> Taker | None:
    with engine.connect() as connection:
        row = connection.execute(select(handouts).where(handouts.c.id == handout_id)).first()
    return Taker(engine, handout_of(row), row.workspace, visitor) if row else None


def visitor_of(engine: Engine, handout_id: str, student_id: str) -> str | None:
    """The browser that a student's place belongs to."""
    query = select(handout_students.c.visitor).filter_by(handout=handout_id, id=student_id)
    with engine.connect() as connection:
        visitor: str | None = connection.scalar(query)
    return visitor
