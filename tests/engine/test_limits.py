import gc
import sys

import pytest
from engine.support import calls, job, linked, loop, run, scenario, task

from webapp.engine import recorder
from webapp.engine.agenda import Agenda
from webapp.engine.platforms import rules_for
from webapp.engine.result import result_of
from webapp.engine.simulate import simulate
from webapp.model.errors import BadInputError
from webapp.model.scenario import Scenario, Script


@pytest.mark.parametrize(
    ("jobs", "path"),
    [
        ({"one": [calls("call", "one")]}, "one → one"),
        ({"one": [calls("call", "two")], "two": [calls("call", "one")]}, "one → two → one"),
        ({"one": [loop("each", [1], calls("call", "one"))]}, "one → one"),
    ],
)
def test_jobs_that_call_each_other_in_a_circle_are_named(jobs, path):
    with pytest.raises(BadInputError, match=f"in a circle.*: {path}\\.$"):
        linked(**jobs)


def test_nesting_past_three_is_named():
    jobs = {name: [calls("call", called)] for name, called in zip("abcd", "bcde", strict=True)}
    with pytest.raises(BadInputError, match=r"more than 3 deep.*a → b → c → d → e"):
        linked(**jobs, e=[task("work")])


def test_two_tasks_may_call_the_same_job():
    assert run(linked(top=[calls("a", "inner"), calls("b", "inner", "a")], inner=[task("work")]))["duration"] == 120


@pytest.fixture
def fired(monkeypatch):
    """Grows by one for each timer that fires."""
    counted, fire = [], Agenda.fire
    monkeypatch.setattr(Agenda, "fire", lambda agenda: (counted.append(1), fire(agenda)))
    return counted


def test_a_loop_past_the_limit_is_refused_before_any_iteration(fired):
    with pytest.raises(BadInputError, match="at each it passes the limit of 100,000"):
        simulate(job(loop("each", [], task("one"))), Scenario(tasks={"each": Script(inputs=[0] * 100_000)}))
    assert len(fired) == 1


def test_loops_within_loops_are_refused_after_work_in_proportion_to_the_limit(monkeypatch, fired):
    monkeypatch.setattr(recorder, "MAX_TASK_RUNS", 2000)
    inputs = [0] * 300
    nested = linked(
        top=[loop("each", inputs, calls("call", "middle"))],
        middle=[loop("each", inputs, calls("call", "bottom"))],
        bottom=[loop("each", inputs, task("work"))],
    )
    with pytest.raises(BadInputError, match="too long to simulate"):
        simulate(nested, Scenario())
    assert len(fired) < 3 * 2000


def test_retries_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(recorder, "MAX_TASK_RUNS", 100)
    with pytest.raises(BadInputError, match="at flaky"):
        run(job(task("flaky", max_retries=10**9)), tasks={"flaky": {"attempts": ["fail"]}})


def chain(size):
    return [task(f"t{n}", *[f"t{n - 1}"] * (n > 0)) for n in range(size)]


def hub(size):
    keys = [f"t{n}" for n in range(size)]
    return [*map(task, keys), task("alert", *keys, run_if="ALL_DONE")]


FAILS = {"tasks": {"t0": {"attempts": ["fail"]}}}
SHAPES = {
    "chain": (chain, {}),
    "hub": (hub, FAILS),
    "repaired chain": (chain, FAILS | {"repairs": [{}]}),
    "disabled chain": (chain, {"disable": ["t0"]}),
    "partial chain": (chain, {"only": ["t5+"]}),
    "canceled hub": (hub, {"cancel_run_at": 5}),
    "loop": (lambda size: [loop("each", [0] * size, task("one"), concurrency=7)], {}),
    "retries": (lambda size: [task("t0", max_retries=size)], FAILS),
}


def lines_executed(built, given):
    count = 0

    def tracer(frame, event, argument):
        nonlocal count
        count += 1
        return tracer

    previous = sys.gettrace()
    sys.settrace(tracer)
    try:
        result_of(simulate(built, given), built, rules_for())
    finally:
        sys.settrace(previous)
    return count


@pytest.mark.parametrize("shape", SHAPES)
def test_cost_grows_linearly(shape):
    tasks, fields = SHAPES[shape]
    small, large = (lines_executed(job(*tasks(size)), scenario(**fields)) for size in (100, 400))
    assert 3 * small < large < 4.2 * small


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"tasks": {"laod": {}}}, "Did you mean “load”"),
        ({"disable": ["one"]}, "nested in “each”"),
        ({"only": []}, "`only` is empty"),
        ({"only": ["+laod"]}, "Did you mean “load”"),
        ({"parameters": {"mode": "full"}}, "not a job parameter"),
        ({"tasks": {"load": {"outcome": "true"}}}, "not an If/else"),
        ({"tasks": {"load": {"inputs": []}}}, "not a For each"),
        ({"tasks": {"load": {"tasks": {"step": {}}}}}, "not a Run Job"),
        ({"tasks": {"load": {"values": {"big": "x" * 48 * 1024}}}}, "larger than 48 KiB"),
        ({"tasks": {"load": {"output": {"rows": [0] * 1001}}}}, "more than 1,000 rows"),
        ({"interventions": [{"after_step": 1, "inside": ["load"]}]}, "leads to no job"),
        ({"repairs": [{"rerun": ["laod"]}]}, "Did you mean “load”"),
        ({"repairs": [{}] * 101}, "up to 100 repairs"),
        ({"other_readings": ["all-done"]}, "not an Assumed rule"),
    ],
)
def test_a_scenario_that_does_not_fit_is_refused(fields, message):
    with pytest.raises(BadInputError, match=message):
        run(job(task("load"), loop("each", [1], task("one"))), **fields)


def test_a_job_of_one_task_cannot_be_repaired():
    with pytest.raises(BadInputError, match="one task cannot be repaired"):
        run(job(task("load")), repairs=[{}])


def test_a_long_run_does_not_set_the_collector_on_the_whole_process():
    built, inputs = job(loop("each", [1], task("one"))), Scenario(tasks={"each": Script(inputs=list(range(3000)))})
    gc.collect()
    before = [stats["collections"] for stats in gc.get_stats()[1:]]
    simulate(built, inputs)
    assert [stats["collections"] for stats in gc.get_stats()[1:]] == before
    with pytest.raises(BadInputError):
        run(built, only=["nothing"])
    assert gc.isenabled()
