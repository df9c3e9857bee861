"""What a team's `.dagplay-dismissed` says of a job, so that the Check tab agrees with `dagplay check`."""

import posixpath

from msgspec.structs import replace

from webapp.check.dismissals import FILE_NAME, Dismissal, names_of, read_dismissals
from webapp.formats.document import decode
from webapp.formats.source import job_of
from webapp.formats.trees import Folder, Listed, Tree
from webapp.model.errors import BadInputError
from webapp.store.jobs import JobStore, SavedJob
from webapp.views.started_on import checkout_of, root_of

MOST_UPLOADED = 2000
"""Each is held against every job of the upload."""


def _read(tree: Tree, path: str) -> list[Dismissal]:
    return read_dismissals(decode(tree.read(path), FILE_NAME), FILE_NAME)


def dismissed_on_disk(saved: SavedJob) -> dict[str, str]:
    """The file and line that dismiss each finding, by its id. Read afresh, so that it follows the user's editor."""
    started_on = checkout_of(saved)
    if not started_on or not (started_on.folder / FILE_NAME).exists():
        return {}
    names = names_of(saved.content.source)
    return {each.id: each.place for each in _read(Folder(started_on.folder), FILE_NAME) if each.is_for(names)}


def dismiss_as_uploaded(store: JobStore, job_ids: list[str], upload: Listed) -> None:
    """An upload is gone once it is opened, so its dismissals become the jobs' own."""
    paths = [path for path in upload.paths if posixpath.basename(path) == FILE_NAME]
    if not paths:
        return
    path = min(paths, key=lambda path: path.count("/"))
    dismissals = _read(upload, path)
    if len(dismissals) > MOST_UPLOADED:
        raise BadInputError(f"{FILE_NAME} has more than the limit of {MOST_UPLOADED:,} entries for an upload.")
    beside = set(upload.names(posixpath.dirname(path)))
    for saved in filter(None, map(store.get, job_ids)):
        content = saved.content
        if posixpath.basename(root_of(content.source)) not in beside:
            continue
        job, names = job_of(content.source), names_of(content.source)
        subjects = {"", *job.tasks, *job.loops}
        own = {each.id for each in dismissals if each.id.partition(" ")[2] in subjects and each.is_for(names)}
        if not own.issubset(content.dismissed):
            dismissed = tuple(sorted(own.union(content.dismissed)))
            store.save(saved.id, saved.version, replace(content, dismissed=dismissed), f"take in {FILE_NAME}")
