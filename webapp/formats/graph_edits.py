"""Edits to a job's graph: its tasks, their keys and types, and the edges between them."""

import marshal
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from webapp.engine.features import Feature
from webapp.engine.platforms import DEFAULT_PLATFORM, rules_for
from webapp.engine.references import Path
from webapp.engine.rules import Rules
from webapp.engine.sql_values import as_sql
from webapp.formats.placing import with_references
from webapp.formats.splicing import inside_variable
from webapp.model.errors import BadInputError, suggestion
from webapp.model.graph import find_cycle
from webapp.model.job import Job, Settings
from webapp.model.nested import put, value_at
from webapp.model.task_types import CLUSTER_KEYS
from webapp.model.when import COMPLETION_STATE, RETURN_VALUE

_COMPUTE_KEYS = (*CLUSTER_KEYS, "environment_key", "libraries", "disable_auto_optimization")
_RETRY_KEYS = ("max_retries", "min_retry_interval_millis", "retry_on_timeout")
_NOTIFICATION_KEYS = ("email_notifications", "webhook_notifications", "notification_settings")
_LEADING_KEYS = (
    "task_key",
    "description",
    "depends_on",
    "run_if",
    "advanced_operator",
    "when",
    "finalizer",
    "disabled",
)
_NAMES_A_TASK = rf"(?i:{re.escape(RETURN_VALUE)}|{re.escape(COMPLETION_STATE)})\s*\(\s*"


def blank_body(kind: str, rules: Rules) -> Settings:
    """A new task's own settings, with the first field that it needs left to fill in."""
    if kind == "condition_task":
        return {} if Feature.OPEN_CONDITIONS in rules.features else {"op": "EQUAL_TO", "left": "true", "right": "true"}
    if kind == "run_job_task":
        return {"job_id": ""}
    body: Settings = {}
    for setting in rules.task_type(kind).settings[:1]:
        put(body, setting.path, [] if setting.shape == "lines" else "")
    return body


def _usual_kind(rules: Rules) -> Settings:
    kind = next(iter(rules.task_types))
    return {kind: blank_body(kind, rules)} if kind else {}


def first_settings(name: str, platform: str = DEFAULT_PLATFORM) -> Settings:
    rules = rules_for(platform)
    tasks = [{"task_key": rules.limits.key_as_stored("task_1")} | _usual_kind(rules)]
    return {"name": name} | ({} if platform == DEFAULT_PLATFORM else {"platform": platform}) | {"tasks": tasks}


def _copied(settings: Settings) -> Settings:
    """A tenth of the time of `deepcopy`. Version 2 of the format shares no value between two places."""
    copy: Settings = marshal.loads(marshal.dumps(settings, 2))
    return copy


def entries_of(holder: Settings, name: str) -> list[Settings]:
    """A list that is to be changed, and so must be written out here and not held in a bundle variable."""
    entries = holder.get(name) or []
    for entry in [entries] if isinstance(entries, str) else entries:
        if isinstance(entry, str):
            raise inside_variable(entry)
    return entries


