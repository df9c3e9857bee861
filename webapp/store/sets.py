"""A teacher's question sets."""

import time
from collections.abc import Callable

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from webapp.learn.sets import QuestionSet
from webapp.model.errors import BadInputError
from webapp.store.jobs import JobStore
from webapp.store.tables import new_id, packed, question_sets, unpacked

MOST_SETS = 100


class SetStore:
    def __init__(self, jobs: JobStore) -> None:
        self._engine, self._workspace = jobs.engine, jobs.workspace

    def _mine(self, set_id: str | None = None) -> ColumnElement[bool]:
        mine = question_sets.c.workspace == self._workspace
        return mine if set_id is None else mine & (question_sets.c.id == set_id)

    def all(self) -> dict[str, QuestionSet]:
        """The newest first."""
        with self._engine.connect() as connection:
            return self._all(connection)

    def _all(self, connection: Connection) -> dict[str, QuestionSet]:
        query = select(question_sets).where(self._mine()).order_by(question_sets.c.created.desc())
        return {row.id: unpacked(row.content, QuestionSet) for row in connection.execute(query)}

    def get(self, set_id: str) -> QuestionSet | None:
        with self._engine.connect() as connection:
            content = connection.scalar(select(question_sets.c.content).where(self._mine(set_id)))
        return unpacked(content, QuestionSet) if content else None

    def add(self, questions: QuestionSet) -> str:
        with self._engine.begin() as connection:
            return self._add(connection, questions, time.time())

    def _add(self, connection: Connection, questions: QuestionSet, created: float) -> str:
        if connection.execute(select(func.count()).where(self._mine())).scalar_one() >= MOST_SETS:
            raise BadInputError(f"You can keep at most {MOST_SETS} sets. Delete one first.")
        fields = {"id": new_id(), "workspace": self._workspace, "content": packed(questions), "created": created}
        connection.execute(insert(question_sets).values(fields))
        return str(fields["id"])

    def change(self, set_id: str, edit: Callable[[QuestionSet], QuestionSet]) -> bool:
        """The edit is made to the set as it is now, so two tabs lose nothing. False if there is no such set."""
        with self._engine.begin() as connection:
            content = connection.scalar(select(question_sets.c.content).where(self._mine(set_id)).with_for_update())
            if content:
                edited = packed(edit(unpacked(content, QuestionSet)))
                connection.execute(update(question_sets).where(self._mine(set_id)).values(content=edited))
        return bool(content)

    def remove(self, set_id: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(question_sets).where(self._mine(set_id)))

    def merge(self, connection: Connection, kept: tuple[QuestionSet, ...]) -> int:
        """Add those that are not here as they are, in their order, and say how many."""
        here, now = list(self._all(connection).values()), time.time()
        new = [questions for questions in kept if questions not in here]
        for age, questions in enumerate(new):
            self._add(connection, questions, now - age / 1000)
        return len(new)
