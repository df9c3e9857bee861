"""Jobs and results as text for a terminal."""

import re
from typing import Any

import click
import msgspec

from webapp.engine.platforms import rules_for
from webapp.engine.wording import counted
from webapp.model import states
from webapp.model.job import Job
from webapp.model.task_types import task_type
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


def print_json(value: Any) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value), indent=2).decode())


def table(rows: list[list[str]]) -> str:
    widths = [max(len(click.unstyle(cell)) for cell in column) for column in zip(*rows, strict=True)]
    padded = [
        [cell + " " * (width - len(click.unstyle(cell))) for cell, width in zip(row, widths, strict=True)]
        for row in rows
    ]
    return "\n".join(("  " + "  ".join(row)).rstrip() for row in padded)


def print_jobs(jobs: list[Job]) -> None:
    for job in jobs:
        rules = rules_for(job.platform)
        edges = sum(map(len, job.parents.values()))
        name = click.style(plain(job.name) or "(unnamed)", bold=True)
        click.echo(f"{name}: {counted(len(job.tasks), 'task')}, {counted(edges, 'edge')}")
        rows = []
        for task in job.tasks.values():
            parents = ", ".join(on.task_key + (f" ({on.outcome})" if on.outcome else "") for on in task.depends_on)
            remarks = [f"after {parents}"] * bool(parents) + ["disabled"] * task.disabled
            remarks += [f"Run if: {rules.run_if[task.run_if].label}"] * (task.run_if != rules.default_run_if)
            rows.append([plain(task.key), plain(task_type(task.kind).label), plain("; ".join(remarks))])
        click.echo(table(rows))


def _state(state: str) -> str:
    return click.style(state, fg=_COLOURS.get(state))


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
