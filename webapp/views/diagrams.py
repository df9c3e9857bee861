"""A job's diagram as a file."""

from io import BytesIO

from flask import Blueprint, send_file
from werkzeug.wrappers import Response

from webapp.diagram.export import standalone_svg
from webapp.formats.exporting import slug
from webapp.views.bench import Bench
from webapp.views.playback import Playback

blueprint = Blueprint("diagrams", __name__)


def _file(svg: str, name: str) -> Response:
    return send_file(BytesIO(svg.encode()), "image/svg+xml", as_attachment=True, download_name=f"{slug(name)}.svg")


@blueprint.get("/jobs/<job_id>/design/diagram.svg")
def design(job_id: str) -> Response:
    bench = Bench(job_id, "design")
    return _file(standalone_svg(bench.job, top_down=bench.view.top_down), bench.job.name)


@blueprint.get("/jobs/<job_id>/replay/diagram.svg")
@blueprint.get("/jobs/<job_id>/runs/<run_id>/diagram.svg")
def replay(job_id: str, run_id: str | None = None) -> Response:
    playback = Playback(Bench(job_id, "replay", run_id))
    svg = standalone_svg(
        playback.job, playback.history.trace, step=playback.step, scope=playback.scope, top_down=playback.view.top_down
    )
    return _file(svg, playback.job.name)
