"""Questions made from a moment of a replay."""

import json
import re
from random import Random

import pytest
from engine.random_runs import wild_run
from learn.examiner import FAILS, label
from msgspec.structs import replace

from webapp.engine.platforms import rules_for
from webapp.engine.result import result_of
from webapp.engine.rules import Grade
from webapp.engine.simulate import simulate
from webapp.formats.cases import differences
from webapp.formats.samples import samples
from webapp.formats.scenarios import scenario_from_text
from webapp.formats.snapshot import Member, linked
from webapp.formats.source import Source, SourceFile, jobs_in
from webapp.learn.from_replay import question_at
from webapp.model.errors import BadInputError
from webapp.model.job import Condition, Task
from webapp.model.scenario import Intervention, Repair, Scenario, Script


def snapshot_of(*tasks):
    """Each task is its key, its parents and any further settings."""
    listed = [
        {"task_key": key, "depends_on": [{"task_key": on} for on in parents.split()], **(more[0] if more else {})}
        for key, parents, *more in tasks
    ]
    return (Member(Source((SourceFile("job.json", json.dumps({"tasks": listed})),), "0")),)


JOB = snapshot_of(
    ("load", "", {"notebook_task": {"notebook_path": "/load"}}),
    ("clean", "load"),
    ("report", "clean"),
    ("alert", "clean", {"run_if": "AT_LEAST_ONE_FAILED"}),
)
BROKEN = Scenario(tasks={"load": FAILS})


def answer(question):
    return question.options[question.answer[0]].text


def check(question, job=None):
    """The answer is what the question's own replay shows, and only the pause stands before it."""
    job, scenario = job or linked(question.snapshot), scenario_from_text("scenario", question.scenario)
    trace = simulate(job, scenario)
    result = result_of(trace, job, rules_for(job.platform, scenario.other_readings))
    state = question.options[question.answer[0]].state
    if question.kind == "next":
        repair = trace.events[question.pause].repair
        own = [
            (step, event.state)
            for step, event in enumerate(trace.events)
            if (event.task, event.scope, event.repair) == (question.task, (), repair)
        ]
        assert state == (own[0][1] if own else "BLOCKED")
        assert not own or own[0][0] > question.pause
    else:
        assert answer(question) == label(result["tasks"][question.task]["state"] if question.task else result["result"])
    assert len({option.state for option in question.options}) == len(question.options) == 4
    assert rules_for().grade(question.rules[:1]) != Grade.ASSUMED
    assert question.level in (1, 2, 3)
    tasks = question.expect.get("tasks", {})
    tasks = {key: {"state": fields} if isinstance(fields, str) else fields for key, fields in tasks.items()}
    assert differences(question.expect | {"tasks": tasks}, result) == []


@pytest.mark.parametrize("name", samples())
def test_every_step_of_every_sample_gives_a_question(name):
    sample = samples()[name]
    (file,) = sample.source.files
    jobs = sorted(jobs_in(file), key=lambda job: job.key != sample.source.job)
    calls = tuple((job_id, position) for position, job in enumerate(jobs) for job_id in job.ids)
    snapshot = tuple(Member(Source((file,), job.key), calls) for job in jobs)
    job = linked(snapshot)
    selections = [None, *job.tasks]
    for scenario in sample.scenarios.values():
        for step in range(len(simulate(job, scenario).events)):
            check(question_at(snapshot, scenario, step, selections[step % len(selections)] if step % 2 else None))


TOLD = {
    "fails? for good": FAILS,
    "times? out for good": Script(attempts=("hang",)),
    "never ends?": Script(attempts=("hang",)),
    "(?:is|are) canceled": Script(cancel_at=0),
    "comes? out true": Script(outcome="true"),
    "comes? out false": Script(outcome="false"),
}


def worked_out(question, job, scenario):
    """The run as a reader would rebuild it, from no more than the graph and the givens."""
    scripts, tasks = {}, {}
    for line in question.givens:
        for phrase, script in TOLD.items():
            if told := re.fullmatch(f"(.*) {phrase}\\.", line):
                scripts |= dict.fromkeys(re.split(", | and ", told[1]), (script, "out for" in line))
    for key, task in job.tasks.items():
        script, times_out = scripts.get(key, (Script(), False))
        condition = task.condition and Condition("EQUAL_TO", "1", "1")
        kind = "condition_task" * bool(condition)
        tasks[key] = Task(
            key, kind, task.depends_on, task.run_if, task.disabled, timeout=9 * times_out, condition=condition
        )
        scripts[key] = script
    bare = replace(job, tasks=tasks, timeout=0)
    return result_of(simulate(bare, Scenario(only=scenario.only, tasks=scripts)), bare, rules_for())


