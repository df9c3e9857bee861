"""Every run of a small job, found by simulating each. It shares no code with the checker."""

import operator
import re
from dataclasses import dataclass
from itertools import product

from webapp.engine.simulate import simulate
from webapp.model.scenario import Scenario, Script

FAILURES = ("FAILED", "UPSTREAM_FAILED")
HANDLERS = ("AT_LEAST_ONE_FAILED", "ALL_FAILED")
STATES = ["success", "failed", "excluded", "upstream_failed", "disabled"]
NUMBERS = [f"{number}{tail}" for number in (-1, 0, 1, 2, 3, 4) for tail in ("", ".0", ".00", ".000")]
VALUES = [*NUMBERS, "1.2", "1.20", "1.7", "a", "y", "z", *STATES]

_OPS = {"EQUAL_TO": operator.eq, "NOT_EQUAL": operator.ne}
_ORDERS = {
    "GREATER_THAN": operator.gt,
    "GREATER_THAN_OR_EQUAL": operator.ge,
    "LESS_THAN": operator.lt,
    "LESS_THAN_OR_EQUAL": operator.le,
}
_PARAMETER, _VALUE, _STATE = (re.compile(rf"\{{\{{[\w.]+\.{end}\}}\}}") for end in ("p", "v", "result_state"))


@dataclass
class Run:
    states: dict[str, str]
    outcomes: dict[str, str]
    started: set[str]
    result: str
    unheard: bool
    """It counts as a success, with no failure notification and no handler."""
    made_to_fail: set[str]
    turned: int

    @property
    def ending(self):
        return tuple(sorted(self.states.items())), tuple(sorted(self.outcomes.items())), self.result

    @property
    def size(self):
        return len(self.made_to_fail), self.turned

    def failed(self, key):
        return self.states[key] == "FAILED"


def _compare(condition, p, v, state):
    """None if it needs numbers and has none."""
    left, right = (_STATE.sub(state, _VALUE.sub(v, _PARAMETER.sub(p, s))) for s in (condition.left, condition.right))
    if condition.op in _OPS:
        return _OPS[condition.op](left, right)
    try:
        return _ORDERS[condition.op](float(left), float(right))
    except ValueError:
        return None


def _unasked(job, key, states):
    """What an If/else gives when the scenario sets no value."""
    condition = job.tasks[key].condition
    operands = condition.left + condition.right
    state = next((states[name].lower() for name in re.findall(r"(\w+)\.result_state", operands)), "")
    gives = _compare(condition, job.parameters["p"], "0", state)
    return True if gives is not None and _VALUE.search(operands) else gives


def run_of(job, scenario):
    trace = simulate(job, scenario)
    own = [event for event in trace.events if event.task and event.iteration is None]
    last = {event.task: event for event in own}
    states = {key: event.state for key, event in last.items()}
    started = {event.task for event in own if event.opens}
    outcomes = {key: event.facts["outcome"] for key, event in last.items() if "outcome" in event.facts}
    is_told = any(notice.event == "on_failure" for notice in trace.notices)
    is_handled = any(job.tasks[key].run_if in HANDLERS for key in started)
    scripted = {key for key, script in scenario.tasks.items() if script.attempts}
    made = {
        key
        for key, event in last.items()
        if (event.state == "FAILED" and key in scripted)
        or ("needs numbers" in event.facts.get("problem", "") and _unasked(job, key, states) is not None)
    }
    turned = sum(str(_unasked(job, key, states)).lower() != outcome for key, outcome in outcomes.items())
    is_unheard = trace.result.startswith("SUCCESS") and not is_told and not is_handled
    return Run(states, outcomes, started, trace.result, is_unheard, made, turned)


def _settings(jobs):
    """One pair of `p` and `v` for each way that the conditions can come out. None leaves `p` at its default."""
    conditions = [(job, task.condition) for job in jobs for task in job.tasks.values() if task.condition]
    has_value = any(_VALUE.search(each.left + each.right) for _, each in conditions)
    pairs = {}
    for p, v in product([None, *VALUES], VALUES if has_value else ["0"]):
        ways = tuple(
            _compare(each, job.parameters["p"] if p is None else p, v, state)
            for job, each in conditions
            for state in (STATES if _STATE.search(each.left + each.right) else [""])
        )
        pairs.setdefault(ways, (p, v))
    return pairs.values()


def _can_be_failed(task):
    return not task.condition or bool(_VALUE.search(task.condition.left + task.condition.right))


def _scenario(job, p, v, failing):
    scripts = {key: Script(attempts=("fail",) * (key in failing), values={"v": v, "items": [1]}) for key in job.tasks}
    return Scenario({} if p is None else {"p": p}, tasks=scripts)


def side_by_side(*jobs):
    """The runs of each version under each scenario. The first has every task, parents first."""
    keys = [key for key, task in jobs[0].tasks.items() if _can_be_failed(task)]

    def from_here(p, v, failing, later):
        runs = [run_of(job, _scenario(job, p, v, failing)) for job in jobs]
        if all(run.result != "RUNNING" for run in runs):
            yield runs
            for n, key in enumerate(later):
                if any(run.states[key] == "SUCCESS" for run in runs):
                    yield from from_here(p, v, {*failing, key}, later[n + 1 :])

    return [runs for p, v in _settings(jobs) for runs in from_here(p, v, set(), keys)]


def every_run(job):
    """But those that never end. A task that is told to fail, and does not, adds no new run."""
    return [run for (run,) in side_by_side(job)]


def above(job, key):
    return {each for parent in job.parents[key] for each in (parent, *above(job, parent))}
