"""Calendars on Snowflake and DataBuddy. The expected times are worked out by hand from the rules' sentences."""

# ruff: noqa: E501

import pytest
from msgspec.structs import replace
from schedule.planning import NO_QUEUE, at, cron, job, plan, starts

from webapp.check.triggers import trigger_findings
from webapp.engine.platforms import rules_for
from webapp.engine.schedule.calendar import calendar_of
from webapp.engine.schedule.times import next_times
from webapp.engine.schedule.words import in_words
from webapp.engine.simulate import simulate
from webapp.model.calendar import Backfill, Mishap
from webapp.model.errors import BadInputError
from webapp.model.instants import iso
from webapp.model.scenario import Scenario, Script

CHAIN = [{"task_key": "R"}, {"task_key": "C", "depends_on": [{"task_key": "R"}]}]
QUARTERLY = "USING CRON */15 * * * * UTC"


def graph(schedule=QUARTERLY, policy=None, tasks=CHAIN, **more):
    return job(platform="snowflake", schedule=schedule, overlap_policy=policy, tasks=tasks, **more)


def workflow(expression="0 0/15 * * * ?", zone="UTC", **more):
    return job(platform="databuddy", **cron(expression, zone), **more)


def taking(root, child, *events, **more):
    """In minutes."""
    scripts = {"R": Script(duration=60 * root), "C": Script(duration=60 * child)}
    return plan(*events, scenario=Scenario(tasks=scripts), **more)


def failing(first, last):
    return Mishap(first, through=last, do="fail")


ALONE = graph(policy="ALLOW_ALL_OVERLAP", tasks=CHAIN[:1])
SUSPENDED = graph(tasks=[{"task_key": "R", "disabled": True}, CHAIN[1]])
SPRING, AUTUMN = ({"start": f"2027-{day}T00:00", "end": f"2027-{day}T23:00"} for day in ("03-14", "11-07"))
WEST = "America/Los_Angeles"
SLOW = plan(duration=1200)

CASES = [
    ("schedule", graph(), plan(), "09:00 09:15 09:30 09:45"),
    ("no-overlap", graph(), taking(5, 15), "09:00 SKIPPED 09:30 SKIPPED"),
    ("no-overlap", graph(tasks=[*CHAIN, {"task_key": "F", "finalizer": True}]), taking(5, 10), "09:00 SKIPPED 09:30 SKIPPED"),
    ("child-overlap", graph(policy="ALLOW_CHILD_OVERLAP"), taking(5, 50), "09:00 09:15 09:30 09:45"),
    ("child-overlap", graph(policy="ALLOW_CHILD_OVERLAP"), taking(20, 1), "09:00 SKIPPED 09:30 SKIPPED"),
    ("all-overlap", graph(policy="ALLOW_ALL_OVERLAP"), taking(40, 40), "09:00 09:15 09:30 09:45"),
    ("lone-task", ALONE, SLOW, "09:00 09:15 09:30 09:45"),
    ("same-instant", graph(), taking(5, 10), "09:00 09:15 09:30 09:45"),
    ("same-instant", graph(policy="ALLOW_CHILD_OVERLAP"), taking(15, 9), "09:00 09:15 09:30 09:45"),
    ("periodic-first", graph("20 minute"), plan(), "09:20 09:40"),
    ("periodic", graph("30 S"), plan(end="09:02", duration=10), "09:00:30 09:01 09:01:30"),
    ("periodic", graph("10 M"), plan("09:12 pause", "09:33 resume"), "09:10 09:43 09:53"),
    ("periodic", graph("10 M"), plan("09:01 pause", "09:02 resume", "09:15 pause", "09:16 resume", end="09:40"), "09:12 09:26 09:36"),
    ("manual-waits", graph(None), taking(5, 5, "09:00 manual_run", "09:02 manual_run", "09:04 manual_run"), "09:00 SKIPPED 09:10"),
    ("manual-waits", graph(None, "ALLOW_CHILD_OVERLAP"), taking(5, 5, "09:00 manual_run", "09:02 manual_run"), "09:00 09:05"),
    ("manual-run", SUSPENDED, plan("09:05 manual_run"), "09:05"),
    ("pause", SUSPENDED, plan("09:20 resume"), "09:30 09:45"),
    ("auto-suspend", graph("USING CRON */5 * * * * UTC"), plan(mishaps=(failing(1, 12),)), " ".join(f"09:{m:02}" for m in range(0, 50, 5))),
    ("auto-suspend", graph(suspend_task_after_num_failures=2), plan(mishaps=(failing(1, 1), failing(3, 4)), end="11:00"), "09:00 09:15 09:30 09:45"),
    ("auto-suspend", graph(suspend_task_after_num_failures=1), plan("09:40 resume", mishaps=(failing(1, 1),)), "09:00 09:45"),
    ("clock-change-times", graph(f"USING CRON 0 1 * * * {WEST}"), plan(**AUTUMN), "08:00 09:00"),
    ("clock-change-times", graph(f"USING CRON 0 2 * * * {WEST}"), plan(**SPRING), ""),
    ("triggered", graph(None, tasks=[{"task_key": "R", "when": "SYSTEM$STREAM_HAS_DATA('s')"}]), plan(), ""),
    ("queue-default", workflow(), SLOW, "09:00 09:20 09:40 10:00"),
    ("limit-without-queue", workflow(**NO_QUEUE), SLOW, "09:00 SKIPPED 09:30 SKIPPED"),
    ("max-concurrent-runs", workflow(max_concurrent_runs=2), plan(duration=2400), "09:00 09:15 09:40 09:55"),
    ("queue-order", workflow(), plan(mishaps=(Mishap(1, duration=2400),)), "09:00 09:40 09:41 09:45"),
    ("queue-order", workflow(), plan(end="09:40", mishaps=(Mishap(1, duration=3 * 86_400),)), "09:00 09:00 09:01"),
    ("same-instant", workflow(**NO_QUEUE), plan(duration=900), "09:00 09:15 09:30 09:45"),
    ("schedule", workflow("0/5 0 9 * * ?"), plan(end="09:00:11", duration=1), "09:00 09:00:05 09:00:10"),
    ("clock-change-times", workflow("0 0 1 * * ?", WEST), plan(**AUTUMN), "09:00"),
    ("pause", workflow(), plan("09:10 pause", "09:40 resume"), "09:00 09:45"),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "scheduled", "planned", "expected"), CASES, ids=[case[0] for case in CASES])
