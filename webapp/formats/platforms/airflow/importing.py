"""Reading the reply of Airflow's REST API, version 1 or 2, to a request for a DAG's tasks."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePath
from statistics import mode

from webapp.engine.platforms import rules_for
from webapp.formats.document import Document, Field
from webapp.formats.platforms.imported import Imported
from webapp.formats.platforms.recognising import is_dag_code
from webapp.formats.shortening import first_few
from webapp.model.errors import BadInputError
from webapp.model.graph import find_cycle, parents_first
from webapp.model.job import BRANCH, Settings
from webapp.model.times import tidy

_PLATFORM = "airflow"
_RULES_OF_AIRFLOW_2 = {"none_failed_or_skipped": "none_failed_min_one_success", "dummy": "always"}
_MOST_NAMED = 5

_BRANCHES = re.compile(
    r"_?Branch(Python|PythonVirtualenv|ExternalPython|SQL|DateTime|DayOfWeek)(Decorated)?Operator|HITLBranchOperator"
)
_NAMED_AS_A_BRANCH = re.compile(r"_?Branch\w*|\w*Branch(ing)?Operator")
_SHORT_CIRCUITS = re.compile("ShortCircuit|LatestOnly|Approval")


def imported(path: str, text: str) -> list[Imported]:
    if is_dag_code(text):
        raise BadInputError(
            f"{path} is a DAG's Python, which Dagplay never runs. Ask Airflow for its tasks instead: save the reply to "
            "GET /api/v2/dags/DAG_ID/tasks (/api/v1/ on Airflow 2) as DAG_ID.json, and open that."
        )
    entries = _entries(Document(path, text).root)
    parents = _parents(entries)
    noted: dict[str, list[str]] = {}
    for key, entry in entries.items():
        for remark in _not_simulated(entry):
            noted.setdefault(remark, []).append(key)
    # The reply does not name its DAG.
    settings: Settings = {"platform": _PLATFORM, "name": PurePath(path).stem}
    if parameters := _dag_parameters(list(entries.values())):
        settings["parameters"] = parameters
    settings["tasks"] = [_task(key, entries[key], parents[key]) for key in parents_first(parents)]
    notes = (entries[keys[0]].say(f"{_named(keys)}: {remark}") for remark, keys in noted.items())
    return [Imported(settings, tuple(notes), lines={key: entry.lines[0] for key, entry in entries.items()})]


def _named(keys: list[str]) -> str:
    return first_few([f"“{key}”" for key in keys], _MOST_NAMED)


def _entries(root: Field) -> dict[str, Field]:
    listed = root if root.is_list else root["tasks"]
    count, most = len(listed.items()), rules_for(_PLATFORM).limits.tasks
    if not 0 < count <= most:
        raise listed.error(f"Dagplay takes a DAG of 1 to {most:,} tasks, and this has {count:,}.")
    if root.is_mapping and (total := root["total_entries"]) and total.number(whole=True) > count:
        raise total.error(f"The DAG has {total.text()} tasks, and only {count:,} are here. Save the whole reply.")
    entries: dict[str, Field] = {}
    for entry in listed.items():
        if (key := entry["task_id"].text()) in entries:
            raise entry["task_id"].error(f"Two tasks have the id “{key}”; one is on line {entries[key].lines[0]}.")
        entries[key] = entry
    return entries


def _parents(entries: dict[str, Field]) -> dict[str, list[str]]:
    parents: dict[str, dict[str, None]] = {key: {} for key in entries}
    for key, entry in entries.items():
        for child in entry["downstream_task_ids"].items():
            if child.text() not in parents:
                raise child.error(f"“{child.text()}” is downstream of “{key}”, but is not among the tasks.")
            parents[child.text()][key] = None
    if cycle := find_cycle(parents):
        raise entries[cycle[0]].error(f"These tasks form a cycle: {' → '.join(cycle)}.")
    return {key: list(own) for key, own in parents.items()}


def _operator(entry: Field) -> str:
    return entry["class_ref"]["class_name"].text("") or entry["operator_name"].text("")


def _is_branch(entry: Field) -> bool:
    return bool(_NAMED_AS_A_BRANCH.fullmatch(_operator(entry)))


def _seconds(delta: Field) -> float:
    if not delta.is_mapping:
        return delta.number()
    parts = (("days", 86_400), ("seconds", 1), ("microseconds", 1e-6))
    return tidy(sum(delta[name].number() * size for name, size in parts if delta[name]))


def _task(key: str, entry: Field, parents: list[str]) -> Settings:
    rules, rule = rules_for(_PLATFORM), entry["trigger_rule"]
    run_if = _RULES_OF_AIRFLOW_2.get(rule.text("")) or rule.one_of(rules.run_if, rules.default_run_if)
    retries = entry["retries"].number(0, rules.limits.retries, whole=True) if entry["retries"] else 0
    delay = _seconds(entry["retry_delay"]) if retries and entry["retry_delay"] else rules.defaults.retry_interval
    settings: Settings = {
        "task_key": key,
        "description": entry["doc_md"].text("") or None,
        "depends_on": [{"task_key": parent} for parent in parents] or None,
        "run_if": None if run_if == rules.default_run_if else run_if,
        "operator": _operator(entry) or None,
        BRANCH: {} if _is_branch(entry) else None,
        "max_retries": retries or None,
        "min_retry_interval_millis": None if delay == rules.defaults.retry_interval else round(delay * 1000),
        "timeout_seconds": _seconds(entry["execution_timeout"]) or None if entry["execution_timeout"] else None,
    }
    return {name: value for name, value in settings.items() if value is not None}


def _dag_parameters(entries: list[Field]) -> list[Settings]:
    """Every task lists the DAG's parameters among its own, so they are those that all have, at their usual value."""
    values: dict[str, list[str]] = {}
    for entry in entries:
        for name, node in entry["params"].members.items():
            given = entry["params"].holding(node)
            value = (given["value"] if given.is_mapping and "value" in given.members else given).data()
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            values.setdefault(name, []).append("" if value is None else text)
    return [{"name": name, "default": mode(each)} for name, each in values.items() if len(each) == len(entries)]


def _not_simulated(entry: Field) -> Iterator[str]:
    operator = _operator(entry)
    if entry["is_mapped"].flag():
        yield "a mapped task runs here as one task."
    if _SHORT_CIRCUITS.search(operator):
        yield "this operator can skip the tasks below it while it succeeds, which is not simulated."
    if _is_branch(entry) and not _BRANCHES.fullmatch(operator):
        yield "taken for a branch because of its operator's name. Change its type if it is not one."
    if entry["trigger_rule"].text("") == "all_done_setup_success":
        yield (
            "a teardown runs here once its parents are done, and counts towards the run's result. The task list does "
            "not say which tasks are setups, so a failed setup does not stop it."
        )
    if entry["retries"].data() and entry["retry_exponential_backoff"].data():
        yield "exponential backoff is not simulated, so every retry waits for the same `retry_delay`."
    if entry["depends_on_past"].flag() or entry["wait_for_downstream"].flag():
        yield "`depends_on_past` and `wait_for_downstream` look at earlier runs, which are not simulated."
