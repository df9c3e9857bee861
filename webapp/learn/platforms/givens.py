"""What a question about another platform must tell in words."""

from collections.abc import Iterator

from webapp.engine.rules import Rules
from webapp.engine.wording import names
from webapp.learn.givens import faults_of, no_other_fault, retries_in_words
from webapp.model.job import Job, Task
from webapp.model.scenario import UNSCRIPTED, Scenario, Script
from webapp.model.times import span


def givens_on(job: Job, scenario: Scenario, rules: Rules, *, timed: bool) -> tuple[str, ...]:
    """A default is never told, since knowing it is what is tested."""
    whole = f"The {rules.words.job}"
    lines = [f"{whole} has the parameter `{name}`, set to `{value}`." for name, value in job.parameters.items()]
    lines += [f"Its root has `TASK_AUTO_RETRY_ATTEMPTS = {job.graph_retries}`."] * bool(job.graph_retries)
    faults: list[str] = []
    for key, task in job.tasks.items():
        script = scenario.tasks.get(key, UNSCRIPTED)
        lines += _settings(task, script, rules)
        faults += _choices(task, script)
        faults += (
            [f"{key} ends by raising `AirflowSkipException`."]
            if "skip" in script.attempts
            else faults_of(job, task, script)
        )
    lines += [f"The stream `{name}` {'has data' if full else 'is empty'}." for name, full in scenario.streams.items()]
    lines += [*faults, no_other_fault(scenario)]
    if timed:
        instant = names(key for key, task in job.tasks.items() if task.condition)
        lines.append("Each card shows how long its code takes, even on an attempt that fails. Ignore start-up times.")
        lines += [f"No time is needed for {instant}."] * bool(instant)
    return tuple(lines)


def _settings(task: Task, script: Script, rules: Rules) -> Iterator[str]:
    key, written = task.key, task.settings
    if task.finalizer:
        yield f"{key} is the finalizer."
    if task.when:
        yield f"{key} has `WHEN {written['when']}`."
    if task.run_if == rules.per_parent_run_if:
        allowed = "; ".join(
            f"{on.task_key} {' or '.join(rules.states[state].label for state in on.states)}" for on in task.depends_on
        )
        yield f"{key} is in advanced mode with {'AND' if task.needs_every_parent else 'OR'}, and allows: {allowed}."
    if task.max_retries and "max_retries" in written:
        yield f"{key} has {retries_in_words(task.max_retries)}, with the default delay between them."
    elif task.max_retries and script.attempts:
        yield f"{key} was made in the console, and its retry settings were left alone."
    elif "max_retries" in written and script.duration:
        yield f"{key} has retries turned off."
    if "timeout_seconds" in written:
        yield f"{key} has a timeout of {span(task.timeout)}, and nothing else about timeouts is set."
    for name, value in task.parameters.items() if isinstance(task.parameters, dict) else ():
        yield f"{key} has the task parameter `{name}`, set to `{value}`."


def _choices(task: Task, script: Script) -> Iterator[str]:
    if script.outcome:
        yield f"{task.key} comes out {script.outcome}."
    if script.follow:
        yield f"{task.key} is a branch, and picks {names(script.follow)}."
    if isinstance(script.return_value, str):
        yield f"{task.key} sets its return value to `{script.return_value}`."
