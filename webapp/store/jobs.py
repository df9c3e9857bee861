"""Saved jobs: immutable revisions, with undo and redo."""

import time
from collections.abc import Callable, Mapping
from math import inf
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Engine, Row, delete, insert, select, update

from webapp.formats.rebasing import rebased
from webapp.formats.scenarios import scenario_from_text, scenario_text
from webapp.formats.source import Source, job_of
from webapp.learn.puzzles import puzzle_marked
from webapp.model.errors import BadInputError
from webapp.model.fitting import following, renamed_tasks
from webapp.store.database import owner_workspace
from webapp.store.tables import jobs, new_id, packed, revisions, runs, unpacked

FOLLOWING = "follow the files"
"""The label of a revision that takes in changes on disk. Undo passes over it, or a save would revert others' work."""

Step = Callable[[Connection], object]
"""A change that is ready to be made in a transaction."""


class NamedScenario(Struct, frozen=True):
    name: str
    text: str
    """In the scenario format."""


class Content(Struct, frozen=True):
    """All that one revision holds."""

    source: Source
    scenarios: tuple[NamedScenario, ...] = ()
    links: tuple[tuple[str, str], ...] = ()
    """Each Run Job `job_id` that stands for a saved job, with that job's id."""
    dismissed: tuple[str, ...] = ()
    """The ids of the findings that the user has set aside."""


def with_source(content: Content, source: Source) -> Content:
    """Scenarios and dismissals follow a task or a parameter that the new source renames."""
    old, new = job_of(content.source), job_of(source)
    scenarios = tuple(
        NamedScenario(named.name, scenario_text(following(scenario_from_text(named.name, named.text), old, new)))
        for named in content.scenarios
    )
    keys = renamed_tasks(old, new)
    named = (finding.partition(" ") for finding in content.dismissed)
    dismissed = tuple(f"{rule}{gap}{keys.get(key, key)}" for rule, gap, key in named)
    return replace(content, source=source, scenarios=scenarios, dismissed=dismissed)


class SavedJob(Struct, frozen=True):
    id: str
    content: Content
    version: int = 0
    undo: str = ""
    """What undo would take back; empty if nothing."""
    redo: str = ""
    deleted: bool = False
    origin: str | None = None
    base: Source | None = None
    """Its files as they were opened or last saved; None if it came from none."""


class Listing(Struct, frozen=True):
    id: str
    name: str
    tasks: int
    updated: float
    deleted: float | None
    origin: str | None
    version: int
    platform: str


class StaleEditError(Exception):
    """The job has changed since the page that sent this edit was drawn."""


