import pytest
from engine.support import calls, job, linked, loop, notebook, run, scenario, task

from webapp.engine.explain import chain_back, explain_task
from webapp.engine.history import History
from webapp.engine.platforms import rules_for
from webapp.engine.simulate import simulate
from webapp.model.errors import BadInputError

FAIL, HANG = {"attempts": ["fail"]}, {"attempts": ["hang"]}
MAIL = {"on_failure": ["team@example.com"]}


def explain(built, key, step=None, scope=(), **fields):
    history = History(simulate(built, scenario(**fields)))
    step = history.last if step is None else step
    return history, explain_task(history, built.inside(scope), rules_for(), key, step, scope)


def test_a_sentence_names_the_parent_that_decided():
    result = run(job(task("orders"), task("customers"), task("join", "orders", "customers")), tasks={"customers": FAIL})
    assert result["tasks"]["join"]["why"] == "join never started, because customers failed."


@pytest.mark.parametrize(
    ("attempt", "why"),
    [
        ("succeed", "b started, because a succeeded. It succeeded after 1m."),
        ("fail", "b failed, because you made it fail. It has no retries. It started, because a succeeded."),
        ("cancel", "b was canceled half way through, because you canceled it. It started, because a succeeded."),
        ("hang", "b started, because a succeeded. You made it hang."),
    ],
)
def test_a_sentence_leads_with_what_went_wrong_and_owns_up_to_what_was_injected(attempt, why):
    assert run(job(task("a"), task("b", "a")), tasks={"b": {"attempts": [attempt]}})["tasks"]["b"]["why"] == why


def test_the_chain_leads_back_to_the_first_failure():
    history, why = explain(job(task("a"), task("x"), task("b", "a", "x"), task("c", "b")), "c", tasks={"a": FAIL})
    assert [history.events[step].task for step in chain_back(history, why.steps).origins] == ["a"]


@pytest.mark.parametrize(
    ("scripts", "told", "untold"),
    [
        ({"a": HANG}, "no timeout", "retries"),
        ({"b": FAIL}, "unlimited retries", "hang"),
        ({"a": HANG, "b": FAIL}, "a hang and", "timeout"),
    ],
)
def test_a_run_that_never_ends_says_why(scripts, told, untold):
    why = run(job(task("a"), task("b", max_retries=-1)), tasks=scripts)["why"]
    assert told in why
    assert untold not in why


@pytest.mark.parametrize(
    "failing", [notebook("a"), notebook("a") | {"max_retries": 1}, loop("a", [1], notebook("one"))]
)
def test_a_failed_serverless_task_says_that_no_retry_is_added(failing):
    assert "Dagplay adds no such retry" in run(job(failing), tasks={"a": FAIL})["tasks"]["a"]["why"]


def test_the_other_reading_is_not_explained_with_the_usual_one():
    a = run(job(notebook("a")), tasks={"a": FAIL}, other_readings=["serverless-retry-count"])["tasks"]["a"]
    assert a["attempts"] == 2
    assert "adds no" not in a["why"]


def test_cleanup_in_a_canceled_run_is_an_assumption():
    built = job(task("a"), task("tidy", "a", run_if="ALL_DONE"))
    tidy = run(built, cancel_run_at=5, other_readings=["cancel-run-waiting"])["tasks"]["tidy"]
    assert (tidy["state"], tidy["grade"]) == ("SUCCESS", "assumed")


@pytest.mark.parametrize(("above", "asides"), [(["first"], ("disabled-keeps-order",)), ([], ())])
def test_a_wait_across_a_disabled_task_is_mentioned_only_if_there_was_one(above, asides):
    inner = [task("first"), task("gap", *above, disabled=True), task("last", "gap", run_if="ALL_DONE")]
    built = linked(top=[task("a"), calls("call", "inner", "a")], inner=inner)
    assert explain(built, "last", scope=("call",))[1].asides == asides


def test_a_task_of_a_job_that_was_never_called_is_not_about_to_start():
    built = linked(top=[task("a"), calls("call", "inner", "a")], inner=[task("work")])
    _, why = explain(built, "work", scope=("call",), tasks={"a": FAIL})
    assert "no run of its job has started" in "".join(why.sentence)


@pytest.mark.parametrize(
    ("on_task", "on_job", "last_runs_if", "untold"),
    [({}, MAIL, "ALL_DONE", ["a"]), (MAIL, {}, "ALL_DONE", []), ({}, MAIL, "ALL_SUCCESS", [])],
)
def test_a_failure_that_nobody_hears_of_is_listed(on_task, on_job, last_runs_if, untold):
    built = job(task("a", email_notifications=on_task), task("b", "a", run_if=last_runs_if), email_notifications=on_job)
    assert run(built, tasks={"a": FAIL})["untold_failures"] == untold


def test_an_intervention_that_comes_too_late_is_listed():
    late = [{"after_step": 3, "task": "a", "do": "fail"}, {"after_step": 3, "task": "b", "do": "cancel"}]
    trace = simulate(job(task("a"), task("b", "a")), scenario(interventions=late))
    assert (trace.result, trace.idle_interventions) == ("FAILED", (0,))


def test_an_iteration_waiting_in_a_repair_is_queued_again():
    built = job(loop("each", [1, 2, 3], task("one")), task("b"))
    first = {"each": FAIL | {"iterations": {"0": {"attempts": ["succeed"]}}}}
    iterations = run(built, tasks=first, repairs=[{"tasks": {"each": HANG}}])["tasks"]["each"]["iterations"]
    assert [each["state"] for each in iterations] == ["SUCCESS", "RUNNING", "QUEUED"]


@pytest.mark.parametrize("fields", [{}, {"only": ["a+"]}])
def test_a_repair_skips_a_task_that_has_been_disabled_since(fields):
    before, after = (job(task("a"), task("b", "a", disabled=off)) for off in (False, True))
    result = run(before, [after], tasks={"a": FAIL}, repairs=[{}], **fields)
    assert (result["result"], result["tasks"]["b"]["state"]) == ("SUCCESS", "DISABLED")


def test_a_repair_of_a_job_with_other_tasks_is_refused():
    with pytest.raises(BadInputError, match="added, removed or renamed"):
        run(job(task("a"), task("b")), [job(task("a"), task("c"))], tasks={"a": FAIL}, repairs=[{}])


def test_a_handler_that_ran_before_the_repair_is_not_said_never_to_have_started():
    built = job(task("a"), task("page", "a", run_if="AT_LEAST_ONE_FAILED"))
    page = run(built, tasks={"a": FAIL}, repairs=[{}])["tasks"]["page"]
    assert page["attempts"] == 1
    assert page["why"].startswith("page did not start in this repair, because")


def test_each_pass_ends_at_its_result():
    trace = simulate(job(task("a"), task("b", "a")), scenario(tasks={"a": {"attempts": ["fail"]}}, repairs=[{}]))
    ends = [trace.events[trace.end_of(repair)] for repair in (0, 1)]
    assert [(end.task, end.repair, end.state) for end in ends] == [(None, 0, "FAILED"), (None, 1, "SUCCESS")]
