"""When runs start. Every expected time follows from the rule that the case names, and none is the engine's output."""

from dataclasses import fields, replace

import pytest
from schedule.planning import NO_QUEUE, PIPELINE, at, calendar, cron, files, job, plan, starts, tables, upstream

from webapp.engine.platforms import rules_for
from webapp.engine.schedule import behaviours
from webapp.engine.schedule.calendar import calendar_of
from webapp.engine.scheduling import Scheduling
from webapp.engine.simulate import simulate
from webapp.model.calendar import Backfill, Mishap
from webapp.model.errors import BadInputError
from webapp.model.instants import DAY, time_of_day
from webapp.model.scenario import Scenario, Script

RULES = rules_for()
QUARTERLY, HOURLY = cron("0 0/15 * * * ?"), cron("0 0 * * * ?", "America/New_York")
CONTINUOUS, RETRYING = {"continuous": {}}, {"continuous": {"task_retry_mode": "ON_FAILURE"}}
DATED = {"parameters": [{"name": "day", "default": "today"}]}
THREE_DAYS = Backfill(at("2026-12-01"), at("2026-12-03"), DAY, "day")
ALWAYS_FAILS = (Mishap(1, 99, do="fail"),)
COMMITS = plan(
    "09:05 table_commit a",
    "09:10 table_commit a",
    "09:20 table_commit B",
    "09:30 table_commit b",
    "09:40 table_commit c",
)
ENDINGS = plan("09:05 job_ended 1 SUCCESS", "09:15 job_ended 1 SUCCESS_WITH_FAILURES", "09:25 job_ended 1 FAILED")
MODELS = plan("09:05 model_created", "09:15 model_version", "09:25 model_alias champion", "09:35 model_alias other")


def model(condition, **more):
    return {"trigger": {"model": {"condition": condition, **more}}}


def branching(left, right):
    """A minute's work that is done only if the two are equal."""
    check = {"task_key": "check", "condition_task": {"op": "EQUAL_TO", "left": left, "right": right}}
    return {"tasks": [check, {"task_key": "work", "depends_on": [{"task_key": "check", "outcome": "true"}]}]}


