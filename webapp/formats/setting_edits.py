"""Showing a setting in a field of the drawer, and turning typed text into its value."""

import json
import re
from typing import Any

from webapp.engine.references import problem_with, references_in
from webapp.formats.boxes import Box, boxes_of_job, boxes_of_task
from webapp.formats.graph_edits import Draft, entries_of, kind_of
from webapp.formats.health import DURATION_METRIC, duration_rule
from webapp.formats.splicing import inside_variable
from webapp.formats.unfilled import is_blank
from webapp.model.errors import BadInputError
from webapp.model.job import Settings
from webapp.model.nested import put, value_at
from webapp.model.task_types import CLUSTER_KEYS
from webapp.model.times import read_seconds, span

_WEBHOOK = "webhook "


def shown(box: Box, settings: Settings) -> str:
    """The field's value as the user would type it."""
    value = value_at(settings, box.path)
    match box.shape:
        case "recipients":
            emails, webhooks = (
                value_at(settings, (holder, *box.path)) or []
                for holder in ("email_notifications", "webhook_notifications")
            )
            hooks = (
                [f"{_WEBHOOK}{value_at(hook, ['id'])}" for hook in webhooks]
                if isinstance(webhooks, list)
                else [webhooks]
            )
            return ", ".join(map(str, [*(emails if isinstance(emails, list) else [emails]), *hooks]))
        case "warning":
            value = next(
                (rule.get("value") for rule in _health_rules(settings) if rule.get("metric") == DURATION_METRIC), None
            )
        case "compute":
            return str(value or next((name for name in CLUSTER_KEYS if settings.get(name)), ""))
        case "flag":
            return "true" if str(value).lower() in ("true", "yes", "on") else ""
        case "lines" if isinstance(value, list):
            return "\n".join(map(str, value))
        case "retries" if value == -1:
            return "unlimited"
        case "clock" if isinstance(value, int | float):
            return f"{int(value // 3600):02}:{int(value % 3600 // 60):02}"
    if box.shape in ("seconds", "millis", "warning") and isinstance(value, int | float):
        return span(value / 1000 if box.shape == "millis" else value) if value or box.keeps_zero else ""
    return "" if value is None else str(value)


def set_box(draft: Draft, key: str | None, name: str, typed: str) -> Box:
    """Set a field of the task `key`, or of the job."""
    settings = draft.settings if key is None else draft.task(key)
    groups = boxes_of_job(draft.rules) if key is None else boxes_of_task(kind_of(settings), draft.rules)
    box = next((box for boxes in groups.values() for box in boxes if box.name == name), None)
    if box is None:
        raise BadInputError(f"There is no setting “{name}” here.")
    typed = typed.replace("\r\n", "\n")
    if typed == shown(box, settings):
        return box
    if box.shape == "recipients":
        _set_recipients(settings, box.name, typed)
    elif box.shape == "warning":
        rules = [rule for rule in _health_rules(settings) if rule.get("metric") != DURATION_METRIC]
        if seconds := whole_seconds(typed):
            rules.append(duration_rule(seconds))
        put(settings, ("health", "rules"), rules or None)
    else:
        if box.shape == "compute":
            for other in (*CLUSTER_KEYS[1:], *(["environment_key"] if typed else [])):
                settings.pop(other, None)
            _ensure_job_cluster(draft.settings, typed)
        value = _value(draft, key, box, typed)
        if value and box.name == "sql_task.query.query_id" and is_blank(value_at(settings, ("sql_task", "file"))):
            put(settings, ("sql_task", "file"), None, keep=1)
        put(
            settings,
            box.path,
            "" if value is None and box.required and box.shape != "lines" else value,
            keep=int(box.path[0].endswith("_task")),
        )
    return box


def _value(draft: Draft, key: str | None, box: Box, typed: str) -> Any:
    text, limits = typed.strip(), draft.rules.limits
    if box.shape == "sql":
        return typed.strip("\n") if text else None
    if key is not None:
        check_references(draft, key, typed)
    zero = 0 if box.keeps_zero else None
    match box.shape:
        case "clock" if text:
            if not (found := re.fullmatch(r"([01]?[0-9]|2[0-3])[:.]([0-5][0-9])", text)):
                raise BadInputError("Write a time of day, such as 06:30.")
            return (int(found[1]) * 60 + int(found[2])) * 60 or None
        case "name" if not text:
            raise BadInputError("Give the job a name.")
        case "flag":
            return bool(text) or None
        case "seconds":
            return whole_seconds(text) or None
        case "millis":
            return (round(read_seconds(text) * 1000) or zero) if text else None
        case "retries" if most := limits.retries or limits.graph_retries:
            return (whole_number(text, 0, most, f"Retries are a number from 0 to {most:,}.") or zero) if text else None
        case "retries":
            return (
                -1
                if text.lower() in ("unlimited", "∞")
                else whole_number(text or "0", -1, 10**6, "Retries are a number, or “unlimited”.") or None
            )
        case "concurrency":
            return (
                whole_number(text, 1, limits.concurrency, f"Concurrency is a number from 1 to {limits.concurrency}.")
                if text
                else None
            )
        case "text" if box.path[-1] == "dbt_cloud_job_id" and re.fullmatch("[1-9][0-9]{0,17}", text):
            return int(text)
        case "lines":
            return [line for line in typed.split("\n") if line.strip()] or None
        case "inputs" if "{{" not in text and "${" not in text and not _is_json_array(text):
            raise BadInputError('Inputs are a JSON array such as ["eu", "us"], or a reference to one.')
    return text or None


