"""The Practice page: where to start, and how far the learner has come."""

from io import BytesIO

from flask import Blueprint, render_template, request, send_file, url_for
from werkzeug.wrappers import Response

from webapp.engine.platforms import rules_for
from webapp.formats.document import decode
from webapp.learn import mock_test
from webapp.learn.generator import LEVELS
from webapp.learn.lessons import lessons
from webapp.learn.progress import MASTERED
from webapp.model.errors import BadInputError
from webapp.store.archive import export_progress, import_archive, read_archive
from webapp.views.learning.learner import current_progress, progress_store
from webapp.views.learning.questions import MADE
from webapp.views.loading import job_store
from webapp.views.navigation import go_to

blueprint = Blueprint("practice", __name__)


@blueprint.get("/practice")
def page() -> str:
    store = progress_store()
    return render_template(
        "learn/practice.html",
        progress=current_progress(),
        lessons=lessons(),
        levels=LEVELS,
        rules=rules_for(),
        mastered=MASTERED,
        mock_test=mock_test,
        sittings=store.sittings(),
        made=[(MADE + made, title) for made, title in store.titles()],
        imported=request.args.get("imported", type=int),
    )


@blueprint.get("/practice/progress.json")
def export() -> Response:
    content = BytesIO(export_progress(job_store()))
    return send_file(content, "application/json", as_attachment=True, download_name="dagplay-progress.json")


@blueprint.post("/practice/import")
def bring_in() -> Response:
    upload = request.files.get("file")
    if not upload or not upload.filename:
        raise BadInputError("Choose a file that Dagplay exported.")
    archive = read_archive(upload.filename, decode(upload.read(), upload.filename))
    return go_to(url_for(".page", imported=import_archive(job_store(), archive)))
