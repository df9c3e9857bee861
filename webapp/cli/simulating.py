"""The commands that read a job and print something."""

import click

from webapp.cli.printing import plain, print_jobs, print_json, print_notes, print_result
from webapp.cli.reading import job_option, json_option, print_problems, target_option, with_job_and_scenario
from webapp.cli.recorded import print_recorded, record_at
from webapp.engine.platforms import rules_for
from webapp.engine.result import result_of
from webapp.engine.simulate import simulate
from webapp.formats.cases import differences, read_cases
from webapp.formats.exporting import named_settings
from webapp.formats.opening import open_job, open_path
from webapp.formats.recorded import Recorded
from webapp.formats.source import job_of
from webapp.model.job import Job
from webapp.model.scenario import Scenario


@click.command()
@click.argument("path")
@job_option
@target_option
@json_option
def show(path: str, job_name: str | None, target: str | None, as_json: bool) -> None:
    """List the jobs in PATH, and their tasks."""
    if recorded := record_at(path):
        jobs = [job_of(recorded.source)]
        print_notes(jobs[0].notes)
    else:
        opened = open_job(path, job_name, target) if job_name else open_path(path, target)
        print_problems(opened)
        jobs = list(map(job_of, opened.sources))
    if as_json:
        print_json({"jobs": list(map(named_settings, jobs))})
    else:
        print_jobs(jobs)


@click.command()
@with_job_and_scenario
@json_option
def run(job: Job, scenario: Scenario | None, recorded: Recorded | None, as_json: bool) -> None:
    """Simulate one run, and print each task's state with its reason."""
    if recorded:
        print_recorded(recorded, as_json)
        return
    scenario = scenario or Scenario()
    rules = rules_for(job.platform, scenario.other_readings)
    result = result_of(simulate(job, scenario), job, rules)
    if as_json:
        print_json(result)
    else:
        print_result(result)


@click.command()
@click.argument("files", nargs=-1, required=True)
@json_option
@click.pass_context
def test(context: click.Context, files: tuple[str, ...], as_json: bool) -> None:
    """Run case files, and exit with 1 if any case fails."""
    cases = [case for path in files for case in read_cases(path)]
    results = [case.run() for case in cases]
    faults = [differences(case.expect, actual) for case, actual in zip(cases, results, strict=True)]
    if as_json:
        print_json(
            [
                {"name": case.name, "passed": not wrong, "actual": actual}
                for case, actual, wrong in zip(cases, results, faults, strict=True)
            ]
        )
    else:
        for case, wrong in zip(cases, faults, strict=True):
            click.echo(
                f"{click.style('FAIL', fg='red') if wrong else click.style('ok  ', fg='green')} {plain(case.name)}"
            )
            for fault in wrong:
                click.echo(f"       {plain(fault)}")
        failed = sum(map(bool, faults))
        click.echo(f"{len(cases) - failed} passed, {failed} failed")
    context.exit(1 if any(faults) else 0)
