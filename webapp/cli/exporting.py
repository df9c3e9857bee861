"""The command that writes a job as its platform's own file."""

from collections.abc import Callable
from pathlib import Path

import click

from webapp.cli.printing import print_notes
from webapp.cli.reading import job_option, opened_job, target_option
from webapp.formats.exporting import Export, exports_of
from webapp.formats.opening import Opened
from webapp.model.errors import BadInputError


def output_option(use: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    kind = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
    return click.option("-o", "--output", type=kind, default="-", help=use)


@click.command()
@click.argument("path")
@job_option
@target_option
@output_option("The file to write, in place of standard output. One that ends in .yml or .yaml gets YAML.")
def export(path: str, job_name: str | None, target: str | None, output: Path) -> None:
    """Write the job as the file that its platform takes, and name what that still lacks."""
    opened = opened_job(path, job_name, target)
    chosen = chosen_export(list(exports_of(opened.sources[0]).values()), output)
    write_export(chosen.text(), chosen.lacks(), output, files_read(path, opened))


def files_read(path: str, opened: Opened) -> list[Path]:
    included = [opened.folder / file.path for file in opened.sources[0].files] if opened.folder else []
    return [Path(path), *included]


def write_export(text: str, lacks: list[str], output: Path, read: list[Path]) -> None:
    print_notes(lacks)
    if str(output) == "-":
        click.echo(text.encode(), nl=False)
        return
    try:
        if output.exists() and any(each.exists() and output.samefile(each) for each in read):
            raise BadInputError(f"{output} is a file that was read, and an export may hold less. Name another.")
        output.write_bytes(text.encode())
    except OSError as error:
        raise BadInputError(f"Cannot write {output}: {error.strerror}.") from None


def chosen_export(exports: list[Export], output: Path) -> Export:
    ending = output.suffix.lower().replace(".yaml", ".yml")
    if chosen := next((each for each in exports if each.ending.endswith(ending)), None):
        return chosen
    endings = " or ".join(f".{each.ending.rpartition('.')[2]} ({each.label})" for each in exports)
    raise BadInputError(f"Cannot write {output}: for this job the file's name must end in {endings}.")
