"""A job together with the jobs that it calls, frozen as they are at one moment."""

from functools import lru_cache

from msgspec import Struct

from webapp.engine.linking import link
from webapp.formats.source import Source, job_of, sibling
from webapp.model.job import Job
from webapp.store.jobs import Content, JobStore


class Member(Struct, frozen=True):
    source: Source
    calls: tuple[tuple[str, int], ...]
    """Each `job_id` that is at hand, with the position of the member that it means."""


Snapshot = tuple[Member, ...]
"""The job itself comes first."""


def snapshot_of(store: JobStore, job_id: str, content: Content) -> Snapshot:
    """A `job_id` means the saved job that it is linked to, or else a job in the same files."""
    found: list[tuple[object, Content]] = [(job_id, content)]
    positions: dict[object, int] = {job_id: 0, content.source: 0}
    members = []
    for _, each in found:
        links, calls = dict(each.links), []
        for called in dict.fromkeys(task.worker.job_id for task in job_of(each.source).tasks.values()):
            if called is None:
                continue
            identity: object = links.get(called)
            if identity not in positions:
                saved = store.get(links[called]) if identity else None
                if saved and not saved.deleted:
                    target = saved.content
                elif source := sibling(each.source, called):
                    identity, target = source, Content(source, links=each.links)
                else:
                    continue
                if identity not in positions:
                    positions[identity] = len(found)
                    found.append((identity, target))
            calls.append((called, positions[identity]))
        members.append(Member(each.source, tuple(calls)))
    return tuple(members)


@lru_cache(maxsize=32)
def linked(snapshot: Snapshot) -> Job:
    return link(0, lambda n: job_of(snapshot[n].source), lambda n, job_id: dict(snapshot[n].calls).get(job_id))
