"""What the commands need for the record of a real run."""

import os
import sys
from io import BytesIO, TextIOWrapper
from typing import Any
from zipfile import is_zipfile

import click
from msgspec.structs import replace

from webapp.cli.printing import plain, print_json, print_notes, print_result
from webapp.engine.platforms import rules_for
from webapp.engine.result import result_of
from webapp.engine.wording import counted, name_of, narrate
from webapp.formats.files import read_file
from webapp.formats.recorded import Recorded, read_recorded
from webapp.formats.source import job_of
from webapp.model.job import Job
from webapp.model.scenario import UNSCRIPTED, Scenario
from webapp.model.times import clock
from webapp.model.trace import Origin


def record_at(path: str) -> Recorded | None:
    """None if PATH is anything but the record of a run."""
    if path != "-":
        is_plain_file = os.path.isfile(path) and not is_zipfile(path)  # noqa: PTH113 (is_file raises on a long name)
        return read_recorded(read_file(path)) if is_plain_file else None
    file = read_file(path)
    # It may be a job after all, and a pipe can be read only once.
    sys.stdin = TextIOWrapper(BytesIO(file.text.encode()), encoding="utf-8")
    return read_recorded(file)


def _origin(recorded: Recorded) -> Origin:
    return recorded.trace.origin or Origin("")


def final_job(recorded: Recorded) -> Job:
    """The job as it was at the end of the record, to draw the trace on."""
    return job_of((recorded.source, *recorded.repaired_as)[-1])


def recorded_result(recorded: Recorded) -> dict[str, Any]:
    """A result like that of a simulation, with what only a real run has."""
    job, trace, origin = final_job(recorded), recorded.trace, _origin(recorded)
    rules = rules_for(job.platform)
    disagreements = [
        {
            "task": str(name_of(event := trace.events[step])) or None,
            "time": event.time,
            "repair": event.repair,
            "state": event.state,
            "expected": event.expected,
            "why": "".join(narrate(trace.events, step, rules)),
        }
        for step in trace.disagreements
    ]
    about = {"run_id": origin.run_id, "repairs": trace.events[-1].repair, "notes": list(origin.notes)}
    return result_of(trace, job, rules) | {"recorded": about, "disagreements": disagreements}


def print_recorded(recorded: Recorded, as_json: bool) -> None:
    result = recorded_result(recorded)
    if as_json:
        print_json(result)
        return
    about, disagreements = result["recorded"], result["disagreements"]
    repairs = f", after {counted(about['repairs'], 'repair')}" if about["repairs"] else ""
    click.echo(plain(f"Real run {about['run_id']}, as recorded{repairs}:"))
    print_result(result)
    if disagreements:
        click.secho(f"\nThe simulator would have decided {counted(len(disagreements), 'step')} otherwise:", bold=True)
    for each in disagreements:
        where = f", repair {each['repair']}" if each["repair"] else ""
        click.echo(plain(f"  ! {clock(each['time'])}{where}: {each['why']}"))
    print_notes(about["notes"])


def what_if(recorded: Recorded, injected: Scenario) -> Scenario:
    """The first pass of the record with `injected` laid over it, to simulate on `job_of(recorded.source)`."""
    base, origin = recorded.scenario, _origin(recorded)
    print_notes([f"This is a what-if, simulated from the first pass of real run {origin.run_id}.", *origin.fork_notes])
    tasks = dict(base.tasks)
    for key, own in injected.tasks.items():
        recorded_script = tasks.get(key, UNSCRIPTED)
        # What is asked for replaces the recorded fault, which might otherwise strike first.
        tasks[key] = own.over(recorded_script.without_faults() if own.attempts else recorded_script)
    return replace(
        injected,
        parameters=base.parameters | injected.parameters,
        only=base.only if injected.only is None else injected.only,
        disable=base.disable + injected.disable,
        cancel_run_at=base.cancel_run_at if injected.cancel_run_at is None else injected.cancel_run_at,
        tasks=tasks,
        other_readings=tuple(dict.fromkeys(base.other_readings + injected.other_readings)),
        from_run=base.from_run,
    )
