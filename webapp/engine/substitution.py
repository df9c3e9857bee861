"""What references stand for at one moment of a run, and which parameters a task receives."""

import json
import re
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from webapp.engine.references import (
    BUNDLE_VARIABLE,
    REFERENCE,
    Path,
    is_reference,
    path_of,
    problem_with,
    references_in,
    written,
)
from webapp.engine.started import PADDED, start_value
from webapp.model.scenario import Script
from webapp.model.states import GOING, reported
from webapp.model.trace import Received

if TYPE_CHECKING:
    from webapp.engine.task_run import TaskRun


class Unknown:
    """Only a real run could know it."""


class Unset(Struct):
    """It would come from a task that has not run, or not ended."""

    source: "TaskRun"


UNKNOWN = Unknown()


class Filled(Struct):
    """A setting after substitution. References that have no value stay in the text."""

    text: str
    values: dict[str, Any] = {}
    """The task values and outputs that went in, by reference."""
    unknown: list[str] = []
    unset: list[str] = []
    problems: list[str] = []
    rules: list[str] = []


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fill(text: str, reader: "TaskRun", *, nested: bool = False) -> Filled:
    filled = Filled(text)
    if "{" not in text:
        return filled
    run = reader.run

    def replace(found: re.Match[str]) -> str:
        path = path_of(found[1])
        if not is_reference(path):
            return found[0]
        if problem := problem_with(path, run.job, run.parameters, reader.iteration is not None):
            filled.problems.append(problem)
            return found[0]
        if path[:2] == ("job", "parameters") and not nested:
            inner = _job_parameter(path[2], reader)
            filled.values |= inner.values
            filled.unknown += inner.unknown
            filled.unset += inner.unset
            filled.problems += inner.problems
            return inner.text
        value = _look_up(path, reader, filled)
        if isinstance(value, Unknown):
            filled.unknown.append(written(*path))
            return found[0]
        if isinstance(value, Unset):
            lack = "has not ended" if value.source.state in GOING else "did not run"
            filled.unset.append(f"{written(*path)} has no value, because {value.source.key} {lack}")
            return found[0]
        if path[0] == "tasks":
            filled.values[written(*path)] = value
        shown = as_text(value)
        if path[0] == "input":
            # An item keeps whatever could not be filled in the loop's inputs.
            filled.unknown += _left_unfilled(shown)
        return shown

    filled.unknown += BUNDLE_VARIABLE.findall(text)
    filled.text = REFERENCE.sub(replace, text)
    return filled


def _left_unfilled(text: str) -> list[str]:
    return BUNDLE_VARIABLE.findall(text) + [written(*path) for path in references_in(text)]


def _job_parameter(name: str, reader: "TaskRun") -> Filled:
    """What a Run Job task handed down was filled in the calling job, and its references mean nothing in this one."""
    if handed := reader.run.handed_down.get(name):
        return Filled(handed.value, unknown=[] if handed.known else [written("job", "parameters", name)])
    return fill(reader.run.parameters[name], reader, nested=True)


def _look_up(path: Path, reader: "TaskRun", filled: Filled) -> Any:
    run = reader.run
    match path:
        case ("job", "name"):
            return UNKNOWN if BUNDLE_VARIABLE.search(run.job.name) else run.job.name
        case ("job", "repair_count"):
            return 0 if run.scope else run.recorder.repair
        case ("task", "name") | ("task_key",):
            return reader.task.key
        case ("task", "execution_count"):
            return reader.executions
        case ("task_retry_count",):
            return reader.attempt - 1
        case ("input", *members):
            return _member(reader.item, members)
        case ("tasks", key, *members):
            return _of_task(run.tasks[run.job.loops.get(key, key)], key in run.job.loops, members, filled)
    return _of_start(path, reader, filled)


def _of_start(path: Path, reader: "TaskRun", filled: Filled) -> Any:
    run = reader.run
    if not (start := run.recorder.start):
        return UNKNOWN
    if run.scope:
        # A called job has a run of its own, with its own trigger and times.
        return "run_job_task" if path == ("job", "trigger", "type") else UNKNOWN
    value = start_value(start, path, padded=run.rules.scheduling.pads_time_parts)
    if value and path[-1] in PADDED and int(value) < 10:
        filled.rules.append("time-digits")
    return UNKNOWN if value is None else value


def _of_task(source: "TaskRun", nested: bool, members: list[str], filled: Filled) -> Any:
    match members:
        case ["execution_count"]:
            return source.executions
        case ["result_state"]:
            return Unset(source) if source.state in GOING else reported(source.state).lower()
        case ["values" | "output", *_] if not source.attempt or source.state in GOING:
            return Unset(source)
        case ["values", *names] if nested:
            filled.rules.append("loop-values")
            values = [_member(iteration.script.values, names) for iteration in source.iterations]
            return UNKNOWN if source.guessed or any(value is UNKNOWN for value in values) else values
        case ["values", *names]:
            if source.state in source.run.rules.failures:
                filled.rules.append("values-survive-failure")
            return _member(source.script.values, names)
        case ["output", *names]:
            return _member(_output(source.script), names)
    return UNKNOWN


def _output(script: Script) -> dict[str, Any]:
    rows = script.output.get("rows")
    return ({"first_row": rows[0]} if isinstance(rows, list) and rows else {}) | script.output


def _member(value: Any, names: list[str]) -> Any:
    if isinstance(value, dict) and ".".join(names) in value:
        return value[".".join(names)]
    for name in names:
        value = value.get(name, UNKNOWN) if isinstance(value, dict) else UNKNOWN
    return value


def receive(reader: "TaskRun") -> tuple[tuple[Received, ...], list[str]]:
    """The parameters that an attempt starts with, and what is wrong with their references."""
    own = reader.task.parameters
    pushed = reader.run.parameters if isinstance(own, dict) else {}
    if not own and not pushed:
        return (), []
    named = own if isinstance(own, dict) else {f"[{position}]": text for position, text in enumerate(own)}
    sources = [("task", named), ("job", pushed)]
    if not reader.run.rules.policies.job_parameter_wins:
        sources.reverse()
    received: dict[str, Received] = {}
    problems = []
    for origin, parameters in sources:
        for name, text in parameters.items():
            value, known = text, True
            # Most are plain text, and every attempt of every task gets them all.
            if "{" in text or name in reader.run.handed_down:
                filled = _job_parameter(name, reader) if origin == "job" else fill(text, reader)
                problems += filled.problems
                value, known = filled.text, not (filled.unknown or filled.unset)
            beaten = received[name].value if name in received else None
            received[name] = Received(name, text, value, origin, known, beaten)
    return tuple(received.values()), problems
