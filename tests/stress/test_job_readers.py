"""Fuzzing what reads a job: its files, SQL, references and cron expressions."""

import json
from contextlib import suppress
from random import Random

import pytest
from stress.examples import TESTS, as_json, as_yaml, bundles, cases, job_files, loaded, own_files, triggered
from stress.hunting import hunt
from stress.mutating import TEXTS, Mutator, reworded
from stress.using import empty, opens, shows
from web.visiting import job_with

from webapp.engine.platforms import PLATFORMS, rules_for
from webapp.engine.references import FIXED, OF_A_TASK, OLD_FORMS
from webapp.engine.result import result_of
from webapp.engine.simulate import simulate
from webapp.formats.boxes import boxes_of_task
from webapp.formats.converting.jobs import conversion_of
from webapp.formats.exporting import exports_of
from webapp.formats.graph_edits import Draft
from webapp.formats.opening import open_path, open_uploads
from webapp.formats.samples import every_sample
from webapp.formats.setting_edits import set_box, set_parameter, shown
from webapp.formats.snapshot import Member
from webapp.formats.source import job_of, with_settings
from webapp.formats.trigger_edits import CRON_PRESETS
from webapp.model.errors import BadInputError
from webapp.model.scenario import Scenario

FILES = {
    "jobs.json": lambda: [*job_files("databricks"), job_with(), {"jobs": [{"job_id": 1, "settings": job_with()}]}],
    "triggers.json": triggered,
    "databricks.yml": bundles,
    "platforms.yml": lambda: job_files("snowflake", "databuddy", "airflow"),
    "databuddy.json": lambda: (
        loaded(TESTS, "formats/databuddy_files/*") + list(map(json.loads, own_files("databuddy")))
    ),
    "airflow.json": lambda: loaded(TESTS, "formats/airflow_files/*"),
    "run.json": lambda: loaded(TESTS, "recorded/*.json"),
}


@pytest.mark.parametrize("name", FILES)
def test_job_files_and_real_runs(visitor, tmp_path, name):
    mutated, written = Mutator(FILES[name]()), as_yaml if name.endswith(".yml") else as_json
    hunt(name, 30, lambda random: written(mutated(random)), lambda text: opens(empty(visitor), name, text), tmp_path)


def uses_without_pages(text):
    """Twenty times quicker, so it reaches rarer settings."""
    try:
        source = open_uploads({"job": text.encode()}).sources[0]
    except BadInputError:
        return False
    job, random = job_of(source), Random(text)
    rules, key = rules_for(job.platform), random.choice([*job.tasks, *job.loops])
    task = job.tasks[job.loops.get(key, key)]
    task = task.worker if key in job.loops else task
    boxes = [box for group in boxes_of_task(task.kind, rules).values() for box in group]
    assert all(isinstance(shown(box, task.settings), str) for box in boxes)
    edits = (
        lambda draft: set_box(draft, key, random.choice(boxes).name, random.choice(("", "1", "a@b", "[1]", "6:30"))),
        lambda draft: set_parameter(draft, random.choice((key, None)), None, "new", "1"),
        lambda draft: draft.set_kind(key, random.choice(list(rules.task_types))),
        lambda draft: draft.set_run_if(key, random.choice(list(rules.run_if))),
        lambda draft: draft.rename(key, "new"),
        lambda draft: draft.duplicate(key),
        lambda draft: draft.delete(key),
        lambda draft: draft.add(key),
    )

    def edit():
        random.choice(edits)(draft := Draft(job))
        job_of(with_settings(source, draft.settings))

    for use in (
        lambda: result_of(simulate(job, Scenario()), job, rules),
        lambda: [each.lacks() for each in exports_of(source).values()],
        lambda: conversion_of((Member(source),), random.choice(list(PLATFORMS))),
        edit,
    ):
        with suppress(BadInputError):
            use()
    return True


def test_settings_of_every_platform_mixed(tmp_path):
    jobs = [*job_files(*PLATFORMS), *triggered(), *(case["job"] for case in cases() if isinstance(case["job"], dict))]
    jobs += [job_of(open_path(path).sources[0]).settings for path in sorted(TESTS.glob("formats/*_files/orders.*"))] * 9
    mutated = Mutator([job for job in jobs if len(job["tasks"]) < 9], jobs)
    hunt("settings", 1000, lambda random: as_json(mutated(random)), uses_without_pages, tmp_path)


