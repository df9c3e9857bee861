"""A class as one student meets it. Knowing its id or its code is what lets them in."""

import time

from msgspec import Struct
from sqlalchemy import Engine, Executable, bindparam, func, insert, select
from sqlalchemy.exc import IntegrityError

from webapp.learn.names import folded, tidy_nickname
from webapp.learn.question import Answer
from webapp.model.errors import BadInputError
from webapp.store.classes import Phase, answer_in, answer_text
from webapp.store.database import reading
from webapp.store.tables import classes, new_id, participants, rounds, votes

MOST_PARTICIPANTS = 1000


class Seat(Struct, frozen=True):
    """The scene and the question stay packed: they are the same for the whole room, and so are drawn once."""

    title: str
    code: str | None
    locked: bool
    version: int
    workspace: str
    scene: bytes | None
    participant: str | None
    nickname: str | None
    removed: bool | None
    round: str | None
    phase: str | None
    question: bytes | None
    given: str | None

    @property
    def answer(self) -> Answer | None:
        return answer_in(self.given) if self.given else None


_MINE = (participants.c.classroom == classes.c.id) & (participants.c.visitor == bindparam("visitor"))
_SEAT: Executable = (
    select(
        *(classes.c[name] for name in ("title", "code", "locked", "version", "workspace", "scene")),
        *(participants.c[name] for name in ("id", "nickname", "removed")),
        *(rounds.c[name] for name in ("id", "phase", "question")),
        votes.c.given,
    )
    .select_from(classes)
    .outerjoin(participants, _MINE)
    .outerjoin(rounds, rounds.c.id == classes.c.round)
    .outerjoin(votes, (votes.c.round == rounds.c.id) & (votes.c.participant == participants.c.id))
    .where(classes.c.id == bindparam("class_id"))
)


def class_with_code(engine: Engine, code: str) -> str | None:
    with reading(engine) as connection:
        found: str | None = connection.scalar(select(classes.c.id).filter_by(code=code))
    return found


def version_of(engine: Engine, class_id: str) -> int:
    """0 if there is no such class."""
    with reading(engine) as connection:
        return connection.scalar(select(classes.c.version).filter_by(id=class_id)) or 0


class Attendance:
    def __init__(self, engine: Engine, class_id: str, visitor: str) -> None:
        self._engine, self._class, self._visitor = engine, class_id, visitor

    def seat(self) -> Seat | None:
        with reading(self._engine) as connection:
            row = connection.execute(_SEAT, {"visitor": self._visitor, "class_id": self._class}).first()
        return Seat(*row) if row else None

    def join(self, typed: str) -> None:
        nickname = tidy_nickname(typed)
        try:
            with self._engine.begin() as connection:
                room = connection.execute(select(classes).filter_by(id=self._class).with_for_update(read=True)).first()
                if room is None or room.code is None:
                    raise BadInputError("This class has ended.")
                if room.locked:
                    raise BadInputError("The teacher has locked this class.")
                present = select(func.count()).select_from(participants).filter_by(classroom=self._class, removed=False)
                if (connection.scalar(present) or 0) >= MOST_PARTICIPANTS:
                    raise BadInputError(f"This class is full, at {MOST_PARTICIPANTS:,}.")
                fields = {"nickname": nickname, "folded": folded(nickname), "removed": False, "created": time.time()}
                connection.execute(
                    insert(participants).values(
                        id=new_id(), workspace=room.workspace, classroom=self._class, visitor=self._visitor, **fields
                    )
                )
        except IntegrityError:
            # A second tap on Join is no fault.
            if not (seat := self.seat()) or not seat.participant:
                raise BadInputError(f"Someone here is already called {nickname}. Choose another nickname.") from None

    def vote(self, seat: Seat, given: Answer) -> bool:
        """Whether it was in time. Only the first answer to a round is kept."""
        fields = {"workspace": seat.workspace, "round": seat.round, "participant": seat.participant}
        try:
            with self._engine.begin() as connection:
                # The lock makes closing wait for this answer, or this answer see that it is closed.
                phase = connection.scalar(select(rounds.c.phase).filter_by(id=seat.round).with_for_update(read=True))
                if phase == Phase.OPEN:
                    connection.execute(insert(votes), {"id": new_id(), "given": answer_text(given), **fields})
        except IntegrityError:
            return True
        return bool(phase == Phase.OPEN)
