"""What the commands share: PATH, and the options that choose a job and describe its run."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click
from msgspec.structs import replace

from webapp.cli.printing import plain, print_notes
from webapp.cli.recorded import record_at, what_if
from webapp.formats.files import read_file
from webapp.formats.opening import Opened, open_job
from webapp.formats.scenarios import scenario_from_text
from webapp.formats.source import job_of, linked_job_of
from webapp.model.errors import BadInputError
from webapp.model.job import Job
from webapp.model.scenario import Repair, Scenario, Script

job_option = click.option(
    "--job", "job_name", metavar="NAME", help="The job's name or bundle key, if there are several."
)
target_option = click.option(
    "--target", metavar="NAME", help="The bundle target whose overrides and variables apply, if not the default."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def with_job_and_scenario(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command PATH and the options that describe a run, as `job` and `scenario` (None without any)."""

    @click.argument("path")
    @job_option
    @target_option
    @click.option(
        "--scenario", "scenario_path", metavar="FILE", help="A scenario file, which the options below add to."
    )
    @click.option(
        "--fail",
        multiple=True,
        metavar="KEY",
        help="Make every attempt of this task fail. KEY/KEY reaches into a Run Job task.",
    )
    @click.option("--cancel", multiple=True, metavar="KEY", help="Cancel this task half way.")
    @click.option("--disable", multiple=True, metavar="KEY", help="Disable this task for the run.")
    @click.option(
        "--only",
        multiple=True,
        metavar="SPEC",
        help="A partial run: task, +task, task+ or +task+, with commas between.",
    )
    @click.option("--param", multiple=True, metavar="K=V", help="Set a job parameter.")
    @click.option("--repair", is_flag=True, help="Repair the run once it has ended.")
    @wraps(command)
    def wrapper(path: str, job_name: str | None, target: str | None, scenario_path: str | None, **options: Any) -> None:
        if path == scenario_path == "-":
            raise BadInputError("The job and the scenario cannot both come from standard input.")
        if recorded := record_at(path):
            job = job_of(recorded.source)
            print_notes(job.notes)
        else:
            job = linked_job_of(opened_job(path, job_name, target).sources[0])
        injected = {name: options.pop(name) for name in ("fail", "cancel", "disable", "only", "param", "repair")}
        scenario = None
        if scenario_path or any(injected.values()):
            scenario = _injected(job, _scenario_in(scenario_path) if scenario_path else Scenario(), **injected)
        if recorded and scenario:
            scenario, recorded = what_if(recorded, scenario), None
        command(job=job, scenario=scenario, recorded=recorded, **options)

    return wrapper


def _scenario_in(path: str) -> Scenario:
    file = read_file(path)
    if not file.text.strip():
        print_notes([f"{file.path} is empty, so it injects nothing."])
    return scenario_from_text(file.path, file.text)


Keys = tuple[str, ...]


def _injected(
    job: Job, scenario: Scenario, fail: Keys, cancel: Keys, disable: Keys, only: Keys, param: Keys, repair: bool
) -> Scenario:
    for key in set(fail) & set(cancel):
        raise BadInputError(f"“{key}” cannot both fail and be canceled.")
    scripts = Script(tasks=scenario.tasks)
    for attempt, keys in (("fail", fail), ("cancel", cancel)):
        for key in keys:
            script = Script(attempts=(attempt,))
            for part in reversed([key] if key in job.tasks else key.split("/")):
                script = Script(tasks={part: script})
            scripts = script.over(scripts)
    for setting in param:
        if "=" not in setting:
            raise BadInputError(f"--param takes NAME=VALUE, not “{setting}”.")
    return replace(
        scenario,
        tasks=scripts.tasks,
        disable=scenario.disable + disable,
        only=(*(scenario.only or ()), *(entry.strip() for spec in only for entry in spec.split(",") if entry.strip()))
        if only
        else scenario.only,
        parameters=scenario.parameters | dict(setting.split("=", 1) for setting in param),
        repairs=scenario.repairs + (Repair(),) * repair,
    )


def opened_job(path: str, job_name: str | None, target: str | None) -> Opened:
    opened = open_job(path, job_name, target)
    print_problems(opened)
    return opened


def print_problems(opened: Opened) -> None:
    """And the notes on its jobs."""
    for problem in opened.problems:
        for line in problem.splitlines():
            click.echo(f"problem: {plain(line)}", err=True)
    for source in opened.sources:
        print_notes(opened.relocated(source, note) for note in job_of(source).notes)