SQL = (
    *("CREATE", "TASK", "GRAPH", "ALTER", "DROP", "AFTER", "WHEN", "AS", "FINALIZE", "CLONE", "SUSPEND"),
    *("BEGIN", "END", "CASE", "AND", "OR", "NOT", "NULL", "::", "$$", "/*", "--", "{#", *";,()=.'\"\x00é²"),
    *("{{ x }}", '"a b"', "'\\u'", "'\\ud800'", "1e999", "9" * 5000, "::NUMBER(²,1)", "IN (1, 'a')"),
    *("IDENTIFIER($x)", "IDENTIFIER('a.b.c')", "SYSTEM$GET_PREDECESSOR_RETURN_VALUE()"),
)


def test_snowflake_scripts(visitor, tmp_path):
    scripts = [(TESTS / "formats/snowflake_files/orders.sql").read_text(encoding="utf-8"), *own_files("snowflake")]
    hunt(
        "sql",
        40,
        lambda random: reworded(random, random.choice(scripts), SQL),
        lambda text: opens(empty(visitor), "tasks.sql", text),
        tmp_path,
    )


def test_when_conditions(visitor, tmp_path):
    conditions = [
        task.when.text for each in every_sample().values() for task in job_of(each.source).tasks.values() if task.when
    ]
    conditions += [
        "SYSTEM$GET_PREDECESSOR_RETURN_VALUE('A')::NUMBER(5, 2) BETWEEN -1 AND 2.5",
        "TRY_CAST('1' AS BOOLEAN)",
    ]

    def make(random):
        when = reworded(random, random.choice(conditions), SQL)
        tasks = [{"task_key": "A"}, {"task_key": "B", "depends_on": [{"task_key": "A"}], "when": when}]
        return as_json({"platform": "snowflake", "tasks": tasks})

    hunt("when", 60, make, lambda text: opens(empty(visitor), "job.json", text), tmp_path)


def test_dynamic_value_references(visitor, tmp_path):
    paths = [*FIXED, *OLD_FORMS, *(f"tasks.{key}.{member}" for key in ("a", "loop", "each") for member in OF_A_TASK)]
    paths += [
        "job.parameters.mode",
        "tasks.a.values.v",
        "tasks.`a`.values.v.0.x",
        "input.x",
        "job.trigger.table_update.t.x",
    ] * 9
    pieces = (".", "`", "{{", "}}", "0", "-1", "values", "output", "first_row", "tasks", "input", *TEXTS)

    def reference(random):
        text = "{{" + random.choice(paths) + "}}"
        return reworded(random, text, pieces) if random.random() < 0.5 else text

    def make(random):
        job = job_with()
        first, check, loop, call = job["tasks"]
        check["condition_task"] |= {"op": random.choice(("EQUAL_TO", "LESS_THAN")), "right": reference(random)}
        loop["for_each_task"]["task"] = first | {"task_key": "each"}
        loop["for_each_task"]["inputs"] = random.choice((reference(random), f'["{reference(random)}"]'))
        loop["depends_on"] = call["depends_on"] = [{"task_key": "a"}]
        first["notebook_task"]["base_parameters"] = {"p": reference(random)}
        job["parameters"][0]["default"] = reference(random)
        return as_json(job)

    hunt("references", 25, make, lambda text: opens(empty(visitor), "job.json", text), tmp_path)


def test_cron_expressions(visitor, tmp_path):
    pieces = (*"*?/-,#LW07", "LW", "L-30", "31", "60", "FEB", "SUN", "1970", "2199", "9999", *TEXTS)
    fields = ("*", "1", "2", "5-1", "*/7", "3/59", "1,2-4", "31", "L", "L-30W", "31W", "6L", "6#5", "NOV-FEB")
    zones = ("UTC", "Europe/Berlin", "Australia/Lord_Howe", "Pacific/Apia") * 20 + (
        "Europe",
        "../UTC",
        "GMT+25",
        *TEXTS,
    )

    def make(random):
        cron, zone, tasks = random.choice(list(CRON_PRESETS)).split(), random.choice(zones), [{"task_key": "A"}]
        cron[random.choice([at for at, field in enumerate(cron) if at and field != "?"])] = random.choice(fields)
        text = " ".join(cron) if random.random() < 0.6 else reworded(random, " ".join(cron), pieces)
        if random.random() < 0.5:
            return as_json({"schedule": {"quartz_cron_expression": text, "timezone_id": zone}, "tasks": tasks})
        schedule = f"USING CRON {text[2:].replace('?', '*')} {zone}"
        return as_json({"platform": "snowflake", "schedule": schedule, "tasks": tasks})

    def attempt(text):
        path = empty(visitor).open(text)
        assert shows(visitor, f"{path}/schedule")
        assert shows(visitor, f"{path}/check")
        return not job_of(visitor.store.get(path.rpartition("/")[2]).content.source).triggering.problems

    hunt("cron", 80, make, attempt, tmp_path)
