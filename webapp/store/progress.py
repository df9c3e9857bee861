"""A learner's answers, mock tests and own questions."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from msgspec import Struct, structs
from sqlalchemy import ColumnElement, Connection, Table, delete, insert, select, update

from webapp.learn.mock_test import MockTest, Sitting
from webapp.learn.progress import Answered, Moment
from webapp.learn.puzzles import MARK
from webapp.learn.question import Question
from webapp.store.jobs import JobStore
from webapp.store.tables import answers, mock_tests, new_id, packed, questions, unpacked
from webapp.store.visitors import lock_workspace


class MadeQuestion(Struct, frozen=True):
    id: str
    title: str
    created: Moment
    question: Question


class Learning(Struct, frozen=True):
    """Everything that a learner has, as it is exported."""

    answers: tuple[Answered, ...] = ()
    mock_tests: tuple[MockTest, ...] = ()
    questions: tuple[MadeQuestion, ...] = ()


class ProgressStore:
    def __init__(self, jobs: JobStore) -> None:
        self._engine, self._workspace = jobs.engine, jobs.workspace

    def _mine(self, table: Table, row_id: str | None = None) -> ColumnElement[bool]:
        mine = table.c.workspace == self._workspace
        return mine if row_id is None else mine & (table.c.id == row_id)

    @contextmanager
    def _in_turn(self) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            lock_workspace(connection, self._workspace)
            yield connection

    def log(self) -> list[Answered]:
        query = select(*(answers.c[name] for name in Answered.__struct_fields__)).where(self._mine(answers))
        with self._engine.connect() as connection:
            return [Answered(*row) for row in connection.execute(query.order_by(answers.c.at, answers.c.question))]

    def record(self, answered: Answered) -> None:
        """Only the first answer to a question counts, since the page then shows the right one."""
        with self._in_turn() as connection:
            self._record(connection, [answered])

    def _record(self, connection: Connection, new: Iterable[Answered]) -> int:
        """How many answers were new. A solved puzzle is logged too, but is no answer."""
        known = set(connection.scalars(select(answers.c.question).where(self._mine(answers))))
        rows = {
            answered.question: structs.asdict(answered) | {"id": new_id(), "workspace": self._workspace}
            for answered in new
            if answered.question not in known
        }
        if rows:
            connection.execute(insert(answers), list(rows.values()))
        return sum(not question.startswith(MARK) for question in rows)

    def start_test(self, drawn: tuple[Question, ...]) -> str:
        with self._engine.begin() as connection:
            return self._add_test(connection, MockTest("", time.time(), drawn, Sitting((None,) * len(drawn))))

    def _add_test(self, connection: Connection, test: MockTest) -> str:
        test_id = new_id()
        fields = {"questions": packed(test.questions), "sitting": packed(test.sitting), "created": test.created}
        connection.execute(insert(mock_tests).values(id=test_id, workspace=self._workspace, **fields))
        return test_id

    def sittings(self) -> list[tuple[str, float, Sitting]]:
        """Each test's id, start and sitting, the newest first."""
        query = select(mock_tests.c.id, mock_tests.c.created, mock_tests.c.sitting).where(self._mine(mock_tests))
        with self._engine.connect() as connection:
            rows = connection.execute(query.order_by(mock_tests.c.created.desc()))
            return [(row.id, row.created, unpacked(row.sitting, Sitting)) for row in rows]

    def test(self, test_id: str) -> MockTest | None:
        with self._engine.connect() as connection:
            return next(iter(self._tests(connection, test_id)), None)

    def _tests(self, connection: Connection, test_id: str | None = None) -> list[MockTest]:
        rows = connection.execute(select(mock_tests).where(self._mine(mock_tests, test_id)).with_for_update())
        return [
            MockTest(row.id, row.created, unpacked(row.questions, tuple[Question, ...]), unpacked(row.sitting, Sitting))
            for row in rows
        ]

    def sit(self, test_id: str, change: Callable[[MockTest], Sitting], *, finish: bool = False) -> MockTest | None:
        """Run the clock and make a change. Finishing, or running out of time, marks the test and logs its answers."""
        now = time.time()
        with self._in_turn() as connection:
            test = next(iter(self._tests(connection, test_id)), None)
            if test is None or test.sitting.score is not None:
                return test
            test = structs.replace(test, sitting=change(test).ticked(now))
            if finish or not test.sitting.left:
                test = structs.replace(test, sitting=structs.replace(test.sitting, score=sum(test.right)))
                self._record(connection, test.marks(now))
            connection.execute(
                update(mock_tests).where(self._mine(mock_tests, test_id)).values(sitting=packed(test.sitting))
            )
        return test

    def add_question(self, title: str, question: Question) -> str:
        with self._in_turn() as connection:
            return self._add_question(connection, MadeQuestion("", title, time.time(), question))

    def _add_question(self, connection: Connection, made: MadeQuestion) -> str:
        """The id of the question, which is kept only once."""
        content = packed(made.question)
        same = select(questions.c.id).where(self._mine(questions), questions.c.content == content)
        if known := connection.scalar(same):
            return str(known)
        fields = {"id": new_id(), "title": made.title, "content": content, "created": made.created}
        connection.execute(insert(questions).values(workspace=self._workspace, **fields))
        return str(fields["id"])

    def titles(self) -> list[tuple[str, str]]:
        """The id and title of each question made from a replay, the newest first."""
        query = select(questions.c.id, questions.c.title).where(self._mine(questions))
        with self._engine.connect() as connection:
            return [(row.id, row.title) for row in connection.execute(query.order_by(questions.c.created.desc()))]

    def question(self, question_id: str) -> Question | None:
        with self._engine.connect() as connection:
            content = connection.scalar(select(questions.c.content).where(self._mine(questions, question_id)))
        return unpacked(content, Question) if content else None

    def remove_question(self, question_id: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(questions).where(self._mine(questions, question_id)))

    def everything(self) -> Learning:
        log = tuple(self.log())
        with self._engine.connect() as connection:
            rows = connection.execute(select(questions).where(self._mine(questions))).all()
            made = [MadeQuestion(row.id, row.title, row.created, unpacked(row.content, Question)) for row in rows]
            return Learning(log, tuple(self._tests(connection)), tuple(made))

    def merge(self, connection: Connection, learning: Learning) -> int:
        """Add what is not here yet, and say how many answers that was. Of two copies of a test, the further wins."""
        here = {test.created: test for test in self._tests(connection)}
        for test in learning.mock_tests:
            own = here.get(test.created)
            if own is None or own.questions != test.questions:
                self._add_test(connection, test)
            elif own.sitting.score is None and (test.sitting.score is not None or test.sitting.used > own.sitting.used):
                connection.execute(
                    update(mock_tests).where(self._mine(mock_tests, own.id)).values(sitting=packed(test.sitting))
                )
        for made in learning.questions:
            self._add_question(connection, made)
        return self._record(connection, learning.answers)
