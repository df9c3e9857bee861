"""Jobs and results as text for a terminal."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any
from unicodedata import east_asian_width

import click
import msgspec

from webapp.diagram.badges import named_condition
from webapp.engine.platforms import every_platform, rules_for
from webapp.engine.wording import counted
from webapp.model import states
from webapp.model.job import Job
from webapp.model.times import clock, span

_COLOURS = {
    states.SUCCESS: "green",
    states.SUCCESS_WITH_FAILURES: "yellow",
    states.FAILED: "red",
    states.TIMEDOUT: "red",
    states.UPSTREAM_FAILED: "yellow",
    states.CANCELED: "magenta",
    states.UPSTREAM_CANCELED: "magenta",
    states.EXCLUDED: "cyan",
    states.RUNNING: "blue",
}


def plain(text: str) -> str:
    """Control characters in a name would otherwise steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"note: {plain(note)}", err=True)


def print_json(value: Any) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value), indent=2).decode())


def _columns(cell: str) -> int:
    """A Chinese character takes two."""
    text = click.unstyle(cell)
    return len(text) if text.isascii() else sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def table(rows: list[list[str]]) -> str:
    widths = [max(map(_columns, column)) for column in zip(*rows, strict=True)]
    padded = [[cell + " " * (width - _columns(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows]
    return "\n".join(("  " + "  ".join(row)).rstrip() for row in padded)


def print_jobs(jobs: list[Job]) -> None:
    for job in jobs:
        rules = rules_for(job.platform)
        edges = sum(len(task.depends_on) for task in job.tasks.values())
        name = click.style(plain(job.name) or "(unnamed)", bold=True)
        click.echo(f"{name}: {counted(len(job.tasks), 'task')}, {counted(edges, 'edge')}")
        rows = []
        for task in job.tasks.values():
            parents = ", ".join(on.task_key + (f" ({on.outcome})" if on.outcome else "") for on in task.depends_on)
            remarks = [f"after {parents}"] * bool(parents)
            remarks += [rules.states[states.DISABLED].label.lower()] if task.disabled else []
            if label := named_condition(task, rules):
                remarks.append(label)
            remarks += [f"WHEN {' '.join(task.when.text.split())}"] if task.when else []
            rows.append([plain(task.key), plain(rules.task_type(task.kind).label), plain("; ".join(remarks))])
        click.echo(table(rows))


@cache
def _state(spelt: str) -> str:
    if spelt in _COLOURS or spelt == states.DISABLED:
        return click.style(spelt, fg=_COLOURS.get(spelt))
    meant = (state for rules in every_platform() for state in rules.states if rules.spelt(state) == spelt)
    return click.style(spelt, fg=next(filter(None, map(_COLOURS.get, meant)), None))


def _why(fields: dict[str, Any]) -> str:
    return f"{plain(fields['why'])} {click.style('[' + fields['grade'] + ']', dim=True)}"


def _task_rows(tasks: dict[str, Any], indent: str = "") -> list[list[str]]:
    rows = []
    for key, task in sorted(tasks.items(), key=lambda item: _began(item[1])):
        when = (
            ""
            if task["start"] is None
            else f"{clock(task['start'])}-{'' if task['end'] is None else clock(task['end'])}"
        )
        rows += [
            [indent + plain(key), _state(task["state"]), when, _why(task)],
            *_task_rows(task.get("tasks", {}), indent + "  "),
        ]
    return rows


def _began(task: dict[str, Any]) -> float:
    return float(next((time for time in (task["start"], task["end"]) if time is not None), "inf"))


def print_result(result: dict[str, Any]) -> None:
    click.echo(table(_task_rows(result["tasks"])))
    took = "" if result["duration"] is None else f" after {span(result['duration'])}"
    click.echo(f"\n{_state(result['result'])}{took}. {_why(result)}")
    for choice in result["choices"]:
        click.echo(plain(f"Chosen for you: {choice['why']}"))
    for sent in result["notifications"]:
        click.echo(
            plain(
                f"{clock(sent['time'])} {sent['event']} of {sent['task'] or 'the job'} tells {', '.join(sent['to'])}."
            )
        )
    if result["untold_failures"]:
        click.echo(plain(f"No failure notification goes out for {', '.join(result['untold_failures'])}."))
