"""The command that draws a job."""

from bisect import bisect_right
from pathlib import Path

import click

from webapp.cli.reading import with_job_and_scenario
from webapp.cli.recorded import final_job
from webapp.diagram.export import FORMATS, diagram_file
from webapp.engine.simulate import simulate
from webapp.formats.recorded import Recorded
from webapp.model.errors import BadInputError
from webapp.model.job import Job
from webapp.model.scenario import Scenario
from webapp.model.times import read_seconds


@click.command()
@with_job_and_scenario
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write. Its ending chooses the format: .svg, .png, .dot, .gv, .mmd, .mermaid or .md.",
)
@click.option("--top-down", is_flag=True, help="Lay the graph out from top to bottom.")
@click.option("--states", is_flag=True, help="Colour by state even when nothing is injected.")
@click.option("--step", type=click.IntRange(min=0), metavar="N", help="Show the run after this step; 0 is its start.")
@click.option("--at", metavar="TIME", help="Show the run at this time, such as 90, 1m30s or 1:30.")
def draw(
    job: Job,
    scenario: Scenario | None,
    recorded: Recorded | None,
    output: Path,
    top_down: bool,
    states: bool,
    step: int | None,
    at: str | None,
) -> None:
    """Write the job's diagram; with any option of `run`, coloured by how each task ends."""
    ending = output.suffix.lower().removeprefix(".")
    if ending not in FORMATS:
        raise BadInputError(f"Cannot draw {output}: the file's name must end in one of .{', .'.join(FORMATS)}.")
    if step is not None and at is not None:
        raise BadInputError("Give --step or --at, not both.")
    time = None if at is None else read_seconds(at)
    trace = None
    if recorded or scenario or states or step is not None or time is not None:
        job, trace = (final_job(recorded), recorded.trace) if recorded else (job, simulate(job, scenario or Scenario()))
        if time is not None:
            step = bisect_right(trace.events, time, key=lambda event: event.time) - 1
        elif step is not None and step >= len(trace.events):
            raise BadInputError(f"There is no step {step}: this run's last step is {len(trace.events) - 1}.")
    drawn = diagram_file(job, trace, step, top_down=top_down, ending=ending, time=time)
    try:
        output.write_bytes(drawn)
    except OSError as error:
        raise BadInputError(f"Cannot write {output}: {error.strerror}.") from None
