import compileall
import secrets
from importlib import import_module

import click

import webapp

SUITES = (
    "pages",
    "server",
    "commands",
    "diagrams",
    "simulation",
    "checks",
    "calendars",
    "platforms",
    "classroom",
    "airflow",
)


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option("--seed", type=int, help="By default a fresh one, so that nothing is tuned to the inputs.")
def main(suites: tuple[str, ...], seed: int | None) -> None:
    """Print timings as Markdown tables. The diagrams suite needs Node, for its peers."""
    seed = secrets.randbelow(10_000) if seed is None else seed
    print(f"Seed {seed}")
    # As installing does. Where Python is told to keep no bytecode, each command would otherwise be timed compiling.
    compileall.compile_dir(webapp.__path__[0], quiet=1)
    for suite in suites or SUITES:
        import_module(f"benchmarks.{suite}").run(seed)


main()
