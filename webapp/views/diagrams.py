"""A job's diagram as a file."""

from flask import Blueprint
from werkzeug.wrappers import Response

from webapp.diagram.export import FORMATS, diagram_file
from webapp.formats.exporting import slug
from webapp.views.bench import Bench
from webapp.views.navigation import download
from webapp.views.playback import Playback

blueprint = Blueprint("diagrams", __name__)

_FILE = f"diagram.<any({', '.join(FORMATS)}):ending>"


def _download(drawn: bytes, name: str, ending: str) -> Response:
    return download(drawn, f"{slug(name)}.{ending}", FORMATS[ending].mimetype)


@blueprint.get(f"/jobs/<job_id>/design/{_FILE}")
def design(job_id: str, ending: str) -> Response:
    bench = Bench(job_id, "design")
    return _download(diagram_file(bench.job, top_down=bench.view.top_down, ending=ending), bench.job.name, ending)


@blueprint.get(f"/jobs/<job_id>/replay/{_FILE}")
@blueprint.get(f"/jobs/<job_id>/runs/<run_id>/{_FILE}")
def replay(job_id: str, ending: str, run_id: str | None = None) -> Response:
    shown = Playback(Bench(job_id, "replay", run_id))
    drawn = diagram_file(
        shown.job, shown.history.trace, shown.step, shown.scope, shown.view.top_down, ending, time=shown.time
    )
    return _download(drawn, shown.job.name, ending)
