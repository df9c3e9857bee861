"""Reading a job's settings into a `Job`, and refusing what the platform would."""

import re
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from webapp.engine.features import Feature
from webapp.engine.platforms import DEFAULT_PLATFORM, PLATFORMS, rules_for
from webapp.engine.references import BUNDLE_VARIABLE
from webapp.formats.document import Field, folded
from webapp.formats.edge_reader import edge_faults, read_edge
from webapp.formats.feature_reader import (
    METRICS,
    OPERATORS,
    read_allowed_states,
    read_threshold,
    read_when,
    refuse_lacking,
    shape_faults,
    with_one_name_for_each_stream,
)
from webapp.formats.health import DURATION_METRIC
from webapp.formats.nodes import TEXT_KEYS, Mapping, Sequence
from webapp.formats.notification_reader import read_notifications
from webapp.formats.shortening import first_few, listed_problems
from webapp.formats.slips import CURLY_ADVICE, CURLY_QUOTES
from webapp.formats.trigger_reader import Origin, read_triggering
from webapp.formats.unfilled import REQUIRED
from webapp.model.errors import BadInputError, Fault
from webapp.model.graph import find_cycle
from webapp.model.job import BRANCH, OPEN_CONDITION, Condition, Dependency, ForEach, Job, Notifications, Settings, Task
from webapp.model.nested import value_at
from webapp.model.task_types import CLUSTER_KEYS, TASK_TYPES

MAX_EDGES = 20_000
SINGLE_TASK_KEY = "task"
"""For the one task of a job in the format of API 2.0, which gives it no key."""

_OLD_TASK_KEYS = (*CLUSTER_KEYS, "libraries", "max_retries", "min_retry_interval_millis", "retry_on_timeout")
_LONGEST_REMEMBERED = 4000
_MOST_SUGGESTIONS = 5
_NAMED_BY_PATH = ("notebook_task", "spark_python_task")
_KNOWN_KEYS = frozenset(("task_key", "depends_on", "run_if", "disabled", "max_retries", "timeout_seconds", *TASK_TYPES))


def read_job(
    field: Field,
    name: str = "",
    written: Settings | None = None,
    unresolved: dict[str, Field] | None = None,
    origin: Origin | None = None,
) -> Job:
    """Where `field` has had variables put in, `written` is the job without them, and `unresolved` those left over."""
    return _Reader(field, unresolved or {}, origin or Origin()).job(
        name, (field.data(TEXT_KEYS) or {}) if written is None else written
    )


def with_task_list(settings: Settings) -> Settings:
    """The settings of a job in the single-task format of API 2.0, rewritten with a list of tasks."""
    own = [key for key in settings if key.endswith("_task")]
    if settings.get("tasks") or not own:
        return settings
    task = {"task_key": SINGLE_TASK_KEY} | {
        key: settings[key] for key in settings if key in own or key in _OLD_TASK_KEYS
    }
    return {key: value for key, value in settings.items() if key not in task and key != "format"} | {"tasks": [task]}


def in_format_of(written: Settings, settings: Settings) -> Settings:
    """The settings in the single-task format, if `written` is in it and they still fit it."""
    if written.get("tasks") or len(settings["tasks"]) > 1:
        return settings
    flat = {key: value for key, value in (settings | settings["tasks"][0]).items() if key not in ("tasks", "task_key")}
    flat |= {key: written[key] for key in ("format",) if key in written}
    return flat if with_task_list(flat) == settings else settings


