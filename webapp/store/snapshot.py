"""Gathering a saved job and the jobs that it calls."""

from webapp.formats.snapshot import Member, Snapshot
from webapp.formats.source import job_of, sibling
from webapp.store.jobs import Content, JobStore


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
