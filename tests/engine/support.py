"""Short ways to write a job, run it, and find every case."""

import json
from functools import cache
from pathlib import Path

import yaml

from webapp.engine.platforms import rules_for
from webapp.engine.result import result_of
from webapp.engine.simulate import simulate
from webapp.formats.cases import Case, read_cases
from webapp.formats.document import Document
from webapp.formats.job_reader import read_job
from webapp.formats.scenarios import read_scenario, scenario_from_text
from webapp.formats.source import Source, SourceFile, linked_job_of

HERE = Path(__file__).parent
SAMPLES = HERE.parent.parent / "sample_jobs"
CASE_FILES = sorted([*HERE.glob("cases/*.yml"), *SAMPLES.glob("scenarios/*.yml")])


def task(key, *parents, **settings):
    return {"task_key": key, "depends_on": [{"task_key": parent} for parent in parents], **settings}


def calls(key, job, *parents, parameters=None, **settings):
    body = {"job_id": f"${{resources.jobs.{job}.id}}", "job_parameters": parameters or {}}
    return task(key, *parents, run_job_task=body, **settings)


def loop(key, inputs, nested, *parents, concurrency=1, **settings):
    text = inputs if isinstance(inputs, str) else json.dumps(inputs)
    return task(key, *parents, for_each_task={"inputs": text, "concurrency": concurrency, "task": nested}, **settings)


def notebook(key, *parents, **parameters):
    return task(key, *parents, notebook_task={"notebook_path": key, "base_parameters": parameters})


def job(*tasks, **settings):
    return read_job(Document("job.json", json.dumps({"tasks": tasks, **settings})).root)


def linked(**jobs):
    """The first of several jobs, each given as its tasks, with the others at hand."""
    bundle = {"resources": {"jobs": {name: {"name": name, "tasks": tasks} for name, tasks in jobs.items()}}}
    file = SourceFile("jobs.yml", yaml.safe_dump(bundle, sort_keys=False))
    return linked_job_of(Source((file,), next(iter(jobs))))


def scenario(**fields):
    return scenario_from_text("scenario.json", json.dumps(fields))


def run(job, repaired_as=(), **fields):
    given = scenario(**fields)
    return result_of(simulate(job, given, repaired_as), job, rules_for(job.platform, given.other_readings))


def notification_cases():
    """Cases whose `expect` also lists every notification, which a public case file cannot."""
    path = HERE / "notification_cases.yml"
    cases = []
    for field in Document(path.name, path.read_text(encoding="utf-8")).root.items():
        expect = field["expect"].data()
        expect["notifications"] = [
            {"time": time, "task": sender, "event": event, "to": ["team@example.com"]}
            for time, sender, event in expect["notifications"]
        ]
        cases.append(
            Case(field["name"].text(), read_job(field["job"]), read_scenario(field["scenario"]), expect, field)
        )
    return cases


@cache
def all_cases():
    return (*(case for path in CASE_FILES for case in read_cases(path)), *notification_cases())
