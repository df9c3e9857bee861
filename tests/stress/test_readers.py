"""Whatever a reader is given, it refuses it in words and saves nothing, or gives something that every page can show."""

import io
import json
import zlib
from base64 import urlsafe_b64encode
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
import yaml
from click.testing import CliRunner
from formats.bundles import SHOP
from stress.hunting import hunt
from stress.mutating import TEXTS, Mutator, reworded
from web.visiting import HTMX, job_with

from webapp.cli import main
from webapp.engine.platforms import PLATFORMS, rules_for
from webapp.engine.references import FIXED, OF_A_TASK, OLD_FORMS
from webapp.engine.result import result_of
from webapp.engine.simulate import simulate
from webapp.formats.boxes import boxes_of_task
from webapp.formats.converting.jobs import conversion_of
from webapp.formats.exporting import exports_of
from webapp.formats.graph_edits import Draft
from webapp.formats.opening import open_path, open_uploads
from webapp.formats.samples import every_sample, samples
from webapp.formats.setting_edits import set_box, set_parameter, shown
from webapp.formats.snapshot import Member
from webapp.formats.source import job_of, with_settings
from webapp.formats.trigger_edits import CRON_PRESETS, KINDS
from webapp.model.errors import BadInputError
from webapp.model.scenario import Scenario
from webapp.store.archive import read_archive
from webapp.store.runs import RunStore

TESTS = Path(__file__).parents[1]
SAMPLES = TESTS.parent / "sample_jobs"
TABS = ("design", "replay", "check", "schedule", "platforms", "export", "runs")
DOWNLOADS = ("job.json", "job.yml", "platform-file", "replay/diagram.svg", "replay/case.yml", "replay/share")


def loaded(folder, pattern):
    return [yaml.load(path.read_text(encoding="utf-8"), yaml.CSafeLoader) for path in sorted(folder.glob(pattern))]


def as_json(data):
    return json.dumps(data, indent=1, ensure_ascii=False, default=str)


def as_yaml(data):
    return yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False)


def own_files(platform):
    return [exports_of(sample.source)["own"].text() for sample in samples(platform).values()]


def is_accepted(response):
    """A refusal says why, in a few lines."""
    if "Dagplay-Refused" not in response.headers:
        assert response.status_code < 400, response.text
        return True
    assert response.headers["Dagplay-Refused"] in ("404", "422")
    assert len(response.text) > 10
    return False


def shows(visitor, path, **query):
    return is_accepted(visitor.client.get(path, query_string=query, headers=HTMX))


def uploads(visitor, name, text):
    before = visitor.everything_saved()
    response = visitor.client.post("/jobs/open", data={"file": (io.BytesIO(text.encode()), name)}, headers=HTMX)
    assert is_accepted(response) or visitor.everything_saved() == before
    return is_accepted(response)


def explore(visitor, saved, random):
    path, job = f"/jobs/{saved.id}", job_of(saved.content.source)
    for key in (None, *random.sample([*job.tasks, *job.loops], min(2, len(job.tasks)))):
        assert shows(visitor, f"{path}/design", task=key)
    key = random.choice(list(job.tasks))
    shows(visitor, f"{path}/replay", task=key, scenario=json.dumps({"tasks": {key: {"attempts": ["fail"]}}}))
    for page in (*TABS[2:], *DOWNLOADS):
        shows(visitor, f"{path}/{page}")
    for run in RunStore(visitor.store, saved.id).listing(3):
        assert shows(visitor, f"{path}/runs/{run.id}", task=key, panel="events")
        shows(visitor, f"{path}/runs/{run.id}/share")
    for do in random.sample(("add", "duplicate", "delete", "rename", "toggle-disabled", "kind"), 2):
        value = random.choice(("notebook_task", "for_each_task", "condition_task"))
        is_accepted(visitor.send(f"{path}/design", do, {"task": key, "value": value}, HTMX))


def edges_of(*jobs):
    """A task that is defined elsewhere, and linked to nothing, is in no script."""
    tasks = (task for job in jobs for task in job.tasks.values() if not task.settings.get("defined_elsewhere"))
    return {(task.key, frozenset(on.task_key for on in task.depends_on)) for task in tasks}


def exports_open_again(visitor, saved):
    job = job_of(saved.content.source)
    for page, name in (("job.json", "job.json"), ("job.yml", "job.yml"), ("platform-file", "own")):
        response = visitor.client.get(f"/jobs/{saved.id}/{page}", headers=HTMX)
        # A DAG's Python is never read, and a bundle's variables stay behind.
        if is_accepted(response) and (job.platform, name) != ("airflow", "own") and "${" not in response.text:
            # Tasks that nothing joins are graphs of their own in SQL, and a bundle's file may hold other jobs.
            assert edges_of(job) <= edges_of(*map(job_of, open_uploads({name: response.data}).sources))


def opens(visitor, name, text):
    if not uploads(visitor, name, text):
        return False
    random, listing = Random(text), [job for job in visitor.store.listing() if not job.deleted]
    if listing:
        saved = visitor.store.get(random.choice(sorted(listing, key=lambda job: job.name)).id)
        exports_open_again(visitor, saved)
        explore(visitor, saved, random)
        exports_open_again(visitor, visitor.store.get(saved.id))
    read_archive("The export", visitor.client.get("/everything.json").data)
    return True


def empty(visitor):
    for job in visitor.store.listing():
        visitor.store.set_deleted(job.id, True)
        visitor.store.erase(job.id)
    return visitor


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


