"""The checker against brute force."""

import re

import pytest
from check.brute_force import FAILURES, HANDLERS, above, every_run, run_of
from check.random_jobs import awkward, job_from, random_settings, shuffled
from check.sampling import for_random_jobs, studied
from msgspec.structs import replace

from webapp.check.behaviour import Behaviour
from webapp.check.checker import check
from webapp.check.fixes import fixed
from webapp.check.witness import Witnesses
from webapp.engine.simulate import simulate
from webapp.formats.scenarios import scenario_from_text, scenario_text


def endings(behaviour):
    """Each way that the circuit lets a run end, with an example of it."""
    circuit, seen = behaviour.circuit, []
    while example := circuit.example(*seen):
        parts = [behaviour.states, behaviour.took, {None: behaviour.results}]
        held = [[(key, name) for key, own in part.items() for name in own if example(own[name])] for part in parts]
        seen.append(-circuit.all(part[key][name] for part, own in zip(parts, held, strict=True) for key, name in own))
        [(_, result)] = held[2]
        yield (tuple(sorted(held[0])), tuple(sorted(held[1])), result), example


@for_random_jobs
def test_the_circuit_has_just_the_runs_that_the_simulator_has(number):
    job, runs, _ = studied(number)
    assert {ending for ending, _ in endings(Behaviour(job))} == {run.ending for run in runs}


def reads(task):
    texts = f"{task.settings.get('condition_task')} {task.settings.get('for_each_task')} {task.parameters}"
    return set(re.findall(r"tasks\.(\w+)\.values", texts))


def branches(task):
    return [(on.task_key, on.outcome) for on in task.depends_on if on.outcome]


def shows(rule, job, run, key, other):
    """Each rule's definition: whether this run shows it of a task, and of another if it is about two."""
    task, runs = job.tasks[key], key in run.started
    is_off = run.states[key] == "DISABLED"
    match rule:
        case "masked-failure":
            return run.unheard and run.failed(key)
        case "cleanup-can-be-excluded":
            return task.run_if == "ALL_DONE" and not runs and not is_off
        case "handler-misses-failure":
            is_watching = task.run_if == "AT_LEAST_ONE_FAILED" and not is_off
            return is_watching and not runs and run.failed(other) and other in above(job, key)
        case "handler-fires-on-ancestor":
            is_for_it = task.run_if in HANDLERS and set(job.parents[key]) == {other}
            return is_for_it and runs and run.states[other] == "UPSTREAM_FAILED"
        case "runs-without-its-input":
            return runs and other not in run.started and run.states[other] != "DISABLED" and other in reads(task)
        case "handler-on-untaken-branch":
            hangs = [outcome for parent, outcome in branches(task) if parent == other] == [run.outcomes.get(other)]
            return task.run_if in HANDLERS and hangs and not runs and not is_off
        case "outcomes-meant-as-or":
            taken = [parent for parent, outcome in branches(task) if run.outcomes.get(parent) == outcome]
            is_partly = 0 < len(taken) < len(branches(task))
            return task.run_if == "ALL_SUCCESS" and is_partly and run.states[key] == "EXCLUDED"


def of(rule, findings):
    return [finding for finding in findings if finding.rule == rule]


def named(rule, findings):
    return {key for finding in of(rule, findings) for key in (finding.task, *finding.affected)}


def showing(rule, job, runs):
    return {key for key in job.tasks if any(shows(rule, job, run, key, key) for run in runs)}


def live(runs):
    return set().union(*(run.started for run in runs))


@for_random_jobs
def test_each_masked_failure_is_in_one_finding_of_a_task_below_it(number):
    job, runs, findings = studied(number)
    masked = [(key, finding.task) for finding in of("masked-failure", findings) for key in finding.affected]
    assert sorted(key for key, _ in masked) == sorted(showing("masked-failure", job, runs))
    for key, mask in masked:
        assert key in above(job, mask)
        assert job.tasks[mask].run_if != "ALL_SUCCESS" or runs[0].states[mask] == "DISABLED"


@for_random_jobs
def test_tasks_that_never_run_or_may_not_are_grouped_under_the_topmost(number):
    job, runs, findings = studied(number)
    dead = {key for key, state in runs[0].states.items() if state != "DISABLED"} - live(runs)
    if dead:
        dead -= live(every_run(replace(job, tasks={k: replace(t, disabled=False) for k, t in job.tasks.items()})))
    cleanups = showing("cleanup-can-be-excluded", job, runs) & live(runs)
    for rule, keys in (("never-runs", dead), ("cleanup-can-be-excluded", cleanups)):
        assert named(rule, findings) == keys
        assert {each.task for each in of(rule, findings)} == {key for key in keys if not above(job, key) & keys}


@pytest.mark.parametrize(
    "rule",
    ["handler-misses-failure", "handler-fires-on-ancestor", "runs-without-its-input", "handler-on-untaken-branch"],
)
@for_random_jobs
def test_findings_about_two_tasks_name_just_the_pairs_that_show_them(rule, number):
    job, runs, findings = studied(number)
    pairs = {(key, other) for key in job.tasks for other in above(job, key)}
    found = {(each.task, other) for each in of(rule, findings) for other in each.affected or job.parents[each.task]}
    assert found == {pair for pair in pairs if any(shows(rule, job, run, *pair) for run in runs)}


