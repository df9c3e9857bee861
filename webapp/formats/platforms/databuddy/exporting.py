"""Writing a job as the body of a CreateWorkflow request."""

from collections.abc import Iterator

from webapp.formats.platforms.databuddy import fields
from webapp.formats.platforms.databuddy.fields import KEPT, KIND_NAMED, KINDS, OTHER, RULES
from webapp.formats.platforms.databuddy.remainder import mapping, mappings, rejoined
from webapp.formats.platforms.imported import filled
from webapp.formats.writing import as_json
from webapp.model.job import Job, Settings, Task
from webapp.model.nested import value_at
from webapp.model.trigger import SCHEDULE

_OF_BOTH = ("description", "timeout_seconds", "health", KEPT)
_OF_A_JOB = (*_OF_BOTH, "platform", "name", "parameters", "tasks", "schedule", "max_concurrent_runs", "queue")
_OF_A_TASK = (
    *(*_OF_BOTH, *KINDS, "task_key", "depends_on", "run_if", "advanced_operator", "thresholds"),
    *("max_retries", "min_retry_interval_millis", "retry_on_timeout"),
)


def exported(job: Job) -> str:
    return as_json(_Writer(job).workflow()) + "\n"


def unwritten(job: Job) -> list[str]:
    """A sentence for each thing that the file lacks, or that DataBuddy will ask for."""
    writer = _Writer(job)
    writer.workflow()
    return writer.lacks


def _kept(settings: Settings) -> Settings:
    return mapping(settings.get(KEPT))


def _parameters(values: dict[str, str], kept: Settings) -> list[Settings]:
    entries = [{"ParamKey": name, "ParamValue": value} for name, value in values.items()]
    return rejoined(entries, kept.get("ParamList"), "ParamKey")


def _monitor(owner: Job | Task, monitored: str) -> Settings:
    kept = mapping(_kept(owner.settings).get("MonitorMetric"))
    given = {fields.RUN_DURATION: {"warning_seconds": owner.warn_after, "timeout_seconds": owner.timeout}}
    if isinstance(owner, Task):
        given |= {
            name: mapping(value_at(owner.settings, ("thresholds", ours))) for name, ours in fields.THRESHOLDS.items()
        }
    metrics = {str(each.get("MetricType")): each for each in mappings(kept.get("Metrics"))}
    for name, seconds in given.items():
        millis = {level: round(float(seconds.get(ours) or 0) * 1000) for level, ours in fields.LEVELS.items()}
        if levels := {level: str(amount) for level, amount in millis.items() if amount}:
            metrics[name] = {"MetricType": name} | metrics.get(name, {}) | levels
    return kept | {"AlarmMonitorType": monitored, "Metrics": list(metrics.values())} if metrics else kept


def _retries(task: Task) -> Settings:
    """All spelt out, since the API's defaults are not the console's."""
    kept = mapping(_kept(task.settings).get("TaskRetryStrategy"))
    millis = round(task.retry_interval * 1000)
    unit = next(name for name, size in fields.MILLIS_IN.items() if millis % size == 0) if millis else "MINUTE"
    # Without a number, the switch for timeouts would bring back the API's three retries.
    times = task.max_retries or kept.get("MaxRetryTimes")
    return kept | filled(
        MaxRetryTimes=times,
        RetryBetweenWaitTime=millis // fields.MILLIS_IN[unit],
        RetryBetweenWaitTimeUnit=unit,
        TaskRunFailureRetrySwitch=bool(task.max_retries),
        TaskRunTimeoutRetrySwitch=task.retry_on_timeout and times is not None,
    )


def _kept_type(task: Task, kind: str) -> Settings:
    """The properties of one type mean nothing to another."""
    kept = mapping(_kept(task.settings).get("TaskType"))
    return kept if KIND_NAMED.get(str(kept.get("TaskTypeName")), "") == kind else {}


