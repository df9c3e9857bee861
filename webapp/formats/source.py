"""A saved job is its source text. This reads a `Job` from it and writes changed settings back."""

import json
from collections import Counter
from functools import lru_cache
from pathlib import PurePosixPath
from weakref import WeakValueDictionary

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.linking import link
from webapp.engine.platforms import DEFAULT_PLATFORM
from webapp.formats.bundle import Bundle, Layer, Part
from webapp.formats.document import Document, Field
from webapp.formats.finding import Found, bundle_job, find_jobs, key_in
from webapp.formats.import_notes import notes_above
from webapp.formats.job_reader import in_format_of, read_job
from webapp.formats.layer_edits import data_with
from webapp.formats.placing import comparable, following, spread
from webapp.formats.splicing import rewritten
from webapp.formats.trigger_reader import Origin
from webapp.formats.variables import Expansion
from webapp.model.errors import BadInputError
from webapp.model.job import Job, Settings
from webapp.model.nested import value_at


class SourceFile(Struct, frozen=True):
    path: str
    text: str


class Source(Struct, frozen=True):
    files: tuple[SourceFile, ...]
    """Of a bundle: its root, then the files that it includes, in their order."""
    job: str
    """The `Found.key` of the job that is meant."""
    target: str = ""
    """The bundle target whose overrides and variables apply; empty for none."""


_HUGE = 200_000
_MOST_COPIED = 20_000_000
"""Characters. Each job keeps a copy of its file, which for a long list of jobs would grow as the square."""

_in_use: WeakValueDictionary[SourceFile, Part] = WeakValueDictionary()
"""A bundle may have more files than the cache below holds."""


@lru_cache(maxsize=32)
def part_of(file: SourceFile) -> Part:
    if part := _in_use.get(file):
        return part
    document = Document(file.path, file.text)
    # The caches count entries, and a few dozen files of this size would take gigabytes.
    if document.size > _HUGE:
        for cached in (part_of, bundle_of, jobs_in, locate, job_of):
            cached.cache_clear()
    return _in_use.setdefault(file, Part(document))


def document_of(file: SourceFile) -> Document:
    return part_of(file).document


@lru_cache(maxsize=16)
def bundle_of(files: tuple[SourceFile, ...]) -> Bundle | None:
    """None for a file in one of the Jobs API's own forms."""
    parts = list(map(part_of, files))
    return Bundle(parts) if len(parts) > 1 or parts[0].is_bundle else None


@lru_cache(maxsize=32)
def jobs_in(file: SourceFile) -> list[Found]:
    return find_jobs(part_of(file))


@lru_cache(maxsize=32)
def locate(source: Source) -> Found:
    if bundle := bundle_of(source.files):
        return bundle_job(bundle, source.job, source.target)
    if source.target:
        raise BadInputError(f"There is no target “{source.target}” here: {source.files[0].path} is not a bundle.")
    for found in jobs_in(source.files[0]):
        if found.key == source.job:
            return found
    raise BadInputError(f"The job is no longer in {source.files[0].path}.")


@lru_cache(maxsize=128)
def job_of(source: Source) -> Job:
    found = locate(source)
    job = read_job(found.expanded, found.name, found.settings, found.unresolved, _origin(source, found))
    notes = notes_above(found.field)
    return replace(job, notes=(*notes, *job.notes)) if notes else job


def _origin(source: Source, found: Found) -> Origin:
    if bundle := bundle_of(source.files):
        target = bundle.target_for(source.job, source.target)
        expand = Expansion(bundle, target).expand
        places = (bundle.parts[0].root, *(part.targets[target] for part in bundle.parts if target in part.targets))
        return Origin("bundle", target, places, expand)
    path = found.layers[0].path
    return Origin("old-api" if path[:1] == ("environments",) else "saved" if path[-1:] == ("settings",) else "api")


def sibling(source: Source, job_id: str) -> Source | None:
    """The job in the same files that a Run Job task's `job_id` names."""
    if bundle := bundle_of(source.files):
        key, target = key_in(job_id), bundle.target_for(source.job, source.target)
        return replace(source, job=key, target=target) if bundle.has(key, target) else None
    return next((replace(source, job=found.key) for found in jobs_in(source.files[0]) if job_id in found.ids), None)


def linked_job_of(source: Source) -> Job:
    return link(source, job_of, sibling)


def targets_of(source: Source) -> list[str]:
    """The targets that have the job."""
    bundle = bundle_of(source.files)
    return bundle.targets_of(locate(source).key) if bundle else []


def trimmed(source: Source) -> Source:
    """With only the files that bear on the job in some target. The jobs that it calls are not among its needs."""
    if not (bundle := bundle_of(source.files)):
        return _cut_out(source) if len(source.files[0].text) * len(jobs_in(source.files[0])) > _MOST_COPIED else source
    needed = bundle.needed_by(locate(source).key)
    files = (file for file, part in zip(source.files, bundle.parts, strict=True) if part.document in needed)
    return replace(source, files=tuple(files))


def _cut_out(source: Source) -> Source:
    """One entry of a long list of jobs, as a file of its own."""
    file, path = source.files[0], locate(source).layers[0].path
    entry = value_at(document_of(file).data, path[:-1] if path[-1:] == ("settings",) else path)
    own = SourceFile(f"from-{PurePosixPath(file.path).stem}.json", json.dumps(entry, indent=2, ensure_ascii=False))
    return Source((own,), jobs_in(own)[0].key)