# fmt: off
CASES = [
    ("manual-run", {}, plan("09:05", "09:10 manual_run", "11:00 manual_run"), "09:10"),
    ("schedule", QUARTERLY, plan(), "09:00 09:15 09:30 09:45"),
    ("schedule", cron("0 30 4 * * ?", "America/New_York"), plan(), "09:30"),
    ("least-gap", cron("* * * * * ?"), plan(end="09:00:30", duration=1), "09:00 09:00:10 09:00:20"),
    ("too-soon", cron("0,4,30 0 * * * ?"), plan(duration=1), "09:00 09:00:30"),
    # 02:00 does not come in March, so no hour of UTC is lost. In November the first 01:00, at 05:00 UTC, is passed over.
    ("clock-change", HOURLY, plan(start="2027-03-14T05:00", end="2027-03-14T08:01"), "05:00 06:00 07:00 08:00"),
    ("clock-change", HOURLY, plan(start="2027-11-07T04:00", end="2027-11-07T07:01"), "04:00 06:00 07:00"),
    ("clock-change-times", cron("0 30 2 * * ?", "America/New_York"), plan(start="2027-03-13", end="2027-03-16"), "07:30 06:30"),
    ("periodic-first", {"trigger": {"periodic": {"interval": 25, "unit": "MINUTES"}}}, plan(), "09:00 09:25 09:50"),
    ("file-arrival", files(), plan("09:05", "09:15 overwritten_file", "09:25 new_file /Volumes/in/x/y", "09:35 new_file /Volumes/inbox/y"), "09:05 09:25"),
    ("look-delay", files(), plan("09:05", "09:05"), "09:05"),
    ("wait-after-last-change", files(quiet=600), plan("09:05", "09:12", "09:20", "09:45", "09:55"), "09:30"),
    ("interval-from", files(interval=1200), plan("09:05", "09:10", "09:12", "09:50"), "09:05 09:25 09:50"),
    # After the run at 09:01, a change 5 s later waits for the interval, and one 115 s later for its quiet too.
    ("min-time-between", files(120, 60), plan("09:00", "09:01:05", duration=1), "09:01 09:03"),
    ("both-waits", files(120, 60), plan("09:00", "09:01:05", "09:02:55", duration=1), "09:01 09:03:55"),
    ("change-while-running", files() | NO_QUEUE, plan("09:05", "09:10", duration=600), "09:05 SKIPPED"),
    ("table-update", tables("ANY_UPDATED"), COMMITS, "09:05 09:10 09:20 09:30"),
    ("table-update", tables("ALL_UPDATED"), COMMITS, "09:20"),
    ("model-update", model("MODEL_CREATED"), MODELS, "09:05"),
    ("model-update", model("MODEL_VERSION_READY", wait_after_last_change_seconds=60), MODELS, "09:16"),
    ("model-update", model("MODEL_ALIAS_SET", aliases=["champion"]), MODELS, "09:25"),
    ("job-completion", upstream(), ENDINGS, "09:05 09:15"),
    ("job-completion", upstream("FAILED"), ENDINGS, "09:25"),
    ("job-completion", upstream("DONE"), ENDINGS, "09:05 09:15 09:25"),
    ("completion-kept", upstream(ids="12"), plan("09:05 job_ended 1", "09:10 job_ended 1 FAILED", "09:20 job_ended 2"), "09:20"),
    ("restart-gap", CONTINUOUS | {"max_concurrent_runs": 3}, plan("09:10 manual_run", duration=1200), "09:00 09:20:30 09:41"),
    ("backoff-delays", CONTINUOUS, plan(end="13:00", mishaps=ALWAYS_FAILS), "09:00 09:02 09:05 09:10 09:19 09:36 10:09 11:10 12:11"),
    ("backoff", CONTINUOUS, plan(end="09:09", mishaps=(Mishap(1, 2, do="fail"), Mishap(4, do="fail"))), "09:00 09:02 09:05 09:06:30 09:08:30"),
    # Four attempts of a minute, 70 s between them, and a minute of backing off.
    ("retry-delays", RETRYING, plan(end="09:10", mishaps=ALWAYS_FAILS), "09:00 09:06:10"),
    ("continuous", CONTINUOUS | {"tasks": [{"task_key": "load", "max_retries": 5}]}, plan(end="09:03", mishaps=ALWAYS_FAILS), "09:00 09:02"),
    ("continuous-pipeline", CONTINUOUS | {"tasks": PIPELINE}, plan(), "09:00"),
    ("pause", QUARTERLY, plan("09:10 pause", "09:20 manual_run", "09:40 resume"), "09:00 09:20 09:45"),
    ("pause", cron("0 0/15 * * * ?", pause_status="PAUSED"), plan("09:30 resume"), "09:30 09:45"),
    ("pause", CONTINUOUS, plan("09:10 pause", "09:45 resume", duration=1200), "09:00 09:45"),
    ("paused-changes", files(quiet=300), plan("09:05", "09:07 pause", "09:15", "09:30 resume", "09:40"), "09:45"),
    ("max-concurrent-runs", QUARTERLY | NO_QUEUE | {"max_concurrent_runs": 2}, plan(duration=2400), "09:00 09:15 SKIPPED 09:45"),
    ("zero-concurrent-runs", QUARTERLY | {"max_concurrent_runs": 0}, plan(end="09:30"), "SKIPPED SKIPPED"),
    ("pipeline-cap", QUARTERLY | {"max_concurrent_runs": 5, "tasks": PIPELINE}, plan(end="09:30", duration=1200), "09:00 09:20"),
    ("queueing", QUARTERLY | NO_QUEUE, plan(duration=1200), "09:00 SKIPPED 09:30 SKIPPED"),
    ("queue-origin", QUARTERLY, plan(duration=1200), "09:00 09:20 09:40 10:00"),
    ("queue-order", QUARTERLY, plan(mishaps=(Mishap(1, duration=2400),)), "09:00 09:40 09:41 09:45"),
    ("queue-limit", QUARTERLY, plan(end="09:45", mishaps=(Mishap(1, duration=48 * 3600 + 1200),)), "09:00 SKIPPED 09:20"),
    ("queue-expiry", QUARTERLY, plan(end="09:30", mishaps=(Mishap(1, do="hang"),)), "09:00 SKIPPED"),
    ("same-instant", QUARTERLY | NO_QUEUE, plan(end="09:30", duration=900), "09:00 09:15"),
    ("queued-start-time", branching("{{job.start_time.minute}}", "10"), plan("09:10 manual_run", "09:10:10 manual_run", "09:10:20 manual_run"), "09:10 09:11 09:11"),
    ("time-digits", branching("{{job.trigger.time.hour}}", "9"), plan("09:10 manual_run", "09:10:10 manual_run"), "09:10 09:11"),
    ("backfill-end", DATED | {"max_concurrent_runs": 2}, plan(backfill=THREE_DAYS), "09:00 09:00 09:01"),
    ("backfill-waits", DATED | NO_QUEUE | {"max_concurrent_runs": 2, "tasks": PIPELINE}, plan(backfill=THREE_DAYS), "09:00 09:01 09:02"),
    ("schedule", {"triggers": [cron("0 0 * * * ?"), files()["trigger"]]}, plan("09:20"), "09:00 09:20"),
]
# fmt: on


