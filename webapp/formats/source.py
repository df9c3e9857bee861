"""A saved job is its source text. This reads a `Job` from it and writes changed settings back."""

from copy import copy
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.linking import link
from webapp.formats.document import Document
from webapp.formats.finding import DataPath, Found, find_jobs
from webapp.formats.job_reader import TEXT_KEYS, in_format_of, read_job
from webapp.formats.splicing import rewrite
from webapp.model.errors import BadInputError
from webapp.model.job import Job, Settings
from webapp.model.nested import value_at


class SourceFile(Struct, frozen=True):
    path: str
    text: str


class Source(Struct, frozen=True):
    files: tuple[SourceFile, ...]
    job: str
    """The `Found.key` of the job that is meant."""
    target: str = ""
    """The bundle target whose overrides and variables apply; empty for none."""


@lru_cache(maxsize=32)
def document_of(file: SourceFile) -> Document:
    return Document(file.path, file.text)


@lru_cache(maxsize=32)
def jobs_in(file: SourceFile) -> list[Found]:
    return find_jobs(document_of(file))


def locate(source: Source) -> Found:
    return next(found for found in jobs_in(source.files[0]) if found.key == source.job)


@lru_cache(maxsize=128)
def job_of(source: Source) -> Job:
    found = locate(source)
    job = read_job(found.field, found.name)
    root = found.field.document.root
    targets = root["targets"].fields().values() if found.in_bundle and root["targets"].is_mapping else []
    overrides = [
        field
        for target in targets
        if (field := target["resources"]["jobs"].fields().get(found.key)) and field.node is not found.field.node
    ]
    notes = [
        field.say("This target's overrides are not applied; the job is shown as it is before them.")
        for field in overrides
    ]
    return replace(job, notes=(*job.notes, *notes))


def sibling(source: Source, job_id: str) -> Source | None:
    """The job in the same files that a Run Job task's `job_id` names."""
    return next((replace(source, job=found.key) for found in jobs_in(source.files[0]) if job_id in found.ids), None)


def linked_job_of(source: Source) -> Job:
    return link(source, job_of, sibling)


def with_settings(source: Source, settings: Settings) -> Source:
    """The source with the job's settings changed, and as little of its text as possible."""
    found = locate(source)
    document = found.field.document
    data = document.root.data(TEXT_KEYS)
    wanted = _replaced(data, found.path, in_format_of(value_at(data, found.path), settings))
    # A block scalar takes in the blank lines and comments that an edit brings next to it; a second pass mends that.
    for _ in range(2):
        file = SourceFile(document.name, document.mark + rewrite(document, wanted, TEXT_KEYS))
        try:
            document = document_of(file)
        except BadInputError:
            break
        if document.root.data(TEXT_KEYS) == wanted:
            return replace(source, files=(file,))
    raise BadInputError(
        f"This edit cannot be placed in {document.name} without changing something else. "
        "Change it in the file, or download the job as JSON and open that."
    )


def _replaced(data: Any, path: DataPath, value: Any) -> Any:
    if not path:
        return value
    changed = copy(data)
    changed[path[0]] = _replaced(data[path[0]], path[1:], value)
    return changed