class JobStore:
    """The jobs of one workspace."""

    def __init__(self, engine: Engine, workspace: str | None = None) -> None:
        self.engine = engine
        self.workspace = workspace or owner_workspace(engine)

    def _mine(self, job_id: str) -> ColumnElement[bool]:
        return (jobs.c.id == job_id) & (jobs.c.workspace == self.workspace)

    def listing(self) -> list[Listing]:
        """Newest first, deleted ones included. Work on a puzzle is not among them."""
        return [job for job in self._listing() if not puzzle_marked(job.origin)]

    def latest_from(self, origin: str) -> SavedJob | None:
        return next((self.get(job.id) for job in self._listing() if job.origin == origin and not job.deleted), None)

    def _listing(self) -> list[Listing]:
        query = select(*(jobs.c[name] for name in Listing.__struct_fields__)).where(jobs.c.workspace == self.workspace)
        with self.engine.connect() as connection:
            return [Listing(*row) for row in connection.execute(query.order_by(jobs.c.updated.desc()))]

    def get(self, job_id: str) -> SavedJob | None:
        query = select(jobs, revisions.c.content).join(revisions, revisions.c.id == jobs.c.head)
        with self.engine.connect() as connection:
            row = connection.execute(query.where(self._mine(job_id))).first()
            if row is None:
                return None
            edit = _last_edit(connection, row.head)
            redo = _last_edit(connection, row.undone.split()[0]).label if row.undone else ""
        return SavedJob(
            row.id,
            unpacked(row.content, Content),
            row.version,
            edit.label if edit.parent else "",
            redo,
            row.deleted is not None,
            row.origin,
            unpacked(row.base, Source) if row.base else None,
        )

    def earlier(self, job_id: str, most: int) -> list[tuple[str, str]]:
        """The revisions that undo leads back to, the latest first, each with the edit that was made to it."""
        query = select(revisions.c.id, revisions.c.parent, revisions.c.label).join(jobs).where(self._mine(job_id))
        with self.engine.connect() as connection:
            steps = {row.id: row for row in connection.execute(query)}
            step = steps.get(connection.scalar(select(jobs.c.head).where(self._mine(job_id))))
        earlier: list[tuple[str, str]] = []
        while step and step.parent and len(earlier) < most:
            earlier.append((step.parent, step.label))
            step = steps[step.parent]
        return earlier

    def revision(self, job_id: str, revision: str) -> Content | None:
        query = select(revisions.c.content).join(jobs).where(self._mine(job_id), revisions.c.id == revision)
        with self.engine.connect() as connection:
            content = connection.scalar(query)
        return unpacked(content, Content) if content else None

    def creating(
        self, contents: Mapping[str, tuple[Content, str | None]], *, from_files: bool = False, room: float = inf
    ) -> Step:
        """New jobs, in `room` bytes. Each is given by its id, with its content and origin."""
        job_rows, revision_rows = [], []
        for job_id, (content, origin) in contents.items():
            revision = self._revision(new_id(), job_id, None, "", content)
            base = packed(content.source) if from_files else None
            if (room := room - len(revision["content"]) - len(base or b"")) < 0:
                raise BadInputError("These jobs need more room than your workspace has left, so none was added.")
            fields = {"id": job_id, "workspace": self.workspace, "head": revision["id"], "undone": "", "version": 1}
            job_rows.append(fields | {"origin": origin, "base": base} | _described(content))
            revision_rows.append(revision)

        def create(connection: Connection) -> None:
            connection.execute(insert(jobs), job_rows)
            connection.execute(insert(revisions), revision_rows)

        return create

    def commit(self, step: Step) -> None:
        with self.engine.begin() as connection:
            step(connection)

    def add(self, content: Content, origin: str | None = None) -> str:
        job_id = new_id()
        self.commit(self.creating({job_id: (content, origin)}))
        return job_id

    def saving(self, job_id: str, version: int, content: Content, label: str) -> Step:
        revision = self._revision(new_id(), job_id, None, label, content)

        def save(connection: Connection) -> None:
            parent = self._current(connection, job_id, version).head
            self._move(connection, job_id, version, revision["id"], "", content)
            connection.execute(insert(revisions).values(revision | {"parent": parent}))

        return save

    def save(self, job_id: str, version: int, content: Content, label: str) -> None:
        self.commit(self.saving(job_id, version, content, label))

    def setting_base(self, job_id: str, base: Source, origin: str | None) -> Step:
        change = update(jobs).where(self._mine(job_id)).values(base=packed(base), origin=origin)
        return lambda connection: connection.execute(change)

    def undo(self, job_id: str, version: int) -> None:
        with self.engine.begin() as connection:
            job = self._current(connection, job_id, version)
            edit = _last_edit(connection, job.head)
            if edit.parent is None:
                raise BadInputError("There is nothing to undo.")
            head, content = edit.parent, _content(connection, edit.parent)
            if edit.id != job.head:
                head, content = (
                    new_id(),
                    _undone(content, _content(connection, edit.id), _content(connection, job.head)),
                )
                row = self._revision(head, job_id, edit.parent, FOLLOWING, content)
                connection.execute(insert(revisions).values(row))
            self._move(connection, job_id, version, head, f"{job.head} {job.undone}".strip(), content)

    def redo(self, job_id: str, version: int) -> None:
        with self.engine.begin() as connection:
            head, _, undone = self._current(connection, job_id, version).undone.partition(" ")
            if not head:
                raise BadInputError("There is nothing to redo.")
            self._move(connection, job_id, version, head, undone, _content(connection, head))

    def set_deleted(self, job_id: str, deleted: bool) -> None:
        with self.engine.begin() as connection:
            connection.execute(update(jobs).where(self._mine(job_id)).values(deleted=time.time() if deleted else None))

    def erase(self, job_id: str) -> None:
        """Remove a deleted job for good, with its revisions and runs."""
        with self.engine.begin() as connection:
            if connection.scalar(select(jobs.c.deleted).where(self._mine(job_id))):
                for table in (runs, revisions):
                    connection.execute(delete(table).where(table.c.job == job_id))
                connection.execute(delete(jobs).where(self._mine(job_id)))

    def _current(self, connection: Connection, job_id: str, version: int) -> Row[Any]:
        job = connection.execute(select(jobs).where(self._mine(job_id), jobs.c.version == version)).first()
        if job is None:
            raise StaleEditError
        return job

    def _move(
        self, connection: Connection, job_id: str, version: int, head: str, undone: str, content: Content
    ) -> None:
        current = self._mine(job_id) & (jobs.c.version == version) & jobs.c.deleted.is_(None)
        moved = connection.execute(
            update(jobs).where(current).values(head=head, undone=undone, version=version + 1, **_described(content))
        )
        if not moved.rowcount:
            raise StaleEditError

    def _revision(self, revision: str, job_id: str, parent: str | None, label: str, content: Content) -> dict[str, Any]:
        fields = {"id": revision, "workspace": self.workspace, "job": job_id, "parent": parent, "label": label}
        return fields | {"content": packed(content), "created": time.time()}


def _last_edit(connection: Connection, revision: str) -> Row[Any, Any, Any]:
    query = select(revisions.c.id, revisions.c.parent, revisions.c.label)
    while (row := connection.execute(query.filter_by(id=revision)).one()).label == FOLLOWING and row.parent:
        revision = row.parent
    return row


def _undone(before: Content, after: Content, now: Content) -> Content:
    """`now`, without the edit that led from `before` to `after`."""
    target = now.source.target if before.source.target == after.source.target else before.source.target
    joined = rebased(after.source, before.source, replace(now.source, target=target))
    links = dict(now.links) if before.links == after.links else dict(now.links) | dict(before.links)
    return replace(with_source(before, joined.insisting or joined.source), links=tuple(links.items()))


def _content(connection: Connection, revision: str) -> Content:
    return unpacked(
        connection.execute(select(revisions.c.content).where(revisions.c.id == revision)).scalar_one(), Content
    )


def _described(content: Content) -> dict[str, Any]:
    """What the home page shows without reading the source."""
    job = job_of(content.source)
    return {"name": job.name, "tasks": len(job.tasks), "platform": job.platform, "updated": time.time()}