def cited(made):
    whys = [each.why for each in (*made.runs, *made.waits, *made.effects, *made.notes)]
    rules = {rule for why in whys for rule in (*why.rules, *why.asides)}
    assert rules <= RULES.by_id.keys()
    return rules


@pytest.mark.parametrize(("rule", "settings", "planned", "expected"), CASES, ids=[case[0] for case in CASES])
def test_runs_start_as_the_rule_says_and_replay_as_they_went(rule, settings, planned, expected):
    made = calendar(settings, planned)
    assert starts(made) == expected
    rules = cited(made)
    for run in (run for run in made.runs if run.scenario):
        trace = simulate(job(**settings), run.scenario)
        assert (trace.result, None if trace.result == "RUNNING" else run.start + trace.end) == (run.result, run.end)
        rules.update(rule for event in trace.events for rule in event.rules)
    assert rule in rules


@pytest.mark.parametrize("rule", RULES.assumed(calendars=True))
def test_the_other_reading_changes_the_case_of_its_rule(rule):
    [(_, settings, planned, expected)] = [case for case in CASES if case[0] == rule]
    assert starts(calendar(settings, planned, rule)) != expected


def changed(value):
    match value:
        case bool():
            return not value
        case int():
            return 2 if value == 100 else value * 2 or 1
        case dict():
            return value | {"SUCCESS": {"SUCCESS"}}
    return "CANCELED" if isinstance(value, str) else frozenset()


@pytest.mark.parametrize("name", [field.name for field in fields(Scheduling) if field.default is field.default_factory])
def test_every_policy_is_pinned(name):
    rules = replace(RULES, scheduling=replace(RULES.scheduling, **{name: changed(getattr(RULES.scheduling, name))}))

    def is_noticed(settings, planned, expected):
        try:
            return starts(calendar_of(job(**settings), planned, rules)) != expected
        except BadInputError:
            return True

    assert any(is_noticed(*case[1:]) for case in CASES)


def test_each_event_and_wait_says_what_came_of_it():
    made = calendar(files(1200, 300), plan("09:00", "09:10", "09:12 overwritten_file", "09:23", "09:58"))
    assert [effect.run for effect in made.effects] == [1, 2, None, 2, None]
    assert "replaced a file" in made.effects[2].why.text
    assert "No run came of this within the period" in made.effects[4].why.text
    assert [(wait.kind, time_of_day(wait.start), time_of_day(wait.end), wait.run) for wait in made.waits] == [
        ("quiet", "09:00", "09:05", 1),
        ("interval", "09:10", "09:25", 2),
        ("quiet", "09:25", "09:28", 2),
        ("quiet", "09:58", "10:03", None),
    ]


def test_a_pause_lets_the_run_end():
    [run] = calendar(CONTINUOUS, plan("09:10 pause", duration=1200)).runs
    assert (run.result, run.end) == ("SUCCESS", at("09:20"))


def test_a_timeout_still_ends_a_run_that_is_made_slow():
    [run] = calendar({"timeout_seconds": 30}, plan("09:00 manual_run", duration=600)).runs
    assert (run.result, run.end) == ("TIMEDOUT", at("09:00:30"))