@for_random_jobs
def test_outcome_edges_are_questioned_unless_one_branch_lies_inside_the_others(number):
    job, runs, findings = studied(number)

    def is_nested(task):
        taken = [{edge for edge in branches(task) if run.outcomes.get(edge[0]) == edge[1]} for run in runs]
        return any(all(len(each) == len(branches(task)) for each in taken if edge in each) for edge in branches(task))

    keys = showing("outcomes-meant-as-or", job, runs) & live(runs)
    assert named("outcomes-meant-as-or", findings) == {key for key in keys if not is_nested(job.tasks[key])}


def is_shown(finding, job, run):
    rule, key, affected = finding.rule, finding.task, finding.affected
    match rule:
        case "masked-failure":
            return any(shows(rule, job, run, each, None) for each in affected)
        case "never-runs":
            return key not in run.started
        case "handler-misses-failure":
            is_handled = any(job.tasks[each].run_if in HANDLERS for each in run.started)
            is_missed = any(shows(rule, job, run, key, each) for each in affected)
            return is_missed and is_handled == (finding.severity == "info")
    return shows(rule, job, run, key, (*affected, *job.parents[key], None)[0])


BEHAVIOUR = (
    *("masked-failure", "never-runs", "cleanup-can-be-excluded", "runs-without-its-input", "outcomes-meant-as-or"),
    *("handler-misses-failure", "handler-fires-on-ancestor", "handler-on-untaken-branch"),
)


def compares_a_state_with_the_parameter(job):
    """Such an If/else has no one outcome when left alone, so there the checker counts changes of the parameter."""
    texts = [task.condition.left + task.condition.right for task in job.tasks.values() if task.condition]
    return any("result_state" in text and "parameters" in text for text in texts)


@for_random_jobs
def test_each_scenario_shows_its_finding_and_none_smaller_does(number):
    job, runs, findings = studied(number)
    counted = 1 if compares_a_state_with_the_parameter(job) else 2
    for finding in (each for each in findings if each.rule in BEHAVIOUR):
        shown = run_of(job, finding.scenario)
        assert is_shown(finding, job, shown), finding
        assert not any(script.outcome for script in finding.scenario.tasks.values()), finding
        assert shown.ending in {run.ending for run in runs}, finding
        assert shown.size[:counted] == min(run.size for run in runs if is_shown(finding, job, run))[:counted], finding


@for_random_jobs
def test_what_rests_on_an_assumption_changes_with_it(number):
    job, _, findings = studied(number)
    for finding in of("rests-on-assumption", findings):
        readings = ((), ("untaken-default", "untaken-and-failed", "leaves-that-take-part"))
        runs = [run_of(job, replace(finding.scenario, other_readings=each)) for each in readings]
        assert runs[0].states != runs[1].states if finding.task else runs[0].ending != runs[1].ending


@for_random_jobs
def test_each_fix_gives_a_valid_job_without_its_finding(number):
    job, _, findings = studied(number)
    for finding in (each for each in findings if each.fix):
        after = check(job_from(fixed(job, finding.fix).settings))
        assert finding.id not in {each.id for each in after}, finding
        if finding.rule == "masked-failure":
            assert not set(finding.affected) & {key for each in of(finding.rule, after) for key in each.affected}


@for_random_jobs
def test_the_order_of_tasks_and_edges_changes_nothing(number):
    assert check(job_from(shuffled(random_settings(number), number))) == studied(number)[2]


@for_random_jobs
def test_any_run_of_an_awkward_job_can_be_staged(number):
    job = job_from(awkward(random_settings(number), number))
    behaviour = Behaviour(job)
    is_hindered = job.timeout or any(task.worker.max_retries < 0 for task in job.tasks.values())
    for (ending, example), _ in zip(endings(behaviour), range(8), strict=False):
        witness = Witnesses(behaviour).confirmed(example)
        assert witness.replays or is_hindered
        if witness.replays:
            trace = simulate(job, scenario_from_text("scenario", scenario_text(witness.scenario)))
            states = {event.task: event.state for event in trace.events if event.task and event.iteration is None}
            assert (states, trace.result) == (dict(ending[0]), ending[2])
    for finding in check(job):
        assert not finding.scenario or simulate(job, scenario_from_text("scenario", scenario_text(finding.scenario)))


def test_the_random_jobs_reach_every_rule_and_need_several_failures():
    findings = [(job, each) for job in (job_from(random_settings(n)) for n in range(200)) for each in check(job)]
    assert {each.rule for _, each in findings} >= {*BEHAVIOUR, "rests-on-assumption"}
    shown = [run_of(job, each.scenario) for job, each in findings if each.rule in BEHAVIOUR]
    assert any(len(run.made_to_fail) > 1 for run in shown)
    assert any(run.turned and set(run.states.values()) & set(FAILURES) for run in shown)
