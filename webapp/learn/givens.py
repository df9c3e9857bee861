"""What a generated question must tell in words: the scenario, and the settings that a card has no room for."""

import json
from collections.abc import Iterator

from webapp.engine.rules import Rules
from webapp.engine.substitution import as_text
from webapp.engine.wording import names
from webapp.model.job import Job, Notifications, Task
from webapp.model.scenario import DEFAULT_DURATION, UNSCRIPTED, Scenario, Script
from webapp.model.states import DISABLED
from webapp.model.times import span


def givens_of(job: Job, scenario: Scenario, rules: Rules, *, timed: bool, events: bool = True) -> tuple[str, ...]:
    """Backticks mark code. With `timed` the cards show durations; without `events` the diagram shows what failed."""
    lines, faults = list(_job_settings(job)), list[str]()
    lines += [f"The run is started with `{name}` set to `{value}`." for name, value in scenario.parameters.items()]
    lines += selection_lines(scenario, rules)
    for key, task in job.tasks.items():
        script = scenario.tasks.get(key, UNSCRIPTED)
        lines += [*_task_settings(task, rules), *_facts(task, script, timed)]
        faults += faults_of(job, task, script)
    if events:
        lines += [*faults, no_other_fault(scenario)]
    if scenario.cancel_run_at is not None:
        lines.append(
            f"Each task takes {span(DEFAULT_DURATION)}. After {span(scenario.cancel_run_at)} the run is canceled."
        )
    if timed:
        failing = any(_does(script, "fail") for script in scenario.tasks.values())
        lines.append(f"Ignore start-up times.{' An attempt that fails still takes its full time.' * failing}")
    return tuple(lines)


def retries_in_words(count: int) -> str:
    return "1 retry" if count == 1 else f"{count} retries"


def no_other_fault(scenario: Scenario) -> str:
    is_faulty = any(_does(script, "fail") or _does(script, "hang") for script in scenario.tasks.values())
    return "Apart from that, no task's code fails." if is_faulty else "No task's code fails."


def _does(script: Script, attempt: str) -> bool:
    inner = (*script.iterations.values(), *script.tasks.values())
    return attempt in script.attempts or any(_does(each, attempt) for each in inner)


def selection_lines(scenario: Scenario, rules: Rules) -> list[str]:
    lines = [f"This is a partial run, with `only: {json.dumps(scenario.only)}`."] if scenario.only else []
    if disabled := list(dict.fromkeys(scenario.disable)):
        off = rules.states[DISABLED].label.lower()
        lines.append(f"{names(disabled)} {'are' if len(disabled) > 1 else 'is'} {off} for this run.")
    return lines


def _job_settings(job: Job) -> Iterator[str]:
    for name, default in job.parameters.items():
        yield f"The job has the parameter `{name}`, with the default `{default}`."
    if job.timeout:
        yield f"The job has a timeout of {span(job.timeout)}."
    yield from _notifications("The job", job.notifications)


def _notifications(who: str, notifications: Notifications) -> Iterator[str]:
    told = [f"{names(to)} on {event.removeprefix('on_')}" for event, to in notifications.recipients.items()]
    if told:
        yield f"{who} notifies {names(told)}, with nothing muted."


def _task_settings(task: Task, rules: Rules) -> Iterator[str]:
    key = task.key
    if condition := task.condition:
        yield f"{key} tests `{condition.left} {rules.policies.operators[condition.op].symbol} {condition.right}`."
    if loop := task.for_each:
        kind = "a pipeline" if loop.task.kind == "pipeline_task" else "a notebook"
        is_set = "concurrency" in task.settings["for_each_task"]
        concurrency = f"is {loop.concurrency}" if is_set else "is not set"
        yield f"{key} runs {kind} for each of `{loop.inputs}`. Its concurrency {concurrency}."
    if child := task.child:
        yield f"{key} runs the job “{child.name}”, in which {' is followed by '.join(child.tasks)}."
    if task.max_retries:
        interval = f", with a retry interval of {span(task.retry_interval)}" if task.retry_interval else ""
        yield f"{key} runs on classic compute and has {retries_in_words(task.max_retries)}{interval}."
    if task.timeout:
        retried = "on" if task.retry_on_timeout else "off"
        yield f"Its timeout is {span(task.timeout)}, and Retry on timeout is {retried}."
    if task.warn_after:
        yield f"{key} has a duration warning at {span(task.warn_after)}."
    if isinstance(task.parameters, dict):
        for name, value in task.parameters.items():
            yield f"{key} is a notebook with the task parameter `{name}` set to `{value}`."
    elif task.kind == "spark_python_task":
        arguments = f"are `{json.dumps(task.parameters)}`" if task.parameters else "are left empty"
        yield f"{key} is a Python script whose parameters {arguments}."
    yield from _notifications(key, task.notifications)


def _facts(task: Task, script: Script, timed: bool) -> Iterator[str]:
    for name, value in script.values.items():
        sort = {bool: "the boolean ", list: "the list "}.get(type(value), "")
        yield f"{task.key} sets the task value `{name}` to {sort}`{as_text(value)}`."
    if script.duration and task.warn_after:
        yield f"It needs {span(script.duration)} for its work."
    if script.duration and task.for_each and timed:
        yield f"Each iteration takes {span(script.duration)}."
    if script.tasks and timed:
        yield f"There, {names(f'{key} takes {span(own.duration or 0)}' for key, own in script.tasks.items())}."


def faults_of(job: Job, task: Task, script: Script) -> Iterator[str]:
    key, failures = task.key, script.attempts.count("fail")
    if script.attempts == ("cancel",):
        yield f"{key} is canceled while it runs."
    elif "succeed" in script.attempts:
        # "It fails twice, then succeeds" would tell that it gets a third attempt.
        first = "the first attempt" if failures == 1 else f"the first {failures} attempts"
        yield f"A temporary fault would fail {first} of {key}, but no later one."
    elif script.attempts and not script.values:
        each_time = " whenever it is tried" * bool(task.max_retries or job.graph_retries)
        yield f"{key} {'fails' if failures else 'hangs'}{each_time}."
    elif script.attempts:
        yield f"{key} fails, but only after it has set its task value."
    for number in script.iterations if task.for_each else ():
        yield f"The iteration for `{json.loads(task.settings['for_each_task']['inputs'])[number]}` fails."
    for inner, own in script.tasks.items():
        if own.attempts:
            yield f"In the job that {key} runs, {inner} fails."
