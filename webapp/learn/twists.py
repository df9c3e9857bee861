"""Ways to simulate a mistaken belief: by changing a row or a policy, or what the job or scenario is taken to say."""

from collections.abc import Callable, Collection
from dataclasses import replace as change
from functools import cache
from typing import Any

from msgspec.structs import replace

from webapp.engine.platforms import rules_for
from webapp.engine.rules import RUN, WAIT, AllIn, AnyIn, Both, NoneIn, Row, Rules, RunIf, Table, Test, any_in, leaf
from webapp.engine.selection import split_entry
from webapp.learn.world import World, rescripted
from webapp.model.graph import parents_first
from webapp.model.job import Dependency, Task
from webapp.model.scenario import UNSCRIPTED, Intervention, Repair, Script
from webapp.model.states import CANCELED, DESELECTED, EXCLUDED, FAILED, SUCCESS, SUCCESS_WITH_FAILURES, UNTAKEN

Twist = Callable[[World], World]


class ByRules:
    """A twist that leaves the job and the scenario alone, and so suits any job."""

    def __init__(self, twisted: Callable[[Rules], Rules]) -> None:
        self._twisted = twisted
        self._rules = cache(lambda platform: twisted(rules_for(platform)))

    def __call__(self, true: World) -> World:
        return World(true.job, true.scenario, self._rules(true.job.platform))

    def __and__(self, other: "ByRules") -> "ByRules":
        return ByRules(lambda rules: other._twisted(self._twisted(rules)))


def policy(**values: Any) -> Twist:
    return ByRules(lambda rules: change(rules, policies=change(rules.policies, **values)))


def operators(numeric: bool) -> Twist:
    usual = rules_for().policies.operators
    return policy(operators={name: change(operator, numeric=numeric) for name, operator in usual.items()})


def _by_conditions(twisted: Callable[[RunIf], RunIf], only: Collection[str] = ()) -> ByRules:
    def each_of(conditions: dict[str, RunIf]) -> dict[str, RunIf]:
        return {name: twisted(each) if name in only or not only else each for name, each in conditions.items()}

    return ByRules(lambda rules: change(rules, run_if=each_of(rules.run_if), implied=each_of(rules.implied)))


def _by_rows(twisted: Callable[[tuple[Row, ...]], Collection[Row]], only: Collection[str] = ()) -> ByRules:
    return _by_conditions(lambda run_if: change(run_if, table=Table(tuple(twisted(run_if.table.rows)))), only)


def _reading(test: Test, taken: dict[str, str]) -> Test:
    if isinstance(test, Both):
        return Both(_reading(test.first, taken), _reading(test.second, taken))
    assert isinstance(test, AnyIn | AllIn | NoneIn)
    return change(
        test, states=test.states.difference(taken) | {state for state, like in taken.items() if like in test.states}
    )


def counting(only: Collection[str] = (), **taken: str) -> ByRules:
    """Parents in one state are taken to be in another."""

    def twisted(run_if: RunIf) -> RunIf:
        rows = tuple(change(row, test=_reading(row.test, taken)) for row in run_if.table.rows)
        first = run_if.disabled_when
        return change(
            run_if, table=Table(rows), disabled_when=first and change(first, test=_reading(first.test, taken))
        )

    return _by_conditions(twisted, only)


def verdicts(only: Collection[str] = (), **swaps: str) -> ByRules:
    return _by_rows(lambda rows: [change(row, verdict=swaps.get(row.verdict, row.verdict)) for row in rows], only)


def without_rows(only: Collection[str], *ids: str) -> ByRules:
    return _by_rows(lambda rows: [row for row in rows if row.id not in ids], only)


def first_of_all(states: Collection[str], verdict: str, only: Collection[str] = ()) -> ByRules:
    """Once every parent has ended, any parent in one of these states settles it."""
    return overruling(any_in(*states), verdict, only)


def overruling(test: Test, verdict: str, only: Collection[str] = ()) -> ByRules:
    """Once every parent has ended, this comes before any other row."""

    def twisted(rows: tuple[Row, ...]) -> list[Row]:
        after = 1 + next(n for n, row in enumerate(rows) if row.verdict == WAIT)
        return [*rows[:after], change(rows[-1], test=test, verdict=verdict), *rows[after:]]

    return _by_rows(twisted, only)


