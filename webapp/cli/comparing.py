"""The commands that take a job to another platform."""

from pathlib import Path
from typing import Any

import click
import msgspec

from webapp.check.across import smallest_difference
from webapp.check.beyond import beyond_the_solver
from webapp.cli.exporting import chosen_export, files_read, output_option, write_export
from webapp.cli.printing import plain, print_json, print_notes, table
from webapp.cli.reading import job_option, json_option, opened_job, target_option, with_job_and_scenario
from webapp.engine.platforms import PLATFORMS, rules_for
from webapp.engine.result import result_of
from webapp.formats.converting.comparison import Comparison, compared, played
from webapp.formats.converting.jobs import converted
from webapp.formats.converting.notes import HEADINGS, Note
from webapp.formats.exporting import exports_of
from webapp.formats.recorded import Recorded
from webapp.formats.scenarios import scenario_data
from webapp.formats.source import linked_job_of
from webapp.model.errors import BadInputError
from webapp.model.job import Job
from webapp.model.scenario import Scenario

_NAMES = ", ".join(PLATFORMS)


@click.command()
@click.argument("path")
@click.option("--to", "platform", required=True, metavar="PLATFORM", help=f"One of {_NAMES}.")
@job_option
@target_option
@output_option("The file to write. One that ends in .yml or .yaml gets a job file, and any other the platform's own.")
def convert(path: str, platform: str, job_name: str | None, target: str | None, output: Path) -> None:
    """Write the job for another platform, and name what is lost or changes meaning."""
    opened = opened_job(path, job_name, target)
    conversion = converted(linked_job_of(opened.sources[0]), platform.strip().lower())
    job, text, lacks = conversion.job, conversion.text, []
    if str(output) != "-" and output.suffix.lower() not in (".yml", ".yaml"):
        export = chosen_export(list(exports_of(conversion.snapshot[0].source).values()), output)
        text, lacks = export.text(), export.lacks()
        called = (each.original.name for each in conversion.family[1:])
        lacks += [f"The file does not hold “{name}”, which it runs. Convert that with --job." for name in called]
    for note in conversion.notes:
        click.echo(plain(f"{HEADINGS[note.kind].lower()}: {note}"), err=True)
    write_export(text, [*job.notes, *lacks], output, files_read(path, opened))


@click.command()
@click.option(
    "--with",
    "platforms",
    multiple=True,
    metavar="PLATFORM",
    help=f"Any of {_NAMES}, with commas between. All the others, if left out.",
)
@click.option("--smallest", is_flag=True, help="Have the checker find the smallest scenario in which they differ.")
@with_job_and_scenario
@click.argument("more", nargs=-1, metavar="")
@json_option
def compare(
    job: Job,
    scenario: Scenario | None,
    recorded: Recorded | None,
    platforms: tuple[str, ...],
    more: tuple[str, ...],
    smallest: bool,
    as_json: bool,
) -> None:
    """Simulate one run here and on other platforms, and explain each task that ends differently."""
    if recorded:
        raise BadInputError("A real run happened on one platform. Give the job's own file, or add a what-if.")
    if smallest and scenario:
        raise BadInputError("--smallest finds its own scenario, so it cannot go with one of yours.")
    named = dict.fromkeys(name.strip().lower() for each in (*platforms, *more) for name in each.split(","))
    chosen = [rules_for(name).name for name in named] or [name for name in PLATFORMS if name != job.platform]
    scenario, refusals = scenario or Scenario(), dict[str, None]()
    reports = []
    for name in chosen:
        try:
            reports.append(_report(job, scenario, name, smallest))
        except BadInputError as error:
            # One platform that cannot hold the job does not stop a comparison with all the others.
            refusals[str(error)] = None
    if refusals and (named or not reports):
        raise BadInputError("\n".join(refusals))
    print_notes(refusals)
    if as_json:
        print_json({"platform": job.platform, "comparisons": reports})
    else:
        click.echo("\n\n".join("\n".join(_lines(report, job)) for report in reports))


