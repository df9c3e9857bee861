"""The Export page: a job's changes as a diff, back into its files or as a download."""

from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Blueprint, abort, redirect, render_template, request, url_for
from msgspec.structs import replace
from werkzeug.wrappers import Response

from webapp.formats.changes import Change, as_patch, changes_between
from webapp.formats.exporting import Export, exports_of, slug
from webapp.formats.platforms import FORMATS
from webapp.formats.source import other_targets_changed
from webapp.model.errors import BadInputError
from webapp.store.importing import mark_written
from webapp.store.jobs import with_source
from webapp.views.bench import Bench
from webapp.views.navigation import download
from webapp.views.opening import landing, reopen
from webapp.views.started_on import checkout_of, original_of

blueprint = Blueprint("export", __name__)


@blueprint.app_template_global()
def export_label(platform: str) -> str:
    return f"Export as {FORMATS[platform].language if platform in FORMATS else 'JSON'} or YAML"


def _changes(bench: Bench) -> list[Change]:
    return changes_between(bench.saved.base, bench.saved.content.source) if bench.saved.base else []


def _lacks(export: Export) -> list[str]:
    try:
        return export.lacks()
    except BadInputError as error:
        return [str(error)]


@blueprint.get("/jobs/<job_id>/export")
def page(job_id: str) -> str:
    bench = Bench(job_id, "export")
    changes, on_disk, base = _changes(bench), checkout_of(bench.saved), bench.saved.base
    original = original_of(base or bench.saved.content.source)
    return render_template(
        "export.html",
        bench=bench,
        changes=changes,
        also=other_targets_changed(base, bench.saved.content.source) if base and changes else [],
        on_disk=on_disk,
        original=original,
        outdated=on_disk.outdated(changes) if on_disk and not original else [],
        exports=[(each, _lacks(each)) for each in exports_of(bench.saved.content.source).values()],
        written=request.args.get("written", type=int),
    )


@blueprint.post("/jobs/<job_id>/export/save")
def save(job_id: str) -> Response:
    bench = Bench(job_id, "export")
    bench.check_version()
    changes, on_disk = _changes(bench), checkout_of(bench.saved)
    if original := original_of(bench.saved.base or bench.saved.content.source):
        raise BadInputError(f"The job was imported from {original}, which Dagplay never writes. Download it instead.")
    if not on_disk:
        raise BadInputError("Dagplay was not started on this job's files. Download the changes instead.")
    # The page that this leads back to names the files that have changed since, and offers to take them in.
    if on_disk.outdated(changes):
        return redirect(url_for(".page", job_id=job_id), 303)
    on_disk.write(changes)
    mark_written(bench.store, bench.saved)
    # Other jobs may live in the same files.
    if (report := reopen(on_disk)).clashes:
        return redirect(landing(report, job_id), 303)
    return redirect(url_for(".page", job_id=job_id, written=len(changes)), 303)


@blueprint.post("/jobs/<job_id>/export/discard")
def discard(job_id: str) -> Response:
    bench = Bench(job_id, "export")
    content = bench.saved.content
    source = replace(bench.saved.base or content.source, target=content.source.target)
    bench.save(with_source(content, source), "discard the changes")
    return redirect(url_for(".page", job_id=job_id), 303)


@blueprint.get("/jobs/<job_id>/export/changes.patch")
def patch(job_id: str) -> Response:
    bench = Bench(job_id, "export")
    return download(as_patch(_changes(bench)).encode(), f"{slug(bench.job.name)}.patch", "text/x-diff")


@blueprint.get("/jobs/<job_id>/export/files")
def files(job_id: str) -> Response:
    """The one changed file, or a zip of them to unpack over the bundle."""
    bench = Bench(job_id, "export")
    changed = [change.after for change in _changes(bench)] or abort(404, "None of this job's files has changed.")
    if len(changed) == 1:
        return download(changed[0].text.encode(), PurePosixPath(changed[0].path).name, "text/plain")
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for file in changed:
            archive.writestr(file.path, file.text)
    return download(content.getvalue(), f"{slug(bench.job.name)}-changes.zip", "application/zip")
