"""The findings and answers of the other platforms, on jobs that people write."""

import re
from pathlib import Path

import pytest
from check.every_order import run_of
from check.platform_twins import (
    IF,
    JOIN,
    LOAD,
    LOADS,
    PATHS,
    PICK,
    PLATFORM_TWINS,
    airflow,
    databuddy,
    failed,
    has_data,
    on,
    returns,
    snowflake,
)
from check.random_jobs import job_from

from webapp.check.asking import can_succeed_while_failed, differences, single_failures, when_runs
from webapp.check.behaviour import Behaviour
from webapp.check.checker import check
from webapp.check.fixes import fixed
from webapp.check.inputs import Inputs
from webapp.check.ties import tied
from webapp.check.witness import Witnesses, smallest_of
from webapp.formats.opening import open_unjudged
from webapp.formats.source import job_of, with_settings
from webapp.model.errors import BadInputError
from webapp.model.scenario import Scenario, Script

ORDERS = Path(__file__).parents[1] / "formats" / "snowflake_files" / "orders.sql"
FAILS = Script(attempts=("fail",))


def of(rule, job):
    return [finding for finding in check(job) if finding.rule == rule]


def mended(job, finding):
    return job_from(fixed(job, finding.fix).settings)


@pytest.mark.parametrize(("platform", "rule"), PLATFORM_TWINS)
def test_a_fault_is_found_and_its_sound_twin_has_no_finding(platform, rule):
    words, faulty, sound = PLATFORM_TWINS[platform, rule]
    [finding] = of(rule, faulty)
    assert words in finding.message
    assert [each.rule for each in check(sound) if each.severity != "info"] == []
    assert not finding.fix or not of(rule, mended(faulty, finding))


def test_the_alert_of_the_orders_script_misses_failures_until_it_is_fixed():
    [source] = open_unjudged(str(ORDERS), None, None).sources
    job = job_of(source)
    [finding] = check(job)
    assert (finding.rule, finding.task, finding.severity) == ("handler-misses-failure", "ALERT", "warning")
    assert set(finding.affected) == {"ORDERS_START", "CHECK_VOLUME", "LOAD_FULL", "Load Delta"}
    assert "ALERT" not in run_of(job, finding.scenario).started
    after = job_of(with_settings(source, fixed(job, finding.fix).settings))
    assert check(after) == []
    for key, value in (*((key, "FULL") for key in ("ORDERS_START", "LOAD_FULL", "PUBLISH")), ("Load Delta", "DELTA")):
        scripts = {"CHECK_VOLUME": Script(return_value=value), key: FAILS}
        assert "ALERT" in run_of(after, Scenario(tasks=scripts)).started
    assert "ALERT" not in run_of(after, Scenario()).started


@pytest.mark.parametrize(
    ("when", "words", "fix"),
    [
        (returns("etl.root", "x"), "the name must be bare", "Write 'ROOT'"),
        (failed("load"), "ASKS fails whenever it is judged", "Write 'LOAD'"),
        (returns("LOAD", "x"), "which is not upstream of it.", None),
        (returns("ROTO", "x"), "there is no such task", None),
    ],
)
def test_a_name_that_misses_is_one_finding_that_says_why(when, words, fix):
    job = snowflake(LOAD, on("ASKS", "ROOT", when=when))
    [finding] = check(job)
    assert words in finding.message
    assert (finding.fix and finding.fix.label) == fix
    assert not fix or not of(finding.rule, mended(job, finding))


def test_a_state_that_is_read_too_early_is_shown_as_not_executed():
    job = snowflake(LOAD, on("WAIT", "ROOT"), on("ALERT", "WAIT", when=failed("LOAD")))
    [finding] = check(job)
    failing = Script(tasks={"LOAD": FAILS}).over(Script(tasks=finding.scenario.tasks)).tasks
    assert "ALERT" not in run_of(job, Scenario(tasks=failing)).started
    assert "ALERT" in run_of(job, when_runs(job, "ALERT").shown[0].scenario).started


def test_a_when_that_cannot_hold_is_named_as_the_cause():
    [finding] = check(snowflake(on("LOAD", "ROOT", when=f"{returns('ROOT', 'a')} AND {returns('ROOT', 'b')}")))
    assert "its WHEN is never TRUE" in finding.message


@pytest.mark.parametrize("state", ["FAILURE", "failed", "UPSTREAM_FAILED"])
def test_a_state_that_does_not_exist_is_named_as_the_cause(state):
    [finding] = check(snowflake(on("ALERT", "ROOT", when=failed("ROOT").replace("FAILED", state))))
    assert f"is `'{state}'`: the states are SUCCEEDED, FAILED, SKIPPED, CANCELLED and NOT_EXECUTED." in finding.message