def test_a_calendar_follows_its_rule_and_cites_it(rule, scheduled, planned, expected):
    made, rules = calendar_of(scheduled, planned), rules_for(scheduled.platform)
    assert starts(made) == expected
    whys = [each.why for each in (*made.runs, *made.waits, *made.effects, *made.notes)]
    cited = {each for why in whys for each in why.rules + why.asides}
    assert rule in cited
    assert cited <= rules.by_id.keys()


@pytest.mark.parametrize(
    ("platform", "rule"),
    [(name, rule) for name in ("snowflake", "databuddy") for rule in rules_for(name).assumed(calendars=True)],
)
def test_each_other_reading_changes_its_cases(platform, rule):
    cases = [case[1:] for case in CASES if case[0] == rule and case[1].platform == platform]
    assert cases
    for scheduled, planned, expected in cases:
        assert starts(calendar_of(scheduled, planned, rules_for(platform, [rule]))) != expected


def test_no_number_of_failures_suspends_a_root_that_says_0():
    made = calendar_of(graph("5 M", suspend_task_after_num_failures=0), plan(end="11:00", mishaps=(failing(1, 99),)))
    assert [run.result for run in made.runs] == ["FAILED"] * 23


def test_a_run_by_hand_runs_the_suspended_root():
    [run] = calendar_of(SUSPENDED, plan("09:05 manual_run")).runs
    assert (run.result, run.end) == ("SUCCESS", at("09:07"))


def test_a_completion_time_strikes_only_the_runs_that_are_late():
    tasks = [{"task_key": "a", "thresholds": {"completion_time": {"timeout_seconds": 9 * 3600 + 20 * 60}}}]
    late = workflow(tasks=tasks)
    runs = calendar_of(late, plan(duration=600)).runs
    assert [run.result for run in runs] == ["SUCCESS", "FAILED", "FAILED", "FAILED"]
    assert [simulate(late, run.scenario).result for run in runs] == [run.result for run in runs]
    told = [run.why.text.endswith(" a failed, because it had not ended by 09:20.") for run in runs]
    assert told == ["thresholds" in run.why.rules for run in runs] == [False, True, True, True]


