"""A job as a file to download: its own text if that is already of the kind asked for."""

import re
import unicodedata

from webapp.formats.source import Source, job_of, jobs_in, locate
from webapp.formats.writing import as_json, block_yaml
from webapp.model.job import Job, Settings


def slug(name: str) -> str:
    """A name made safe for a bundle key or a file."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "_", plain.lower()).strip("_")[:80] or "job"


def bundle_key(source: Source) -> str:
    found = locate(source)
    return found.key if found.in_bundle else slug(found.name)


def named_settings(job: Job) -> Settings:
    """A job that a bundle's key names would lose its name outside the bundle."""
    return {"name": job.name} | job.settings if job.name else job.settings


def as_bundle(key: str, settings: Settings) -> str:
    return block_yaml({"resources": {"jobs": {key: settings}}})


def jobs_api_json(source: Source) -> str:
    found = locate(source)
    if found.field.document.is_json and not found.in_bundle and len(jobs_in(source.files[0])) == 1:
        return found.field.document.mark + found.field.document.text
    return as_json(named_settings(job_of(source))) + "\n"


def bundle_yaml(source: Source) -> str:
    found = locate(source)
    if found.in_bundle and len(found.layers) == 1 and not found.field.document.is_json:
        return found.field.document.mark + found.field.document.text
    return as_bundle(bundle_key(source), job_of(source).settings)
