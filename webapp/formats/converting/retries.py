"""Retries, timeouts and warnings. One that the job leaves unsaid takes the other platform's default."""

from webapp.engine.features import Feature
from webapp.formats.converting.move import Move
from webapp.formats.converting.notes import CHANGED, DEFAULT, LOST
from webapp.formats.health import duration_rule
from webapp.model.job import Job, Settings, Task
from webapp.model.times import span, tidy

_FOR_EVER = 999
"""Stands in for unlimited retries. A platform may allow more, but nobody would replay them."""


def _is_set(task: Task, name: str) -> bool:
    return task.settings.get(name) is not None


def _retries(number: int) -> str:
    return {-1: "unlimited retries", 0: "no retries", 1: "1 retry"}.get(number, f"{number:,} retries")


def _wait(seconds: float) -> str:
    return f"after {span(seconds)}" if seconds else "at once"


def graph_retries(move: Move) -> Settings:
    """Where only whole graphs are retried, the most that any task asks for."""
    if not move.has(Feature.GRAPH_RETRIES):
        return {}
    workers = {key: task.worker for key, task in move.job.tasks.items() if not task.worker.condition}
    asked = {
        key: task.max_retries for key, task in workers.items() if task.max_retries and _is_set(task, "max_retries")
    }
    if not asked:
        return {}
    most = move.target.limits.graph_retries
    retries = min(most, max(most if number < 0 else number for number in asked.values()))
    text = (
        f"{move.target.label} has no retries on a task. The whole graph gets {_retries(retries)}: "
        "they apply to every task, and begin only after the handlers of a failure have run."
    )
    move.notes.add(CHANGED, text, *asked)
    return {"task_auto_retry_attempts": retries}


def task_retries(move: Move, task: Task, key: str) -> Settings:
    """`task` does the work, and `key` is what the notes call it."""
    source, target, job = move.source, move.target, move.job
    if job.graph_retries and move.has(Feature.TASK_RETRIES):
        text = (
            f"{target.label} has no retries of a whole graph. Each task gets {_retries(job.graph_retries)}, "
            "so a failure that passes on a retry no longer wakes its handlers."
        )
        move.notes.add(CHANGED, text)
        return {"max_retries": job.graph_retries, "min_retry_interval_millis": 0}
    is_set, usual = _is_set(task, "max_retries"), target.defaults
    if not is_set and task.max_retries != usual.max_retries:
        there = _retries(usual.max_retries) + f", {span(usual.retry_interval)} apart," * bool(usual.max_retries)
        text = f"By default a task has {there} on {target.label}, and {_retries(task.max_retries)} on {source.label}."
        move.notes.add(DEFAULT, text, key)
    if not move.has(Feature.TASK_RETRIES):
        return {}
    retries, most = task.max_retries if is_set else usual.max_retries, target.limits.retries
    if most and not 0 <= retries <= most:
        retries = _FOR_EVER if retries < 0 else most
        move.notes.add(LOST, f"{target.label} does not allow {_retries(task.max_retries)}. It gets {retries:,}.", key)
    settings: Settings = {"max_retries": retries} if is_set else {}
    if _is_set(task, "min_retry_interval_millis"):
        settings["min_retry_interval_millis"] = round(task.retry_interval * 1000)
    if task.retry_on_timeout and not target.policies.timeouts_are_retried:
        settings["retry_on_timeout"] = True
    if retries and task.max_retries:
        _note_timing(move, task, key, settings)
    return settings


def _note_timing(move: Move, task: Task, key: str, settings: Settings) -> None:
    source, target, interval = move.source, move.target, move.target.defaults.retry_interval
    if "min_retry_interval_millis" not in settings and interval != task.retry_interval:
        there, here = _wait(interval), _wait(task.retry_interval)
        text = f"By default a retry comes {there} on {target.label}, and {here} on {source.label}."
        move.notes.add(DEFAULT, text, key)
    elif task.retry_interval and source.policies.interval_from_start != target.policies.interval_from_start:
        start, end = (source, target) if source.policies.interval_from_start else (target, source)
        text = f"The wait for a retry counts from an attempt's start on {start.label}, and from its end on {end.label}."
        move.notes.add(CHANGED, text, key)
    before, after = (task.retry_on_timeout or rules.policies.timeouts_are_retried for rules in (source, target))
    if task.timeout and before != after:
        does, does_not = (source, target) if before else (target, source)
        move.notes.add(CHANGED, f"A timeout is retried on {does.label}, but not on {does_not.label}.", key)


def task_timeout(move: Move, task: Task, key: str) -> Settings:
    source, target = move.source, move.target
    if task.timeout and task.settings.get("timeout_seconds"):
        return {"timeout_seconds": tidy(task.timeout)}
    if task.timeout != target.defaults.timeout:
        there, here = (
            f"a timeout of {span(each)}" if each else "no timeout" for each in (target.defaults.timeout, task.timeout)
        )
        move.notes.add(DEFAULT, f"By default a task has {there} on {target.label}, and {here} on {source.label}.", key)
    return {}


def warnings(move: Move, holder: Job | Task, *key: str) -> Settings:
    """And what else tells someone of a run."""
    label = move.target.label
    if holder.notifications.recipients:
        move.notes.add(LOST, f"Notifications are left out: Dagplay simulates none on {label}.", *key)
    if isinstance(holder, Task) and (holder.waiting or holder.completion):
        move.notes.add(LOST, f"{label} has no thresholds on waiting time or completion time.", *key)
    if holder.warn_after and move.has(Feature.WARNINGS):
        return {"health": {"rules": [duration_rule(tidy(holder.warn_after))]}}
    if holder.warn_after:
        move.notes.add(LOST, f"The duration warning is left out: Dagplay simulates none on {label}.", *key)
    return {}
