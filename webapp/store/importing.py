"""Saving the jobs of opened files. Opening the same files again brings their jobs up to date."""

from collections import defaultdict
from contextlib import suppress
from enum import StrEnum
from hashlib import sha256
from math import inf

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy.exc import DBAPIError

from webapp.formats.opening import Opened
from webapp.formats.rebasing import rebased
from webapp.formats.source import Source, identity_of, job_of, locate, targets_of, trimmed
from webapp.model.errors import BadInputError
from webapp.store.batch import Batch, in_one_batch
from webapp.store.jobs import FOLLOWING, Content, JobStore, SavedJob, with_source
from webapp.store.tables import new_id


class Outcome(StrEnum):
    NEW = "new"
    UNCHANGED = "unchanged"
    UPDATED = "updated"
    KEPT = "kept"
    """It has edits that are not in the files, and still has them."""
    CLASHED = "clashed"
    """Some of its edits gave way to the files, and are one undo away."""


class Imported(Struct, frozen=True):
    id: str
    outcome: Outcome


def place_of(origin: str | None) -> str:
    """The folder on disk that a job was opened from; empty for an upload."""
    return origin.partition("\n")[0] if origin and "\n" in origin else ""


def _origin(opened: Opened, source: Source, pasted: bool) -> str:
    if pasted:
        return f"{sha256(source.files[0].text.encode()).hexdigest()} {source.job}"
    return f"{opened.folder or ''}\n{opened.bundle or source.files[0].path}\n{identity_of(source)}"


def mark_written(store: JobStore, saved: SavedJob) -> None:
    """Its files now hold its edits, and so a new name, which may be what it is known by."""
    folder, file, _ = (saved.origin or "").split("\n", 2)
    source = saved.content.source
    try:
        store.commit(store.setting_base(saved.id, source, f"{folder}\n{file}\n{identity_of(source)}"))
    except DBAPIError as error:
        # The usual words for this say that nothing was saved.
        raise BadInputError(
            f"The files were written, but the database could not note it: {error.orig}. "
            "Once it can be written to, open the files again."
        ) from None


def without_deleted(store: JobStore, opened: Opened) -> Opened:
    listing = store.listing()
    gone = {job.origin for job in listing if job.deleted} - {job.origin for job in listing if not job.deleted}
    return replace(opened, sources=[each for each in opened.sources if _origin(opened, each, False) not in gone])


def import_jobs(
    store: JobStore, opened: Opened, *, pasted: bool = False, retarget: bool = False, room: float = inf
) -> list[Imported]:
    """A job that is already here stays on its target, unless `retarget`. New jobs may take `room` bytes."""
    return in_one_batch(store, lambda batch: _import(batch, opened, pasted, retarget, room))


def _import(batch: Batch, opened: Opened, pasted: bool, retarget: bool, room: float) -> list[Imported]:
    origins = [_origin(opened, source, pasted) for source in opened.sources]
    candidates: dict[str | None, list[str]] = defaultdict(list)
    for listing in batch.jobs:
        if listing.version == 1 or not pasted:
            candidates[listing.origin].append(listing.id)
    known = [
        _take_same(batch.store, candidates[origin], source)
        for origin, source in zip(origins, opened.sources, strict=True)
    ]
    ids = [saved.id if saved else new_id() for saved in known]
    every_link = {job_id: own for source, own in zip(opened.sources, ids, strict=True) for job_id in locate(source).ids}

    def links_of(source: Source) -> dict[str, str]:
        """All of them, since an edit or another target may call any."""
        return every_link if any("run_job_task" in file.text for file in source.files) else {}

    imported, new = [], {}
    for source, saved, job_id, origin in zip(opened.sources, known, ids, origins, strict=True):
        source = trimmed(source)
        links = links_of(source)
        if saved:
            imported.append(Imported(job_id, _update(batch, saved, source, links, retarget)))
        else:
            new[job_id] = (Content(source, links=tuple(links.items())), origin)
            imported.append(Imported(job_id, Outcome.NEW))
    batch.create(new, from_files=not pasted, room=room)
    return imported


def _take_same(store: JobStore, ids: list[str], source: Source) -> SavedJob | None:
    """Many files are called job.json, so a job that shares no task with the saved one is another job."""
    for saved in filter(None, map(store.get, ids)):
        if not job_of(saved.base or saved.content.source).tasks.keys().isdisjoint(job_of(source).tasks):
            ids.remove(saved.id)
            return saved
    return None


def _update(batch: Batch, saved: SavedJob, theirs: Source, links: dict[str, str], retarget: bool) -> Outcome:
    store, mine = batch.store, saved.content.source
    if not retarget and targets_of(mine):
        with suppress(BadInputError):
            job_of(replace(theirs, target=mine.target))
            theirs = replace(theirs, target=mine.target)
    joined = rebased(saved.base or mine, mine, theirs)
    content, version = replace(saved.content, links=tuple((dict(saved.content.links) | links).items())), saved.version
    # Files on disk are not Dagplay's to take back. An upload may have been a mistake.
    label = FOLLOWING if place_of(saved.origin) else "take in the files' changes"
    if joined.insisting and joined.insisting != joined.source:
        content = with_source(content, joined.insisting)
        batch.steps.append(store.saving(saved.id, version, content, label))
        version += 1
    content = with_source(content, joined.source)
    if is_changed := content != saved.content or version != saved.version:
        batch.steps.append(store.saving(saved.id, version, content, "let the files win" if joined.clashed else label))
    if is_changed or saved.base not in (None, theirs):
        batch.steps.append(store.setting_base(saved.id, theirs, saved.origin))
    if joined.clashed:
        return Outcome.CLASHED
    if joined.source.files != theirs.files:
        return Outcome.KEPT
    return Outcome.UNCHANGED if job_of(joined.source).settings == job_of(mine).settings else Outcome.UPDATED
