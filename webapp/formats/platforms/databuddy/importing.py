"""Reading a GetWorkflow reply or a CreateWorkflow request, or a list of them."""

from collections.abc import Iterator

from webapp.formats.document import Document, Field
from webapp.formats.feature_reader import OPERATORS, allowable_states
from webapp.formats.health import duration_rule
from webapp.formats.platforms.databuddy import fields
from webapp.formats.platforms.databuddy.fields import KEPT, KIND_NAMED, KINDS, OTHER, RULES, Kind
from webapp.formats.platforms.databuddy.remainder import rest, rest_of_entries
from webapp.formats.platforms.imported import Imported, filled
from webapp.model.errors import suggestion
from webapp.model.graph import find_cycle
from webapp.model.job import Settings
from webapp.model.times import tidy

_ONLY_IN_A_REPLY = ("OwnerUserUin", "OwnerDisplayName", "CreateTime", "UpdateTime")
_LONGEST_MILLIS = 2**31


def imported(path: str, text: str) -> list[Imported]:
    root = Document(path, text).root
    found = [_Workflow(field).imported() for field in _workflows(root)]
    if not found:
        raise root.error("There is no `TaskList` here. Save the reply to GetWorkflow, and open that.")
    return found


def _workflows(field: Field) -> Iterator[Field]:
    if field.is_mapping and "TaskList" in field.members:
        yield field
    elif field.is_mapping or field.is_list:
        for each in field.items() if field.is_list else map(field.holding, field.members.values()):
            yield from _workflows(each)


def _choice(field: Field, choices: tuple[str, ...], default: str) -> str:
    """A reply gives an unset choice as an empty string."""
    return field.one_of(choices) if field.text("") else default


def _seconds(field: Field) -> float | None:
    return tidy(field.number(0, _LONGEST_MILLIS * 1000, whole=True) / 1000) or None if field.text("") else None


def _parameters(listed: Field) -> tuple[dict[str, str], list[Settings]]:
    values: dict[str, str] = {}
    for entry in listed.items():
        if (name := entry["ParamKey"].text()) in values:
            raise entry.error(f"The parameter “{name}” is defined twice.")
        values[name] = entry["ParamValue"].text("")
    return values, rest_of_entries(listed.items(), "ParamKey", "ParamValue")