def test_a_backfill_behind_a_run_that_never_ends_waits_for_ever():
    made = calendar(DATED, plan(backfill=THREE_DAYS, mishaps=(Mishap(1, do="hang"),)))
    assert [(run.result, run.end) for run in made.runs] == [("RUNNING", None), ("QUEUED", None), ("QUEUED", None)]


def test_of_several_continuous_tasks_one_is_retried_only_while_another_is_on_its_first_attempt():
    settings = RETRYING | {"tasks": [{"task_key": key} for key in "abc"]}
    scripts = {"a": Script(20, ("fail",)), "b": Script(30), "c": Script(25, ("fail", "hang"))}
    [run] = calendar(settings, plan(end="09:01", scenario=Scenario(tasks=scripts))).runs
    # a fails at 20 s and again at 50 s, when b has ended and c is on its second attempt.
    assert (run.result, run.end) == ("CANCELED", at("09:00:50"))


def received(settings, planned, **parameters):
    tasks = [{"task_key": "load", "notebook_task": {"notebook_path": "x", "base_parameters": parameters}}]
    settings |= {"tasks": tasks}
    traces = [simulate(job(**settings), run.scenario) for run in calendar(settings, planned).runs]
    return [[each.value for each in trace.events[1].received] for trace in traces]


def test_a_replay_gets_the_values_of_its_trigger():
    kind, time = "{{job.trigger.type}}", "{{job.trigger.time.iso_datetime}} {{job.start_time.second}}"
    assert received(cron("30 5 9 * * ?"), plan(), a=kind, b=time) == [["periodic", "2027-01-11T09:05:00 30"]]
    where = "{{job.trigger.file_arrival.location}}"
    assert received(files(), plan("09:05"), a=kind, b=where) == [["file_arrival", "/Volumes/in/"]]
    updated = "{{job.trigger.table_update.updated_tables}} {{job.trigger.table_update.a.commit_timestamp.minute}}"
    assert received(tables("ALL_UPDATED"), COMMITS, a=kind, b=updated) == [["table", '["a","b"] 10']]


def test_a_backfill_runs_the_whole_job_for_each_slice():
    planned = plan(backfill=THREE_DAYS, scenario=Scenario(only=("load",)))
    assert received(dict(DATED), planned) == [["2026-12-01"], ["2026-12-02"], ["2026-12-03"]]
    assert {run.scenario.only for run in calendar(DATED, planned).runs} == {None}
    assert len(calendar(DATED, plan(backfill=Backfill(0, 99 * DAY, DAY, "day"))).runs) == 100


def test_a_month_is_simulated_once_for_each_way_that_a_run_can_go(monkeypatch):
    asked = []
    monkeypatch.setattr(behaviours, "simulate", lambda *given, **more: asked.append(1) or simulate(*given, **more))
    settings = branching("{{job.parameters.workday}}", "true") | cron("0 0/5 * * * ?")
    settings["parameters"] = [{"name": "workday", "default": "{{job.start_time.is_weekday}}"}]
    runs = calendar(settings, plan(start="2027-02-01", end="2027-03-01")).runs
    assert (len(runs), sum(run.end > run.start for run in runs), len(asked)) == (28 * 288, 20 * 288, 2)


@pytest.mark.parametrize(
    ("settings", "planned", "message"),
    [
        (DATED, plan(backfill=Backfill(0, 100 * DAY, DAY, "day")), "101 runs, and Databricks refuses more than 100"),
        ({}, plan(backfill=THREE_DAYS), "“day” is not one"),
        (cron("0 * * * * ?"), plan(end="2027-03-01"), "limit of 50,000 runs"),
        ({}, plan(end="2040-01-01"), "3,660 days"),
        ({}, plan(end="08:00"), "must end after it starts"),
        ({}, plan(mishaps=(Mishap(1, task="lod"),)), "Did you mean “load”"),
    ],
)
def test_refusals(settings, planned, message):
    with pytest.raises(BadInputError, match=message):
        calendar(settings, planned)


def test_a_note_follows_the_other_reading_of_its_rule():
    usual, other = (calendar(files(), plan(scenario=Scenario(other_readings=r)), *r) for r in ((), ("look-delay",)))
    assert usual.notes[0].why.text.startswith("Changes are seen at once")
    assert other.notes[0].why.text == "When a change is seen: It fires a minute later."
