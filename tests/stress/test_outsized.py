"""Files that are very deep, or long in one place. Work that grew as the square would take minutes on each."""

import json
from contextlib import suppress

import pytest
from recorded.records import entry, record
from stress.hunting import within

from webapp.engine.schedule.calendar import calendar_of
from webapp.engine.simulate import simulate
from webapp.formats.opening import open_uploads
from webapp.formats.plans import plan_from_text
from webapp.formats.recorded import read_recorded
from webapp.formats.scenarios import scenario_from_text
from webapp.formats.source import SourceFile, job_of
from webapp.model.errors import BadInputError
from webapp.model.scenario import Scenario
from webapp.store.importing import import_jobs

MANY, LONG = 15_000, 400_000


def job(*tasks, **settings):
    return json.dumps({"tasks": [{"task_key": "A"}, *tasks]} | settings)


def after_a(**settings):
    return {"task_key": "B", "depends_on": [{"task_key": "A"}]} | settings


def comparing(text):
    return job(after_a(condition_task={"op": "LESS_THAN", "left": text, "right": "1"}))


def when(text):
    return job(after_a(when=text), platform="snowflake")


def airflow(**fields):
    return json.dumps({"tasks": [{"task_id": "a", "downstream_task_ids": []} | fields]})


def workflow(name):
    task = {"TaskName": "a", "TaskType": {"TaskTypeName": "OTHER"}}
    return {"BaseInfo": {"WorkflowId": name, "WorkflowName": name}, "TaskList": [task]}


def loop(iterations):
    body = {"inputs": "[1]", "task": {"task_key": "each"}}
    return json.dumps(record("FAILED", 9, entry("a", "FAILED", 0, 9, for_each_task=body, iterations=iterations)))


