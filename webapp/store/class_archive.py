"""Live classes as they are exported: their questions and answers. They come back as classes that have ended."""

from msgspec import Struct
from sqlalchemy import Connection, func, insert, select

from webapp.learn.progress import Moment
from webapp.learn.question import Answer, Question
from webapp.store.classes import ClassStore, Phase, answer_text, delete_class
from webapp.store.jobs import JobStore
from webapp.store.tables import classes, new_id, packed, participants, rounds, votes

_IMPORTED = 1
"""The version of an imported class. One that was held here has a later one by the time it ends."""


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


def _extent(room: KeptClass) -> tuple[int, ...]:
    names = set(room.nicknames)
    return len(room.rounds), sum(len(names & each.given.keys()) for each in room.rounds), len(names)


def _extent_here(connection: Connection, class_id: str) -> tuple[int, ...]:
    counts = (
        select(func.count()).where(rounds.c.classroom == class_id),
        select(func.count()).select_from(votes.join(rounds)).where(rounds.c.classroom == class_id),
        select(func.count()).where(participants.c.classroom == class_id),
    )
    return tuple(connection.scalar(count) or 0 for count in counts)


def merge_classes(connection: Connection, jobs: JobStore, kept: tuple[KeptClass, ...]) -> None:
    """A class is known by when it began. Only an imported copy gives way to one that goes further."""
    owner = {"workspace": jobs.workspace}
    known = select(classes.c.id, classes.c.created, classes.c.code, classes.c.version).filter_by(**owner)
    here = {row.created: row for row in connection.execute(known)}
    for room in {room.created: room for room in kept}.values():
        if copy := here.get(room.created):
            if copy.code or copy.version != _IMPORTED or _extent(room) <= _extent_here(connection, copy.id):
                continue
            delete_class(connection, copy.id)
        within = owner | {"classroom": copy.id if copy else new_id()}
        fields = {"title": room.title, "created": room.created, "locked": True, "version": _IMPORTED}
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