def _report(job: Job, scenario: Scenario, platform: str, smallest: bool) -> dict[str, Any]:
    conversion, report = converted(job, platform), dict[str, Any](platform=platform)
    if smallest:
        found = smallest_difference(job, platform)
        scenario = found.anything.scenario if found.anything else scenario
        shown = {"when": found.anything, "result_differs_when": found.result}
        report["smallest"] = {name: each and each.label for name, each in shown.items()} | {
            "is_certain": found.is_certain,
            "held_fixed": found.held_fixed,
            "also_when": [each.label for each in beyond_the_solver(conversion)],
        }
    return report | _compared(compared(conversion, played(job, scenario)))


def _compared(comparison: Comparison) -> dict[str, Any]:
    runs, keys = (comparison.own, comparison.other), comparison.conversion.keys
    own, other = (result_of(run.history.trace, run.job, run.rules) for run in runs)
    return {
        "scenarios": [scenario_data(run.scenario) for run in runs],
        "runs": [own, other],
        "keys": keys,
        "result_differs": comparison.differs(None),
        "differences": [{"task": key, "first_cause": cause} for key, cause in comparison.causes.items()],
        "only_in_name": comparison.renamed,
        "by_order": comparison.by_order,
        "timing": _notes(comparison.timing),
        "scenario_notes": _notes(comparison.left_out),
        "notes": _notes(comparison.conversion.notes),
    }


def _notes(notes: tuple[Any, ...]) -> list[dict[str, Any]]:
    return [msgspec.structs.asdict(note) for note in notes]


def _lines(report: dict[str, Any], job: Job) -> list[str]:
    labels, (own, other) = [rules_for(name).label for name in (job.platform, report["platform"])], report["runs"]
    lines = [click.style(f"{labels[0]}: {own['result']}. {labels[1]}: {other['result']}.", bold=True)]
    lines += _smallest_lines(report["smallest"]) if "smallest" in report else []

    def both(*ends: dict[str, Any]) -> str:
        pairs = zip(labels, ends, strict=True)
        return table(
            [
                [label, end.get("state") or end["result"], plain(f"{end['why']} [{end['grade']}]")]
                for label, end in pairs
            ]
        )

    def tasks(key: str) -> tuple[dict[str, Any], dict[str, Any]]:
        return own["tasks"][key], other["tasks"][report["keys"][key]]

    lines += [plain(f"In the scenario: {Note(**note)}") for note in report["scenario_notes"]]
    for each in report["differences"]:
        key, cause = each["task"], each["first_cause"]
        lines += [plain(f"{key} ({'a first cause' if key == cause else f'follows from {cause}'})"), both(*tasks(key))]
    lines += ["The run", both(own, other)] if report["result_differs"] else []
    lines += [] if report["differences"] else ["No task ends differently."]
    for key in report["only_in_name"]:
        lines.append(plain(f"Only in name: {key} is {' and '.join(end['state'] for end in tasks(key))}."))
    lines += [plain(f"How {key} ends depends on which parent ends first.") for key in report["by_order"]]
    lines += [plain(f"Same ending: {Note(**note)}") for note in report["timing"]]
    return lines + [plain(f"{HEADINGS[note['kind']]}: {Note(**note)}") for note in report["notes"]]


def _smallest_lines(found: dict[str, Any]) -> list[str]:
    lines = [
        f"The smallest difference is when {found['when']}." if found["when"] else "The search found no difference."
    ]
    lines += [f"Only one run succeeds when {found['result_differs_when']}."] * bool(found["result_differs_when"])
    lines += ["Some of the solver's candidates did not hold up, so this is not certain."] * (not found["is_certain"])
    lines += [
        f"Held fixed: {found['held_fixed']}",
        *(f"Beyond that, they differ when {each}." for each in found["also_when"]),
    ]
    return list(map(plain, lines))