def test_a_real_state_is_not_called_unknown():
    [finding] = check(snowflake(on("ALERT", "ROOT", when=failed("ROOT"), run_if="ALL_SUCCEEDED")))
    assert finding.message.endswith("when its parents allow it to run.")


def test_a_join_below_a_fallback_is_told_which_condition_carries_on():
    tasks = LOAD, on("BACKUP", "LOAD", run_if="AT_LEAST_ONE_FAILED")
    [finding] = of("never-runs", snowflake(*tasks, on("NEXT", "LOAD", "BACKUP")))
    assert finding.message.endswith("If BACKUP stands in for LOAD, use At least one succeeded.")
    advised = snowflake(*tasks, on("NEXT", "LOAD", "BACKUP", run_if="AT_LEAST_ONE_SUCCEEDED"))
    assert "NEXT" in run_of(advised, Scenario(tasks={"LOAD": FAILS})).started


def test_an_advanced_handler_is_told_which_state_it_leaves_out():
    alert = {"task_key": "alert", "run_if": "ADVANCED", "depends_on": [{"task_key": "load", "states": ["FAILED"]}]}
    [finding] = of("handler-misses-failure", databuddy(on("fetch"), on("load", "fetch"), alert))
    assert (
        finding.message == "If fetch fails, alert may not run: load is then Upstream Failed, which it does not allow."
    )


def test_a_cleanup_that_does_not_wait_is_given_the_rule_that_does():
    job = airflow(on("load"), on("tidy", "load", run_if="always"), on("publish", "load"))
    [finding] = check(job)
    assert mended(job, finding).tasks["tidy"].run_if == "all_done"


def test_a_task_that_hides_failures_in_two_ways_is_told_of_both():
    [finding] = check(airflow(on("fetch"), on("load", "fetch"), on("tidy", "load", run_if="one_done")))
    assert "fetch or load fails, the run can end success, because tidy can still run or be skipped" in finding.message


def test_a_join_that_is_skipped_even_when_it_is_picked():
    job = airflow(*PICK[:2], on("join", "pick", "full"))
    [finding] = of("join-skipped-after-branch", job)
    assert finding.message.startswith("join is skipped even when pick picks it")
    assert "join" in run_of(mended(job, finding), finding.scenario).started


def test_a_task_that_only_a_self_skip_starts_is_not_dead():
    assert check(airflow(on("load"), on("idle", "load", run_if="all_skipped"), on("publish", "load"))) == []


def test_no_finding_speaks_of_what_the_platform_lacks():
    texts = [f"{each.title} {each.message}" for _, job, _ in PLATFORM_TWINS.values() for each in check(job)]
    assert not re.search(r"notification|Run if|Databricks|If/else|Upstream failed|Disabled", " ".join(texts))


def test_answers_name_return_values_picks_and_self_skips():
    assert when_runs(snowflake(*LOADS), "FULL").lines == ("ROOT does not fail, and ROOT returns `FULL`",)
    assert when_runs(airflow(*PICK), "full").lines == ("pick picks full",)
    assert when_runs(airflow(on("a"), on("b", "a", run_if="none_skipped")), "b").lines == ("a skips itself",)


def test_a_skip_that_comes_first_hides_a_failure():
    job = airflow(on("a"), on("b"), on("join", "a", "b"))
    answer = can_succeed_while_failed(job, "a")
    run = run_of(job, answer.shown[0].scenario)
    assert (run.states, run.result) == ({"a": "FAILED", "b": "EXCLUDED", "join": "EXCLUDED"}, "SUCCESS")


def test_an_order_that_cannot_come_about_is_not_reported():
    """The skip is known as soon as the branch ends, and so before its other path can fail."""
    job = airflow(IF, *PATHS, on("join", "full", "delta"))
    behaviour = Behaviour(job, Inputs(job, self_skips=False))
    assert not behaviour.circuit.example(behaviour.failed("full"), behaviour.is_in("join", "UPSTREAM_FAILED"))


def test_beyond_the_timed_tasks_an_order_is_still_staged():
    chain = [on(f"t{n}", *[f"t{n - 1}"] * bool(n)) for n in range(60)]
    job = airflow(*chain, on("pick", "t59", branch_task={}), *PICK[1:], on("other", "t59"), on("join", "full", "other"))
    [finding] = of("masked-failure", job)
    run = run_of(job, finding.scenario)
    assert (run.states["other"], run.result) == ("FAILED", "SUCCESS")


def test_a_finding_says_so_when_a_threshold_gets_in_the_way_of_its_replay():
    late = {"thresholds": {"completion_time": {"timeout_seconds": 100}}}
    job = databuddy(on("load"), on("build", "load", **late), on("alert", "build", run_if="ONE_FAILED"))
    [finding] = of("handler-fires-on-ancestor", job)
    assert "The replay goes another way" in finding.message