class Draft:
    """A copy of a job's settings, to change and then write back into the source."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.rules = rules_for(job.platform)
        self.settings = _copied(job.settings)

    def _all_tasks(self) -> Iterator[Settings]:
        for task in self.settings["tasks"]:
            if isinstance(task, dict):
                yield task
                if "for_each_task" in task and isinstance(nested := value_at(task, ("for_each_task", "task")), dict):
                    yield nested

    def _spellings(self, key: str) -> tuple[str, str]:
        """A key, and how it is written, which differs where it holds a bundle variable."""
        task = self.job.tasks[self.job.loops[key]].worker if key in self.job.loops else self.job.tasks.get(key)
        return key, task.settings["task_key"] if task else key

    def task(self, key: str) -> Settings:
        """A task's settings, a nested one's included."""
        spellings = self._spellings(key)
        for task in self._all_tasks():
            if task["task_key"] in spellings:
                return task
        if key in self.job.tasks or key in self.job.loops:
            raise inside_variable(f"The task “{key}”")
        raise BadInputError(f"There is no task “{key}”.{suggestion(key, self.job.tasks)}")

    def _outer(self, key: str) -> Settings:
        return self.task(self.job.loops.get(key, key))

    def free_key(self, stem: str, *, numbered: bool = False) -> str:
        taken = {task["task_key"] for task in self._all_tasks()}
        keys = (f"{stem[:90]}_{n}" if n > 1 or numbered else stem[:100] for n in count(1))
        return next(key for key in map(self.rules.limits.key_as_stored, keys) if key not in taken)

    def _insert(self, task: Settings, after: Settings | None) -> None:
        tasks = self.settings["tasks"]
        if isinstance(tasks, str):
            raise inside_variable(tasks)
        if len(self.job.tasks) >= self.rules.limits.tasks or len(tasks) >= self.rules.limits.tasks:
            raise BadInputError(f"{self.rules.task_limit} tasks in a {self.rules.words.job}.")
        tasks.insert(tasks.index(after) + 1 if after else len(tasks), task)

    def add(self, parent: str | None, outcome: str | None = None) -> str:
        key = self.free_key("task", numbered=True)
        task: Settings = {"task_key": key} | _usual_kind(self.rules)
        if parent is not None:
            self.set_leading(task, "depends_on", [self._edge(parent, outcome)])
        self._insert(task, None)
        return key

    def duplicate(self, key: str) -> str:
        original = self._outer(key)
        copy = _copied(original) | {"task_key": self.free_key(f"{self.job.loops.get(key, key)}_copy")}
        if isinstance(nested := value_at(copy, ("for_each_task", "task")), dict):
            nested["task_key"] = self.free_key(f"{nested['task_key']}_copy")
        if original.get("finalizer"):
            raise BadInputError("A graph has one finalizer at most.")
        # The copy is new, so an export must create it.
        copy.pop("defined_elsewhere", None)
        self._insert(copy, original)
        return str(copy["task_key"])

    def delete(self, key: str) -> None:
        key = self.job.loops.get(key, key)
        task = self.task(key)
        if len(self.settings["tasks"]) == 1:
            raise BadInputError("A job needs at least one task, so its last one cannot be deleted.")
        self.settings["tasks"].remove(task)
        for child in self.job.children[key]:
            self.disconnect(key, child, every_outcome=True)

    def rename(self, key: str, typed: str) -> None:
        task, limits = self.task(key), self.rules.limits
        new = limits.key_as_stored(typed)
        if key in (typed, new):
            return
        if not re.fullmatch(limits.key_pattern, new):
            raise BadInputError(limits.key_advice)
        if any(other["task_key"] == new for other in self._all_tasks()):
            raise BadInputError(f"Another task already has the key “{new}”.")
        task["task_key"] = new
        for child in self.job.children.get(key, ()):
            for edge in entries_of(self.task(child), "depends_on"):
                if edge["task_key"] in self._spellings(key):
                    edge["task_key"] = new
        self.follow_references(("tasks", key), ("tasks", new))
        for other in self._all_tasks() if Feature.WHEN in self.rules.features else ():
            self.rename_in_when(other, key, new)

    @staticmethod
    def rename_in_when(task: Settings, old: str, new: str) -> None:
        """Only where it is a function's argument, since a value that is compared may be spelt the same."""
        if isinstance(task.get("when"), str):
            named = rf"({_NAMES_A_TASK})(?:{re.escape(as_sql(old))}(?!')|\$\${re.escape(old)}\$\$)"
            task["when"] = re.sub(named, lambda found: found[1] + as_sql(new), task["when"])

    def follow_references(self, old: Path, new: Path) -> None:
        self.settings.update(with_references(self.settings, old, new))

    def _edge(self, parent: str, outcome: str | None) -> Settings:
        task = self._outer(parent)
        branch = {"outcome": "false" if outcome == "false" else "true"} if kind_of(task) == "condition_task" else {}
        return {"task_key": task["task_key"]} | branch

    def connect(self, parent: str, child: str, outcome: str | None = None) -> None:
        task, edge = self._outer(child), self._edge(parent, outcome)
        parent, child = (self.job.loops.get(key, key) for key in (parent, child))
        for key in (key for key in (parent, child) if self.job.tasks[key].finalizer):
            raise BadInputError(f"{key} is the finalizer, so it has no predecessors, and no task comes after it.")
        if parent == child:
            raise BadInputError(f"{child} cannot depend on itself.")
        if any(on.task_key == parent and on.outcome == edge.get("outcome") for on in self.job.tasks[child].depends_on):
            raise BadInputError(f"{child} already depends on {parent}.")
        if cycle := find_cycle(self.job.parents | {child: [*self.job.parents[child], parent]}):
            start = cycle.index(child)
            raise BadInputError(f"That would make a cycle: {' → '.join([*cycle[start:-1], *cycle[:start], child])}.")
        self.set_leading(task, "depends_on", [*entries_of(task, "depends_on"), edge])

    def disconnect(self, parent: str, child: str, outcome: str | None = None, *, every_outcome: bool = False) -> None:
        task = self.task(child)
        edges = entries_of(task, "depends_on")
        kept = [
            edge
            for edge in edges
            if edge["task_key"] not in self._spellings(parent)
            or not (every_outcome or (edge.get("outcome") or "").lower() == (outcome or ""))
        ]
        if kept == edges and "${" in str(edges):
            raise inside_variable(f"The edge from {parent} to {child}")
        self.set_leading(task, "depends_on", kept or None)

    def move_to_branch(self, parent: str, child: str, old: str, new: str) -> None:
        """The edge keeps whatever else it says."""
        edges = entries_of(self.task(child), "depends_on")
        self.disconnect(parent, child, old)
        self.connect(parent, child, new)
        *kept, added = entries_of(self._outer(child), "depends_on")
        added |= next((edge for edge in edges if edge not in kept), {}) | added

    def set_leading(self, task: Settings, name: str, value: Any) -> None:
        """Set one of the fields that people look for at the top of a task."""
        if value is None or name in task:
            put(task, [name], value)
            return
        items = list(task.items())
        earlier = _LEADING_KEYS[: _LEADING_KEYS.index(name)]
        items.insert(max(n for n, (key, _) in enumerate(items) if key in earlier) + 1, (name, value))
        task.clear()
        task.update(items)

    def set_run_if(self, key: str, run_if: str) -> None:
        """Where a WHEN asks about states, the default has to be written out to count, and empty text takes it away."""
        task = self.job.tasks.get(key)
        is_optional = bool(task and task.asks_about_states)
        if run_if not in self.rules.run_if and (run_if or not is_optional):
            hint = suggestion(run_if, self.rules.run_if)
            raise BadInputError(f"“{run_if}” is not one of the conditions of {self.rules.label}.{hint}")
        self.set_leading(
            self._outer(key), "run_if", None if run_if == ("" if is_optional else self.rules.default_run_if) else run_if
        )
        if self.rules.per_parent_run_if not in ("", run_if):
            self._outer(key).pop("advanced_operator", None)
            for edge in entries_of(self._outer(key), "depends_on"):
                edge.pop("states", None)

    def toggle_disabled(self, key: str) -> bool:
        if Feature.DISABLING not in self.rules.features:
            raise BadInputError(f"{self.rules.label} has no disabled tasks.")
        task = self._outer(key)
        disabled = not self.job.tasks[self.job.loops.get(key, key)].disabled
        self.set_leading(task, "disabled", disabled or None)
        return disabled

    def set_kind(self, key: str, kind: str) -> None:
        """Wrapping a task in a loop, or unwrapping it, keeps its settings."""
        task = self.task(key)
        old = kind_of(task)
        if kind == old:
            return
        if kind not in self.rules.task_types:
            raise BadInputError(f"“{kind}” is not a task type.{suggestion(kind, self.rules.task_types)}")
        if key in self.job.loops and kind in ("for_each_task", "condition_task"):
            raise BadInputError(f"The nested task of a loop cannot be of the type {self.rules.task_type(kind).label}.")
        if old == "for_each_task" and not isinstance(value_at(task, (old, "task")), dict):
            raise inside_variable(f"The nested task of “{key}”")
        body = task.pop(old, None)
        if kind == "for_each_task":
            inner = {old: body} if old and old != "condition_task" else _usual_kind(self.rules)
            inner |= {name: task.pop(name) for name in (*_COMPUTE_KEYS, *_RETRY_KEYS) if name in task}
            task[kind] = {"inputs": '["a", "b", "c"]', "task": {"task_key": self.free_key(f"{key}_iteration")} | inner}
        elif old == "for_each_task" and kind_of(body["task"]) == kind:
            task.update((name, value) for name, value in body["task"].items() if name != "task_key")
        elif kind:
            task[kind] = blank_body(kind, self.rules)
        unwanted = () if self.rules.task_type(kind).on_cluster or kind == "spark_submit_task" else _COMPUTE_KEYS
        for name in (*unwanted, *((*_RETRY_KEYS, *_NOTIFICATION_KEYS) if kind == "condition_task" else ())):
            task.pop(name, None)
        if "condition_task" in (old, kind):
            self._refit_edges_from(key)

    def _refit_edges_from(self, parent: str) -> None:
        for child in self.job.children.get(parent, ()):
            edges = entries_of(self.task(child), "depends_on")
            positions = [n for n, edge in enumerate(edges) if edge["task_key"] in self._spellings(parent)]
            if not positions:
                raise inside_variable(f"The edge from {parent} to {child}")
            first, *rest = positions
            edges[first] = self._edge(parent, None) | {
                name: edges[first][name] for name in ("states",) if name in edges[first]
            }
            edges[:] = [edge for n, edge in enumerate(edges) if n not in rest]


def kind_of(task: Settings) -> str:
    return next((name for name, body in task.items() if name.endswith("_task") and body is not None), "")