def test_any_run_gives_a_question_that_its_givens_answer_or_is_refused(monkeypatch):
    rebuilt = 0
    for seed in range(300):
        rng = Random(seed)
        job, scenario = wild_run(rng)
        if seed % 3 == 0:
            struck = Intervention(rng.randrange(8), rng.choice(("fail", "cancel")), rng.choice(list(job.tasks)))
            scenario = replace(scenario, interventions=(struck,))
        monkeypatch.setattr("webapp.learn.from_replay.linked", lambda _, job=job: job)
        try:
            question = question_at(
                (), scenario, rng.choice((0, 999, rng.randrange(30))), rng.choice([None, *job.tasks])
            )
        except BadInputError:
            continue
        check(question, job)
        if not question.pause and "while tasks are still going" not in " ".join(question.givens):
            result, rebuilt = worked_out(question, job, scenario), rebuilt + 1
            task = result["tasks"].get(question.task, {"state": result["result"], "attempts": 0})
            state = "RUNNING" if question.kind == "next" and task["attempts"] else task["state"]
            assert state == question.options[question.answer[0]].state, seed
    assert rebuilt > 50


def test_a_selected_blocked_task_is_asked_about_with_what_is_still_to_happen_above_it():
    question = question_at(JOB, BROKEN, 1, "report")
    assert (question.task, question.pause, answer(question)) == (
        "report",
        1,
        "It ends Upstream failed without starting",
    )
    assert question.givens[0] == "load fails for good."


def test_what_the_picture_shows_is_not_told_again():
    question = question_at(JOB, BROKEN, 2, "clean")
    assert (question.givens, question.prompt) == ((), "The replay has stopped. What does clean do now?")


def test_with_no_selection_the_handler_is_more_interesting_than_the_next_plain_task():
    question = question_at(JOB, BROKEN, 1, None)
    assert (question.task, answer(question)) == ("alert", "It gets its turn and starts")
    assert question.mistake((next(n for n, o in enumerate(question.options) if o.state == "EXCLUDED"),)).misconception


@pytest.mark.parametrize(
    ("task", "kind", "right"), [("report", "end-state", "Upstream failed"), (None, "result", "Failed")]
)
@pytest.mark.parametrize("repairs", [(), (Repair(),)])
def test_at_the_end_it_asks_from_the_start(task, kind, right, repairs):
    question = question_at(JOB, Scenario(tasks={"load": FAILS}, repairs=repairs), 99, task)
    assert (question.kind, question.pause, answer(question)) == (kind, None, right)
    assert ("This is the run before any repair." in question.givens) == bool(repairs)
    check(question)


def test_a_failure_made_in_the_replay_is_told_and_a_serverless_retry_does_not_spoil_it():
    question = question_at(JOB, Scenario(interventions=(Intervention(1, "fail", "load"),)), 1, "clean")
    assert (question.givens[0], answer(question)) == (
        "load fails for good.",
        "It ends Upstream failed without starting",
    )


def test_a_run_that_never_ends():
    question = question_at(JOB, Scenario(tasks={"load": Script(attempts=("hang",))}), 1, "report")
    assert (question.givens[0], answer(question)) == ("load never ends.", "It stays Blocked for ever")


def test_an_assumed_answer_gives_way_to_the_next_candidate():
    question = question_at(JOB, Scenario(cancel_run_at=30), 1, "report")
    assert (question.kind, answer(question)) == ("result", "Canceled")


def test_a_run_with_only_assumed_answers_is_refused():
    with pytest.raises(BadInputError, match="only assumes"):
        question_at(snapshot_of(("load", "")), Scenario(tasks={"load": Script(attempts=("cancel",))}), 0, None)


def test_a_thousand_tasks_give_a_short_question():
    chain = [(f"t{n}", f"t{n - 1}" * bool(n)) for n in range(999)]
    snapshot = snapshot_of(*chain, ("alert", "t998", {"run_if": "AT_LEAST_ONE_FAILED"}))
    for step, task in ((3, None), (3, "t900"), (9999, None), (9999, "alert")):
        question = question_at(snapshot, Scenario(tasks={"t500": FAILS}), step, task)
        check(question)
        assert question.givens[0] == "t500 fails for good."
        assert len(" ".join((*question.givens, *question.explanation))) < 1500
