"""Between a saved job, with the jobs that it calls, and a snapshot of them."""

from hashlib import sha256

from webapp.formats.snapshot import Member, Snapshot
from webapp.formats.source import Source, job_of, sibling
from webapp.model.errors import BadInputError
from webapp.store.batch import Batch, in_one_batch
from webapp.store.jobs import Content, JobStore, NamedScenario
from webapp.store.tables import new_id, packed


def snapshot_of(store: JobStore, job_id: str, content: Content) -> Snapshot:
    """A `job_id` means the saved job that it is linked to, or else a job in the same files."""
    found: list[tuple[object, Content]] = [(job_id, content)]
    positions: dict[object, int] = {job_id: 0, content.source: 0}
    members = []
    for _, each in found:
        links, calls = dict(each.links), []
        for called in _called_by(each.source):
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


def _called_by(source: Source) -> list[str]:
    try:
        tasks = job_of(source).tasks.values()
    except BadInputError:
        # A broken job in the same files is named when the snapshot is linked. Its caller must still open.
        return []
    return list(dict.fromkeys(task.worker.job_id for task in tasks if task.worker.job_id is not None))


def save_snapshot(store: JobStore, snapshot: Snapshot, scenarios: tuple[NamedScenario, ...] = ()) -> str:
    """The id of the job. One that was saved from the same snapshot, and not edited since, is not saved again."""
    digest = sha256(packed((snapshot, scenarios))).hexdigest()
    origins = [f"{digest} {position}" for position in range(len(snapshot))]

    def plan(batch: Batch) -> str:
        unedited = {job.origin: job.id for job in batch.jobs if job.version == 1}
        if all(origin in unedited for origin in origins):
            return unedited[origins[0]]
        ids = [new_id() for _ in snapshot]
        contents = [
            Content(member.source, () if position else scenarios, tuple((job_id, ids[n]) for job_id, n in member.calls))
            for position, member in enumerate(snapshot)
        ]
        batch.create(dict(zip(ids, zip(contents, origins, strict=True), strict=True)))
        return ids[0]

    return in_one_batch(store, plan)
