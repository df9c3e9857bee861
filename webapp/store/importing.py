"""Saving the jobs of an opened file."""

from hashlib import sha256
from pathlib import PurePath

from msgspec.structs import replace

from webapp.formats.source import Source, job_of, locate
from webapp.store.jobs import Content, JobStore
from webapp.store.tables import new_id


def import_jobs(store: JobStore, sources: list[Source]) -> list[str]:
    """The ids of the jobs. One that was opened from the same text before, and not edited since, is not saved again."""
    for source in sources:
        job_of(source)
    known = store.unedited()
    origins = [f"{sha256(source.files[0].text.encode()).hexdigest()} {source.job}" for source in sources]
    ids = [known.get(origin) or new_id() for origin in origins]
    links = tuple((job_id, saved) for source, saved in zip(sources, ids, strict=True) for job_id in locate(source).ids)
    store.create(
        {
            saved: (Content(_without_folder(source), links=links), origin)
            for source, saved, origin in zip(sources, ids, origins, strict=True)
            if origin not in known
        }
    )
    return ids


def _without_folder(source: Source) -> Source:
    return replace(source, files=tuple(replace(file, path=PurePath(file.path).name) for file in source.files))
