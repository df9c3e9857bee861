"""What a question must tell in words: the scenario, and the settings that a card has no room for."""

from collections.abc import Iterator

from webapp.engine.rules import Rules
from webapp.engine.substitution import as_text
from webapp.engine.wording import attempts_phrase, counted, names
from webapp.model.job import Job, Notifications, Task
from webapp.model.scenario import DEFAULT_DURATION, Scenario, Script
from webapp.model.times import clock, span


def givens_of(job: Job, scenario: Scenario, rules: Rules, *, timed: bool, events: bool = True) -> tuple[str, ...]:
    """Backticks mark code. With `timed` the cards show durations; without `events` the diagram shows what went wrong."""
    lines = list(_job_settings(job))
    for task in job.tasks.values():
        lines += _task_settings(task, rules)
    if scenario.only:
        lines.append(f"This is a partial run, with `only: {as_text(list(scenario.only)).replace(',', ', ')}`.")
    lines += [f"The run is started with `{name}` set to `{value}`." for name, value in scenario.parameters.items()]
    lines += [f"{key} is disabled for this run." for key in scenario.disable]
    faults = [line for key, script in scenario.tasks.items() for line in _faults(key, script, job.tasks.get(key))]
    for key, script in scenario.tasks.items():
        lines += _facts(key, script, job.tasks.get(key), timed)
    if scenario.cancel_run_at is not None:
        faults.append(f"The whole run is canceled after {span(scenario.cancel_run_at)}.")
        lines += [] if timed else [f"Each task takes {span(DEFAULT_DURATION)}."]
    for one in scenario.interventions:
        moment = "" if one.at is None else f" at {clock(one.at)}"
        faults.append(f"{one.task or 'The whole run'} is {'made to fail' if one.do == 'fail' else 'canceled'}{moment}.")
    if events:
        lines += [*faults, "Every other task that starts succeeds." if faults else "No task's own code fails."]
    return tuple(lines)


def _job_settings(job: Job) -> Iterator[str]:
    for name, default in job.parameters.items():
        yield f"The job has the parameter `{name}`, with the default `{default}`."
    if job.timeout:
        yield f"The job has a timeout of {span(job.timeout)}."
    yield from _notifications("The job", job.notifications)


def _notifications(who: str, notifications: Notifications) -> Iterator[str]:
    told = [f"{names(to)} on {event.removeprefix('on_')}" for event, to in notifications.recipients.items()]
    if told:
        yield f"{who} notifies {names(told)}."


def _task_settings(task: Task, rules: Rules) -> Iterator[str]:
    key, worker = task.key, task.worker
    if condition := task.condition:
        yield f"{key} tests `{condition.left} {rules.policies.operators[condition.op].symbol} {condition.right}`."
    if loop := task.for_each:
        kind = "a pipeline" if worker.kind == "pipeline_task" else "its nested task"
        concurrency = (
            f"a concurrency of {loop.concurrency}"
            if "concurrency" in task.settings["for_each_task"]
            else "the default concurrency"
        )
        yield f"{key} runs {kind} over `{loop.inputs}`, with {concurrency}."
    if child := task.child:
        chain = (
            ", then ".join(child.tasks)
            if all(len(child.parents[each]) == min(n, 1) for n, each in enumerate(child.tasks))
            else names(list(child.tasks))
        )
        yield f"{key} runs the job “{child.name}”: {chain}."
    if worker.max_retries:
        retries = (
            "unlimited retries"
            if worker.max_retries < 0
            else counted(worker.max_retries, "retry").replace("retrys", "retries")
        )
        interval = f", with a retry interval of {span(worker.retry_interval)}" if worker.retry_interval else ""
        yield f"{worker.key} {'is on serverless compute' if worker.auto_optimized else 'runs on classic compute'} and has {retries}{interval}."
    if task.timeout:
        retried = f", and Retry on timeout is {'on' if task.retry_on_timeout else 'off'}" if task.max_retries else ""
        yield f"{key} has a timeout of {span(task.timeout)}{retried}."
    if task.warn_after:
        yield f"{key} has a duration warning at {span(task.warn_after)}."
    if isinstance(task.parameters, dict):
        yield from (
            f"{key} is a notebook with the task parameter `{name}` set to `{value}`."
            for name, value in task.parameters.items()
            if task.kind == "notebook_task"
        )
    elif task.kind == "spark_python_task":
        yield f"{key} is a Python script with " + (
            f"the arguments `{' '.join(task.parameters)}`." if task.parameters else "no arguments."
        )
    yield from _notifications(key, task.notifications)


def _facts(key: str, script: Script, task: Task | None, timed: bool) -> Iterator[str]:
    for name, value in script.values.items():
        yield f"{key} sets the task value `{name}` to `{as_text(value)}`{' before it fails' if script.attempts == ('fail',) else ''}."
    if script.outcome:
        yield f"{key} comes out {script.outcome}."
    if script.inputs is not None:
        yield f"In this run the inputs of {key} are `{as_text(script.inputs)}`."
    if task and task.warn_after and script.duration and not timed:
        yield f"{key} takes {span(script.duration)}."
    if timed and script.tasks:
        yield f"In that job, {names([f'{inner} takes {span(own.duration or DEFAULT_DURATION)}' for inner, own in script.tasks.items()])}."


def _faults(key: str, script: Script, task: Task | None) -> Iterator[str]:
    if script.attempts:
        again = task and task.worker.max_retries and len(script.attempts) == 1 and script.attempts != ("cancel",)
        phrase = "is canceled while it runs" if script.attempts == ("cancel",) else attempts_phrase(script.attempts)
        yield f"{key} {phrase}{' on every attempt' if again else ''}."
    if script.cancel_at is not None:
        yield f"{key} is canceled after {span(script.cancel_at)}."
    for number, own in script.iterations.items():
        yield from _faults(f"The {_ordinal(number + 1)} iteration of {key}", own, task)
    for inner, own in script.tasks.items():
        yield from _faults(f"In the job that {key} runs, {inner}", own, None)


def _ordinal(number: int) -> str:
    return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"