class _Workflow:
    def __init__(self, field: Field) -> None:
        self._field = field
        self._notes: list[str] = []
        self._places: dict[str, Field] = {}
        self._outer: dict[str, Field] = {}
        self._names_by_id: dict[str, str] = {}

    def imported(self) -> Imported:
        field, base = self._field, self._field["BaseInfo"]
        tasks = self._tasks(field["TaskList"])
        parameters, kept_parameters = _parameters(field["ParamList"])
        limits, kept_metrics = self._thresholds(field["MonitorMetric"], of_task=False)
        schedule, other_triggers = self._schedule(field["Trigger"])
        used = ("BaseInfo", "TaskList", "ParamList", "MonitorMetric", "Trigger", "AdvanceConfig", "RequestId")
        kept = rest(field, *used) | filled(
            BaseInfo=rest(base, "WorkflowName", "Description", *_ONLY_IN_A_REPLY),
            Trigger=other_triggers,
            ParamList=kept_parameters,
            MonitorMetric=kept_metrics,
            AdvanceConfig=rest(field["AdvanceConfig"], "QueuingMode", "MaxConcurrentNum"),
        )
        settings = filled(
            platform=RULES.name,
            name=base["WorkflowName"].text(""),
            description=base["Description"].text(""),
            parameters=[{"name": name, "default": value} for name, value in parameters.items()],
            schedule=schedule,
            **self._concurrency(field["AdvanceConfig"]),
            **limits,
            tasks=tasks,
            **{KEPT: kept},
        )
        lines = {name: task.lines[0] for name, task in self._places.items()}
        return Imported(settings, tuple(self._notes), base["WorkflowId"].text(""), lines)

    def _concurrency(self, config: Field) -> Settings:
        queues = _choice(config["QueuingMode"], ("ON", "OFF"), "ON") == "ON"
        given = config["MaxConcurrentNum"]
        # DataBuddy takes a number below 1 as 1.
        most = given.number(-(2**31), 2**31, whole=True) if given else 1
        if most > 1 and not queues:
            self._notes.append(given.say("DataBuddy's API says that this limit applies only while queueing is on."))
        return filled(max_concurrent_runs=most if most > 1 else None, queue=None if queues else {"enabled": False})

    def _schedule(self, listed: Field) -> tuple[Settings, list[Settings]]:
        schedule: Settings = {}
        others = []
        for trigger in listed.items():
            mode, cron = trigger["TriggerMode"].text("") or fields.TIME_TRIGGER, trigger["CrontabExpression"].text("")
            if schedule or mode != fields.TIME_TRIGGER or not cron:
                self._notes.append(trigger.say(f"Only one cron schedule is simulated, so this {mode} is just kept."))
                others.append(rest(trigger))
                continue
            kept = rest(trigger, "TriggerMode", "CrontabExpression", "SchedulerTimeZone", "SchedulerStatus")
            if all(kept.get(key, value) == value for key, value in fields.TYPED_CRON.items()):
                kept = {key: value for key, value in kept.items() if key not in fields.TYPED_CRON}
            else:
                # The console's form made this cron, and describes no other.
                kept["CrontabExpression"] = cron
            if "StartTime" in kept or "EndTime" in kept:
                self._notes.append(trigger.say("The calendar does not apply the schedule's StartTime and EndTime."))
            schedule = filled(
                quartz_cron_expression=cron,
                timezone_id=trigger["SchedulerTimeZone"].text(""),
                pause_status="PAUSED" if trigger["SchedulerStatus"].text("").startswith("PAUSE") else None,
                **{KEPT: kept},
            )
        return schedule, others

    def _thresholds(self, monitor: Field, *, of_task: bool) -> tuple[Settings, Settings]:
        simulated = (fields.RUN_DURATION, *(fields.THRESHOLDS if of_task else ()))
        found: dict[str, Settings] = {}
        kept = []
        for metric in monitor["Metrics"].items():
            if not (name := metric["MetricType"].text()):
                raise metric["MetricType"].error("`MetricType` is empty.")
            if name in simulated and name not in found:
                found[name] = filled(**{ours: _seconds(metric[level]) for level, ours in fields.LEVELS.items()})
                kept += rest_of_entries([metric], "MetricType", *fields.LEVELS)
            elif name in simulated:
                raise metric.error(f"There are two sets of thresholds for {name}.")
            else:
                self._notes.append(metric.say(f"The thresholds for {name} here are kept, but not simulated."))
                kept.append(rest(metric))
        running = found.pop(fields.RUN_DURATION, {})
        settings = filled(
            timeout_seconds=running.get("timeout_seconds"),
            health={"rules": [duration_rule(running["warning_seconds"])]} if "warning_seconds" in running else None,
            thresholds=filled(**{fields.THRESHOLDS[name]: levels for name, levels in found.items()}),
        )
        return settings, rest(monitor, "Metrics", "AlarmMonitorType") | filled(Metrics=kept)

    def _tasks(self, listed: Field) -> list[Settings]:
        entries, most = listed.items(), RULES.limits.tasks
        if not 0 < len(entries) <= most:
            raise listed.error(f"A workflow needs from 1 to {most:,} tasks here, and this has {len(entries):,}.")
        for entry in entries:
            name, task_id = self._name(entry), entry["TaskId"].text("")
            if task_id and self._names_by_id.setdefault(task_id, name) != name:
                raise entry["TaskId"].error(f"“{name}” has the same TaskId as “{self._names_by_id[task_id]}”.")
        self._outer = dict(self._places)
        tasks = [self._task(entry, name) for name, entry in self._outer.items()]
        parents = {task["task_key"]: [edge["task_key"] for edge in task.get("depends_on", ())] for task in tasks}
        if cycle := find_cycle(parents):
            raise self._places[cycle[0]].error(f"These tasks form a cycle: {' → '.join(cycle)}.")
        return tasks

    def _name(self, task: Field, default: str | None = None) -> str:
        name = task["TaskName"].text(default) or default
        if not name:
            raise task["TaskName"].error("`TaskName` is empty.")
        if name in self._places:
            raise task["TaskName"].error(f"Two tasks are named “{name}”; one is on line {self._places[name].lines[0]}.")
        self._places[name] = task
        return name

    def _task(self, field: Field, name: str, *, nested: bool = False) -> Settings:
        type_name = field["TaskType"]["TaskTypeName"].text("")
        key = KIND_NAMED.get(type_name, "")
        kind = KINDS.get(key, OTHER)
        body, kept_type = self._body(field["TaskType"], kind)
        limits, kept_metrics = self._thresholds(field["MonitorMetric"], of_task=True)
        kept = filled(TaskType=kept_type, MonitorMetric=kept_metrics)
        used = ["TaskName", "Description", "TaskType", "MonitorMetric"]
        used += ["DependOnList", "DependOnRunCondition", "AdvancedDependencyConfig"]
        settings = filled(task_key=name, description=field["Description"].text(""))
        if not nested:
            settings |= self._dependencies(field, name)
        if kind.parameters:
            parameters, kept["ParamList"] = _parameters(field["ParamList"])
            body |= filled(**{kind.parameters: parameters})
            used.append("ParamList")
        if key == "for_each_task":
            body["task"] = self._inner(field, name, nested=nested)
            used.append("InnerTask")
        elif key == "condition_task":
            self._notes.append(
                field.say(
                    f"The conditions of “{name}” are kept but not read, as DataBuddy does not publish their format. "
                    "Mark each edge from it as true or false."
                )
            )
        elif type_name and not key:
            self._notes.append(field["TaskType"].say(f"“{name}” is a {type_name}, which runs here as a plain task."))
        if key:
            settings[key] = body
        strategy = field["TaskRetryStrategy"]
        if kind.retries:
            retries, kept["TaskRetryStrategy"] = self._retries(strategy, name)
            settings |= retries
            used.append("TaskRetryStrategy")
        elif strategy["TaskRunFailureRetrySwitch"].flag() and strategy["MaxRetryTimes"].data():
            self._notes.append(strategy.say(f"The retries of the {type_name} “{name}” are kept, but not simulated."))
        return settings | limits | filled(**{KEPT: rest(field, *used) | filled(**kept)})

    def _body(self, task_type: Field, kind: Kind) -> tuple[Settings, Settings]:
        body: Settings = {}
        others = []
        for entry in task_type["TaskTypePropertyList"].items():
            name, value = entry["PropertyKey"].text(""), entry["PropertyValue"]
            if name == "MaxConcurrency" and name in kind.properties and value.text(""):
                body["concurrency"] = value.number(1, RULES.limits.concurrency, whole=True)
            elif name == "LoopDataArray" and name in kind.properties:
                body["inputs"] = value.text("")
            elif name in kind.properties:
                body |= filled(**{kind.properties[name]: value.text("")})
            elif name and (name, value.data()) != ("MaxIterations", fields.MOST_ITERATIONS):
                others.append(rest(entry))
                if name == "MaxIterations":
                    self._notes.append(value.say("This limit on iterations is kept, but not simulated."))
        if "NotebookPath" in kind.properties:
            body = filled(notebook_path=task_type["Notebook"]["NotebookPath"].text("")) | body
        if "LoopDataArray" in kind.properties:
            if "inputs" not in body:
                raise task_type.error("A FOR_EACH needs the property `LoopDataArray`.")
            body = {"inputs": body["inputs"], "concurrency": body.get("concurrency", 1)}
        kept = rest(task_type, "TaskTypeName", "TaskTypePropertyList") | filled(TaskTypePropertyList=others)
        return body, filled(TaskTypeName=task_type["TaskTypeName"].text("")) | kept if kept or kind is OTHER else {}

    def _inner(self, loop: Field, name: str, *, nested: bool) -> Settings:
        inner = loop["InnerTask"]
        if nested:
            raise loop.error("A FOR_EACH cannot be the `InnerTask` of another.")
        if not inner.members:
            raise loop.error(f"The FOR_EACH “{name}” needs an `InnerTask`.")
        return self._task(inner, self._name(inner, f"{name}_iteration"), nested=True)

    def _retries(self, strategy: Field, name: str) -> tuple[Settings, Settings]:
        times, wait = strategy["MaxRetryTimes"], strategy["RetryBetweenWaitTime"]
        switch, on_timeout = strategy["TaskRunFailureRetrySwitch"], strategy["TaskRunTimeoutRetrySwitch"].flag()
        count = times.number(0, RULES.limits.retries, whole=True) if times else fields.API_RETRIES
        is_on = bool(count) and (not switch or switch.flag())
        unit = fields.MILLIS_IN[_choice(strategy["RetryBetweenWaitTimeUnit"], tuple(fields.MILLIS_IN), "MINUTE")]
        millis = (wait.number(0, _LONGEST_MILLIS // unit, whole=True) if wait else fields.API_RETRY_WAIT) * unit
        if on_timeout and count and not is_on:
            self._notes.append(strategy.say(f"“{name}” is retried only after a timeout. Here it is never retried."))
        settings = filled(
            max_retries=count if is_on else 0,
            min_retry_interval_millis=None if millis == fields.API_RETRY_WAIT * fields.MILLIS_IN["MINUTE"] else millis,
            retry_on_timeout=on_timeout or None,
        )
        used = ("MaxRetryTimes", "RetryBetweenWaitTime", "RetryBetweenWaitTimeUnit")
        kept = rest(strategy, *used, "TaskRunFailureRetrySwitch", "TaskRunTimeoutRetrySwitch")
        return settings, kept | filled(MaxRetryTimes=count if not is_on and (times or on_timeout) else None)

    def _upstream(self, task_id: Field, task_name: Field, child: str) -> str:
        """An id outlasts a renaming, so it comes first."""
        name = self._names_by_id.get(task_id.text("")) or task_name.text("")
        if name not in self._outer:
            meant = f"“{name}”" if name else f"the id “{task_id.text('')}”"
            hint = suggestion(name, self._outer.keys() - {child}) if name else ""
            raise (task_name or task_id).error(f"“{child}” depends on {meant}, which is not in `TaskList`.{hint}")
        return name

    def _dependencies(self, field: Field, name: str) -> Settings:
        edges: dict[str, Settings] = {}
        for entry in field["DependOnList"].items():
            parent = self._upstream(entry["TaskId"], entry["TaskName"], name)
            edges[parent] = filled(task_key=parent, **{KEPT: rest(entry, "TaskId", "TaskName")})
        default = RULES.default_run_if
        run_if = _choice(field["DependOnRunCondition"], tuple(RULES.run_if), default)
        config, operator = field["AdvancedDependencyConfig"], None
        if run_if == RULES.per_parent_run_if:
            config.allow(("Operator", "Conditions"))
            operator = _choice(config["Operator"], OPERATORS, OPERATORS[0])
            self._allow_states(config["Conditions"], edges, name)
        elif config["Conditions"].items():
            self._notes.append(config.say(f"“{name}” runs on {run_if}, so its unused advanced conditions are dropped."))
        return filled(
            depends_on=list(edges.values()), run_if=None if run_if == default else run_if, advanced_operator=operator
        )

    def _allow_states(self, conditions: Field, edges: dict[str, Settings], name: str) -> None:
        for rule in conditions.items():
            rule.allow(("UpstreamTaskId", "UpstreamTaskName", "AllowedStates"))
            parent = self._upstream(rule["UpstreamTaskId"], rule["UpstreamTaskName"], name)
            if parent not in edges:
                raise rule.error(f"“{name}” has a condition on “{parent}”, which is not in its `DependOnList`.")
            if "states" in edges[parent]:
                raise rule.error(f"“{name}” has two conditions on “{parent}”. Put the states in one.")
            edges[parent]["states"] = [state.one_of(allowable_states(RULES)) for state in rule["AllowedStates"].items()]
        for edge in edges.values():
            edge.setdefault("states", [])
