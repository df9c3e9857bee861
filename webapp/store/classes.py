"""A teacher's live classes. All of a class is in the database, so any process can serve it and a restart loses none."""

import secrets
import time
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, delete, func, insert, select, update

from webapp.formats.snapshot import Snapshot
from webapp.learn.question import Answer, Question
from webapp.model.trace import Trace
from webapp.store.jobs import JobStore
from webapp.store.tables import classes, new_id, packed, participants, rounds, unpacked, votes
from webapp.store.visitors import lock_workspace

CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"
"""None that look alike, and no vowels to spell a word with."""
CODE_LENGTH = 6


class Phase(StrEnum):
    OPEN = "open"
    CLOSED = "closed"
    REVEALED = "revealed"


class Scene(Struct, frozen=True, omit_defaults=True):
    """The teacher's diagram."""

    snapshot: Snapshot
    scenario: str
    step: int
    trace: Trace | None = None
    """Of a saved run, which may not be what simulating it again would give."""


class Classroom(Struct, frozen=True):
    id: str
    code: str | None
    """None once the class has ended."""
    title: str
    locked: bool
    version: int
    created: float
    round: str | None


class Participant(Struct, frozen=True):
    id: str
    nickname: str
    removed: bool


class Round(Struct, frozen=True):
    id: str
    number: int
    question: Question
    phase: Phase
    source: str
    """The set and the item that the question is from, if any."""
    repeats: str | None
    given: dict[str, Answer]
    """By participant, without those who were removed."""


def answer_text(answer: Answer) -> str:
    return " ".join(map(str, answer))


def answer_in(text: str) -> Answer:
    return tuple(map(int, text.split()))


