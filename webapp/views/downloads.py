"""A job as a file."""

from io import BytesIO

from flask import Blueprint, send_file
from werkzeug.wrappers import Response

from webapp.formats.exporting import bundle_yaml, jobs_api_json, slug
from webapp.formats.source import job_of
from webapp.views.loading import load_job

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