def impatient(*only: str) -> Twist:
    return _by_rows(
        lambda rows: [*(row for row in rows if row.verdict == RUN and isinstance(row.test, AnyIn)), *rows], only
    )


def patient(*only: str) -> ByRules:
    return _by_rows(lambda rows: sorted(rows, key=lambda row: row.verdict != WAIT), only)


def as_by_default(name: str) -> Twist:
    """A condition goes as the default platform's default one does, though a branch still passes tasks over."""
    usual = rules_for().run_if[rules_for().default_run_if].table.rows
    return _by_rows(lambda rows: [change(rows[-1], test=any_in(UNTAKEN), verdict=EXCLUDED), *usual], [name])


def like(name: str, other: str) -> Twist:
    return ByRules(lambda rules: change(rules, run_if=rules.run_if | {name: rules.run_if[other]}))


def disabled_like(name: str, other: str) -> Twist:
    return _by_conditions(lambda run_if: change(run_if, disabled_when=rules_for().run_if[other].disabled_when), [name])


def results(**swaps: str) -> Twist:
    return lambda true: World(true.job, true.scenario, results=swaps) if true.result in swaps else true


def result_rows(**swaps: str) -> ByRules:
    """Unlike `results`, this reaches the notifications too."""
    return ByRules(
        lambda rules: change(
            rules,
            result=Table(tuple(change(row, verdict=swaps.get(row.verdict, row.verdict)) for row in rules.result.rows)),
        )
    )


result_by_default = ByRules(lambda rules: change(rules, result=rules_for().result))


def _result_row_before(row_id: str, test: Test) -> ByRules:
    def twisted(rules: Rules) -> Rules:
        rows = rules.result.rows
        at = next(n for n, row in enumerate(rows) if row.id == row_id)
        return change(
            rules, result=Table((*rows[:at], change(rows[at], test=test, verdict=SUCCESS_WITH_FAILURES), *rows[at:]))
        )

    return ByRules(twisted)


def spoiled_by(*states: str) -> Twist:
    return _result_row_before("run-succeeded", any_in(*states))


saved_by_any_leaf = _result_row_before("leaf-failed", any_in(leaf(SUCCESS)) & any_in(FAILED))


def each_task(twisted: Callable[[Task, World], Task]) -> Twist:
    def twist(true: World) -> World:
        return true.varied(replace(true.job, tasks={key: twisted(task, true) for key, task in true.job.tasks.items()}))

    return twist


def settings(**values: Any) -> Twist:
    return each_task(lambda task, _: replace(task, **values))


def concurrency(slots: int) -> Twist:
    return each_task(
        lambda task, _: replace(task, for_each=task.for_each and replace(task.for_each, concurrency=slots))
    )


def scenario(changes: Callable[[World], dict[str, Any]]) -> Twist:
    return lambda true: true.varied(scenario=replace(true.scenario, **changes(true)))


def _duration(task: Task, true: World) -> float:
    return true.scenario.tasks.get(task.key, UNSCRIPTED).duration or 0


def in_turn(true: World) -> World:
    """Each task also waits for the one before it. Where something fails that would change more than the times."""
    order = parents_first(true.job.parents)
    before = dict(zip(order[1:], order, strict=False)) if set(true.states.values()) == {SUCCESS} else {}
    return each_task(
        lambda task, _: (
            replace(task, depends_on=(*task.depends_on, Dependency(before[task.key]))) if task.key in before else task
        )
    )(true)


def cancel_stops_run(true: World) -> World:
    steps = [step for step, event in enumerate(true.events) if event.state == CANCELED and event.injected]
    cancels = tuple(Intervention(step, "cancel") for step in steps[:1])
    return true.varied(scenario=replace(true.scenario, interventions=cancels))


def iteration_stops_loop(true: World) -> World:
    failed = [
        (step, event.task)
        for step, event in enumerate(true.events)
        if event.state == FAILED and event.iteration is not None
    ]
    return World(
        true.job,
        replace(true.scenario, interventions=tuple(Intervention(step, "fail", key) for step, key in failed[:1])),
    )