class ClassStore:
    def __init__(self, jobs: JobStore) -> None:
        self._engine, self._owner = jobs.engine, {"workspace": jobs.workspace}

    def listing(self, class_id: str | None = None) -> list[Classroom]:
        """The newest first."""
        query = select(*(classes.c[name] for name in Classroom.__struct_fields__)).filter_by(**self._owner)
        query = query.order_by(classes.c.created.desc())
        with self._engine.connect() as connection:
            return [Classroom(*row) for row in connection.execute(query.filter_by(id=class_id) if class_id else query)]

    def going_or_new(self, title: str) -> str:
        """A teacher has one room, so what they show goes to the class that is going."""
        class_id, going = new_id(), select(classes.c.id).filter_by(**self._owner).where(classes.c.code.is_not(None))
        with self._engine.begin() as connection:
            lock_workspace(connection, self._owner["workspace"])
            if found := connection.scalar(going.order_by(classes.c.created.desc())):
                return str(found)
            while connection.scalar(select(classes.c.id).filter_by(code=(code := _new_code()))):
                pass
            fields = {"code": code, "title": title, "locked": False, "version": 1, "created": time.time()}
            connection.execute(insert(classes).values(id=class_id, **self._owner, **fields))
        return class_id

    def _change(self, connection: Connection, class_id: str, **values: object) -> bool:
        """Every change passes here, so students hear of each. It also locks the class against other writers."""
        changed = update(classes).filter_by(id=class_id, **self._owner).values(version=classes.c.version + 1, **values)
        return bool(connection.execute(changed).rowcount)

    def change(self, class_id: str, **values: object) -> None:
        with self._engine.begin() as connection:
            self._change(connection, class_id, **values)

    def show(self, class_id: str, scene: Scene) -> None:
        with self._engine.begin() as connection:
            if self._change(connection, class_id, scene=packed(scene), round=None):
                self._close_open(connection, class_id)

    def step(self, class_id: str, shown: Scene, by: int, last: int) -> None:
        """Move on from wherever it now stands, unless a question or another diagram has taken the screens."""
        on_screen = select(classes.c.scene).filter_by(id=class_id, round=None, **self._owner)
        with self._engine.begin() as connection:
            stored = connection.scalar(on_screen.with_for_update())
            if stored and replace(scene := unpacked(stored, Scene), step=shown.step) == shown:
                step = max(0, min(min(scene.step, last) + by, last))
                self._change(connection, class_id, scene=packed(replace(scene, step=step)))

    def put_away(self, class_id: str, *, for_good: bool = False) -> None:
        """Take the question off the screens, or end the class."""
        with self._engine.begin() as connection:
            if self._change(connection, class_id, round=None, **({"code": None} if for_good else {})):
                self._close_open(connection, class_id)

    def scene(self, class_id: str) -> Scene | None:
        with self._engine.connect() as connection:
            scene = connection.scalar(select(classes.c.scene).filter_by(id=class_id, **self._owner))
        return unpacked(scene, Scene) if scene else None

    def ask(self, class_id: str, question: Question, source: str = "", repeats: str | None = None) -> None:
        round_id = new_id()
        with self._engine.begin() as connection:
            if self._change(connection, class_id, round=round_id):
                self._close_open(connection, class_id)
                number = connection.scalar(select(func.count()).where(rounds.c.classroom == class_id)) or 0
                fields = {"question": packed(question), "phase": Phase.OPEN.value, "source": source, "repeats": repeats}
                connection.execute(
                    insert(rounds).values(id=round_id, classroom=class_id, number=number + 1, **self._owner, **fields)
                )

    def _close_open(self, connection: Connection, class_id: str) -> None:
        connection.execute(
            update(rounds).filter_by(classroom=class_id, phase=Phase.OPEN.value).values(phase=Phase.CLOSED.value)
        )

    def advance(self, class_id: str, round_id: str, phase: Phase) -> None:
        """Never backwards: an answer that has been shown cannot be asked for."""
        with self._engine.begin() as connection:
            if self._change(connection, class_id):
                moved = update(rounds).filter_by(id=round_id, classroom=class_id).values(phase=phase.value)
                connection.execute(moved.where(rounds.c.phase != Phase.REVEALED.value))

    def rounds(self, class_id: str, *only: str | None) -> list[Round]:
        asked = select(rounds).filter_by(classroom=class_id, **self._owner).order_by(rounds.c.number)
        cast = select(votes.c.round, votes.c.participant, votes.c.given).join(participants)
        with self._engine.connect() as connection:
            rows = connection.execute(asked.where(rounds.c.id.in_(only)) if only else asked).all()
            given: dict[str, dict[str, Answer]] = {row.id: {} for row in rows}
            for vote in connection.execute(cast.where(votes.c.round.in_(given), participants.c.removed.is_(False))):
                given[vote.round][vote.participant] = answer_in(vote.given)
        return [
            Round(
                row.id,
                row.number,
                unpacked(row.question, Question),
                Phase(row.phase),
                row.source,
                row.repeats,
                given[row.id],
            )
            for row in rows
        ]

    def sources(self, class_id: str) -> list[str]:
        """Of its rounds, in order."""
        query = select(rounds.c.source).filter_by(classroom=class_id, **self._owner).order_by(rounds.c.number)
        with self._engine.connect() as connection:
            return list(connection.scalars(query))

    def participants(self, class_id: str) -> list[Participant]:
        query = select(participants.c.id, participants.c.nickname, participants.c.removed)
        query = query.filter_by(classroom=class_id, **self._owner).order_by(participants.c.created)
        with self._engine.connect() as connection:
            return [Participant(*row) for row in connection.execute(query)]

    def set_removed(self, class_id: str, participant: str, removed: bool) -> None:
        with self._engine.begin() as connection:
            if self._change(connection, class_id):
                connection.execute(
                    update(participants).filter_by(id=participant, classroom=class_id).values(removed=removed)
                )

    def erase(self, class_id: str) -> None:
        with self._engine.begin() as connection:
            if self._change(connection, class_id):
                delete_class(connection, class_id)


def delete_class(connection: Connection, class_id: str) -> None:
    own = select(rounds.c.id).filter_by(classroom=class_id)
    connection.execute(delete(votes).where(votes.c.round.in_(own)))
    for table in (rounds, participants):
        connection.execute(delete(table).filter_by(classroom=class_id))
    connection.execute(delete(classes).filter_by(id=class_id))


def _new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
