"""A job as a file to download: its own text if that is already of the kind asked for."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from webapp.engine.platforms import DEFAULT_PLATFORM
from webapp.formats.platforms import FORMATS
from webapp.formats.source import Source, job_of, locate, with_settings
from webapp.formats.unfilled import unfilled
from webapp.formats.writing import as_json, block_yaml
from webapp.model.job import Job, Settings

_JOBS_API = ("Jobs API JSON", "For `databricks jobs create --json` or the API.", ".json", "application/json")
_BUNDLE = ("Bundle YAML", "For a bundle's `resources` folder.", ".job.yml", "application/yaml")
_JOB_FILE = ("Dagplay job file", "Every setting, to open here again or to check in CI.", ".job.yml", "application/yaml")


def slug(name: str) -> str:
    """A name made safe for a bundle key or a file."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "_", plain.lower()).strip("_")[:80] or "job"


def bundle_key(source: Source) -> str:
    found = locate(source)
    # A bundle's `${...}` cannot name a key that starts with a digit.
    return found.key if found.in_bundle else re.sub(r"^(?=\d)", "job_", slug(found.name))


def named_settings(job: Job) -> Settings:
    """A job that a bundle's key names would lose its name outside the bundle."""
    return {"name": job.name} | job.settings if job.name else job.settings


def as_bundle(key: str, settings: Settings) -> str:
    return block_yaml({"resources": {"jobs": {key: settings}}})


def _with_queueing(job: Job, settings: Settings, default: bool | None) -> Settings:
    """Spelt out, unless the format's `default` is the same. The Jobs API's depends on its version."""
    if not job.triggering.queue_default or job.triggering.queue == default or isinstance(settings.get("queue"), str):
        return settings
    return settings | {"queue": {"enabled": job.triggering.queue}}


def _for_databricks(source: Source) -> Source:
    """`platform` is Dagplay's own field."""
    settings = job_of(source).settings
    if settings.get("platform") != DEFAULT_PLATFORM:
        return source
    return with_settings(source, {key: value for key, value in settings.items() if key != "platform"})


def jobs_api_json(source: Source) -> str:
    source = _for_databricks(source)
    found = locate(source)
    document = found.field.document
    # No request takes the wrapper that `jobs get` and `jobs list` put around the settings.
    if document.is_json and found.layers[0].path in ((), ("new_settings",)):
        return document.mark + document.text
    return as_json(_with_queueing(job_of(source), named_settings(job_of(source)), None)) + "\n"


def bundle_yaml(source: Source) -> str:
    """The file that holds the job, or where several do, the job as they make it together."""
    source = _for_databricks(source)
    found = locate(source)
    document, *others = {layer.field.document for layer in found.layers}
    if found.in_bundle and not others and not document.is_json:
        return document.mark + document.text
    return as_bundle(bundle_key(source), _with_queueing(job_of(source), job_of(source).settings, True))


def job_file(source: Source) -> str:
    """In Dagplay's own format, with the comments that its text has if that holds nothing else."""
    found = locate(source)
    document = found.field.document
    if found.layers[0].path == () and not document.is_json:
        return document.mark + document.text
    return block_yaml(named_settings(job_of(source)), block_text=True)


class Export(Struct, frozen=True):
    """One of the files that a job can go out as."""

    id: str
    label: str
    use: str
    ending: str
    media_type: str
    text: Callable[[], str]
    lacks: Callable[[], list[str]]
    """What to see to before the platform is given it."""


def exports_of(source: Source) -> dict[str, Export]:
    """By id. The platform's own file comes first."""
    job = job_of(source)
    if form := FORMATS.get(job.platform):
        own = (form.label, form.use, form.ending, form.media_type)
        exports = (
            Export("own", *own, partial(form.exported, job), partial(form.unwritten, job)),
            Export("yaml", *_JOB_FILE, partial(job_file, source), list),
        )
    else:
        exports = (
            Export("json", *_JOBS_API, partial(jobs_api_json, source), partial(unfilled, job, "json")),
            Export("yaml", *_BUNDLE, partial(bundle_yaml, source), partial(unfilled, job, "bundle")),
        )
    return {each.id: each for each in exports}
