"""The command that draws a job."""

from pathlib import Path

import click

from webapp.cli.simulating import with_job_and_scenario
from webapp.engine.simulate import simulate
from webapp.model.errors import BadInputError
from webapp.model.job import Job
from webapp.model.scenario import Scenario


@click.command()
@with_job_and_scenario
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write: OUT.svg."
)
@click.option("--top-down", is_flag=True, help="Lay the graph out from top to bottom.")
@click.option("--states", is_flag=True, help="Colour by state even when nothing is injected.")
def draw(job: Job, scenario: Scenario | None, output: Path, top_down: bool, states: bool) -> None:
    """Write the job's diagram; with any option of `run`, coloured by how each task ends."""
    if output.suffix.lower() != ".svg":
        raise BadInputError(f"Cannot draw {output}: the file's name must end in .svg.")
    # Jinja and Graphviz would slow the start of every other command.
    from webapp.diagram.export import standalone_svg

    trace = simulate(job, scenario or Scenario()) if scenario or states else None
    try:
        output.write_text(standalone_svg(job, trace, top_down=top_down), encoding="utf-8")
    except OSError as error:
        raise BadInputError(f"Cannot write {output}: {error.strerror}.") from None