def test_the_heat_map_counts_what_a_failure_skips():
    heat = single_failures(snowflake(LOAD, on("PUBLISH", "LOAD"), on("TIDY", "LOAD", run_if="ALL_DONE")), "ROOT")
    assert (heat.taken, heat.ends) == (("LOAD", "PUBLISH"), ("EXCLUDED",))


def test_a_task_that_its_branch_would_skip_anyway_is_not_blamed_on_a_failure():
    job = databuddy(IF, on("other"), on("full", "if:true", "other"), on("tidy", "full", run_if="NONE_FAILED"))
    assert not of("runs-below-failure", job)


def test_versions_on_two_platforms_are_refused():
    with pytest.raises(BadInputError, match="That one is for Airflow and this one for DataBuddy"):
        differences(airflow(on("a")), databuddy(on("a")))


def test_a_return_value_can_stand_for_an_outcome_on_another_platform():
    paths = on("full", "if", when=returns("if", "true")), on("delta", "if", when=returns("if", "false"))
    returning = job_from(
        {"platform": "snowflake", "tasks": [on("if"), *paths, on("join", "full", "delta", run_if="NONE_FAILED")]}
    )
    jobs = airflow(IF, *PATHS, on("join", "full", "delta", **JOIN)), returning
    inputs = Inputs(*jobs)
    sides = [Behaviour(job, inputs) for job in jobs]
    differs = {key: inputs.circuit.differ(*(side.started[key] for side in sides)) for key in returning.tasks}
    assert list(inputs.circuit.examples(differs, tied(*sides))) == ["join"]
    found = smallest_of([Witnesses(side) for side in sides], inputs.circuit.both(tied(*sides), differs["join"]))
    assert [each.scenario for each in found] == [Scenario(tasks={"if": FAILS})] * 2


def test_a_task_that_fails_with_no_help_is_not_said_to_fail_when_nothing_fails():
    answer = can_succeed_while_failed(snowflake(on("LOAD", "ROOT", when=returns("root", "x"))), "LOAD")
    assert [each.label for each in answer.shown] == ["It fails when nothing is made to fail"]
    assert answer.lines[0].startswith("LOAD ended Failed, because its WHEN is in error")
    assert when_runs(snowflake(LOAD), "LOAD").shown[0].label == "It runs when nothing fails"


@pytest.mark.parametrize(
    ("when", "missed"),
    [
        (failed("LOAD"), ("ROOT", "COPY")),
        ("SYSTEM$PREDECESSORS_STATE('AT_LEAST_ONE_FAILED') AND TRUE", ("ROOT", "COPY")),
        (f"{failed('LOAD')} OR {failed('ROOT')}", ("COPY",)),
        (failed("ROOT"), None),
        ("SYSTEM$TASK_COMPLETION_STATE('LOAD') <> 'SUCCEEDED'", None),
        (f"{failed('LOAD')} AND {has_data('S')}", None),
    ],
)
def test_a_handler_by_its_when_alone_misses_what_stops_the_task_that_it_watches(when, missed):
    job = snowflake(on("COPY", "ROOT"), on("LOAD", "COPY"), on("ALERT", "LOAD", when=when))
    findings = of("handler-misses-failure", job)
    assert [each.affected for each in findings] == [missed] * bool(missed)
    for finding in findings:
        run = run_of(job, finding.scenario)
        assert "LOAD is then only Skipped" in finding.message
        assert (len(run.failing & set(missed)), "ALERT" in run.started) == (1, False)


@pytest.mark.parametrize(
    ("whens", "own", "named"),
    [
        (["S", "T", ""], {}, "A and B"),
        (["S", "T", "U"], {}, "A, B and C"),
        (["S", "S", ""], {"when": has_data("T")}, None),
        (["S", "S T", "S T U"], {}, None),
        (["S", "T", ""], {"run_if": "ALL_SUCCEEDED"}, None),
    ],
)
def test_a_join_is_told_of_only_if_it_chose_no_condition_and_its_streams_can_take_turns(whens, own, named):
    gates = ({"when": " AND ".join(map(has_data, each.split()))} if each else {} for each in whens)
    job = snowflake(*(on(key, "ROOT", **gate) for key, gate in zip("ABC", gates, strict=True)), on("J", *"ABC", **own))
    findings = of("join-needs-every-stream", job)
    assert [each.message.partition(" all to succeed")[0] for each in findings] == [f"J needs {named}"] * bool(named)
    for finding in findings:
        assert "J" not in run_of(job, finding.scenario).started
        assert "J" in run_of(mended(job, finding), finding.scenario).started