def test_a_run_that_a_timeout_fails_says_so():
    runs = calendar_of(graph(), plan(duration=600, mishaps=(Mishap(1, duration=3 * 3600),))).runs
    assert runs[0].result == "FAILED"
    assert "R failed, because it was still going at its timeout of 1h." in runs[0].why.text


@pytest.mark.parametrize(
    ("expression", "days", "words"),
    [
        ("0 9 * * 0", "01-17 01-24 01-31", "At 09:00 on Sunday"),
        ("0 9 * * mon-fri/2", "01-13 01-15 01-18", "At 09:00 on Monday, Wednesday and Friday"),
        ("0 9 13-14 * TUE,THU", "01-12 01-13 01-14 01-19", "At 09:00 on days 13 and 14 of every month, and on Tuesday and Thursday"),
        ("0 9 L * *", "01-31 02-28 03-31", "At 09:00 on the last day of every month"),
        ("0 9 1,L * *", "01-31 02-01 02-28", "At 09:00 on day 1 of every month, and on the last day of every month"),
        ("0 9 * * 5L", "01-29 02-26 03-26", "At 09:00 on the last Friday of every month"),
        ("*/60 9 1 4/3 *", "04-01 07-01 10-01 04-01", "At 09:00 on day 1 of April, July and October"),
    ],
)  # fmt: skip
def test_five_field_cron(expression, days, words):
    scheduled = graph(f"using cron {expression} UTC")
    times = next_times(scheduled, at("12:00"), len(days.split()))
    assert " ".join(iso(time)[5:10] for time in times) == days
    assert in_words(scheduled.triggering.trigger) == f"{words} (UTC)"


@pytest.mark.parametrize(
    ("scheduled", "message"),
    [
        (graph("USING CRON 0 0 6 * * ? UTC"), "looks like Quartz cron"),
        (graph("USING CRON 0 6 * * MON"), "A time zone, such as UTC, must follow"),
        (graph("USING CRON 0 6 * * * Mars/Olympus"), "Mars/Olympus"),
        (graph("USING CRON 0 6 * * 7 UTC"), "must be 0 to 6"),
        (graph("USING CRON */0 6 * * * UTC"), "must be 1 or more"),
        (graph("USING CRON"), "needs 5 fields"),
        (graph("9 SECONDS"), "from 10 seconds to 8 days"),
        (graph("193 HOURS"), "from 10 seconds to 8 days"),
        (graph("1 DAY"), "is not a schedule"),
        (graph("{{ schedule }}"), "is a template"),
        (graph({"quartz_cron_expression": "0 0 6 * * ?"}), "must be text"),
        (graph(policy="NO_OVERLAPS"), "Did you mean “NO_OVERLAP”"),
        (graph(max_concurrent_runs=2), "Snowflake has no `max_concurrent_runs`"),
        (workflow(max_concurrent_runs=0), "from 1 to"),
        (job(platform="databuddy", continuous={"pause_status": "UNPAUSED"}), "no `continuous` trigger on DataBuddy"),
        (job(platform="airflow", schedule="@daily"), "does not simulate schedules on Airflow"),
    ],
)
def test_a_bad_schedule_has_no_calendar(scheduled, message):
    with pytest.raises(BadInputError, match=message):
        calendar_of(scheduled, plan())


@pytest.mark.parametrize("scheduled", [graph(), workflow()])
def test_what_only_databricks_has_is_refused(scheduled):
    with pytest.raises(BadInputError, match="no backfill"):
        calendar_of(scheduled, replace(plan(), backfill=Backfill(0, 1, 1, "day")))
    with pytest.raises(BadInputError, match="new_file"):
        calendar_of(scheduled, plan("09:10"))


@pytest.mark.parametrize(
    ("schedule", "policy", "is_found"),
    [
        ("90 S", None, True),
        ("90 S", "ALLOW_CHILD_OVERLAP", False),
        ("30 S", "ALLOW_CHILD_OVERLAP", True),
        ("30 S", "ALLOW_ALL_OVERLAP", False),
    ],
)
def test_the_check_for_skipped_runs_minds_the_policy(schedule, policy, is_found):
    found = [finding.rule for finding in trigger_findings(graph(schedule, policy))]
    assert found == ["schedule-shorter-than-run"] * is_found
