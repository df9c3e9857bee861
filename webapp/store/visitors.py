"""Workspaces in shared mode: making one, signing its devices out, and how much it holds."""

from contextlib import suppress

from sqlalchemy import Connection, Engine, LargeBinary, Text, bindparam, func, insert, select, union_all, update
from sqlalchemy.exc import IntegrityError

from webapp.store.database import reading
from webapp.store.tables import classes, handout_students, handouts, metadata, participants, secrets_table, workspaces

_ROW_BYTES = 200
_EPOCH = select(workspaces.c.epoch).where(workspaces.c.id == bindparam("workspace"))


def secret_key(engine: Engine) -> str:
    with engine.connect() as connection:
        return str(connection.execute(select(secrets_table.c.value).filter_by(name="key")).scalar_one())


def epoch_of(engine: Engine, workspace: str) -> int | None:
    """How often its links and cookies have been revoked; None if it has stored nothing yet."""
    with reading(engine) as connection:
        epoch: int | None = connection.scalar(_EPOCH, {"workspace": workspace})
    return epoch


def make_workspace(engine: Engine, workspace: str) -> None:
    # Another request of the same visitor may have just made it.
    with suppress(IntegrityError), engine.begin() as connection:
        connection.execute(insert(workspaces).values(id=workspace))


def lock_workspace(connection: Connection, workspace: str) -> None:
    """Take turns until the transaction ends, so that what it found missing stays so. Take it before any other lock."""
    # The weaker lock lets students go on adding rows that refer to the workspace.
    connection.execute(select(workspaces.c.id).filter_by(id=workspace).with_for_update(key_share=True))


def places_of(engine: Engine, visitor: str) -> list[tuple[str, str]]:
    """The title, and their nickname there, of each hand-out and each going class that the visitor has joined."""
    seated = select(classes.c.title, participants.c.nickname).join_from(participants, classes)
    seated = seated.where(participants.c.visitor == visitor, classes.c.code.is_not(None))
    taking = select(handouts.c.title, handout_students.c.nickname).join_from(handout_students, handouts)
    with reading(engine) as connection:
        rows = connection.execute(union_all(seated, taking.where(handout_students.c.visitor == visitor)))
        return [(title, nickname) for title, nickname in rows]


def revoke(engine: Engine, workspace: str) -> None:
    with engine.begin() as connection:
        connection.execute(update(workspaces).filter_by(id=workspace).values(epoch=workspaces.c.epoch + 1))


def bytes_held(engine: Engine, workspace: str, *, by_others: bool = False) -> int:
    """About how much one workspace has stored, or all the others together."""
    sums = []
    for table in metadata.tables.values():
        if "workspace" in table.c:
            sizes = [func.coalesce(func.length(c), 0) for c in table.c if type(c.type) in (LargeBinary, Text)]
            whose = table.c.workspace != workspace if by_others else table.c.workspace == workspace
            sums.append(select(func.coalesce(func.sum(sum(sizes, func.abs(_ROW_BYTES))), 0)).where(whose))
    with engine.connect() as connection:
        return int(sum(connection.scalars(union_all(*sums))))


def keep_report(engine: Engine, workspace: str, report: bytes) -> None:
    with engine.begin() as connection:
        connection.execute(update(workspaces).filter_by(id=workspace).values(report=report))


def last_report(engine: Engine, workspace: str) -> bytes | None:
    """What came of the files that were opened last."""
    with engine.connect() as connection:
        report: bytes | None = connection.scalar(select(workspaces.c.report).filter_by(id=workspace))
    return report
