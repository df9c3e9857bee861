"""Triggers and plans from their text, and the command that reads both."""

import json

import pytest
from click.testing import CliRunner
from schedule.planning import at, cron, files, job, job_in, plan, tables, upstream

from webapp.cli import main
from webapp.formats.plans import plan_from_text, plan_text
from webapp.formats.scenarios import scenario_from_text, scenario_text
from webapp.model.calendar import Backfill, Mishap
from webapp.model.errors import BadInputError
from webapp.model.scenario import Scenario, Script, Start

TASKS = {"tasks": [{"task_key": "load"}]}
DAILY = cron("0 0 2 * * ?")
CHAIN = {"tasks": [{"task_key": "a"}, {"task_key": "b", "depends_on": [{"task_key": "a"}]}]}
PERIOD = ("--from", "2027-01-11", "--to", "2027-01-13")
BAD_CRONS = ("0 2 * * *", "0 0 2 * * *", "0 0 2 ? * ?", "0 0 24 * * ?", "0 0 2 ? * 0", "0 0 2 ? * 6#6", "0 0 2 L,1 * ?")


def dagplay(command, settings, *options):
    return CliRunner().invoke(
        main, [command, "-", *options], json.dumps(TASKS | settings, indent=1), catch_exceptions=False
    )


@pytest.mark.parametrize(
    ("name", "settings", "on_the_line"),
    [
        *(("bad-cron", cron(each), each) for each in BAD_CRONS),
        ("unknown-zone", cron("0 0 2 * * ?", "Europe/Londn"), "Londn"),
        ("too-many-tables", tables("ANY_UPDATED", list(map(str, range(26)))), "table_names"),
        ("too-many-jobs", upstream(ids=range(11)), "jobs"),
        ("wildcard-path", files(url="/Volumes/in/*.csv"), "*.csv"),
        ("short-wait", files(quiet=59), "59"),
        ("short-wait", files(interval=1), "min_time"),
        ("continuous-dependencies", CHAIN | {"continuous": {}}, "continuous"),
        ("two-triggers", DAILY | {"continuous": {}}, "continuous"),
        ("two-triggers", {"trigger": files()["trigger"] | upstream()["trigger"]}, "job_completion"),
        ("bad-trigger", {"schedule": "daily"}, "daily"),
        ("bad-trigger", {"trigger": {"periodic": {"interval": 1, "unit": "YEARS"}}}, "YEARS"),
        ("bad-trigger", {"max_concurrent_runs": 1001}, "1001"),
    ],
)
def test_a_bad_trigger_stops_only_the_calendar(name, settings, on_the_line):
    assert [problem.name for problem in job(**settings).triggering.problems] == [name]
    assert dagplay("run", settings).exit_code == 0
    refused, checked = dagplay("schedule", settings, *PERIOD), dagplay("check", settings, "--json")
    [finding] = json.loads(checked.stdout)["findings"]
    assert (refused.exit_code, checked.exit_code, finding["rule"]) == (2, 1, "bad-trigger")
    assert f"line {finding['line']}: {finding['message']}" in refused.stderr
    assert on_the_line in json.dumps(TASKS | settings, indent=1).splitlines()[finding["line"] - 1]


@pytest.mark.parametrize(
    "settings", [tables("ANY_UPDATED", list(map(str, range(25)))), upstream(ids=range(10)), files(60, 60)]
)
def test_a_trigger_at_its_limit_is_sound(settings):
    assert job(**settings).triggering.problems == ()


@pytest.mark.parametrize(
    ("data", "key", "expected"),
    [
        (TASKS, "0", (True, "api")),
        (TASKS | {"queue": {"enabled": False}}, "0", (False, "")),
        ({"resources": {"jobs": {"feed": TASKS}}}, "feed", (True, "bundle")),
        ({"job_id": 1, "settings": TASKS}, "0", (False, "saved")),
        ({"notebook_task": {"notebook_path": "x"}}, "0", (False, "old-api")),
    ],
)
def test_queueing_has_the_default_of_where_the_job_came_from(data, key, expected):
    triggering = job_in(data, key).triggering
    assert (triggering.queue, triggering.queue_default, triggering.max_concurrent_runs) == (*expected, 1)


@pytest.mark.parametrize(
    ("target", "own", "expected"),
    [
        ({"mode": "production"}, DAILY, (False, 1)),
        ({"mode": "development"}, DAILY, (True, 4)),
        (
            {"mode": "development"},
            cron("0 0 2 * * ?", pause_status="UNPAUSED") | {"max_concurrent_runs": 2},
            (False, 2),
        ),
        ({"presets": {"trigger_pause_status": "PAUSED", "jobs_max_concurrent_runs": 7}}, DAILY, (True, 7)),
    ],
)
def test_a_bundle_target_can_pause_a_trigger(target, own, expected):
    triggering = job_in(
        {"resources": {"jobs": {"feed": TASKS | own}}, "targets": {"t": target}}, "feed", "t"
    ).triggering
    assert (triggering.trigger.paused, triggering.max_concurrent_runs) == expected


def test_plans_and_starts_come_back_from_their_text():
    scenario = Scenario(
        tasks={"load": Script(5)}, start=Start("table", at("09:00"), at("08:59"), 0, "/in", {"a": at("08:58")})
    )
    assert scenario_from_text("text", scenario_text(scenario)) == scenario
    backfill, mishaps = Backfill(0, 86_400, 3600, "day", "x", at("09:30")), (Mishap(2, 4, 1.5, "fail", "load"),)
    full = plan("09:05", "09:06 job_ended 7 FAILED", duration=0, mishaps=mishaps, backfill=backfill, scenario=scenario)
    for each in (plan(), full):
        assert plan_from_text("text", plan_text(each)) == each


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("events: [{at: 2027-01-11, kind: newfile}]", "line 3: .*Did you mean “new_file”"),
        ("events: [{at: 20270111, kind: pause}]", "line 3: .*is not a date"),
        ("duration: soon", "line 3: .*is not a time"),
        ("mishaps: [{run: 3, through: 2}]", "`through` must be a whole number from 3"),
        ("event: []", "Did you mean “events”"),
    ],
)
def test_a_bad_plan_is_refused(text, message):
    with pytest.raises(BadInputError, match=message):
        plan_from_text("plan", f"from: 2027-01-11\nto: 2027-01-12\n{text}")


def test_the_command_lists_runs(tmp_path):
    settings = DAILY | {"queue": {"enabled": False}, "parameters": [{"name": "day", "default": ""}]}
    (path := tmp_path / "plan.yml").write_text("mishaps: [{run: 1, do: fail}]")
    listed = dagplay("schedule", settings, *PERIOD, "--plan", str(path), "--duration", "25h", "--json")
    runs = json.loads(listed.stdout)["runs"]
    assert [(run["start"], run["result"]) for run in runs] == [
        ("2027-01-11T02:00:00Z", "FAILED"),
        ("2027-01-12T02:00:00Z", "SKIPPED"),
    ]
    assert "queueing is off" in runs[1]["why"]
    shown = dagplay("schedule", settings, *PERIOD, "--backfill", "2026-12-01", "2026-12-02", "12h", "day").stdout
    assert "At 02:00 every day (UTC)" in shown
    assert "Backfill run 2 of 3, for 2026-12-01 12:00 UTC" in shown
    assert dagplay("schedule", settings, "--from", "2027-01-11").exit_code == 2
