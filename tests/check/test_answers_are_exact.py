"""Ask against brute force."""

import re
from random import Random

from check.brute_force import HANDLERS, above, run_of, side_by_side
from check.random_jobs import edited, job_from, random_settings
from check.sampling import for_random_jobs, studied

from webapp.check.asking import can_succeed_while_failed, differences, single_failures, when_runs


def asked_of(job, number):
    return Random(number).sample(sorted(job.tasks), 2)


def holds(line, job, key, run):
    """Reads the answer's own words."""

    def part_holds(part):
        keys = re.findall(r"\b[a-j]\b", part)
        if part == "nothing above it fails":
            return not any(map(run.failed, above(job, key)))
        if " comes out " in part:
            return run.outcomes.get(keys[0]) == part.split()[-1]
        if part.startswith("none of") or part.endswith("does not fail"):
            return not any(map(run.failed, keys))
        assert part.endswith(("fails", "fail"))
        return (any if " or " in part else all)(map(run.failed, keys))

    return all(map(part_holds, line.split(", and ")))


@for_random_jobs
def test_when_a_task_runs(number):
    job, runs, _ = studied(number)
    for key in asked_of(job, number):
        answer, starts = when_runs(job, key), [key in run.started for run in runs]
        listed = [any(holds(line, job, key, run) for line in answer.lines) for run in runs]
        assert ("never runs" in answer.verdict) == (not any(starts))
        assert ("in every run" in answer.verdict) == all(starts)
        if "unless" in answer.verdict:
            assert listed == [not each for each in starts]
        elif "exactly" in answer.verdict:
            assert listed == starts
        else:
            assert all(each for each, is_listed in zip(starts, listed, strict=True) if is_listed)
        shown = {each.label.startswith("It runs"): key in run_of(job, each.scenario).started for each in answer.shown}
        assert shown == {each: each for each in starts}


@for_random_jobs
def test_whether_the_run_can_succeed_while_a_task_failed(number):
    job, runs, _ = studied(number)
    for key in asked_of(job, number):
        answer, failing = can_succeed_while_failed(job, key), [run for run in runs if run.failed(key)]
        succeeds = {run.result.startswith("SUCCESS") for run in failing}
        assert answer.verdict.startswith("Yes") == (True in succeeds)
        assert ("cannot end Failed" in answer.verdict) == (not failing)
        assert ("nobody hears" in " ".join(answer.lines)) == any(run.unheard for run in failing)
        shown = [run_of(job, each.scenario) for each in answer.shown]
        assert all(run.failed(key) for run in shown)
        assert {run.result.startswith("SUCCESS") for run in shown} == succeeds


@for_random_jobs
def test_what_each_failure_takes_with_it(number):
    job, runs, _ = studied(number)
    asked = asked_of(job, number)[0]
    heat = single_failures(job, asked)
    for key in job.tasks:
        alone = [run for run in runs if run.failed(key) and run.made_to_fail <= {key}]
        assert (key in heat.blasts) == bool(alone)
        below = [each for each in job.tasks if key in above(job, each)]
        taken = {each for each in below for run in alone if run.states[each] == "UPSTREAM_FAILED"}
        if alone:
            assert (heat.blasts[key].count, set(heat.blasts[key].results)) == (len(taken), {r.result for r in alone})
        if alone and key == asked:
            fired = {each for run in alone for each in run.started if job.tasks[each].run_if in HANDLERS}
            assert (set(heat.taken), set(heat.handlers)) == (taken, fired.intersection(below))
            assert run_of(job, heat.scenario).ending in {run.ending for run in alone}


@for_random_jobs
def test_where_two_versions_differ(number):
    settings = random_settings(number)
    jobs = job_from(settings), job_from(edited(settings, number))
    answer = differences(*jobs)
    pairs = [[run.states | {None: run.result} for run in runs] for runs in side_by_side(*jobs)]
    assert set(answer.differing) == {key for old, new in pairs for key in old if old[key] != new[key]}
    assert bool(answer.shown) == bool(answer.differing)
    for each in answer.shown:
        ends = [run.states | {None: run.result} for run in map(run_of, jobs, each.scenarios)]
        assert ends in pairs
        assert ends[0][each.subject] == each.ends[0] != each.ends[1] == ends[1][each.subject]
