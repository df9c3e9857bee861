"""What a user has, as one file to carry to another Dagplay."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, Row, insert, select

from webapp.formats.source import Source, job_of
from webapp.learn.progress import Moment
from webapp.learn.sets import QuestionSet
from webapp.model.errors import BadInputError
from webapp.store.checking import (
    check_content,
    check_learning,
    check_question,
    check_record,
    check_teaching,
    refusing_damage,
)
from webapp.store.class_archive import KeptClass, kept_classes, merge_classes
from webapp.store.handouts import HandoutStore, KeptHandout
from webapp.store.jobs import Content, JobStore
from webapp.store.progress import Learning, ProgressStore
from webapp.store.runs import Record, Summary, row_of
from webapp.store.sets import SetStore
from webapp.store.tables import jobs, new_id, packed, revisions, runs, unpacked
from webapp.store.visitors import lock_workspace

VERSION = 1
MAX_ARCHIVE_BYTES = 2**30

_LABEL = re.compile(rb'"dagplay_export"\s*:')

Rows = Sequence[Row[Any]]


class KeptRun(Struct, frozen=True):
    created: Moment
    summary: Summary
    record: Record


class KeptRevision(Struct, frozen=True):
    label: str
    created: Moment
    content: Content


class KeptJob(Struct, frozen=True):
    id: str
    born: Moment
    """When its first revision was made, which is how a job is known again in any copy of it."""
    revisions: tuple[KeptRevision, ...]
    """All that undo can go back through, and then the current one."""
    runs: tuple[KeptRun, ...] = ()
    origin: str | None = None
    base: Source | None = None
    deleted: Moment | None = None


class _Label(Struct, frozen=True):
    dagplay_export: int


class Archive(_Label, frozen=True):
    learning: Learning = Learning()
    jobs: tuple[KeptJob, ...] = ()
    sets: tuple[QuestionSet, ...] = ()
    handouts: tuple[KeptHandout, ...] = ()
    classes: tuple[KeptClass, ...] = ()


class Added(NamedTuple):
    new_jobs: int
    new_runs: int
    new_answers: int
    new_sets: int
    new_handouts: int


def export_archive(store: JobStore, *, with_jobs: bool) -> bytes:
    learning = ProgressStore(store).everything()
    if not with_jobs:
        return msgspec.json.encode(Archive(VERSION, learning))
    sets, handouts = tuple(SetStore(store).all().values()), HandoutStore(store).everything()
    classes = kept_classes(store)
    with store.engine.connect() as connection:
        rows = _job_rows(connection, store)
    # Unpacking and encoding are the slow part, and on SQLite nobody can write while the connection is held.
    return msgspec.json.encode(Archive(VERSION, learning, _kept_jobs(*rows), sets, handouts, classes))


def _job_rows(connection: Connection, store: JobStore) -> list[Rows]:
    queries = select(jobs).order_by(jobs.c.updated), select(revisions), select(runs).order_by(runs.c.number)
    return [connection.execute(query.filter_by(workspace=store.workspace)).all() for query in queries]


def _kept_jobs(job_rows: Rows, revision_rows: Rows, run_rows: Rows) -> tuple[KeptJob, ...]:
    steps = {row.id: row for row in revision_rows}
    history = defaultdict(list)
    for run in run_rows:
        history[run.job].append(KeptRun(run.created, unpacked(run.summary, Summary), unpacked(run.record, Record)))
    kept = []
    for job in job_rows:
        line = [steps[job.head]]
        while line[-1].parent:
            line.append(steps[line[-1].parent])
        own = tuple(KeptRevision(row.label, row.created, unpacked(row.content, Content)) for row in reversed(line))
        base = unpacked(job.base, Source) if job.base else None
        kept.append(KeptJob(job.id, own[0].created, own, tuple(history[job.id]), job.origin, base, job.deleted))
    return tuple(kept)


def is_archive(content: bytes) -> bool:
    """Its label comes first, unless a tool has sorted the keys."""
    opening = content[:200].replace(b"\0", b"")
    return bool(_LABEL.search(opening) or (opening.lstrip().startswith(b"{") and _LABEL.search(content)))


def read_archive(name: str, content: bytes) -> Archive:
    try:
        text = content.decode(json.detect_encoding(content))
        version = msgspec.json.decode(text, type=_Label).dagplay_export
    except msgspec.ValidationError:
        raise BadInputError(f"{name} is not a file that Dagplay exported.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise BadInputError(f"{name} is not a file that Dagplay exported, or it has been cut short.") from None
    if version > VERSION:
        raise BadInputError(f"{name} was exported by a newer Dagplay. Upgrade Dagplay to import it.")
    with refusing_damage(name):
        archive = msgspec.json.decode(text, type=Archive)
        check_learning(archive.learning)
        check_teaching(archive.sets, archive.handouts)
        for asked in (asked for room in archive.classes for asked in room.rounds):
            check_question(asked.question, *asked.given.values())
        for job in archive.jobs:
            # Undo refuses an earlier revision that does not open, so those need no trying here.
            check_content(job.revisions[-1].content)
            job_of(job.base or job.revisions[-1].content.source)
            for run in job.runs:
                check_record(run.record)
    return archive


def import_archive(store: JobStore, archive: Archive) -> Added:
    """Add all that is new, or nothing. A job that is here in another state comes in beside it, so neither is lost."""
    with store.engine.begin() as connection:
        lock_workspace(connection, store.workspace)
        here = {_state(job): job for job in _kept_jobs(*_job_rows(connection, store))} if archive.jobs else {}
        ids = {job.id: here[_state(job)].id if _state(job) in here else new_id() for job in archive.jobs}
        new_jobs = new_runs = 0
        for job in {ids[job.id]: job for job in archive.jobs}.values():
            own = here.get(_state(job))
            if own is None:
                _add_job(connection, store, job, ids)
                new_jobs += 1
            new_runs += _add_runs(connection, store, ids[job.id], job.runs, own.runs if own else ())
        merge_classes(connection, store, archive.classes)
        return Added(
            new_jobs,
            new_runs,
            ProgressStore(store).merge(connection, archive.learning),
            SetStore(store).merge(connection, archive.sets),
            HandoutStore(store).merge(connection, archive.handouts),
        )


def _state(job: KeptJob) -> tuple[object, ...]:
    content = job.revisions[-1].content
    return job.born, content.source, content.scenarios, content.dismissed


def _add_job(connection: Connection, store: JobStore, kept: KeptJob, ids: dict[str, str]) -> None:
    line, owner = [new_id() for _ in kept.revisions], {"workspace": store.workspace}
    last = kept.revisions[-1]
    job = job_of(last.content.source)
    connection.execute(
        insert(jobs).values(id=ids[kept.id], **owner, name=job.name, tasks=len(job.tasks), head=line[-1], undone=""),
        {
            "platform": job.platform,
            "version": len(line),
            "origin": kept.origin,
            "base": kept.base and packed(kept.base),
            "updated": last.created,
            "deleted": kept.deleted,
        },
    )
    for own, parent, revision in zip(line, [None, *line], kept.revisions, strict=False):
        links = tuple((job_id, ids[saved]) for job_id, saved in revision.content.links if saved in ids)
        fields = {"label": revision.label, "created": revision.created, "job": ids[kept.id], "parent": parent}
        content = packed(replace(revision.content, links=links))
        connection.execute(insert(revisions).values(id=own, content=content, **owner, **fields))


def _add_runs(
    connection: Connection, store: JobStore, job_id: str, kept: tuple[KeptRun, ...], here: tuple[KeptRun, ...]
) -> int:
    known = [(run.created, run.record) for run in here]
    new = [run for run in kept if (run.created, run.record) not in known]
    last = max(connection.scalars(select(runs.c.number).filter_by(job=job_id)), default=0)
    for number, run in enumerate(new, last + 1):
        fields = row_of(run.record, run.summary.label) | {"created": run.created, "number": number}
        connection.execute(insert(runs).values(id=new_id(), workspace=store.workspace, job=job_id, **fields))
    return len(new)
