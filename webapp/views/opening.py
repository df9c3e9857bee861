"""Opening files, folders, links and exports, and the page that says what came of it."""

from math import inf
from pathlib import PurePath

from flask import Blueprint, redirect, render_template, request, url_for
from msgspec import Struct
from msgspec.structs import replace
from werkzeug.wrappers import Response

from webapp.check.dismissals import FILE_NAME
from webapp.formats.checkout import Checkout
from webapp.formats.document import MAX_FILE_BYTES, decode
from webapp.formats.finding import choose_key
from webapp.formats.opening import Opened, open_path, open_uploads
from webapp.formats.recorded import Recorded, read_recorded
from webapp.formats.source import Source, SourceFile, job_of, locate, with_settings
from webapp.formats.trees import is_zip, listed, unzipped
from webapp.model.errors import BadInputError
from webapp.store.archive import MAX_ARCHIVE_BYTES, import_archive, is_archive, read_archive
from webapp.store.importing import Imported, Outcome, import_jobs, without_deleted
from webapp.store.recorded import import_run
from webapp.store.tables import packed, unpacked
from webapp.store.visitors import bytes_held, keep_report, last_report
from webapp.views.access import is_owner, upload_limit
from webapp.views.dismissed import dismiss_as_uploaded
from webapp.views.hosting import hosting
from webapp.views.loading import job_store
from webapp.views.navigation import go_to
from webapp.views.sharing import is_shared, open_shared
from webapp.views.started_on import checkout, original_of

blueprint = Blueprint("opening", __name__)

PASTED = "Pasted text"


class Report(Struct, frozen=True):
    title: str
    jobs: list[Imported]
    problems: list[str]

    @property
    def clashes(self) -> set[str]:
        return {job.id for job in self.jobs if job.outcome == Outcome.CLASHED}


def landing(report: Report, job_id: str | None = None) -> str:
    """Where to go once files have been opened: to the one job, or to the picker."""
    meant = [job for job in report.jobs if job_id in (None, job.id)]
    if len(meant) == 1 and (job_id or not report.problems) and report.clashes <= {meant[0].id}:
        outcome = meant[0].outcome
        is_news = outcome not in (Outcome.NEW, Outcome.UNCHANGED)
        return url_for("design.page", job_id=meant[0].id, opened=outcome.value if is_news else None)
    keep_report(job_store().engine, job_store().workspace, packed(report))
    return url_for("opening.picker")


def reopen(started_on: Checkout) -> Report:
    opened = without_deleted(job_store(), open_path(started_on.path))
    return Report(opened.bundle or started_on.path.name, import_jobs(job_store(), opened), opened.problems)


@blueprint.post("/jobs/open")
def open_files() -> Response:
    request.max_content_length = upload_limit(MAX_ARCHIVE_BYTES)
    uploads = {each.filename: each.read() for each in request.files.getlist("file") if each.filename}
    if uploads:
        return go_to(_open_uploaded(uploads))
    if (text := request.form.get("text", "")).strip():
        return go_to(_open_pasted(text.replace("\r\n", "\n").encode()))
    raise BadInputError("Choose a file or a bundle's folder, or paste a job's JSON or YAML.")


def _open_uploaded(uploads: dict[str, bytes]) -> str:
    main = {path: content for path, content in uploads.items() if PurePath(path).name != FILE_NAME}
    if not main:
        raise BadInputError(f"{FILE_NAME} holds no job. Open the folder that it is in.")
    (name, content), is_alone = next(iter(main.items())), len(main) == 1
    if is_alone and (address := _open_other(name, content)):
        return address
    opened = open_uploads(main)
    jobs, problems = import_jobs(job_store(), opened, room=_room()), opened.problems
    try:
        tree = unzipped(content, name) if is_alone and is_zip(content) else listed(uploads, uploads.__getitem__)
        dismiss_as_uploaded(job_store(), [job.id for job in jobs], tree)
    except BadInputError as error:
        problems = [*problems, str(error)]
    return landing(Report(opened.bundle or (name if is_alone else "These files"), jobs, problems))


def _open_pasted(content: bytes) -> str:
    if address := _open_other(PASTED, content):
        return address
    opened = open_uploads({PASTED: content})
    opened = replace(opened, sources=[_named(each) if original_of(each) else each for each in opened.sources])
    jobs = import_jobs(job_store(), opened, pasted=True, room=_room())
    return landing(Report(opened.bundle or PASTED, jobs, opened.problems))


def _named(source: Source) -> Source:
    """A format that has no name in it takes the file's, and a paste is no file. Its two ends tell it from others."""
    job = job_of(source)
    if job.name != PASTED:
        return source
    keys = list(job.tasks)
    return with_settings(source, job.settings | {"name": " to ".join(dict.fromkeys((keys[0], keys[-1])))})


def take_in(found: Opened | Recorded, name: str, job_name: str | None = None, retarget: bool = False) -> str:
    """Save what was found, and say where to go."""
    if isinstance(found, Recorded):
        job_id, run_id = import_run(job_store(), found)
        return url_for("runs.run", job_id=job_id, run_id=run_id)
    names = [(each.key, each.name, each.ids) for each in map(locate, found.sources)] if job_name else []
    chosen = choose_key(names, job_name) if job_name else None
    jobs = import_jobs(job_store(), found, retarget=retarget, room=_room())
    return landing(Report(found.bundle or name, jobs, found.problems), None if chosen is None else jobs[chosen].id)


def _room() -> float:
    store = job_store()
    return inf if is_owner() else hosting().allowances.workspace_bytes - bytes_held(store.engine, store.workspace)


def _open_other(name: str, content: bytes) -> str | None:
    """Where to go, if this is not a job but an export, a shared replay or the record of a run."""
    if is_archive(content):
        added = import_archive(job_store(), read_archive(name, content))
        return url_for("home.page", **added._asdict())
    if is_zip(content) or len(content) > MAX_FILE_BYTES:
        return None
    text = decode(content, name)
    if is_shared(text):
        return open_shared(name, text)
    recorded = read_recorded(SourceFile(PurePath(name).name, text))
    return take_in(recorded, name) if recorded else None


@blueprint.post("/jobs/reopen")
def read_again() -> Response:
    if not (started_on := checkout()):
        raise BadInputError("Dagplay was not started on these files. Start it as `dagplay PATH`, or open them again.")
    return go_to(landing(reopen(started_on), request.form.get("job")))


@blueprint.get("/opened")
def picker() -> Response | str:
    kept = last_report(job_store().engine, job_store().workspace)
    if kept is None:
        return redirect(url_for("home.page"))
    report = unpacked(kept, Report)
    present = {job.id: job for job in job_store().listing() if not job.deleted}
    jobs = [(present[job.id], job.outcome) for job in report.jobs if job.id in present]
    return render_template("picker.html", report=report, jobs=jobs)