class _Writer:
    def __init__(self, job: Job) -> None:
        self._job = job
        self.lacks: list[str] = []
        self._tasks = {each.key: each for task in job.tasks.values() for each in (task, task.worker)}
        owners: dict[str, str] = {}
        for key, task in self._tasks.items():
            # A duplicated task has its original's id, which only the first may keep.
            owners.setdefault(str(_kept(task.settings).get("TaskId") or ""), key)
        self._ids = {key: task_id for task_id, key in owners.items()}

    def workflow(self) -> Settings:
        job, kept = self._job, _kept(self._job.settings)
        if not kept.get("WorkspaceId"):
            self.lacks.append("Add the `WorkspaceId`.")
        if not job.name:
            self.lacks.append("Give the workflow a name.")
        self.lacks += [f"`{name}` is left out." for name in job.settings if name not in _OF_A_JOB]
        queueing = {
            "QueuingMode": "ON" if job.triggering.queue else "OFF",
            "MaxConcurrentNum": job.triggering.max_concurrent_runs,
        }
        written = {
            "BaseInfo": filled(WorkflowName=job.name, Description=job.description) | mapping(kept.get("BaseInfo")),
            "Trigger": [*self._schedule(), *mappings(kept.get("Trigger"))],
            "ParamList": _parameters(job.parameters, kept),
            "MonitorMetric": _monitor(job, "WORKFLOW"),
            "AdvanceConfig": mapping(kept.get("AdvanceConfig")) | queueing,
            "TaskList": [self._task(task) for task in job.tasks.values()],
        }
        return filled(**kept | written)

    def _schedule(self) -> Iterator[Settings]:
        schedule = mapping(self._job.settings.get(SCHEDULE))
        if not schedule:
            return
        kept, cron = _kept(schedule), schedule.get("quartz_cron_expression")
        if missing := [f"`{name}`" for name in ("StartTime", "EndTime") if name not in kept]:
            self.lacks.append(f"Add the trigger's {' and '.join(missing)}, in milliseconds since 1970.")
        yield (
            kept
            | ({} if kept.get("CrontabExpression") == cron else fields.TYPED_CRON)
            | filled(
                TriggerMode=fields.TIME_TRIGGER,
                SchedulerStatus="PAUSE" if schedule.get("pause_status") == "PAUSED" else "START",
                SchedulerTimeZone=schedule.get("timezone_id"),
                CrontabExpression=cron,
            )
        )

    def _task(self, task: Task, loop: Task | None = None) -> Settings:
        kind, kept = KINDS.get(task.kind, OTHER), _kept(task.settings)
        self.lacks += [f"{task.key}: `{name}` is left out." for name in task.settings if name not in _OF_A_TASK]
        written: Settings = {
            "TaskId": self._ids.get(task.key),
            "TaskName": task.key,
            "Description": str(task.settings.get("description") or ""),
            "TaskType": self._type(task, loop),
            **self._dependencies(task),
            "MonitorMetric": _monitor(task, "TASK"),
        }
        if kind.parameters:
            written["ParamList"] = _parameters(task.parameters if isinstance(task.parameters, dict) else {}, kept)
        else:
            written["ParamList"] = [each for each in mappings(kept.get("ParamList")) if "ParamValue" in each]
        if kind.retries:
            written["TaskRetryStrategy"] = _retries(task)
        if task.for_each:
            written["InnerTask"] = self._task(task.worker, task)
        return filled(**written | {name: value for name, value in kept.items() if name not in written})

    def _type(self, task: Task, loop: Task | None) -> Settings:
        kind, body = KINDS.get(task.kind, OTHER), mapping(task.settings.get(task.kind))
        # A task that was wrapped in a loop left what was kept of it on the loop.
        kept = _kept_type(task, task.kind) or (_kept_type(loop, task.kind) if loop else {})
        if kind is OTHER:
            self.lacks += [] if kept else [f"{task.key}: choose a type."]
            return kept
        values = {name: body.get(ours) for name, ours in kind.properties.items()}
        others = mappings(kept.get("TaskTypePropertyList"))
        names = {str(each.get("PropertyKey")) for each in others}
        if task.for_each:
            values["MaxConcurrency"] = task.for_each.concurrency
            values["MaxIterations"] = None if "MaxIterations" in names else fields.MOST_ITERATIONS
        values = filled(**values)
        if missing := [f"`{name}`" for name in kind.required if name not in names and name not in values]:
            self.lacks.append(f"{task.key}: add {', '.join(missing)} to its `TaskTypePropertyList`.")
        if task.kind == "condition_task":
            self.lacks.append(f"{task.key}: {_ABOUT_CONDITIONS['Conditions' in names]}")
        else:
            known = (*kind.properties.values(), kind.parameters, "task")
            self.lacks += [f"{task.key}: `{task.kind}.{name}` is left out." for name in body if name not in known]
        # Without it, even empty, the file would not open again.
        values = {"LoopDataArray": ""} | values if task.for_each else values
        listed = [{"PropertyKey": name, "PropertyValue": str(value)} for name, value in values.items()]
        return {"TaskTypeName": kind.name} | kept | filled(TaskTypePropertyList=[*listed, *others])

    def _dependencies(self, task: Task) -> Settings:
        edges = {str(edge["task_key"]): edge for edge in mappings(task.settings.get("depends_on"))}
        written: Settings = {
            "DependOnList": [
                filled(TaskId=self._ids.get(parent), TaskName=parent) | _kept(edge) for parent, edge in edges.items()
            ],
            "DependOnRunCondition": task.run_if,
        }
        if task.run_if == RULES.per_parent_run_if:
            written["AdvancedDependencyConfig"] = {
                "Operator": "AND" if task.needs_every_parent else "OR",
                "Conditions": [
                    filled(
                        UpstreamTaskId=self._ids.get(on.task_key),
                        UpstreamTaskName=on.task_key,
                        AllowedStates=list(map(RULES.spelt, on.states)),
                    )
                    for on in task.depends_on
                    if on.states
                ],
            }
        return written


_ABOUT_CONDITIONS = {
    True: "its `Conditions` go back as they came, whatever was renamed, compared or marked true or false here. "
    "DataBuddy does not publish their format, so check its branches in the console.",
    False: "its comparison and its true and false branches are left out, as DataBuddy does not publish their format. "
    "Set them in the console.",
}
