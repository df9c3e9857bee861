"""A job as the simulator sees it: a read-only view of its source."""

from functools import cached_property
from typing import Any

from msgspec import Struct

from webapp.model.graph import Ancestry, parents_first
from webapp.model.scenario import Scope
from webapp.model.trigger import Triggering
from webapp.model.when import COMPLETION_STATE, PREDECESSORS_STATE, When

Settings = dict[str, Any]

BRANCH = "branch_task"


class Dependency(Struct, frozen=True):
    task_key: str
    outcome: str | None = None
    states: tuple[str, ...] = ()
    """Where the task's condition goes parent by parent, the states that it allows this one."""


class Condition(Struct, frozen=True):
    op: str
    left: str
    right: str


OPEN_CONDITION = Condition("EQUAL_TO", "${condition}", "true")
"""Of an If/else with no operands. Like any unset variable, it may be anything."""


class ForEach(Struct, frozen=True):
    inputs: str
    concurrency: int
    task: "Task"


class Notifications(Struct, frozen=True):
    recipients: dict[str, tuple[str, ...]] = {}
    """By event: `on_start`, `on_success`, `on_failure`, `on_duration_warning_threshold_exceeded`."""
    no_alert_for_canceled_runs: bool = False
    no_alert_for_skipped_runs: bool = False
    alert_on_last_attempt: bool = False


class Threshold(Struct, frozen=True):
    warning: float = 0
    timeout: float = 0


class Task(Struct, frozen=True):
    """Times are seconds, and 0 means that there is no such limit."""

    key: str
    kind: str = ""
    """The task's `*_task` key; empty for a plain task."""
    depends_on: tuple[Dependency, ...] = ()
    run_if: str = "ALL_SUCCESS"
    disabled: bool = False
    max_retries: int = 0
    retry_interval: float = 0
    retry_on_timeout: bool = False
    timeout: float = 0
    warn_after: float = 0
    condition: Condition | None = None
    for_each: ForEach | None = None
    job_id: str | None = None
    child: "Job | None" = None
    """The job that `job_id` names, once linked and if it is at hand."""
    parameters: dict[str, str] | tuple[str, ...] = ()
    """Key-value tasks have a mapping, even an empty one; the rest have a list."""
    notifications: Notifications = Notifications()
    auto_optimized: bool = False
    """Runs on serverless compute, which may retry it unasked."""
    settings: Settings = {}
    when: When | None = None
    finalizer: bool = False
    needs_every_parent: bool = False
    """Its edges' allowed states are joined by AND, and not by OR."""
    waiting: Threshold | None = None
    completion: Threshold | None = None
    """Counted from midnight."""

    @property
    def asks_about_states(self) -> bool:
        """In its WHEN."""
        return bool(self.when and self.when.calls_any(PREDECESSORS_STATE, COMPLETION_STATE))

    @property
    def is_branch(self) -> bool:
        """It picks among its children by name."""
        return self.kind == BRANCH

    @property
    def worker(self) -> "Task":
        """The task that does the work: a loop's nested task, or else this one."""
        return self.for_each.task if self.for_each else self


class Job(Struct, frozen=True, dict=True):
    name: str
    tasks: dict[str, Task]
    description: str = ""
    parameters: dict[str, str] = {}
    timeout: float = 0
    warn_after: float = 0
    notifications: Notifications = Notifications()
    platform: str = "databricks"
    settings: Settings = {}
    notes: tuple[str, ...] = ()
    """What is wrong with the source but does not stop a simulation."""
    triggering: Triggering = Triggering()
    graph_retries: int = 0

    @cached_property
    def awaited(self) -> dict[str, tuple[Dependency, ...]]:
        """What each task is judged on: its own dependencies, or for a finalizer every other task."""
        awaited = {key: task.depends_on for key, task in self.tasks.items()}
        for key in [key for key, task in self.tasks.items() if task.finalizer]:
            awaited[key] = tuple(Dependency(other) for other, task in self.tasks.items() if not task.finalizer)
        return awaited

    @cached_property
    def parents(self) -> dict[str, list[str]]:
        return {key: [on.task_key for on in edges] for key, edges in self.awaited.items()}

    @cached_property
    def in_order(self) -> list[str]:
        """Parents first, and the same however the file lists them."""
        return parents_first({key: sorted(self.parents[key]) for key in sorted(self.tasks)})

    @cached_property
    def ancestry(self) -> Ancestry:
        return Ancestry(self.parents)

    @cached_property
    def last_tasks(self) -> list[str]:
        """Those that no task but a finalizer comes after."""
        above = {on.task_key for task in self.tasks.values() for on in task.depends_on}
        return [key for key, task in self.tasks.items() if key not in above and not task.finalizer]

    @cached_property
    def streams(self) -> list[str]:
        """Those that its tasks' conditions ask about."""
        return sorted({name for task in self.tasks.values() if task.when for name in task.when.streams})

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {key: [] for key in self.tasks}
        for key, parents in self.parents.items():
            for parent in dict.fromkeys(parents):
                children[parent].append(key)
        return children

    @cached_property
    def loops(self) -> dict[str, str]:
        """The key of each For each task, by the key of its nested task."""
        return {task.for_each.task.key: key for key, task in self.tasks.items() if task.for_each}

    def inside(self, scope: Scope) -> "Job | None":
        """The job that runs in `scope`, if there is one."""
        job: Job | None = self
        for part in scope:
            if isinstance(part, str):
                job = job.tasks[part].worker.child if job and part in job.tasks else None
        return job