def command(*arguments):
    """Whether it took its input."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code in (0, 1) or len(result.stderr) > 10
    return result.exit_code != 2


def cases():
    files = [*loaded(TESTS, "engine/cases/*.*"), *loaded(TESTS, "platforms/cases/*.yml")]
    return [case for file in files for case in file if len(as_json(case)) < 4000]


def test_scenarios(visitor, tmp_path):
    examples = [case for case in cases() if case.get("scenario") and isinstance(case["job"], dict)]
    mutated = Mutator([case["scenario"] for case in examples])

    def make(random):
        case = random.choice(examples)
        return as_json([case["job"], mutated(random, case["scenario"])])

    def attempt(text):
        job, scenario = json.loads(text)
        path, query = empty(visitor).open(job), {"scenario": json.dumps(scenario, ensure_ascii=False)}
        shows(visitor, f"{path}/platforms", **query)
        shows(visitor, f"{path}/replay/case.yml", **query)
        return shows(visitor, f"{path}/replay", task=job["tasks"][-1]["task_key"], panel="events", **query)

    hunt("scenarios", 100, make, attempt, tmp_path)


def test_case_files(tmp_path):
    mutated = Mutator(cases())

    def attempt(text):
        (tmp_path / "cases.json").write_text(text, encoding="utf-8")
        return command("test", tmp_path / "cases.json")

    hunt("cases", 600, lambda random: as_json([mutated(random)]), attempt, tmp_path)


PLAN = {
    "from": "2027-03-28T00:00",
    "to": "2027-03-28T06:00",
    "duration": "10m",
    "events": [
        {"at": f"2027-03-28T0{hour % 6}:05", "kind": kind}
        for hour, kind in enumerate(("manual_run", "pause", "resume", "new_file", "table_commit", "model_version"))
    ]
    + [{"at": "2027-03-28T01:00", "kind": "job_ended", "name": "123", "result": "FAILED"}],
    "mishaps": [
        {"run": 2, "duration": "2h"},
        {"run": 3, "through": 5, "do": "fail", "task": "a"},
        {"run": 1, "do": "hang"},
    ],
    "backfill": {"from": "2026-12-01", "to": "2026-12-03", "interval": "1d", "parameter": "day", "at": "2027-03-28"},
    "scenario": {"parameters": {"day": "1"}, "tasks": {"a": {"duration": 30, "attempts": ["fail", "succeed"]}}},
}


def test_plans(visitor, tmp_path):
    jobs = [job | {"parameters": [{"name": "day", "default": ""}]} for job in triggered()]
    jobs.append({"platform": "snowflake", "schedule": "30 MINUTES", "tasks": [{"task_key": "a"}]})
    paths, mutated = list(map(visitor.open, jobs)), Mutator([PLAN], [{"at": "0001-01-01", "to": "9999-12-31"}])

    def make(random):
        plan = {key: value for key, value in PLAN.items() if key in ("from", "to") or random.random() < 0.6}
        plan["events"] = random.sample(PLAN["events"], random.randrange(3))
        return as_json([random.randrange(len(jobs)), mutated(random, plan)])

    def attempt(text):
        number, plan = json.loads(text)
        for name, data in (("job.json", jobs[number]), ("plan.json", plan)):
            (tmp_path / name).write_text(as_json(data), encoding="utf-8")
        shows(visitor, f"{paths[number]}/schedule", plan=json.dumps(plan, ensure_ascii=False))
        return command("schedule", tmp_path / "job.json", "--plan", tmp_path / "plan.json", "--json")

    hunt("plans", 120, make, attempt, tmp_path)


RELEASE = TESTS / "store" / "released" / "0.2.0"


def test_share_links(arrive, tmp_path):
    visitor = arrive()
    assert uploads(visitor, "everything.json", (RELEASE / "everything.json").read_text(encoding="utf-8"))
    jobs = sorted((job for job in visitor.store.listing() if not job.deleted), key=lambda job: job.updated)
    paths = [f"/jobs/{job.id}/runs/{run.id}" for job in jobs for run in RunStore(visitor.store, job.id).listing(1)]
    paths += [f"/jobs/{job.id}/replay" for job in jobs[:3]]
    mutated = Mutator([visitor.client.get(f"{path}/share?step=2&file").json for path in paths])

    def attempt(text):
        code = urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")
        assert visitor.client.get(f"/embed/{code}").status_code in (200, 422)
        return shows(visitor, f"/shared/{code}") and opens(empty(visitor), "job.dagplay.json", text)

    hunt("links", 60, lambda random: as_json(mutated(random)), attempt, tmp_path)


def test_exports_of_everything(arrive, tmp_path):
    whole = json.loads((RELEASE / "everything.json").read_text(encoding="utf-8"))
    parts = [{"jobs": [job | {"runs": job["runs"][-1:]}]} for job in whole["jobs"][::2]]
    parts += [{"learning": {name: entries}} for name, entries in whole["learning"].items()]
    parts += [{name: whole[name]} for name in ("sets", "handouts", "classes")]
    mutated = Mutator(parts)

    def attempt(text):
        visitor = arrive()
        if not opens(visitor, "everything.json", text):
            return False
        saved = visitor.everything_saved()
        pages = ["/", "/practice", "/learn", "/teach", *(f"/mock-tests/{row.id}" for row in saved["mock_tests"])]
        pages += [f"/teach/sets/{row.id}" for row in saved["question_sets"]]
        pages += [f"/teach/hand-outs/{row.id}{page}" for row in saved["handouts"] for page in ("", "/results.csv")]
        pages += [f"/classes/{row.id}/{page}" for row in saved["classes"] for page in ("results", "results.csv")]
        for row in saved["question_sets"]:
            shows(visitor, f"/teach/sets/{row.id}/worksheet")
        assert [page for page in pages if not shows(visitor, page)] == []
        return True

    hunt("exports", 50, lambda random: as_json({"dagplay_export": 1} | mutated(random)), attempt, tmp_path)