def identity_of(source: Source) -> str:
    """What makes it the same job when its files are opened again after changing."""
    found = locate(source)
    # Runs and scenarios belong to one platform.
    platform = found.expanded["platform"].text(DEFAULT_PLATFORM)
    return _identity(source, found) + f" on {platform}" * (platform != DEFAULT_PLATFORM)


def _identity(source: Source, found: Found) -> str:
    if found.in_bundle:
        return f"key {found.key}"
    if found.ids:
        return f"id {found.ids[0]}"
    is_unique = found.name and _names_in(source.files[0])[found.name] == 1
    return f"name {found.name}" if is_unique else f"position {found.key}"


@lru_cache(maxsize=1)
def _names_in(file: SourceFile) -> Counter[str]:
    return Counter(found.name for found in jobs_in(file))


def lines_of(source: Source, task_key: str | None) -> list[tuple[str, int, int]]:
    """The path and the first and last line of each place that defines a task, or the job. The base comes first."""
    found = locate(source)
    places = []
    for layer, expanded in zip(found.layers, found.expanded_layers, strict=True):
        written = layer.field
        fields = [written] if task_key is None else _places_of_task(written, expanded, task_key)
        places += [(field.document.name, *field.lines) for field in fields]
    if places or task_key not in job_of(source).tasks:
        return places
    return lines_of(source, None)


def line_of(source: Source, task_key: str | None, path: tuple[str, ...]) -> tuple[str, int]:
    """The file and line of a setting of a task, or of the job. If it is not written out, those of its owner."""
    found = locate(source)
    for layer, expanded in reversed(list(zip(found.layers, found.expanded_layers, strict=True))):
        for field in [layer.field] if task_key is None else _places_of_task(layer.field, expanded, task_key):
            for name in path:
                field = field[name] if field.is_mapping else field
            if path and field:
                return field.document.name, field.lines[0]
    return lines_of(source, task_key)[0][:2]


def _places_of_task(written: Field, expanded: Field, key: str) -> list[Field]:
    if not written["tasks"].is_list:
        return []
    places = []
    for entry, task in zip(written["tasks"].items(), expanded["tasks"].items(), strict=True):
        if task["task_key"].text("") == key:
            places.append(entry)
        elif task["for_each_task"]["task"]["task_key"].text("") == key:
            is_spelt_out = entry.is_mapping and entry["for_each_task"].is_mapping
            places.append(entry["for_each_task"]["task"] if is_spelt_out else entry)
    return places


def with_settings(source: Source, settings: Settings) -> Source:
    """The source with the job's settings changed, each where it is written, and as little of its text as possible."""
    found = locate(source)
    layers, before = list(found.layers), [layer.settings for layer in found.layers]
    settings = in_format_of(found.settings, settings)
    changed: list[Settings | None] = [settings] if len(layers) == 1 else spread(before, found.settings, settings)
    bundle = bundle_of(source.files)
    others = [layer for layer in bundle.jobs[source.job] if layer not in layers] if bundle else []
    if not layers[0].target:
        for layer in others:
            if isinstance(layer.settings, dict):
                layers.append(layer)
                changed.append(following(layer.settings, layer.target, before[0] or {}, changed[0] or {}))
    edited = replace(source, files=tuple(_with_layers(file, layers, changed) for file in source.files))
    if len(found.layers) > 1 and comparable(locate(edited).settings) != comparable(settings):
        raise BadInputError(
            f"This edit cannot be placed, because the target “{found.layers[-1].target}” overrides what it changes "
            f"in a way that it cannot follow. Change it in {found.layers[-1].field.document.name}."
        )
    if not layers[0].target and len(layers) > 1 and changed[0] != before[0]:
        _check_targets(source, edited, {layer.target for layer in layers} - {source.target})
    return edited


def _with_layers(file: SourceFile, layers: list[Layer], changed: list[Settings | None]) -> SourceFile:
    edits = [
        (layer, new)
        for layer, new in zip(layers, changed, strict=True)
        if layer.field.document.name == file.path and new != layer.settings
    ]
    if not edits:
        return file
    document = edits[0][0].field.document
    edited = rewritten(document, data_with(document, edits))
    file = SourceFile(file.path, edited.mark + edited.text)
    # Whoever reads the edited job next finds it parsed.
    part = Part(edited)
    _in_use.setdefault(file, part)
    part_of(file)
    return file


def _fault_of(source: Source) -> str:
    try:
        job_of(source)
    except BadInputError as error:
        return str(error)
    return ""


def _check_targets(source: Source, edited: Source, targets: set[str]) -> None:
    """A fault that the edit also gives its own target is left for whoever reads the job."""
    for target in sorted(targets):
        fault = _fault_of(replace(edited, target=target))
        if fault and not _fault_of(edited) and not _fault_of(replace(source, target=target)):
            where = f"the target “{target}”" if target else "targets that do not override it"
            raise BadInputError(f"This edit would break the job in {where}. {fault}")


def other_targets_changed(before: Source, after: Source) -> list[str]:
    """The targets, apart from its own, in which an edit of the job shows too."""

    def settings_in(source: Source, target: str) -> Settings | None:
        try:
            return locate(replace(source, target=target)).settings
        except BadInputError:
            return None

    own = locate(after).layers[-1].target or after.target
    return [name for name in targets_of(after) if name != own and settings_in(before, name) != settings_in(after, name)]
