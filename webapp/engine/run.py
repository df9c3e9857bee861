"""One pass of one job: judging each task as its parents end, and the result."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import Any

from webapp.engine.agenda import END, START, STRIKE, Order, Timer
from webapp.engine.ending import Ending
from webapp.engine.judgement import judge_result, named_by, rests_on_failed_condition, seen_as
from webapp.engine.recorder import WARNING, Recorder
from webapp.engine.rules import RUN, WAIT, Ruling
from webapp.engine.selection import Selection, disabled_tasks, select
from webapp.engine.task_run import TaskRun
from webapp.engine.wording import counted
from webapp.model.job import Dependency, Job
from webapp.model.scenario import UNSCRIPTED, Scope, Script
from webapp.model.states import (
    BLOCKED,
    CANCELED,
    DISABLED,
    FAILED,
    GOING,
    RUNNING,
    TIMEDOUT,
    UPSTREAM_CANCELED,
    WAITING_FOR_RETRY,
)
from webapp.model.times import span
from webapp.model.trace import Cause, Event, Received
from webapp.model.trigger import CONTINUOUS


class Run:
    def __init__(
        self,
        recorder: Recorder,
        job: Job,
        scripts: dict[str, Script],
        parameters: dict[str, str],
        selection: Selection,
        caller: TaskRun | None = None,
        on_end: Callable[[str, int], None] | None = None,
        handed_down: tuple[Received, ...] = (),
    ) -> None:
        self.recorder = recorder
        self.rules = recorder.rules
        self.job = job
        self.caller = caller
        self.parameters = job.parameters | parameters
        self.handed_down = {parameter.name: parameter for parameter in handed_down}
        self.scope: Scope = ()
        if caller:
            self.scope = (*caller.run.scope, caller.key, *(() if caller.iteration is None else (caller.iteration,)))
        self.order: Order = caller.order if caller else ()
        self.zero: float = caller.run.zero if caller else recorder.agenda.now
        """Where the scenario's times are counted from."""
        self.retried_at: float = -1
        """When the latest retry of a Run Job task above this run began, if there was one."""
        if caller:
            self.retried_at = recorder.agenda.now if caller.attempt > 1 else caller.run.retried_at
        self.tasks: dict[str, TaskRun] = {}
        self.going = False
        self.halted = False
        self._scripts = scripts
        self._selection = selection
        self._on_end = on_end
        self._forced: tuple[str, str, Cause] | None = None
        self._open = 0
        self._timers: list[Timer] = []
        self._edges: dict[str, list[tuple[str, Dependency]]] = {key: [] for key in job.tasks}
        self._unreleased = {key: len(task.depends_on) for key, task in job.tasks.items()}
        self._seen: dict[str, frozenset[str]] = dict.fromkeys(job.tasks, frozenset())
        self._settled: set[str] = set()
        self._began: float = 0

    @property
    def endless(self) -> bool:
        return self.caller is not None and self.caller.endless

    @property
    def task_retry_mode(self) -> str:
        """Empty unless a continuous trigger started this run."""
        start = self.recorder.start
        if self.scope or not start or start.trigger != CONTINUOUS:
            return ""
        return next((each.task_retry_mode for each in self.job.triggering.triggers if each.kind == CONTINUOUS), "")

    def disturb(self) -> None:
        """Something from outside has struck this run, which the next try of it would not meet."""
        if self.caller:
            self.caller.doubt_endless()

    def nested(
        self, caller: TaskRun, job: Job, received: tuple[Received, ...], on_end: Callable[[str, int], None]
    ) -> "Run":
        selection = select(job, self.rules, disabled_tasks(job, caller.script.disable))
        parameters = {parameter.name: parameter.value for parameter in received}
        return Run(self.recorder, job, caller.script.tasks, parameters, selection, caller, on_end, received)

    def begin(self, before: "Run | None" = None, again: Collection[str] = (), cancel_at: float | None = None) -> None:
        """Start the pass. A repair judges only the tasks in `again`, and keeps the rest from `before`."""
        job, recorder = self.job, self.recorder
        fresh = sorted(again if before else job.tasks)
        recorder.spend(len(fresh), job.name or "the job")
        self.going = True
        self._began = recorder.agenda.now
        self.tasks = dict(before.tasks) if before else {}
        for key in fresh:
            self.tasks[key] = TaskRun(self, job.tasks[key], self._script(key), self._ended, self.tasks.get(key))
        for key, task in job.tasks.items():
            for dependency in task.depends_on:
                self._edges[dependency.task_key].append((key, dependency))
        self._open = len(fresh)
        self._settled = set(job.tasks).difference(fresh) | set(self._selection.absent)

        count = counted(len(fresh), "task")
        self._record(
            RUNNING, "repair-started" if before else "run-started", {"count": count}, opens=True, blocks=tuple(fresh)
        )
        recorder.notify(job.notifications, "on_start")
        for key, absence in self._selection.absent.items():
            if self.tasks[key].state == BLOCKED:
                causes = tuple(Cause(self.tasks[parent].step, DISABLED) for parent in absence.parents)
                facts = {"run_if": self.rules.run_if[job.tasks[key].run_if].label} if causes else {}
                self.tasks[key].end(Ending(absence.state, absence.reason, facts, causes=causes, injected=not causes))
        if job.warn_after:
            self._after(job.warn_after, STRIKE, self._warn)
        if job.timeout:
            self._after(job.timeout, STRIKE, self._time_out)
        if cancel_at is not None:
            self._after(cancel_at, STRIKE, self.cancel)
        policies = self.rules.policies
        for key in job.tasks:
            if key in self._settled:
                if not self._unreleased[key] or not policies.switched_off_keeps_order:
                    self._after(0, END, partial(self._release, key), key)
            elif not self._unreleased[key] or (key in self._selection.starved and not policies.disabled_supplier_waits):
                self._after(0, START, partial(self._judge, key), key)

    def _script(self, key: str) -> Script:
        """A loop may be scripted under its own key or its nested task's."""
        script = self._scripts.get(key, UNSCRIPTED)
        for_each = self.job.tasks[key].for_each
        return (
            script.over(self._scripts[for_each.task.key]) if for_each and for_each.task.key in self._scripts else script
        )

    def _ended(self, task: TaskRun) -> None:
        self._open -= 1
        if task.key not in self._settled and not self.halted:
            self._release(task.key)
        if not self._open:
            self._after(0, END, self._finish)

    def _release(self, key: str) -> None:
        """Show a task's ending to its children. A settled task passes it on only when its own parents have."""
        parent = self.tasks[key]
        for child, dependency in self._edges[key]:
            self._unreleased[child] -= 1
            if child in self._settled:
                if not self._unreleased[child] and self.rules.policies.switched_off_keeps_order:
                    self._after(0, END, partial(self._release, child), child)
                continue
            state = seen_as((parent.state, parent.outcome, dependency), self.rules)
            if state not in self._seen[child] and not (state == DISABLED and child in self._selection.starved):
                self._seen[child] |= {state}
            if self.tasks[child].state == BLOCKED and self._ruling(child).row.verdict != WAIT:
                self._after(0, START, partial(self._judge, child), child)

    def _ruling(self, key: str) -> Ruling:
        seen = self._seen[key] | {BLOCKED} if self._unreleased[key] else self._seen[key]
        return self.rules.run_if[self.job.tasks[key].run_if].table.judge(seen)

    def _judge(self, key: str) -> None:
        task = self.tasks[key]
        if task.state != BLOCKED:
            return
        ruling = self._ruling(key)
        row, rules = ruling.row, ruling.rules
        edges = [(self.tasks[on.task_key], on) for on in task.task.depends_on]
        last_ending = max((self.recorder.events[parent.step].time for parent, _ in edges), default=0)
        held_back = self.recorder.agenda.now > max(last_ending, self._began)
        asides: tuple[str, ...] = ("disabled-keeps-order",) if held_back else ()
        if supplier := self._selection.starved.get(key):
            edges = [(parent, on) for parent, on in edges if parent.state != DISABLED]
        shown = [(parent.state, parent.outcome, on) for parent, on in edges]
        causes = named_by(row, {Cause(self.tasks[edge[2].task_key].step, seen_as(edge, self.rules)) for edge in shown})
        if rests_on_failed_condition(self.rules.run_if[task.task.run_if].table, shown, self.rules):
            rules += ("failed-condition",)
        if task.before:
            rules += (
                ("repair-run-if",)
                if row.verdict != RUN or task.task.run_if != self.rules.default_run_if
                else ("repair",)
            )
        if self._forced:
            rules += ("cancel-run-waiting",)

        if supplier:
            cause = Cause(self.tasks[supplier].step, self.tasks[supplier].state)
            starved = Ending(FAILED, "disabled-supplier", {"supplier": supplier}, causes=(cause,))
            if row.verdict == WAIT:
                task.start("started-without-waiting", ending=starved)
                return
            if not self._seen[key]:
                asides += ("disabled-supplier-order",)
                task.start("judged-without-supplier", ("disabled-supplier",), asides=asides, ending=starved)
                return
            if row.verdict == RUN:
                task.start(row.id, rules, causes, (*asides, "disabled-supplier-order"), ending=starved)
                return
            rules += ("disabled-supplier-order",)
        if row.verdict == RUN:
            task.start(row.id, rules, causes, asides)
        else:
            task.end(Ending(row.verdict, row.id, causes=causes), rules, asides)

    def cancel(self) -> None:
        self.disturb()
        self._stop(
            CANCELED,
            self._record(RUNNING, "run-canceling", injected=True),
            self.rules.policies.cancel_run_stops_everything,
        )

    def cancel_for_restart(self) -> None:
        """Once this instant's endings are in, cancel whatever is still going."""

        def cancel() -> None:
            if self._open and not self.halted:
                self._stop(CANCELED, self._record(RUNNING, "run-restarting"), everything=True)

        self._after(0, STRIKE, cancel)

    def abort(self, cause: Cause) -> None:
        """End at once, because the task that called this job has."""
        if self.going:
            self._on_end = None
            self._stop(CANCELED, self._record(RUNNING, "run-canceling", causes=(cause,)), everything=True)
            self._finish()

    def _time_out(self) -> None:
        self._stop(
            TIMEDOUT, self._record(RUNNING, "run-timing-out", {"limit": span(self.job.timeout)}), everything=True
        )

    def _stop(self, result: str, step: int, everything: bool) -> None:
        causes = (Cause(step, result),)
        if result == CANCELED:
            self._forced = (result, "run-canceled", causes[0])
            running = Ending(CANCELED, "canceled-with-run", causes=causes)
            retrying = Ending(CANCELED, "retry-canceled-with-run", causes=causes)
            blocked = Ending(UPSTREAM_CANCELED, "blocked-in-canceled-run", causes=causes)
        else:
            self._forced = (result, "run-timed-out", causes[0])
            running = Ending(self.rules.policies.job_timeout_gives, "stopped-by-job-timeout", causes=causes)
            retrying = Ending(CANCELED, "stopped-by-job-timeout", causes=causes)
            blocked = Ending(UPSTREAM_CANCELED, "blocked-in-timed-out-run", causes=causes)
        self.halted = everything
        tasks = [self.tasks[key] for key in sorted(self.tasks)]
        for task in tasks:
            if task.state in GOING and task.state != BLOCKED:
                task.end(running if task.state == RUNNING else retrying)
        for task in tasks:
            if task.state == BLOCKED and everything:
                task.end(blocked)

    def _warn(self) -> None:
        self._record(RUNNING, "run-slow", {"limit": span(self.job.warn_after)})
        self.recorder.notify(self.job.notifications, WARNING)

    def _finish(self) -> None:
        self.going = False
        self.recorder.agenda.cancel(self._timers)
        if self._forced:
            result, reason, cause = self._forced
            step = self._record(result, reason, causes=(cause,))
        else:
            endings = {key: Cause(task.step, task.state) for key, task in self.tasks.items()}
            ruling, causes, leaves = judge_result(self.job, self.rules, endings)
            result = ruling.row.verdict
            step = self._record(result, ruling.row.id, {"leaves": leaves}, ruling.rules, causes)
        self.recorder.notify_ending(self.job.notifications, result)
        if self._on_end:
            self._on_end(result, step)

    def give_up(self) -> None:
        """Close the trace of a run that can never end."""
        stuck = [self.tasks[key] for key in sorted(self.tasks) if self.tasks[key].state in GOING - {BLOCKED}]
        reasons = set(_why_stuck(stuck))
        reason = reasons.pop() if len(reasons) == 1 else "never-ends"
        self._record(RUNNING, reason, causes=tuple(Cause(task.step, task.state) for task in stuck))

    def _after(self, delay: float, phase: int, action: Callable[[], object], key: str | None = None) -> None:
        agenda = self.recorder.agenda
        order = self.order if key is None else self.tasks[key].order
        self._timers.append(agenda.add(agenda.now + delay, phase, order, action, self.endless))

    def _record(
        self,
        state: str,
        reason: str,
        facts: dict[str, Any] | None = None,
        rules: tuple[str, ...] = (),
        causes: tuple[Cause, ...] = (),
        **more: Any,
    ) -> int:
        recorder = self.recorder
        rules = rules or (self.rules.reasons[reason].rule,)
        event = Event(
            recorder.agenda.now,
            state,
            reason,
            rules,
            scope=self.scope,
            repair=recorder.repair,
            causes=causes,
            facts=facts or {},
            **more,
        )
        recorder.events.append(event)
        return recorder.step


def _why_stuck(tasks: Iterable[TaskRun]) -> Iterator[str]:
    for task in tasks:
        if task.state not in (RUNNING, WAITING_FOR_RETRY):
            continue
        if task.retries_forever:
            yield "never-ends-retrying"
        elif task.iterations:
            yield from _why_stuck(task.iterations)
        elif task.child and task.child.going:
            yield from _why_stuck(task.child.tasks.values())
        else:
            yield "never-ends-hanging"
