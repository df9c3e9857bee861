"""A trace summed up as the result that commands print and cases expect."""

from typing import Any

from webapp.engine.explain import Explanation, explain_steps, explain_task, untold_failures
from webapp.engine.history import History
from webapp.engine.rules import Rules
from webapp.engine.wording import name_of, tell_choice
from webapp.model.job import Job
from webapp.model.scenario import Scope
from webapp.model.states import GOING, QUEUED, RUNNING, reported
from webapp.model.trace import Trace

TASK_FIELDS = (
    "state",
    "start",
    "end",
    "attempts",
    "why",
    "rule",
    "grade",
    "outcome",
    "iterations",
    "parameters",
    "tasks",
)


def result_of(trace: Trace, job: Job, rules: Rules) -> dict[str, Any]:
    history = History(trace)
    return {
        "result": trace.result,
        "duration": None if trace.result == RUNNING else trace.end,
        **_reasoning(explain_steps(history, rules, [history.last])),
        "tasks": _tasks(history, job, rules, ()),
        "choices": [
            {
                "task": str(name_of(trace.events[choice.step])),
                "kind": choice.kind,
                "value": choice.value,
                "why": "".join(tell_choice(trace, choice)),
            }
            for choice in trace.choices
        ],
        "notifications": [
            {
                "time": trace.events[notice.step].time,
                "task": str(name_of(trace.events[notice.step])) or None,
                "event": notice.event,
                "to": list(notice.recipients),
            }
            for notice in trace.notices
        ],
        "untold_failures": [str(name_of(trace.events[step])) for step in untold_failures(history)],
    }


def _reasoning(why: Explanation) -> dict[str, str]:
    return {"why": "".join(why.sentence), "rule": why.rules[0], "grade": why.grade.name.lower()}


def _iterations(history: History, opening: int) -> list[dict[str, str]]:
    """An iteration's steps from before the loop last opened count only if a repair kept it."""
    loop = history.events[opening]
    kept = set(loop.facts.get("kept", ()))
    iterations = []
    for number, item in enumerate(loop.facts.get("inputs", ())):
        steps = history.steps(loop.task, history.last, loop.scope, number)
        current = steps and (steps[-1] > opening or number in kept)
        iterations.append({"input": item, "state": history.events[steps[-1]].state if current else QUEUED})
    return iterations


def _tasks(history: History, job: Job, rules: Rules, scope: Scope) -> dict[str, Any]:
    tasks = {}
    for key, task in job.tasks.items():
        why = explain_task(history, job, rules, key, history.last, scope)
        steps = history.steps(key, history.last, scope)
        openings = [step for step in steps if history.events[step].task and history.events[step].opens]
        opened = [history.events[step] for step in openings]
        latest = history.latest(key, history.last, scope)
        fields: dict[str, Any] = {
            "state": reported(why.state),
            "start": opened[0].time if opened else None,
            "end": latest.time if latest and latest.state not in GOING else None,
            "attempts": len(opened),
            **_reasoning(why),
        }
        if task.condition:
            fields["outcome"] = latest.facts.get("outcome") if latest else None
        if opened and opened[-1].received:
            fields["parameters"] = {parameter.name: parameter.value for parameter in opened[-1].received}
        if opened and task.for_each:
            fields["iterations"] = _iterations(history, openings[-1])
        if task.child and history.steps(None, history.last, (*scope, key)):
            fields["tasks"] = _tasks(history, task.child, rules, (*scope, key))
        tasks[key] = fields
    return tasks