def _flipped_plus(entry: str, true: World) -> str:
    up, key, down = split_entry(entry, true.job)
    return "+" * down + key + "+" * up


def naming_changes_nothing(true: World) -> World:
    only = tuple(
        entry for entry in true.scenario.only or () if not true.job.tasks[split_entry(entry, true.job)[1]].disabled
    )
    if only or true.scenario.only is None:
        return World(true.job, replace(true.scenario, only=only or None))
    return World(true.job, replace(true.scenario, only=None, disable=tuple(true.job.tasks)))


def _starved_is_disabled(task: Task, true: World) -> Task:
    return (
        replace(task, disabled=True)
        if any(event.reason == "disabled-supplier" for event in true.events_of(task.key))
        else task
    )


def _with_job_parameters(task: Task, true: World) -> Task:
    if task.kind != "spark_python_task":
        return task
    return replace(
        task,
        parameters=tuple(
            part for name in true.job.parameters for part in (f"--{name}", f"{{{{job.parameters.{name}}}}}")
        ),
    )


def parameters_need_references(true: World) -> World:
    keeps = any(task.parameters for task in true.job.tasks.values())
    return true if keeps else World(replace(true.job, parameters={}), replace(true.scenario, parameters={}))


def _job_hears_every_attempt(task: Task, true: World) -> Task:
    told = (
        *task.notifications.recipients.get("on_failure", ()),
        *true.job.notifications.recipients.get("on_failure", ()),
    )
    return (
        replace(task, notifications=replace(task.notifications, recipients={"on_failure": told}))
        if task.max_retries
        else task
    )


def cancels_are_silent(true: World) -> World:
    muted = each_task(
        lambda task, _: replace(task, notifications=replace(task.notifications, no_alert_for_canceled_runs=True))
    )(true).job
    return World(
        replace(muted, notifications=replace(muted.notifications, no_alert_for_canceled_runs=True)), true.scenario
    )


def false_fails(true: World) -> World:
    false = [event.task for event in true.events if event.task and event.facts.get("outcome") == "false"]
    return true.varied(scenario=rescripted(true.scenario, dict.fromkeys(false, Script(attempts=("fail",)))))


def empty_fails(true: World) -> World:
    empty = [event.task for event in true.events if event.task and event.reason == "loop-empty"]
    failing = Script(inputs=[0], attempts=("fail",), duration=0)
    return true.varied(scenario=rescripted(true.scenario, dict.fromkeys(empty, failing)))


deselecting_disables = scenario(
    lambda true: {"only": None, "disable": tuple(key for key, state in true.states.items() if state == DESELECTED)}
)
plus_reversed = scenario(
    lambda true: {"only": true.scenario.only and tuple(_flipped_plus(entry, true) for entry in true.scenario.only)}
)
failure_loses_values = scenario(
    lambda true: {
        "tasks": {
            key: replace(script, values={}) if true.states.get(key) == FAILED else script
            for key, script in true.scenario.tasks.items()
        }
    }
)
repair_everything = scenario(
    lambda true: {"repairs": (Repair(rerun=tuple(true.job.tasks)),) * len(true.scenario.repairs)}
)
default_wins = scenario(lambda _: {"parameters": {}})
starved_is_disabled = each_task(_starved_is_disabled)
one_attempt_fewer = each_task(lambda task, _: replace(task, max_retries=max(0, task.max_retries - 1)))
interval_from_end = each_task(
    lambda task, true: replace(task, retry_interval=task.retry_interval and task.retry_interval + _duration(task, true))
)
warning_stops = each_task(lambda task, _: replace(task, timeout=task.timeout or task.warn_after))
scripts_get_parameters = each_task(_with_job_parameters)
job_hears_every_attempt = each_task(_job_hears_every_attempt)


def fire_and_forget(true: World) -> World:
    callers = {key for key, task in true.job.tasks.items() if task.child}
    job = replace(true.job, tasks={key: replace(task, child=None) for key, task in true.job.tasks.items()})
    return true.varied(
        job, replace(true.scenario, tasks=true.scenario.tasks | dict.fromkeys(callers, Script(duration=0)))
    )
