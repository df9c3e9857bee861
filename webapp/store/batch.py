"""Changes to several jobs that are saved together or not at all, and that add no job twice."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from math import inf
from typing import TypeVar

from sqlalchemy import select

from webapp.store.jobs import Content, JobStore, StaleEditError, Step
from webapp.store.tables import jobs
from webapp.store.visitors import lock_workspace

T = TypeVar("T")

_TRIES = 5


class Batch:
    """It is worked out before its transaction begins, since others wait while that lasts."""

    def __init__(self, store: JobStore) -> None:
        self.store = store
        self.jobs = [job for job in store.listing() if not job.deleted]
        self.steps: list[Step] = []
        self._origins: set[str | None] = set()

    def create(
        self, contents: Mapping[str, tuple[Content, str | None]], *, from_files: bool = False, room: float = inf
    ) -> None:
        """For what `jobs` was found to lack."""
        self._origins |= {origin for _, origin in contents.values()}
        self.steps += [self.store.creating(contents, from_files=from_files, room=room)] if contents else []

    def commit(self) -> None:
        if not self.steps:
            return
        alike = select(jobs.c.id).filter_by(workspace=self.store.workspace, deleted=None)
        with self.store.engine.begin() as connection:
            lock_workspace(connection, self.store.workspace)
            if set(connection.scalars(alike.where(jobs.c.origin.in_(self._origins)))) - {job.id for job in self.jobs}:
                raise StaleEditError
            for step in self.steps:
                step(connection)


def in_one_batch(store: JobStore, plan: Callable[[Batch], T]) -> T:
    """What `plan` returns, once its steps are saved. If another request got there first, it plans afresh."""
    for _ in range(_TRIES):
        with suppress(StaleEditError):
            result = plan(batch := Batch(store))
            batch.commit()
            return result
    raise StaleEditError
