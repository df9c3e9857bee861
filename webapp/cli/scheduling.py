"""The command that lists the runs that a job's triggers start."""

from typing import Any

import click
from msgspec.structs import replace

from webapp.cli.printing import plain, print_json, table
from webapp.cli.reading import job_option, json_option, opened_job, target_option
from webapp.engine.platforms import rules_for
from webapp.engine.rules import Grade, Rules
from webapp.engine.schedule.calendar import calendar_of
from webapp.engine.schedule.words import in_words
from webapp.engine.wording import counted
from webapp.formats.files import read_file
from webapp.formats.plans import plan_from_text
from webapp.formats.source import linked_job_of
from webapp.model.calendar import Backfill, Calendar, CalendarRun, Plan, Why
from webapp.model.errors import BadInputError
from webapp.model.instants import iso, local, read_instant
from webapp.model.job import Job
from webapp.model.times import read_seconds, span


@click.command()
@click.argument("path")
@job_option
@target_option
@click.option(
    "--from", "start", metavar="DATE", help="Such as 2027-03-14 or 2027-03-14T09:30, in UTC or with an offset."
)
@click.option("--to", "end", metavar="DATE", help="The end of the period, which is not part of it.")
@click.option(
    "--plan", "plan_path", metavar="FILE", help="Events, and runs that are slow or fail. Options override it."
)
@click.option("--duration", metavar="TIME", help="How long a run takes, such as 20m. Otherwise each task takes 1m.")
@click.option(
    "--backfill",
    nargs=4,
    metavar="FROM TO INTERVAL PARAMETER",
    help="Launch a backfill at the start, such as: 2027-01-01 2027-01-07 1d run_date.",
)
@json_option
def schedule(
    path: str,
    job_name: str | None,
    target: str | None,
    start: str | None,
    end: str | None,
    plan_path: str | None,
    duration: str | None,
    backfill: tuple[str, str, str, str] | None,
    as_json: bool,
) -> None:
    """List the runs that come due in a period, and why each starts, waits or is skipped."""
    if path == plan_path == "-":
        raise BadInputError("The job and the plan cannot both come from standard input.")
    since, until = (None if text is None else read_instant(text) for text in (start, end))
    if plan_path:
        file = read_file(plan_path)
        plan = plan_from_text(file.path, file.text, since, until)
    elif since is None or until is None:
        raise BadInputError("Give the period with --from and --to.")
    else:
        plan = Plan(since, until)
    if duration is not None:
        plan = replace(plan, duration=read_seconds(duration))
    if backfill:
        first, last, interval, name = backfill
        every = int(read_seconds(interval))
        value = "{{backfill.iso_datetime}}" if every % read_seconds("1d") else "{{backfill.iso_date}}"
        plan = replace(plan, backfill=Backfill(read_instant(first), read_instant(last), every, name, value))
    opened = opened_job(path, job_name, target)
    job = linked_job_of(opened.sources[0])
    try:
        calendar, rules = calendar_of(job, plan), rules_for(job.platform)
    except BadInputError as error:
        raise BadInputError(opened.relocated(opened.sources[0], str(error))) from None
    if as_json:
        print_json(_data(calendar, rules))
    else:
        _print(job, calendar, rules)


def _grade(why: Why, rules: Rules) -> str:
    """What no rule vouches for, such as a value that was chosen for the user, is an assumption."""
    return (rules.grade(why.rules) if why.rules else Grade.ASSUMED).name.lower()


def _reasoning(why: Why, rules: Rules) -> dict[str, Any]:
    return {"why": why.text, "rules": why.rules, "grade": _grade(why, rules)}


def _iso(instant: float | None) -> str | None:
    return None if instant is None else iso(instant)


def _result(run: CalendarRun, rules: Rules) -> str:
    return rules.spelt(run.result) if run.result in rules.states else run.result


def _began(run: CalendarRun) -> float:
    """The platform gives a skipped run a start time too."""
    return run.due if run.start is None else run.start


def _data(calendar: Calendar, rules: Rules) -> dict[str, Any]:
    return {
        "runs": [
            {
                "number": run.number,
                "trigger": run.source,
                "due": iso(run.due),
                "start": iso(_began(run)),
                "end": _iso(run.end),
                "started": run.start is not None,
                "queued": run.queued is not None,
                "result": _result(run, rules),
                **_reasoning(run.why, rules),
                "scenario": run.scenario,
            }
            for run in calendar.runs
        ],
        "waits": [
            {"kind": each.kind, "start": iso(each.start), "end": _iso(each.end), "run": each.run}
            | _reasoning(each.why, rules)
            for each in calendar.waits
        ],
        "events": [
            {"kind": each.event.kind, "at": iso(each.event.at), "run": each.run} | _reasoning(each.why, rules)
            for each in calendar.effects
        ],
        "notes": [{"at": _iso(note.at)} | _reasoning(note.why, rules) for note in calendar.notes],
    }


def _print(job: Job, calendar: Calendar, rules: Rules) -> None:
    def when(instant: float) -> str:
        return f"{local(instant):%a %Y-%m-%d %H:%M:%S}"

    def said(why: Why) -> str:
        return f"{plain(why.text)} {click.style(f'[{_grade(why, rules)}]', dim=True)}"

    def took(run: CalendarRun) -> str:
        return "" if run.start is None else "for ever" if run.end is None else span(run.end - run.start)

    triggers = "; ".join(map(in_words, job.triggering.triggers)) or in_words(None)
    click.echo(f"{click.style(plain(job.name) or '(unnamed)', bold=True)}: {plain(triggers)}.")
    if runs := [
        [str(run.number), when(_began(run)), took(run), _result(run, rules), said(run.why)] for run in calendar.runs
    ]:
        click.echo(table([["Run", "Start (UTC)", "Takes", "Result", "Why"], *runs]))
    if events := [[when(each.event.at), each.event.kind, said(each.why)] for each in calendar.effects]:
        click.echo("\n" + table([["Time (UTC)", "Event", "What came of it"], *events]))
    queued, unstarted = (sum(r.queued is not None for r in calendar.runs), sum(r.start is None for r in calendar.runs))
    click.echo(f"\n{counted(len(runs), 'run')} came due: {queued:,} queued, {unstarted:,} never started.")
    if runs and calendar.plan.duration is None and not calendar.plan.scenario.tasks:
        click.echo("Each task is taken to last 1m. Give a run's real length with --duration.")
    for note in calendar.notes:
        click.echo(said(note.why))
