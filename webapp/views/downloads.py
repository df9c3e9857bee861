"""A job, or all that the user has, as a file."""

from flask import Blueprint
from werkzeug.wrappers import Response

from webapp.formats.exporting import bundle_yaml, jobs_api_json, slug
from webapp.formats.source import job_of
from webapp.store.archive import export_archive
from webapp.views.loading import job_store, load_job
from webapp.views.navigation import download

blueprint = Blueprint("downloads", __name__)


@blueprint.get("/jobs/<job_id>/job.json")
def job_json(job_id: str) -> Response:
    source = load_job(job_id).content.source
    return download(jobs_api_json(source).encode(), f"{slug(job_of(source).name)}.json", "application/json")


@blueprint.get("/jobs/<job_id>/job.yml")
def job_yaml(job_id: str) -> Response:
    source = load_job(job_id).content.source
    return download(bundle_yaml(source).encode(), f"{slug(job_of(source).name)}.job.yml", "application/yaml")


@blueprint.get("/everything.json")
def everything() -> Response:
    return download(export_archive(job_store(), with_jobs=True), "dagplay-export.json", "application/json")


@blueprint.get("/progress.json")
def progress() -> Response:
    return download(export_archive(job_store(), with_jobs=False), "dagplay-progress.json", "application/json")
