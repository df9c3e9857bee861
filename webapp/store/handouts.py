"""Hand-outs as their teacher sees them. What a student may do is in `taking`."""

import time
from collections import defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, select, update

from webapp.learn.handout import MOST_STUDENTS, Dealt, Handout, Student
from webapp.learn.names import folded
from webapp.learn.question import Answer, Question
from webapp.learn.results import Mark, Results, mark_of
from webapp.learn.sets import QuestionSet
from webapp.model.errors import BadInputError
from webapp.store.jobs import JobStore
from webapp.store.tables import handout_answers, handout_students, handouts, new_id, packed, unpacked

MOST_HANDOUTS = 200


class Listed(NamedTuple):
    id: str
    title: str
    created: float
    closed: bool
    students: int


class Enrolled(NamedTuple):
    id: str
    nickname: str
    answered: int


class KeptHandout(Struct, frozen=True):
    """As it is exported: without the ids, which are its link and say whose browser each student is."""

    handout: Handout
    students: tuple[Student, ...] = ()


def handout_of(row: Row[Any]) -> Handout:
    return Handout(row.id, row.created, unpacked(row.content, QuestionSet), row.marks_at_end, row.closed)


def students_where(connection: Connection, which: ColumnElement[bool]) -> list[Student]:
    answers = select(handout_answers).join(handout_students).where(which).order_by(handout_answers.c.number)
    dealt = defaultdict(list)
    for row in connection.execute(answers):
        dealt[row.student].append(Dealt(unpacked(row.question, Question), row.given and unpacked(row.given, Answer)))
    rows = connection.execute(select(handout_students).where(which).order_by(handout_students.c.joined))
    return [Student(row.id, row.nickname, row.joined, tuple(dealt[row.id])) for row in rows]


def add_student(connection: Connection, workspace: str, handout_id: str, visitor: str, student: Student) -> None:
    fields = {"nickname": student.nickname, "folded": folded(student.nickname), "joined": student.joined}
    connection.execute(
        insert(handout_students).values(id=student.id, workspace=workspace, handout=handout_id, visitor=visitor),
        fields,
    )


def add_dealt(connection: Connection, workspace: str, student_id: str, number: int, dealt: Dealt) -> None:
    fields = {"number": number, "question": packed(dealt.question), "given": dealt.given and packed(dealt.given)}
    connection.execute(insert(handout_answers).values(id=new_id(), workspace=workspace, student=student_id, **fields))


@lru_cache(maxsize=16)
def _marked(_handout_id: str) -> dict[str, Mark]:
    """By the id of the answer."""
    return {}


