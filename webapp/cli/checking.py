"""The command that checks jobs against every failure. The solver is imported only when it runs."""

import os
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from webapp.check.finding import SEVERITIES
from webapp.cli.printing import plain, print_json
from webapp.cli.reading import job_option, json_option, target_option
from webapp.engine.wording import counted
from webapp.formats.files import read_file
from webapp.formats.opening import open_unjudged
from webapp.formats.scenarios import scenario_data

if TYPE_CHECKING:
    from webapp.check.dismissals import Dismissal
    from webapp.check.report import Placed

_COLOURS = {"info": "cyan", "warning": "yellow", "error": "red"}

Entry = dict[str, Any]
"""A finding as `--json` prints it."""


@click.command()
@click.argument("path")
@job_option
@target_option
@click.option(
    "--fail-on",
    type=click.Choice((*SEVERITIES, "never")),
    default="warning",
    show_default=True,
    help="The least severity that makes the exit status 1.",
)
@click.option("--dismissed", metavar="FILE", help="Findings to leave out. By default, .dagplay-dismissed beside PATH.")
@click.option("--github/--no-github", default=None, help="Print workflow annotations. The default in GitHub Actions.")
@json_option
@click.pass_context
def check(
    context: click.Context,
    path: str,
    job_name: str | None,
    target: str | None,
    fail_on: str,
    dismissed: str | None,
    github: bool | None,
    as_json: bool,
) -> None:
    """Check every job in PATH against every combination of failures and branches."""
    from webapp.check.report import reports_on

    opened = open_unjudged(path, job_name, target)
    folder = Path(path) if Path(path).is_dir() else Path(path).parent
    dismissals = _dismissals(dismissed, None if path == "-" else folder)
    reports = list(reports_on(opened))
    entries, used, left_out = [], set(), 0
    for report in reports:
        for placed in report.findings:
            matching = {each for each in dismissals if each.id == placed.finding.id and each.is_for(report.names)}
            used |= matching
            left_out += bool(matching)
            entries += [] if matching else [_entry(report.names[0], placed, folder)]
    # With one job chosen, what is dismissed for the others cannot be judged.
    judged = [each for each in dismissals if job_name is None or each.job in reports[-1].names]
    notes = [*opened.notes, *(note for report in reports for note in report.notes)]
    notes += [
        f"{each.place}: This dismisses no finding. Correct it, or remove it." for each in judged if each not in used
    ]

    annotates = not as_json and (bool(os.environ.get("GITHUB_ACTIONS")) if github is None else github)
    for note in notes:
        click.echo(f"::notice::{_escaped(note)}" if annotates else f"note: {plain(note)}", err=not annotates)
    if as_json:
        print_json({"findings": entries})
    else:
        for entry in entries:
            click.echo(_annotation(entry) if annotates else _lines(entry))
        click.echo(_summary(entries, len(opened.sources), left_out))
    failing = () if fail_on == "never" else SEVERITIES[SEVERITIES.index(fail_on) :]
    context.exit(1 if any(entry["severity"] in failing for entry in entries) else 0)


def _dismissals(named: str | None, folder: Path | None) -> list["Dismissal"]:
    from webapp.check.dismissals import FILE_NAME, read_dismissals

    if named is None and not (folder and (folder / FILE_NAME).exists()):
        return []
    file = read_file(Path(folder or "", FILE_NAME) if named is None else named)
    return read_dismissals(file.text, file.path)


def _entry(job: str, placed: "Placed", folder: Path) -> Entry:
    finding, file = placed.finding, placed.file
    return {
        "job": job,
        "rule": finding.rule,
        "severity": finding.severity,
        "task": finding.task,
        "message": finding.message,
        "scenario": None if finding.scenario is None else scenario_data(finding.scenario),
        # A file in a zip keeps the name that it has there.
        "file": Path(os.path.normpath(folder / file)).as_posix() if file and (folder / file).is_file() else file,
        "line": placed.line,
        "affected": finding.affected,
        "fix": finding.fix and finding.fix.label,
    }


def _place(entry: Entry) -> str:
    return f"{entry['file']}:{entry['line']}: " if entry["file"] else ""


def _lines(entry: Entry) -> str:
    severity = click.style(entry["severity"], fg=_COLOURS[entry["severity"]])
    job = f" in {plain(entry['job'])}" if entry["job"] else ""
    fix = f"  Fix: {plain(entry['fix'])}.\n" if entry["fix"] else ""
    return f"{plain(_place(entry))}{severity}: {entry['rule']}{job}\n  {plain(entry['message'])}\n{fix}"


def _annotation(entry: Entry) -> str:
    properties = {"title": entry["rule"] + f" in {entry['job']}" * bool(entry["job"])}
    if file := entry["file"]:
        # GitHub counts paths from the repository's root, whatever the step's working directory.
        root, whole = Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve(), Path(file).resolve()
        file = whole.relative_to(root).as_posix() if whole.is_relative_to(root) else file
        properties = {"file": file, "line": str(entry["line"])} | properties
    listed = (f"{name}={_escaped(text).replace(':', '%3A').replace(',', '%2C')}" for name, text in properties.items())
    level = "notice" if entry["severity"] == "info" else entry["severity"]
    fix = f" Fix: {entry['fix']}." if entry["fix"] else ""
    return f"::{level} {','.join(listed)}::{_escaped(_place(entry) + entry['message'] + fix)}"


def _escaped(text: str) -> str:
    return plain(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _summary(entries: list[Entry], jobs: int, left_out: int) -> str:
    counts = Counter(entry["severity"] for entry in entries)
    parts = [counted(counts[name], name) for name in ("error", "warning") if counts[name]]
    parts += [f"{counts['info']:,} for information"] * bool(counts["info"])
    dismissed = f" ({left_out:,} dismissed)" if left_out else ""
    return f"{counted(jobs, 'job')} checked: {', '.join(parts) or 'no findings'}{dismissed}."
