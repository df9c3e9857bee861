"""The checker against brute force, on the other platforms."""

import os
import re
from collections import defaultdict
from functools import cache

import pytest
from check.brute_force import above
from check.every_order import every_run, run_of
from check.platform_jobs import PLATFORMS, platform_settings
from check.random_jobs import job_from, shuffled
from check.test_findings_are_exact import endings, named, of

from webapp.check.asking import can_succeed_while_failed, single_failures, when_runs
from webapp.check.behaviour import Behaviour
from webapp.check.checker import check
from webapp.check.fixes import fixed
from webapp.check.inputs import Inputs
from webapp.check.witness import Witnesses

JOBS = int(os.environ.get("DAGPLAY_RANDOM_JOBS", "200")) * 3 // 10
FOR_ANY = {"AT_LEAST_ONE_FAILED", "ALL_DONE_AT_LEAST_ONE_FAILED", "ONE_FAILED", "one_failed"}
CLEANUPS = {"ALL_DONE", "all_done", "all_done_setup_success"}
_MOST_SKIPPING = 4

pytestmark = pytest.mark.parametrize("platform", PLATFORMS)


@cache
def studied(platform):
    """Each job, its runs with no self-skip, and its findings."""
    jobs = [job_from(platform_settings(platform, number)) for number in range(JOBS)]
    return [(job, every_run(job, in_every_order=platform != "snowflake"), check(job)) for job in jobs]


@cache
def asked(platform):
    """Each job with all its runs. With self-skips, only small jobs can be run through."""
    if platform != "airflow":
        return [(job, runs) for job, runs, _ in studied(platform)]
    return [(job, every_run(job, self_skips=True)) for job, *_ in studied(platform) if len(job.tasks) <= _MOST_SKIPPING]


def test_the_circuit_has_just_the_runs_that_the_simulator_has_and_each_can_be_staged(platform):
    cases = [(job, runs, False) for job, runs, _ in studied(platform)]
    cases += [(job, runs, True) for job, runs in asked(platform) if platform == "airflow"]
    for job, runs, self_skips in cases:
        behaviour = Behaviour(job, Inputs(job, self_skips=self_skips))
        examples, witnesses = dict(endings(behaviour)), Witnesses(behaviour)
        assert examples.keys() == {run.ending for run in runs}, job.settings
        for ending, example in examples.items():
            assert run_of(job, witnesses.confirmed(example).scenario).ending == ending, job.settings


def failing(run):
    return {key for key, state in run.states.items() if state == "FAILED"}


def is_unheard(job, run):
    return run.result == "SUCCESS" and not any(
        job.tasks[key].run_if in ("one_failed", "all_failed") for key in run.started
    )


def by_order(runs):
    """The states that each task can end in, in runs that differ only in their durations."""
    states = defaultdict(set)
    for run in runs:
        for key, state in run.states.items():
            states[key, run.inputs].add(state)
    return {key for (key, _), each in states.items() if len(each) > 1}


def is_plain(job, key):
    """It takes part, and has no more to its condition than a name."""
    task = job.tasks[key]
    return task.depends_on and not (task.when or task.disabled or task.run_if == "ADVANCED")


def test_findings_name_just_the_tasks_that_some_run_shows(platform):
    for job, runs, findings in studied(platform):
        live = set().union(*(run.started for run in runs))
        masked = {key for run in runs if is_unheard(job, run) for key in failing(run)}
        assert {key for each in of("masked-failure", findings) for key in each.affected} == masked, job.settings
        missed = {
            (key, other)
            for key, task in job.tasks.items()
            for run in runs
            if task.run_if in FOR_ANY and is_plain(job, key) and key not in run.started
            for other in failing(run) & above(job, key)
        }
        misses = [each for each in of("handler-misses-failure", findings) if is_plain(job, each.task)]
        assert {(each.task, other) for each in misses for other in each.affected} == missed, job.settings
        for miss in of("handler-misses-failure", findings):
            unseen = {other for run in runs if miss.task not in run.started for other in failing(run)}
            assert set(miss.affected) <= unseen, job.settings
        dead = named("never-runs", findings)
        assert not dead & live, job.settings
        if platform != "airflow" and not of("when-names-no-task", findings):
            assert dead == job.tasks.keys() - live or any(task.disabled for task in job.tasks.values()), job.settings
        idle = {key for run in runs if run.started for key in live - run.started if job.tasks[key].run_if in CLEANUPS}
        told = named("cleanup-can-be-excluded", findings)
        assert {key for key in idle ^ told if is_plain(job, key)} == set(), job.settings
        ordered, told = by_order(runs), dead | named("join-skipped-after-branch", findings)
        assert named("order-decides", findings) <= ordered, job.settings
        topmost = {key for key in ordered - told if not above(job, key) & ordered}
        assert topmost <= named("order-decides", findings), job.settings


