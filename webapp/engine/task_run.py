"""One task, or one iteration, going through its attempts."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from webapp.engine.agenda import END, START, STRIKE, Order, Timer
from webapp.engine.ending import Ending
from webapp.engine.for_each import Loop
from webapp.engine.if_else import compare
from webapp.engine.recorder import WARNING
from webapp.engine.substitution import receive
from webapp.model.job import Job, Task
from webapp.model.scenario import DEFAULT_DURATION, Script
from webapp.model.states import BLOCKED, CANCELED, FAILED, GOING, QUEUED, RUNNING, SUCCESS, TIMEDOUT, WAITING_FOR_RETRY
from webapp.model.times import clock, span
from webapp.model.trace import Cause, Choice, Event, Received

if TYPE_CHECKING:
    from webapp.engine.run import Run

# Unlimited retries that have failed this often on the script's last entry are shown to be endless.
PROOF_OF_ENDLESS = 2


class TaskRun:
    def __init__(
        self,
        run: "Run",
        task: Task,
        script: Script,
        on_end: Callable[["TaskRun"], None],
        before: "TaskRun | None" = None,
        loop: "TaskRun | None" = None,
        iteration: int | None = None,
        item: Any = None,
    ) -> None:
        self.run = run
        self.task = task
        self.script = script
        self.before = before
        """The same task in the pass before."""
        self.key: str = loop.key if loop else task.key
        self.iteration = iteration
        self.item = item
        self.order: Order = (*run.order, self.key, -1 if iteration is None else iteration)
        self.state = QUEUED if loop else BLOCKED
        self.step = 0
        self.attempt = 0
        self.outcome: str | None = None
        self.iterations: list[TaskRun] = []
        self.guessed = False
        self.doomed: bool = loop.doomed if loop else False
        """The user failed it while it waited, so its next attempt fails."""
        self.child: Run | None = None
        self._on_end = on_end
        self._loop: Loop | None = None
        self._began: float = 0
        self._repeats = 0
        self._timers: list[Timer] = []
        self._cancel: list[Timer] = []
        if script.cancel_at is not None:
            agenda = run.recorder.agenda
            at = max(agenda.now, run.zero + script.cancel_at)
            self._cancel.append(agenda.add(at, STRIKE, self.order, self.cancel, run.endless))

    @property
    def executions(self) -> int:
        return self.attempt + (self.before.executions if self.before else 0)

    @property
    def endless(self) -> bool:
        return self.run.endless or self._repeats >= PROOF_OF_ENDLESS

    def iterate(
        self, task: Task, script: Script, number: int, item: Any, on_end: Callable[["TaskRun"], None]
    ) -> "TaskRun":
        return TaskRun(self.run, task, script, on_end, None, self, number, item)

    def after(self, delay: float, phase: int, action: Callable[[], object]) -> None:
        """Do something later, unless this attempt has ended by then."""
        agenda = self.run.recorder.agenda
        self._timers.append(agenda.add(agenda.now + delay, phase, self.order, action, self.endless))

    def end_soon(self, ending: Ending, delay: float = 0, phase: int = END) -> None:
        self.after(delay, phase, lambda: self.end(ending))

    def start(
        self,
        reason: str,
        rules: tuple[str, ...] = (),
        causes: tuple[Cause, ...] = (),
        asides: tuple[str, ...] = (),
        facts: dict[str, Any] | None = None,
        ending: Ending | None = None,
    ) -> None:
        """Begin an attempt. With `ending`, it does no work and ends that way at once."""
        recorder, task = self.run.recorder, self.task
        self.attempt += 1
        self.state = RUNNING
        self._began = recorder.agenda.now
        received, problems = receive(self)
        self._record(reason, rules or (self._rule(reason),), causes, asides, facts or {}, opens=True, received=received)
        if self.attempt == 1 or not task.notifications.alert_on_last_attempt:
            recorder.notify(task.notifications, "on_start")
        if problems and not ending and self.run.rules.policies.bad_reference_fails:
            ending = Ending(FAILED, "bad-reference", {"problem": problems[0]}, ("references",))
        if ending:
            self.end_soon(ending)
            return
        if task.warn_after:
            self.after(task.warn_after, STRIKE, self._warn)
        if task.timeout:
            self.end_soon(Ending(TIMEDOUT, "timed-out", {"limit": span(task.timeout)}), task.timeout, STRIKE)
        self._work(received)

    def _work(self, received: tuple[Received, ...]) -> None:
        task, script = self.task, self.script
        if task.for_each:
            self._loop = Loop(self, task.for_each)
            self._loop.begin()
            return
        duration = 0 if task.condition else DEFAULT_DURATION if script.duration is None else script.duration
        match "fail" if self.doomed else script.attempt(self.attempt):
            case "fail":
                self.end_soon(Ending(FAILED, "failed", injected=True), duration)
            case "cancel":
                self.end_soon(
                    Ending(CANCELED, "canceled", also=("cancel-siblings",), injected=True), duration / 2, STRIKE
                )
            case "succeed" if task.condition:
                self.end_soon(compare(task.condition, self))
            case "succeed" if task.child:
                self._run_child(task.child, received)
            case "succeed":
                if task.job_id is not None and self.attempt == 1:
                    self.guess("job", None, task.job_id)
                reason = "succeeded" if self.attempt == 1 else "recovered"
                self.end_soon(Ending(SUCCESS, reason, {"took": span(duration)}), duration)

    def _run_child(self, job: Job, received: tuple[Received, ...]) -> None:
        def ended(result: str, step: int) -> None:
            state = SUCCESS if result in self.run.rules.policies.child_run_successes else FAILED
            facts = {"job": job.name, "result": self.run.rules.states[result].label}
            # Both readings agree on a run that plainly succeeded or failed.
            reason = "child-run-agreed" if result in (SUCCESS, FAILED) else "child-run-ended"
            self.end_soon(Ending(state, reason, facts, causes=(Cause(step, result),)))

        self.child = self.run.nested(self, job, {parameter.name: parameter.value for parameter in received}, ended)
        self.after(0, START, self.child.begin)

    def cancel(self) -> None:
        reason = "canceled" if self.state == RUNNING else "canceled-waiting"
        self.end(Ending(CANCELED, reason, also=("cancel-siblings",), injected=True))

    def fail(self) -> None:
        if self.state == RUNNING:
            self.end(Ending(FAILED, "failed-there", injected=True))
        else:
            self.doomed = True

    def end(self, ending: Ending, rules: tuple[str, ...] = (), asides: tuple[str, ...] = ()) -> None:
        """End the attempt if there is one, and the task unless it is to be retried."""
        recorder, task = self.run.recorder, self.task
        recorder.agenda.cancel(self._timers)
        was_running = self.state == RUNNING
        rules = rules or (self._rule(ending.reason), *ending.also)
        facts = ending.facts
        self.state = ending.state
        if was_running and ending.state in (FAILED, TIMEDOUT) and not self.run.halted:
            rules, asides, facts = self._consider_retry(ending, rules)
        self.doomed = False
        self.outcome = facts.get("outcome")
        self._record(ending.reason, rules, ending.causes, asides, facts, injected=ending.injected)
        if ending.guess:
            self.guess(*ending.guess)
        if self.attempt and not (self.state in GOING and task.notifications.alert_on_last_attempt):
            recorder.notify_ending(task.notifications, ending.state)
        elif not self.attempt and self.run.rules.policies.unrun_tasks_notify and self.state in self.run.rules.failures:
            recorder.notify_ending(task.notifications, FAILED)
        if self._loop:
            self._loop.stop(Cause(self.step, ending.state))
        if self.child:
            self.child.abort(Cause(self.step, ending.state))
        if self.state not in GOING:
            recorder.agenda.cancel(self._cancel)
            self._on_end(self)

    def _consider_retry(
        self, ending: Ending, rules: tuple[str, ...]
    ) -> tuple[tuple[str, ...], tuple[str, ...], dict[str, Any]]:
        task, recorder = self.task, self.run.recorder
        if task.condition or task.for_each:
            return rules, (), ending.facts
        unasked = task.auto_optimized and not task.max_retries and ending.state == FAILED
        retries = self.run.rules.policies.serverless_retries if unasked else task.max_retries
        facts = dict(ending.facts)
        asides: tuple[str, ...] = ()
        if ending.state == TIMEDOUT and retries and not task.retry_on_timeout:
            facts["then"] = "timeout-not-retried"
        elif retries < 0 or self.attempt <= retries:
            recorder.spend(1, self.key)
            scripted = not self.doomed and ending.reason != "failed-there"
            self._repeats += retries < 0 and scripted and self.attempt >= len(self.script.attempts)
            wait = max(0, self._began + task.retry_interval - recorder.agenda.now)
            self.state = WAITING_FOR_RETRY
            self.after(wait, START, lambda: self.start("retrying"))
            facts |= {"ended": ending.state, "then": "will-retry-later" if wait else "will-retry"}
            facts |= (
                {"retry_at": clock(recorder.agenda.now + wait), "interval": span(task.retry_interval)} if wait else {}
            )
        else:
            facts["then"] = "retries-used" if retries else "no-retries"
        rules = (*rules, self._rule(facts["then"]))
        if unasked:
            # The unpublished retry changes the state only if the next attempt would have gone otherwise.
            decisive = self.doomed or ending.reason == "failed-there" or len(set(self.script.attempts)) > 1
            rules, asides = (
                ((*rules, "serverless-retry-count"), ()) if decisive else (rules, ("serverless-retry-count",))
            )
        return tuple(dict.fromkeys(rules)), asides, facts

    def guess(self, kind: str, value: Any, unknown: str) -> None:
        self.run.recorder.choices.append(Choice(self.step, kind, value, unknown))

    def amend(self, **facts: Any) -> None:
        events = self.run.recorder.events
        events[self.step] = replace(events[self.step], facts=events[self.step].facts | facts)

    def _warn(self) -> None:
        self._record("slow", (self._rule("slow"),), (), (), {"limit": span(self.task.warn_after)})
        self.run.recorder.notify(self.task.notifications, WARNING)

    def _rule(self, reason: str) -> str:
        return self.run.rules.reasons[reason].rule

    def _record(
        self,
        reason: str,
        rules: tuple[str, ...],
        causes: tuple[Cause, ...],
        asides: tuple[str, ...],
        facts: dict[str, Any],
        *,
        injected: bool = False,
        opens: bool = False,
        received: tuple[Received, ...] = (),
    ) -> None:
        recorder = self.run.recorder
        self.step = len(recorder.events)
        recorder.events.append(
            Event(
                recorder.agenda.now,
                self.state,
                reason,
                rules,
                task=self.key,
                scope=self.run.scope,
                iteration=self.iteration,
                attempt=self.attempt,
                repair=recorder.repair,
                causes=causes,
                asides=asides,
                facts=facts,
                injected=injected,
                opens=opens,
                received=received,
            )
        )
