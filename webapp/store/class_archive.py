"""Live classes as they are exported: their questions and answers. They come back as classes that have ended."""

from msgspec import Struct
from sqlalchemy import Connection, insert, select

from webapp.learn.progress import Moment
from webapp.learn.question import Answer, Question
from webapp.store.classes import ClassStore, Phase, answer_text
from webapp.store.jobs import JobStore
from webapp.store.tables import classes, new_id, packed, participants, rounds, votes


class KeptRound(Struct, frozen=True):
    question: Question
    given: dict[str, Answer]
    """By nickname."""


class KeptClass(Struct, frozen=True):
    title: str
    created: Moment
    nicknames: tuple[str, ...]
    rounds: tuple[KeptRound, ...]


def kept_classes(jobs: JobStore) -> tuple[KeptClass, ...]:
    store, kept = ClassStore(jobs), []
    for room in store.listing():
        names = {who.id: who.nickname for who in store.participants(room.id) if not who.removed}
        asked = (
            KeptRound(each.question, {names[who]: given for who, given in each.given.items() if who in names})
            for each in store.rounds(room.id)
        )
        kept.append(KeptClass(room.title, room.created, tuple(names.values()), tuple(asked)))
    return tuple(kept)


def merge_classes(connection: Connection, jobs: JobStore, kept: tuple[KeptClass, ...]) -> None:
    """A class is known by when it began."""
    owner = {"workspace": jobs.workspace}
    here = set(connection.scalars(select(classes.c.created).filter_by(**owner)))
    for room in {room.created: room for room in kept if room.created not in here}.values():
        within = owner | {"classroom": new_id()}
        fields = {"title": room.title, "created": room.created, "locked": True, "version": 1}
        connection.execute(insert(classes).values(id=within["classroom"], **owner, **fields))
        ids = {nickname: new_id() for nickname in room.nicknames}
        for nickname, own in ids.items():
            fields = {"visitor": own, "nickname": nickname, "folded": own, "removed": False, "created": room.created}
            connection.execute(insert(participants).values(id=own, **within, **fields))
        for number, each in enumerate(room.rounds, 1):
            asked = new_id()
            fields = {"number": number, "question": packed(each.question), "phase": Phase.REVEALED.value, "source": ""}
            connection.execute(insert(rounds).values(id=asked, **within, **fields))
            for nickname in ids.keys() & each.given.keys():
                fields = {"round": asked, "participant": ids[nickname], "given": answer_text(each.given[nickname])}
                connection.execute(insert(votes).values(id=new_id(), **owner, **fields))