class HandoutStore:
    def __init__(self, jobs: JobStore) -> None:
        self._engine, self._workspace = jobs.engine, jobs.workspace

    def _mine(self, handout_id: str | None = None) -> ColumnElement[bool]:
        mine = handouts.c.workspace == self._workspace
        return mine if handout_id is None else mine & (handouts.c.id == handout_id)

    def _in(self, handout_id: str) -> ColumnElement[bool]:
        return (handout_students.c.workspace == self._workspace) & (handout_students.c.handout == handout_id)

    def listing(self) -> list[Listed]:
        """The newest first."""
        students = select(func.count()).where(handout_students.c.handout == handouts.c.id).scalar_subquery()
        query = select(handouts.c.id, handouts.c.title, handouts.c.created, handouts.c.closed, students)
        with self._engine.connect() as connection:
            rows = connection.execute(query.where(self._mine()).order_by(handouts.c.created.desc()))
            return [Listed(*row) for row in rows]

    def add(self, questions: QuestionSet, *, marks_at_end: bool) -> str:
        with self._engine.begin() as connection:
            return self._add(connection, Handout("", time.time(), questions, marks_at_end))

    def _add(self, connection: Connection, handout: Handout) -> str:
        if connection.execute(select(func.count()).where(self._mine())).scalar_one() >= MOST_HANDOUTS:
            raise BadInputError(f"You can keep at most {MOST_HANDOUTS} hand-outs. Delete one first.")
        handout_id = new_id()
        fields = {"title": handout.questions.title, "content": packed(handout.questions), "created": handout.created}
        fields |= {"marks_at_end": handout.marks_at_end, "closed": handout.closed}
        connection.execute(insert(handouts).values(id=handout_id, workspace=self._workspace, **fields))
        return handout_id

    def get(self, handout_id: str) -> Handout | None:
        with self._engine.connect() as connection:
            row = connection.execute(select(handouts).where(self._mine(handout_id))).first()
        return handout_of(row) if row else None

    def student(self, handout_id: str, student_id: str) -> Student | None:
        with self._engine.connect() as connection:
            found = students_where(connection, self._in(handout_id) & (handout_students.c.id == student_id))
        return found[0] if found else None

    def roll(self, handout_id: str) -> list[Enrolled]:
        """In the order of joining. It changes whenever the results do, and costs far less than reading them."""
        who = handout_students.c
        query = select(who.id, who.nickname, func.count(handout_answers.c.given)).outerjoin(handout_answers)
        query = query.where(self._in(handout_id)).group_by(who.id).order_by(who.joined, who.id)
        with self._engine.connect() as connection:
            return [Enrolled(*row) for row in connection.execute(query)]

    def results(self, handout: Handout, roll: list[Enrolled]) -> Results:
        """As they stood when the roll was taken. An answer never changes, so each is read and marked only once."""
        known, answers = _marked(handout.id), handout_answers.c
        query = select(answers.id, answers.student, answers.number).join(handout_students).where(self._in(handout.id))
        on_roll = {each.id: each for each in roll}
        with self._engine.connect() as connection:
            counted = {
                answer_id: on_roll[student].nickname
                for answer_id, student, number in connection.execute(query.order_by(answers.number))
                if student in on_roll and number <= on_roll[student].answered
            }
            if new := [answer_id for answer_id in counted if answer_id not in known]:
                for row in connection.execute(select(handout_answers).where(answers.id.in_(new))):
                    question, given = unpacked(row.question, Question), unpacked(row.given, Answer)
                    known[row.id] = mark_of(counted[row.id], row.number, question, given)
        marks = (known[answer_id] for answer_id in counted if answer_id in known)
        return Results(marks, (each.nickname for each in roll), handout.length)

    def set_closed(self, handout_id: str, closed: bool) -> None:
        with self._engine.begin() as connection:
            connection.execute(update(handouts).where(self._mine(handout_id)).values(closed=closed))

    def remove(self, handout_id: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(handouts).where(self._mine(handout_id)))

    def remove_student(self, handout_id: str, student_id: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(
                delete(handout_students).where(self._in(handout_id), handout_students.c.id == student_id)
            )

    def _all(self, connection: Connection) -> list[Handout]:
        return list(map(handout_of, connection.execute(select(handouts).where(self._mine()).order_by("created"))))

    def everything(self) -> tuple[KeptHandout, ...]:
        with self._engine.connect() as connection:
            return tuple(
                KeptHandout(
                    replace(handout, id=""),
                    tuple(replace(student, id="") for student in students_where(connection, self._in(handout.id))),
                )
                for handout in self._all(connection)
            )

    def merge(self, connection: Connection, kept: tuple[KeptHandout, ...]) -> int:
        """Add what is not here yet, and say how many hand-outs that was. They come in closed, with new links."""
        here, added = self._all(connection), 0
        for each in kept:
            made = (each.handout.created, each.handout.questions)
            handout_id = next((own.id for own in here if (own.created, own.questions) == made), None)
            added += handout_id is None
            handout_id = handout_id or self._add(connection, replace(each.handout, closed=True))
            self._merge_students(connection, handout_id, each.students)
        return added

    def _merge_students(self, connection: Connection, handout_id: str, kept: tuple[Student, ...]) -> None:
        """Of two copies of a student's work, the one that goes on from the other wins."""
        here = {folded(student.nickname): student for student in students_where(connection, self._in(handout_id))}
        for student in kept:
            own = here.get(folded(student.nickname))
            if own is None:
                if len(here) >= MOST_STUDENTS:
                    raise BadInputError(f"A hand-out would have more than {MOST_STUDENTS} students.")
                own = here[folded(student.nickname)] = Student(new_id(), student.nickname, student.joined)
                add_student(connection, self._workspace, handout_id, new_id(), own)
            elif len(student.answered) <= len(own.answered) or student.answered[: len(own.answered)] != own.answered:
                continue
            connection.execute(delete(handout_answers).where(handout_answers.c.student == own.id))
            for number, dealt in enumerate(student.dealt, 1):
                add_dealt(connection, self._workspace, own.id, number, dealt)
