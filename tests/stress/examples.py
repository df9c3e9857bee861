"""The sound files that the fuzzers start from."""

import json
from pathlib import Path

import yaml
from formats.bundles import SHOP

from webapp.formats.exporting import exports_of
from webapp.formats.samples import samples
from webapp.formats.source import job_of
from webapp.formats.trigger_edits import KINDS

TESTS = Path(__file__).parents[1]
SAMPLES = TESTS.parent / "sample_jobs"


def loaded(folder, pattern):
    return [yaml.load(path.read_text(encoding="utf-8"), yaml.CSafeLoader) for path in sorted(folder.glob(pattern))]


def as_json(data):
    return json.dumps(data, indent=1, ensure_ascii=False, default=str)


def as_yaml(data):
    return yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False)


def own_files(platform):
    return [exports_of(sample.source)["own"].text() for sample in samples(platform).values()]


def job_files(*platforms):
    jobs = (job_of(sample.source) for platform in platforms for sample in samples(platform).values())
    return [job.settings for job in jobs if len(job.tasks) < 15]


def bundles():
    root, *others = (yaml.safe_load(text) for text in SHOP.values())
    jobs = {key: job for other in others for key, job in other["resources"]["jobs"].items()}
    return [root | {"resources": {"jobs": jobs}}] * 6 + loaded(SAMPLES, "0[1-689]*.yml")


def triggered():
    holders = {"schedule": lambda body: {"schedule": body}, "continuous": lambda body: {"continuous": body}}
    settings = (
        holders[name](kind.first) if name in holders else {"trigger": {name: kind.first}}
        for name, kind in KINDS.items()
    )
    return [
        each | {"max_concurrent_runs": 2, "queue": {"enabled": True}, "tasks": [{"task_key": "a"}]} for each in settings
    ]


def cases():
    files = [*loaded(TESTS, "engine/cases/*.*"), *loaded(TESTS, "platforms/cases/*.yml")]
    return [case for file in files for case in file if len(as_json(case)) < 4000]
