"""A job together with the jobs that it calls, frozen as they are at one moment."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.linking import link
from webapp.formats.graph_edits import Draft
from webapp.formats.nodes import TEXT_KEYS
from webapp.formats.source import Source, SourceFile, job_of, locate, with_settings
from webapp.formats.writing import block_yaml
from webapp.model.job import Job


class Member(Struct, frozen=True):
    source: Source
    calls: tuple[tuple[str, int], ...] = ()
    """Each `job_id` that is at hand, with the position of the member that it means."""


Snapshot = tuple[Member, ...]
"""The job itself comes first."""


@lru_cache(maxsize=32)
def linked(snapshot: Snapshot) -> Job:
    return link(0, lambda n: job_of(snapshot[n].source), lambda n, job_id: dict(snapshot[n].calls).get(job_id))


def with_run_if(snapshot: Snapshot, key: str, run_if: str) -> Snapshot:
    draft = Draft(job_of(snapshot[0].source))
    draft.set_run_if(key, run_if)
    return (replace(snapshot[0], source=with_settings(snapshot[0].source, draft.settings)), *snapshot[1:])


def without_files(snapshot: Snapshot) -> Snapshot:
    """The jobs' settings alone: their files may hold other jobs, hosts and variables that are private."""

    def bare(source: Source) -> Source:
        found = locate(source)
        settings = ({"name": found.name} if found.name else {}) | found.expanded.data(TEXT_KEYS)
        return Source((SourceFile("job.yml", block_yaml(settings)),), "0")

    return tuple(replace(member, source=bare(member.source)) for member in snapshot)
