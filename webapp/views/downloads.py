"""A job, or its diagram, as a file."""

from io import BytesIO

from flask import Blueprint, send_file
from werkzeug.wrappers import Response

from webapp.diagram.export import standalone_svg
from webapp.formats.exporting import bundle_yaml, jobs_api_json, slug
from webapp.formats.source import job_of
from webapp.views.bench import Bench
from webapp.views.loading import load_job
from webapp.views.playback import Playback

blueprint = Blueprint("downloads", __name__)


def _file(text: str, name: str, ending: str, mimetype: str) -> Response:
    return send_file(BytesIO(text.encode()), mimetype, as_attachment=True, download_name=f"{slug(name)}.{ending}")


@blueprint.get("/jobs/<job_id>/job.json")
def job_json(job_id: str) -> Response:
    source = load_job(job_id).content.source
    return _file(jobs_api_json(source), job_of(source).name, "json", "application/json")


@blueprint.get("/jobs/<job_id>/job.yml")
def job_yaml(job_id: str) -> Response:
    source = load_job(job_id).content.source
    return _file(bundle_yaml(source), job_of(source).name, "job.yml", "application/yaml")


@blueprint.get("/jobs/<job_id>/design/diagram.svg")
def design_svg(job_id: str) -> Response:
    bench = Bench(job_id, "design")
    return _file(standalone_svg(bench.job, top_down=bench.view.top_down), bench.job.name, "svg", "image/svg+xml")


@blueprint.get("/jobs/<job_id>/replay/diagram.svg")
@blueprint.get("/jobs/<job_id>/runs/<run_id>/diagram.svg")
def replay_svg(job_id: str, run_id: str | None = None) -> Response:
    playback = Playback(Bench(job_id, "replay", run_id))
    svg = standalone_svg(
        playback.job, playback.history.trace, step=playback.step, scope=playback.scope, top_down=playback.view.top_down
    )
    return _file(svg, playback.job.name, "svg", "image/svg+xml")