def test_a_task_that_a_self_skip_can_start_is_not_called_dead(platform):
    for job, runs in asked(platform):
        assert not named("never-runs", check(job)) & set().union(*(run.started for run in runs)), job.settings


def shows(finding, job, run):
    key, states, is_failing = finding.task, run.states, bool(failing(run) & set(finding.affected))
    match finding.rule:
        case "masked-failure":
            return is_unheard(job, run) and is_failing
        case "handler-misses-failure":
            return key not in run.started and is_failing
        case "runs-below-failure":
            is_told = f" is then only {'Excluded' if job.platform == 'databuddy' else 'skipped'}".lower()
            is_below = any(states[each] in ("EXCLUDED", "NOT_SCHEDULED") for each in job.parents[key])
            return key in run.started and is_failing and is_below and is_told in finding.message.lower()
        case "handler-fires-on-ancestor":
            return key in run.started and states[job.parents[key][0]] == "UPSTREAM_FAILED"
        case "never-runs" | "cleanup-can-be-excluded" | "handler-on-untaken-branch" | "join-skipped-after-branch":
            return key not in run.started
    return None


def test_each_scenario_shows_its_finding(platform):
    for job, runs, findings in studied(platform):
        for finding in (each for each in findings if each.scenario):
            shown = run_of(job, finding.scenario)
            assert shown.ending in {run.ending for run in runs}, (finding, job.settings)
            assert shows(finding, job, shown) is not False, (finding, job.settings)
            if finding.rule in ("masked-failure", "handler-fires-on-ancestor"):
                fewest = min(len(run.failing) for run in runs if shows(finding, job, run))
                assert len(shown.failing) == fewest, (finding, job.settings)


def test_each_fix_gives_a_valid_job_without_its_finding(platform):
    for job, _, findings in studied(platform):
        for finding in (each for each in findings if each.fix):
            after = check(job_from(fixed(job, finding.fix).settings))
            assert finding.id not in {each.id for each in after}, (finding, job.settings)
            assert len(of("invalid-job", after)) <= len(of("invalid-job", findings)), (finding, job.settings)


def test_the_order_of_tasks_and_edges_changes_nothing(platform):
    for number, (job, _, findings) in enumerate(studied(platform)):
        settings = job.settings | {"tasks": [{"depends_on": []} | task for task in job.settings["tasks"]]}
        assert check(job_from(shuffled(settings, number))) == findings, job.settings


def holds(part, job, key, run):
    """Reads the answer's own words. None for those on values, picks and orders, which a run's ending does not tell."""
    keys = above(job, key) if part.startswith("nothing above") else re.findall(r"\b[A-H]\b", part)
    if " comes out " in part:
        return (keys[0], part.split()[-1]) in run.ending[1]
    if not (verb := re.search(r"fails?$|skips? (itself|themselves)$", part)):
        return None
    happened = [each in (failing(run) if verb[0].startswith("fail") else run.skipping) for each in keys]
    if re.search("^none of|^nothing|does not", part):
        return not any(happened)
    return (any if " or " in part else all)(happened)


def test_answers_agree_with_every_run(platform):
    for job, runs in asked(platform):
        key = list(job.tasks)[-1]
        answer, starts = when_runs(job, key), {key in run.started for run in runs}
        assert ("never runs" in answer.verdict, "every run" in answer.verdict) == (starts == {False}, starts == {True})
        shown = {each.label.startswith("It runs"): key in run_of(job, each.scenario).started for each in answer.shown}
        assert shown == {each: each for each in starts}, job.settings
        for run in runs if answer.lines else ():
            parts = [[holds(part, job, key, run) for part in line.split(", and ")] for line in answer.lines]
            is_listed = (key in run.started) != ("unless" in answer.verdict)
            assert is_listed or not any(map(all, parts)), (answer, job.settings)
            assert not is_listed or any(False not in each for each in parts) or "more ways" in answer.verdict, answer
        key = list(job.tasks)[1]
        succeeds = any(run.result == "SUCCESS" and key in failing(run) for run in runs)
        assert can_succeed_while_failed(job, key).verdict.startswith("Yes") == succeeds, job.settings


def test_the_heat_map_has_the_results_of_each_lone_failure(platform):
    for job, runs, _ in studied(platform):
        blasts = single_failures(job).blasts
        for key in job.tasks:
            alone = [run for run in runs if key in failing(run) and run.failing <= {key}]
            assert set(blasts[key].results if key in blasts else ()) == {run.result for run in alone}, job.settings
            stopped = {each for run in alone for each, state in run.states.items() if state == "UPSTREAM_FAILED"}
            idle = {each for run in alone for each in job.tasks if each not in run.started and key in above(job, each)}
            handled = {each for each in stopped if job.tasks[each].run_if == "ADVANCED"}
            assert not alone or len(stopped & idle - handled) <= blasts[key].count <= len(idle), job.settings
