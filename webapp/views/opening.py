"""Opening files, folders, links and exports, and the page that says what came of it."""

from math import inf
from pathlib import PurePath

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from msgspec import Struct
from werkzeug.wrappers import Response

from webapp.formats.checkout import Checkout
from webapp.formats.document import MAX_FILE_BYTES, decode
from webapp.formats.finding import choose_key
from webapp.formats.opening import Opened, open_path, open_uploads
from webapp.formats.recorded import Recorded, read_recorded
from webapp.formats.source import SourceFile, locate
from webapp.formats.trees import is_zip
from webapp.model.errors import BadInputError
from webapp.store.archive import MAX_ARCHIVE_BYTES, import_archive, is_archive, read_archive
from webapp.store.importing import Imported, Outcome, import_jobs, without_deleted
from webapp.store.recorded import import_run
from webapp.store.tables import packed, unpacked
from webapp.store.visitors import bytes_held, keep_report, last_report
from webapp.views.access import is_owner, upload_limit
from webapp.views.hosting import hosting
from webapp.views.loading import job_store
from webapp.views.navigation import go_to
from webapp.views.sharing import is_shared, open_shared

blueprint = Blueprint("opening", __name__)

PASTED = "Pasted text"


class Report(Struct, frozen=True):
    title: str
    jobs: list[Imported]
    problems: list[str]

    @property
    def clashes(self) -> set[str]:
        return {job.id for job in self.jobs if job.outcome == Outcome.CLASHED}


def checkout() -> Checkout | None:
    """The files that the app was started on, which are the owner's alone."""
    found: Checkout | None = current_app.extensions.get("checkout")
    return found if is_owner() else None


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
    pasted = not uploads
    if pasted and (text := request.form.get("text", "")).strip():
        uploads = {PASTED: text.replace("\r\n", "\n").encode()}
    if not uploads:
        raise BadInputError("Choose a file or a bundle's folder, or paste a job's JSON or YAML.")
    name, content = next(iter(uploads.items()))
    if len(uploads) == 1 and (address := _open_other(name, content)):
        return go_to(address)
    return go_to(take_in(open_uploads(uploads), name if len(uploads) == 1 else "These files", pasted=pasted))


def take_in(
    found: Opened | Recorded, name: str, job_name: str | None = None, retarget: bool = False, *, pasted: bool = False
) -> str:
    """Save what was found, and say where to go."""
    if isinstance(found, Recorded):
        job_id, run_id = import_run(job_store(), found)
        return url_for("runs.run", job_id=job_id, run_id=run_id)
    names = [(each.key, each.name, each.ids) for each in map(locate, found.sources)] if job_name else []
    chosen = choose_key(names, job_name) if job_name else None
    jobs = import_jobs(job_store(), found, pasted=pasted, retarget=retarget, room=_room())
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
    listed = {job.id: job for job in job_store().listing() if not job.deleted}
    jobs = [(listed[job.id], job.outcome) for job in report.jobs if job.id in listed]
    return render_template("picker.html", report=report, jobs=jobs)