FILES = {
    "deep lists": lambda: "[" * LONG,
    "deep JSON": lambda: '{"tasks":' * MANY + "1" + "}" * MANY,
    "deep blocks": lambda: "- " * LONG,
    "deep workflows": lambda: '{"a":' * 900 + '{"TaskList": []}' + "}" * 900,
    "unknown parents": lambda: job({"task_key": "b", "depends_on": [{"task_key": f"x{n}"} for n in range(MANY)]}),
    "one parent again and again": lambda: job(after_a(depends_on=[{"task_key": "A"}] * MANY)),
    "parameters": lambda: job(
        parameters=[{"name": f"p{n}", "default": f"{{{{job.parameters.q{n}}}}}"} for n in range(MANY)]
    ),
    "triggers": lambda: job(triggers=[{"continuous": {}}] * MANY),
    "jobs": lambda: json.dumps([{"name": f"Job {n}", "tasks": [{"task_key": "a"}]} for n in range(2000)]),
    "workflows": lambda: json.dumps([workflow(f"w{n}") for n in range(400)]),
    "targets": lambda: json.dumps(
        {"resources": {"jobs": {"j": json.loads(job())}}, "targets": {f"t{n}": {} for n in range(MANY)}}
    ),
    "open references": lambda: comparing("{{`a" * (LONG // 4)),
    "a long reference": lambda: comparing("{{tasks.A.values" + ".a" * (LONG // 2) + "}}"),
    "wrong references": lambda: comparing("".join(f"{{{{job.x{n}}}}}" for n in range(3000))),
    "open variables": lambda: json.dumps({"resources": {"jobs": {"j": json.loads(comparing("${a." * (LONG // 4)))}}}),
    "a long number": lambda: comparing("9" * LONG),
    "a huge exponent": lambda: comparing("1e" + "9" * 17),
    "deep inputs": lambda: job(after_a(for_each_task={"inputs": "[" * 2400 + "]" * 2400, "task": {"task_key": "c"}})),
    "a long cron": lambda: job(
        schedule={"quartz_cron_expression": "0 " + "1-59," * MANY + "0 * * * ?", "timezone_id": "UTC"}
    ),
    "deep brackets in a WHEN": lambda: when("(" * 4000 + "TRUE" + ")" * 4000),
    "deep casts in a WHEN": lambda: when("CAST(" * 25 + "1" + " AS INT)" * 25 + " = 1"),
    "deep calls in a WHEN": lambda: when("DATE(" * 25 + "1" + ")" * 25),
    "deep types in a WHEN": lambda: when("ARRAY[" * 25 + "1" + "]" * 25),
    "a huge number in a WHEN": lambda: when("SYSTEM$GET_PREDECESSOR_RETURN_VALUE()::NUMBER > 1e999999999"),
    "open templates in SQL": lambda: "CREATE TASK a AS SELECT " + "{{ <% {% {# &{ " * MANY,
    "deep blocks in SQL": lambda: "CREATE TASK a AS " + "BEGIN " * MANY + "x; " + "END; " * MANY,
    "deep names in SQL": lambda: "CREATE TASK " + "IDENTIFIER(" * MANY,
    "spaces in SQL": lambda: "SELECT 1\nCREATE" + " " * LONG + "x; CREATE TASK a AS SELECT 1",
    "a long operator": lambda: airflow(operator_name="Approval" * (LONG // 8) + "-"),
    "attempts": lambda: json.dumps(
        record("FAILED", 4000, *(entry("a", "FAILED", n, n + 1, attempt_number=n) for n in range(4000)))
    ),
    "retried iterations": lambda: loop([entry("each", "FAILED", 0, 9, attempt_number=5)] * 8000),
    "repairs": lambda: json.dumps(
        record(
            "FAILED",
            9,
            *(entry("a", "FAILED", 0, 9, attempt_number=n) for n in range(6000)),
            repair_history=[{"start_time": 1_800_000_000_000}] * MANY,
        )
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_opened_and_run_or_refused_in_seconds(visitor, name):
    text = FILES[name]()
    with within(8), suppress(BadInputError):
        if not read_recorded(SourceFile("file", text)):
            opened = open_uploads({"file": text.encode()})
            import_jobs(visitor.store, opened)
            simulate(job_of(opened.sources[0]), Scenario())


SCENARIOS = {
    "deep": lambda: '{"tasks": {"A": ' * MANY + "{}" + "}}" * MANY,
    "attempts": lambda: {"tasks": {"A": {"attempts": ["fail"] * 10 * MANY}}},
    "interventions": lambda: {"interventions": [{"after_step": 1, "task": "A", "do": "fail"}] * MANY},
    "only": lambda: {"only": ["+A+"] * 5 * MANY},
    "repairs": lambda: {"tasks": {"A": {"attempts": ["fail"]}}, "repairs": [{}] * MANY},
    "unknown tasks": lambda: {"disable": [f"x{n}" for n in range(MANY)]},
}


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_is_run_or_refused_in_seconds(name):
    made, [source] = SCENARIOS[name](), open_uploads({"job": job(after_a(max_retries=-1)).encode()}).sources
    with within(8), suppress(BadInputError):
        simulate(job_of(source), scenario_from_text("scenario", made if isinstance(made, str) else json.dumps(made)))


PLANS = {
    "centuries": {"from": "1971-01-01", "to": "2199-01-01"},
    "events": {"events": [{"at": "2027-01-01T00:00:05", "kind": "manual_run"}] * MANY},
    "mishaps": {"mishaps": [{"run": 1, "through": 10**9, "do": "fail"}] * MANY},
    "backfill": {"backfill": {"from": "1971-01-01", "to": "2199-01-01", "interval": 1, "parameter": "p"}},
}


@pytest.mark.parametrize("name", PLANS)
def test_a_plan_is_followed_or_refused_in_seconds(name):
    text = job(schedule={"quartz_cron_expression": "* * * * * ?", "timezone_id": "UTC"}, parameters=[{"name": "p"}])
    [source] = open_uploads({"job": text.encode()}).sources
    plan = json.dumps({"from": "2027-01-01", "to": "2027-01-02"} | PLANS[name])
    with within(8), suppress(BadInputError):
        calendar_of(job_of(source), plan_from_text("plan", plan))