def _is_json_array(text: str) -> bool:
    try:
        return isinstance(json.loads(text), list)
    except (ValueError, RecursionError):
        return False


def whole_number(text: str, low: int, high: int, advice: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", text) or not low <= int(text) <= high:
        raise BadInputError(advice)
    return int(text)


def whole_seconds(text: str) -> int:
    seconds = read_seconds(text) if text.strip() else 0
    if seconds != int(seconds):
        raise BadInputError("This is counted in whole seconds.")
    return int(seconds)


def _health_rules(settings: Settings) -> list[Settings]:
    rules = value_at(settings, ("health", "rules"))
    return [rule for rule in rules if isinstance(rule, dict)] if isinstance(rules, list) else []


def _set_recipients(settings: Settings, event: str, typed: str) -> None:
    entries = [entry.strip() for entry in re.split(r"[,;\n]", typed) if entry.strip()]
    webhooks = [{"id": entry.removeprefix(_WEBHOOK).strip()} for entry in entries if entry.startswith(_WEBHOOK)]
    emails = [entry for entry in entries if not entry.startswith(_WEBHOOK)]
    for address in emails:
        if not re.fullmatch(r"[^@\s]+@[^@\s]+|\$\{[^{}]+\}", address):
            raise BadInputError(f"“{address}” is not an e-mail address. For a webhook, write “webhook” and its id.")
    put(settings, ("email_notifications", event), emails or None)
    put(settings, ("webhook_notifications", event), webhooks or None)


def job_cluster_keys(settings: Settings) -> list[str]:
    clusters = settings.get("job_clusters")
    return (
        [str(key) for cluster in clusters if (key := value_at(cluster, ["job_cluster_key"]))]
        if isinstance(clusters, list)
        else []
    )


def _ensure_job_cluster(settings: Settings, key: str) -> None:
    # A bundle variable may stand for the whole list, and so for this cluster too.
    if key and key not in job_cluster_keys(settings) and isinstance(settings.get("job_clusters") or [], list):
        cluster = {"job_cluster_key": key, "new_cluster": {"spark_version": "", "node_type_id": "", "num_workers": 1}}
        settings["job_clusters"] = [*(settings.get("job_clusters") or ()), cluster]


def check_references(draft: Draft, key: str, text: str) -> None:
    for path in references_in(text):
        if problem := problem_with(path, draft.job, draft.job.parameters, key in draft.job.loops):
            raise BadInputError(problem)


def set_parameter(draft: Draft, key: str | None, old: str | None, name: str | None, value: str) -> None:
    """Add (no `old`), change, or remove (no `name`) a parameter of the task `key`, or of the job."""
    if name is not None and not re.fullmatch(r"[\w.-]+", name):
        raise BadInputError("A parameter's key is made of letters, digits, underscores, hyphens and dots.")
    limits = draft.rules.limits
    if limits.parameter_name and (len(name or "") > limits.parameter_name or len(value) > limits.job_parameter):
        raise BadInputError(
            f"A parameter's key may have {limits.parameter_name} characters, and its value {limits.job_parameter:,}."
        )
    if key is None:
        pairs = {parameter["name"]: parameter for parameter in entries_of(draft.settings, "parameters")}
        changed = _changed(pairs, old, name, pairs.get(old, {}) | {"name": name, "default": value})
        put(draft.settings, ["parameters"], list(changed.values()) or None)
        if old and name:
            draft.follow_references(("job", "parameters", old), ("job", "parameters", name))
        return
    task = draft.task(key)
    path = (kind_of(task), draft.rules.task_type(kind_of(task)).named_parameters)
    if not path[1]:
        raise BadInputError(f"{key} takes no key-value parameters.")
    check_references(draft, key, value)
    if isinstance(pairs := value_at(task, path) or {}, str):
        raise inside_variable(pairs)
    put(task, path, _changed(pairs, old, name, value) or None, keep=1)


def _changed(pairs: dict[str, Any], old: str | None, name: str | None, value: Any) -> dict[str, Any]:
    if name != old and name in pairs:
        raise BadInputError(f"There is already a parameter “{name}”.")
    if name is None:
        return {each: own for each, own in pairs.items() if each != old}
    return {name if each == old else each: own for each, own in pairs.items()} | {name: value}
