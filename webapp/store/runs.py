"""Run history. A run keeps its trace and its jobs, so no later edit or corrected rule changes it."""

import time
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from webapp.engine.history import History
from webapp.formats.snapshot import Snapshot
from webapp.model.states import RUNNING
from webapp.model.trace import Trace
from webapp.store.jobs import JobStore, StaleEditError
from webapp.store.tables import jobs as job_table
from webapp.store.tables import new_id, packed, runs, unpacked


class Record(Struct, frozen=True):
    passes: tuple[Snapshot, ...]
    """The jobs as they were for the original run and for each repair."""
    scenario: str
    trace: Trace


class Summary(Struct, frozen=True):
    """What the history shows without reading the record."""

    label: str
    result: str
    duration: float
    states: dict[str, str]
    real: str = ""
    """The platform's id for it, if it is a real run."""
    disagreements: int = 0


class RunListing(Struct, frozen=True):
    id: str
    number: int
    created: float
    repairs: int
    summary: Summary


class SavedRun(Struct, frozen=True):
    listing: RunListing
    record: Record


class RunStore:
    """The runs of one job."""

    def __init__(self, jobs: JobStore, job_id: str) -> None:
        self._engine = jobs.engine
        self._owner = {"workspace": jobs.workspace, "job": job_id}
        self._mine: ColumnElement[bool] = (runs.c.workspace == jobs.workspace) & (runs.c.job == job_id)
        self._my_job: ColumnElement[bool] = (job_table.c.workspace == jobs.workspace) & (job_table.c.id == job_id)

    def count(self) -> int:
        with self._engine.connect() as connection:
            return int(connection.execute(select(func.count()).where(self._mine)).scalar_one())

    def listing(self, limit: int, skip: int = 0) -> list[RunListing]:
        """Newest first."""
        columns = (runs.c.id, runs.c.number, runs.c.created, runs.c.repairs, runs.c.summary)
        with self._engine.connect() as connection:
            rows = connection.execute(
                select(*columns).where(self._mine).order_by(runs.c.number.desc()).limit(limit).offset(skip)
            )
            return [
                RunListing(row.id, row.number, row.created, row.repairs, unpacked(row.summary, Summary)) for row in rows
            ]

    def get(self, run_id: str) -> SavedRun | None:
        with self._engine.connect() as connection:
            row = connection.execute(select(runs).where(self._mine, runs.c.id == run_id)).first()
        if row is None:
            return None
        return SavedRun(
            RunListing(row.id, row.number, row.created, row.repairs, unpacked(row.summary, Summary)),
            unpacked(row.record, Record),
        )

    def add(self, record: Record, label: str) -> str:
        """The run's id. The same job and scenario always give the same run, so a repeat of the last one is not kept."""
        row = row_of(record, label)
        with self._engine.begin() as connection:
            return self._append(connection, row)

    def _append(self, connection: Connection, row: dict[str, Any]) -> str:
        if not connection.scalar(select(job_table.c.id).where(self._my_job).with_for_update()):
            raise StaleEditError
        last = connection.execute(select(runs).where(self._mine).order_by(runs.c.number.desc()).limit(1)).first()
        if last and last.record == row["record"]:
            return str(last.id)
        run_id, number = new_id(), last.number + 1 if last else 1
        connection.execute(insert(runs).values(id=run_id, number=number, created=time.time(), **self._owner, **row))
        return run_id

    def add_real(self, connection: Connection, record: Record, label: str) -> str:
        """The run's id. A record is kept once, and takes the place of one that was fetched while the run was going."""
        row = row_of(record, label)
        if same := connection.scalar(select(runs.c.id).where(self._mine, runs.c.record == row["record"])):
            return str(same)
        summary = unpacked(row["summary"], Summary)
        for run in connection.execute(select(runs.c.id, runs.c.summary).where(self._mine)).all():
            before = unpacked(run.summary, Summary)
            if before.real == summary.real and before.result == RUNNING and before.duration <= summary.duration:
                connection.execute(update(runs).filter_by(id=run.id).values(row))
                return str(run.id)
        return self._append(connection, row)

    def extend(self, run: RunListing, record: Record) -> None:
        """Replace a run's record by one that goes further."""
        unchanged = update(runs).where(self._mine, runs.c.id == run.id, runs.c.repairs == run.repairs)
        change = unchanged.values(row_of(record, run.summary.label))
        with self._engine.begin() as connection:
            if not connection.execute(change).rowcount:
                raise StaleEditError

    def remove(self, run_id: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(delete(runs).where(self._mine, runs.c.id == run_id))


def row_of(record: Record, label: str) -> dict[str, Any]:
    """The columns that follow from the record."""
    history = History(record.trace)
    states = {key: history.state(key, history.last) for key in record.trace.events[0].blocks}
    trace = record.trace
    real = trace.origin.run_id if trace.origin else ""
    summary = Summary(label, trace.result, trace.end, states, real, len(trace.disagreements))
    return {"record": packed(record), "summary": packed(summary), "repairs": trace.events[-1].repair}