class _Reader:
    def __init__(self, field: Field, unresolved: dict[str, Field], origin: Origin) -> None:
        self._origin = origin
        self._unresolved = dict(unresolved)
        self._unset: dict[str, None] = {}
        self._field = field
        self._platform = field["platform"].one_of(PLATFORMS, DEFAULT_PLATFORM)
        self._rules = rules_for(self._platform)
        # A timeout on the whole run takes the place of the one that tasks have by default.
        self._usual_timeout = 0 if field["timeout_seconds"].data() else self._rules.defaults.timeout
        self._problems: list[Fault] = []
        self._notes: list[str] = []
        self._edges = 0
        self._places: dict[str, Field] = {}

    def job(self, name: str, written: Settings) -> Job:
        field, limits = self._field, self._rules.limits
        listed = field["tasks"].items()
        if len(listed) > limits.tasks:
            raise field["tasks"].error(f"The job has {len(listed):,} tasks; {self._rules.task_limit}.")
        refuse_lacking(field, self._rules)
        settings = with_task_list(written)
        if listed:
            tasks = list(map(self._remembered_task, listed, _entries_for(listed, settings["tasks"])))
            if self._number(field["max_retries"], low=-1):
                self._notes.append(
                    field["max_retries"].say("Retries on the job itself have no effect; set them on tasks.")
                )
        elif settings.get("tasks") and not written.get("tasks"):
            tasks = [self._task(field, settings["tasks"][0], single=True)]
            if self._origin.queue_default == "api":
                self._origin = Origin("old-api")
        else:
            raise field.error("The job has no tasks.")
        if field["trigger"].is_mapping and field["trigger"]["cron"]:
            self._notes.append(field["trigger"].say("`trigger.cron` is not a job setting. A cron goes in `schedule`."))
        job = Job(
            name=name or field["name"].text(""),
            tasks={task.key: task for task in tasks},
            description=field["description"].text(""),
            parameters=self._job_parameters(),
            timeout=self._number(field["timeout_seconds"]),
            warn_after=self._warn_after(field),
            notifications=self._notifications(field),
            platform=self._platform,
            settings=settings,
            notes=(*self._notes, *self._variables_note()),
            triggering=read_triggering(field, tasks, self._rules, self._origin),
            graph_retries=int(self._number(field["task_auto_retry_attempts"], high=limits.graph_retries, whole=True))
            if limits.graph_retries
            else 0,
        )
        unmarked = self._has(Feature.OPEN_CONDITIONS)
        for task, each in zip(tasks, listed, strict=False):
            self._problems += edge_faults(
                task, each, job, suggests=len(self._problems) < _MOST_SUGGESTIONS, unmarked=unmarked
            )
        self._problems = self._problems or shape_faults(job, self._places, self._rules)
        if not self._problems and (cycle := find_cycle(job.parents)):
            self._problems.append(self._places[cycle[0]].fault(f"These tasks form a cycle: {' → '.join(cycle)}."))
        if self._problems:
            raise BadInputError(listed_problems(list(map(str, self._problems))), self._problems)
        job = with_one_name_for_each_stream(job)
        refused = self._rules.refusals(job)
        notes = [self._places[key].say(f"{self._rules.label} would refuse this. {why}") for key, why in refused]
        return replace(job, notes=(*job.notes, *notes)) if notes else job

    def _has(self, feature: Feature) -> bool:
        return feature in self._rules.features

    def _variables_note(self) -> list[str]:
        if not self._unresolved:
            return []
        names = list(self._unresolved)
        shown, stays = first_few(names, 3), "it stays" if len(names) == 1 else "they stay"
        unset = f" So {', '.join(self._unset)} counts as not set." if self._unset else ""
        return [self._unresolved[names[0]].say(f"No value is known for {shown}, so {stays} as text.{unset}")]

    def _remembered_task(self, field: Field, settings: Any) -> Task:
        """An edit leaves most tasks' text alone, and the same text is the same task unless it draws on other text."""
        node = field.node
        text = field.document.text[node.start : node.end] if isinstance(node, Mapping) and node.pairs else ""
        if not 0 < len(text) < _LONGEST_REMEMBERED or "${" in text or "*" in text:
            return self._task(field, settings)
        known = _read_before(self._platform, self._usual_timeout, text)
        if known and known[0].settings == settings:
            self._key(field)
            self._count_edges(field)
            return known[0]
        said = len(self._notes), len(self._problems)
        task = self._task(field, settings)
        if said == (len(self._notes), len(self._problems)) and not task.for_each:
            known[:] = [task]
        return task

    def _count_edges(self, field: Field) -> None:
        edges = field["depends_on"]
        self._edges += len(edges.node.items) if isinstance(edges.node, Sequence) else 0
        if self._edges > MAX_EDGES:
            raise edges.error(f"The job has more than the limit of {MAX_EDGES:,} dependencies.")

    def _task(self, field: Field, settings: Any, *, single: bool = False, nested: bool = False) -> Task:
        members = field.members
        if not isinstance(settings, dict):
            settings = field.data(TEXT_KEYS)
        key = SINGLE_TASK_KEY if single else self._key(field)
        kinds = [name for name in members if name.endswith("_task") and field[name]]
        if len(kinds) > 1:
            self._problems.append(field.fault(f"“{key}” has two types: {' and '.join(kinds[:2])}."))
        kind = kinds[0] if kinds else ""
        if kind == BRANCH and kind not in self._rules.task_types:
            self._notes.append(field[kind].say(f"{self._rules.label} has no `{kind}`, so “{key}” is a plain task."))
            kind = ""
        body = field[kind]
        for name in members:
            if name not in _KNOWN_KEYS and (meant := _misspelling(name)):
                raise field.key_error(
                    name, f"`{name}` is not a task setting, so it would be ignored. Did you mean `{meant}`?"
                )
        rules, defaults = self._rules, self._rules.defaults
        refuse_lacking(field, rules)
        most = rules.limits.retries
        max_retries = int(self._number(field["max_retries"], 0 if most else -1, most or 2**31, whole=True))
        if max_retries and kind in ("for_each_task", "condition_task"):
            advice = "belong on its nested task" if kind == "for_each_task" else "do not apply to an If/else"
            self._notes.append(
                field["max_retries"].say(
                    f"The retries of “{key}” are ignored, and {self._rules.label} would refuse them: they {advice}."
                )
            )
        if (
            body.is_mapping
            and body.members
            and kind in _NAMED_BY_PATH
            and kind in rules.task_types
            and REQUIRED[kind][0] not in body.members
        ):
            self._notes.append(
                body.say(f"“{key}” has no `{REQUIRED[kind][0]}`, so {self._rules.label} would refuse it.")
            )
        if nested and kind == "for_each_task":
            raise body.error("A For each cannot be nested in another. Flatten the pairs into one array instead.")
        self._count_edges(field)
        if not field["max_retries"] and kind not in ("for_each_task", "condition_task"):
            max_retries = defaults.max_retries
        run_if = self._resolved(field["run_if"]).one_of(rules.run_if, rules.default_run_if)
        is_per_parent, interval = run_if == rules.per_parent_run_if, field["min_retry_interval_millis"]
        waiting, completion = (read_threshold(field, metric, rules) for metric in METRICS)
        return Task(
            key=key,
            kind=kind,
            depends_on=tuple(
                dict.fromkeys(self._edge(edge, key, is_per_parent) for edge in field["depends_on"].items())
            ),
            run_if=run_if,
            disabled=self._resolved(field["disabled"]).flag(),
            max_retries=max_retries,
            retry_interval=self._number(interval) / 1000 if interval else defaults.retry_interval,
            retry_on_timeout=self._resolved(field["retry_on_timeout"]).flag(),
            timeout=0 if single else self._number(field["timeout_seconds"]) or self._usual_timeout,
            warn_after=0 if single else self._warn_after(field),
            condition=self._condition(body) if kind == "condition_task" else None,
            for_each=self._for_each(body, settings.get(kind)) if kind == "for_each_task" else None,
            job_id=body["job_id"].text("") if kind == "run_job_task" else None,
            parameters=self._task_parameters(kind, body),
            notifications=Notifications() if single or kind == "condition_task" else self._notifications(field),
            auto_optimized=kind in rules.task_types
            and rules.task_types[kind].on_cluster
            and not any(settings.get(name) for name in CLUSTER_KEYS)
            and not (kind == "notebook_task" and body.is_mapping and body["warehouse_id"])
            and not self._resolved(field["disable_auto_optimization"]).flag(),
            settings=settings,
            when=read_when(field, rules),
            finalizer=self._has(Feature.FINALIZER) and field["finalizer"].flag(),
            needs_every_parent=is_per_parent and field["advanced_operator"].one_of(OPERATORS, "OR") == "AND",
            waiting=waiting,
            completion=completion,
        )

    def _edge(self, field: Field, key: str, is_per_parent: bool) -> Dependency:
        edge = read_edge(field, key)
        return replace(edge, states=read_allowed_states(field, self._rules)) if is_per_parent else edge

    def _key(self, field: Field) -> str:
        key, limits = field["task_key"].text(), self._rules.limits
        if not key:
            raise field["task_key"].error(f"`task_key` is empty. {limits.key_advice}")
        if key in self._places:
            used = self._places[key]
            first = used.document.place(used.offset).removeprefix(f"{field['task_key'].document.name}, ")
            self._problems.append(
                field["task_key"].fault(f"The task key “{key}” is a duplicate; it is first used on {first}.")
            )
        elif not re.fullmatch(limits.key_pattern, BUNDLE_VARIABLE.sub("x", key)):
            self._notes.append(
                field["task_key"].say(f"{self._rules.label} would refuse the key “{key}”. {limits.key_advice}")
            )
        self._places.setdefault(key, field["task_key"])
        return key

    def _condition(self, body: Field) -> Condition:
        is_open = self._has(Feature.OPEN_CONDITIONS)
        op = body["op"].one_of(self._rules.policies.operators, OPEN_CONDITION.op if is_open else None)
        left, right = (self._compared(body[side], "" if is_open else None) for side in ("left", "right"))
        return OPEN_CONDITION if is_open and not (left or right) else Condition(op, left, right)

    def _compared(self, field: Field, default: str | None = None) -> str:
        """Text that an If/else may compare, where one unseen character changes the branch."""
        text = field.text(default)
        if text.startswith(CURLY_QUOTES) and text.endswith(CURLY_QUOTES):
            self._notes.append(field.say(f"{field.name} is {text[:60]}, quotes and all. {CURLY_ADVICE}"))
        elif text != text.strip():
            self._notes.append(field.say(f"{field.name} is “{text[:60]}”, and the space at its edge counts."))
        return text

    def _for_each(self, body: Field, settings: Any) -> ForEach:
        limits = self._rules.limits
        if body["inputs"].is_list:
            raise body["inputs"].error("`inputs` must be a string that holds a JSON array, so put the array in quotes.")
        inputs = body["inputs"].text()
        if 0 < limits.typed_inputs_once < len(inputs):
            self._problems.append(
                body["inputs"].fault(
                    f"Typed inputs may have {limits.typed_inputs:,} characters; these have {len(inputs):,}."
                )
            )
        elif 0 < limits.typed_inputs < len(inputs):
            self._notes.append(
                body["inputs"].say(f"Typed inputs longer than {limits.typed_inputs:,} characters may be refused.")
            )
        if not body["task"]:
            raise body.error("A For each needs a nested `task`.")
        concurrency = int(self._number(body["concurrency"], 1, limits.concurrency, whole=True)) or 1
        return ForEach(inputs, concurrency, self._task(body["task"], value_at(settings, ["task"]), nested=True))

    def _task_parameters(self, kind: str, body: Field) -> dict[str, str] | tuple[str, ...]:
        described = self._rules.task_type(kind)
        named, listed = described.named_parameters, described.listed_parameters
        body = self._resolved(body)
        items = self._resolved(body[listed]).items() if listed else []
        members = self._resolved(body[named]).fields() if named else {}
        if listed and (not named or (items and not members)):
            return tuple(item.text("") for item in items)
        return {name: value.text("") for name, value in members.items()} if named else ()

    def _job_parameters(self) -> dict[str, str]:
        parameters: dict[str, str] = {}
        longest = self._rules.limits.job_parameter
        for item in self._resolved(self._field["parameters"]).items():
            name, default = item["name"].text(), self._compared(item["default"], "")
            if name in parameters:
                self._problems.append(item.fault(f"The job parameter “{name}” is defined twice."))
            if len(default) > longest:
                self._problems.append(item.fault(f"The job parameter “{name}” is longer than {longest:,} characters."))
            if 0 < (most := self._rules.limits.parameter_name) < len(name):
                self._problems.append(item.fault(f"A parameter's name may have up to {most} characters."))
            parameters[name] = default
        return parameters

    def _warn_after(self, field: Field) -> float:
        if "health" not in field.members or not self._has(Feature.WARNINGS):
            return 0
        rules = self._resolved(self._resolved(field["health"])["rules"]).items()
        return min(
            (self._number(rule["value"]) for rule in rules if rule["metric"].text("") == DURATION_METRIC),
            default=0,
        )

    def _notifications(self, field: Field) -> Notifications:
        return read_notifications(field, self._resolved) if self._has(Feature.NOTIFICATIONS) else Notifications()

    def _number(self, field: Field, low: float = 0, high: float = 2**31, *, whole: bool = False) -> float:
        return field.number(low, high, whole=whole) if self._resolved(field) else 0

    def _resolved(self, field: Field) -> Field:
        """The field, or nothing if it is a bundle variable."""
        if not field or field.is_list or field.is_mapping or not BUNDLE_VARIABLE.fullmatch(field.text()):
            return field
        self._unresolved.setdefault(field.text(), field)
        self._unset[field.name] = None
        return Field(field.document, None, field.name, field.offset)


@lru_cache(maxsize=4096)
def _read_before(platform: str, usual_timeout: float, text: str) -> list[Task]:
    """A place to keep the task that this text was read as."""
    return []


def _entries_for(tasks: list[Field], written: Any) -> list[Any]:
    """Each task as it is written. They pair off, unless variables hold whole tasks or make two keys the same."""
    if isinstance(written, list) and len(written) == len(tasks):
        return written
    by_key = {value_at(entry, ["task_key"]): entry for entry in written} if isinstance(written, list) else {}
    return [by_key.get(task["task_key"].text("")) for task in tasks]


def _misspelling(name: str) -> str | None:
    """Unknown fields are kept, but one that is a slip for a field that decides the run would give wrong states."""
    return _SLIPS.get(folded(name).rstrip("s"))


_SLIPS = {folded(key).rstrip("s"): key for key in _KNOWN_KEYS} | {
    "dependon": "depends_on",
    "disable": "disabled",
}
