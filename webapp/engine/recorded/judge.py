"""Judging each task of a real run, and its result, on the states that the record gives those before it."""

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.judgement import judge_result, named_by, rests_on_failed_condition, seen_as
from webapp.engine.recorded.passes import SAME_MOMENT, stop_of
from webapp.engine.recorded.steps import Step, otherwise
from webapp.engine.rules import RUN, WAIT, Rules
from webapp.engine.selection import lost_supplier, taken_along
from webapp.engine.wording import MOST_NAMES, names
from webapp.model.job import Job
from webapp.model.real_run import Attempt, Pass
from webapp.model.states import (
    CANCELED,
    DESELECTED,
    DISABLED,
    FAILED,
    QUEUED,
    RUNNING,
    SKIPPED,
    SUCCESS,
    SUCCESS_WITH_FAILURES,
    SWITCHED_OFF,
    TIMEDOUT,
    UPSTREAM_CANCELED,
    WAITING_FOR_RETRY,
)
from webapp.model.times import about
from webapp.model.trace import Cause

_STOPPED_RUNS = {CANCELED: ("real-run-canceled", "run-canceled"), TIMEDOUT: ("real-run-timed-out", "run-timed-out")}
_NOT_IN_THE_TABLES = (SKIPPED, SUCCESS_WITH_FAILURES)


class Ended(Struct, frozen=True):
    """A task that has ended for good, as the rules see it."""

    step: int
    time: float
    state: str
    outcome: str | None = None


def disabled_by_name(job: Job, rules: Rules, states: dict[str, str]) -> set[str]:
    """The tasks that the record flags as disabled, or that ended Disabled with no parent to account for it."""
    off = {key for key, state in states.items() if state == DISABLED}
    named = {key for key, state in states.items() if state in SWITCHED_OFF and job.tasks[key].disabled}
    for key in job.in_order:
        if key in off and (lost_supplier(job, key, named, off) or not taken_along(job, key, rules, off)):
            named.add(key)
    return named


class Judge:
    def __init__(self, job: Job, rules: Rules, real: Pass, ended: dict[str, Ended]) -> None:
        """`ended` starts with what this pass keeps from earlier ones, and the replay adds to it."""
        self._job, self._rules, self._real, self._ended = job, rules, real, ended
        states = {key: each.state for key, each in ended.items()}
        states |= {key: own[-1].state for key, own in real.attempts.items()}
        self._off = {key for key, state in states.items() if state == DISABLED}
        self._named = disabled_by_name(job, rules, states)
        self._stop = stop_of(real)

    def was_stopped(self, key: str) -> bool:
        return self._stop is not None and key in self._stop.tasks

    def start(self, attempt: Attempt) -> Step:
        ruled, verdict = self._ruling(attempt.key)
        if not verdict:
            return replace(ruled, reason="real-started")
        if verdict != RUN:
            return self._otherwise("started-otherwise", attempt.key, ruled, verdict)
        parents = [self._ended[parent] for parent in self._job.parents[attempt.key]]
        gap = (attempt.start or 0) - max([self._real.start or 0, *(parent.time for parent in parents)])
        # Below a switched-off task, the wait may be for something further up.
        if gap < SAME_MOMENT or any(parent.state in SWITCHED_OFF for parent in parents):
            return ruled
        return (ruled if parents else replace(ruled, reason="real-root")).remark("late", gap=about(gap))

    def starved(self, attempt: Attempt) -> Step | None:
        """The ending of a task that reads from a disabled one."""
        supplier = lost_supplier(self._job, attempt.key, self._named, self._off)
        if not supplier or attempt.state not in (SUCCESS, FAILED):
            return None
        causes = (Cause(ended.step, ended.state),) if (ended := self._ended.get(supplier)) else ()
        ruled = replace(self._by_reason("disabled-supplier"), causes=causes, facts={"supplier": supplier})
        if attempt.state == FAILED:
            return ruled
        outcome = {"outcome": attempt.outcome} if attempt.outcome else {}
        return otherwise("ended-otherwise", replace(ruled, facts=outcome), FAILED, self._rules)

    def without_start(self, attempt: Attempt) -> tuple[Step, str]:
        """The step of a task that never ran, and the state in which the rules are to see it."""
        key, state = attempt.key, attempt.state
        if state in (QUEUED, WAITING_FOR_RETRY):
            return Step("real-queued" if state == QUEUED else "real-waiting"), state
        if state == DESELECTED:
            return self._by_reason("deselected"), state
        if state == DISABLED and key in self._named:
            return self._by_reason("disabled") if self._job.tasks[key].disabled else Step("real-disabled"), state
        ruled, verdict = self._ruling(key)
        if verdict == state:
            return ruled, state
        if self.was_stopped(key) and self._real.status:
            canceled = self._real.status.state == CANCELED
            stopped = self._by_reason("blocked-in-canceled-run" if canceled else "blocked-in-timed-out-run")
            if state == UPSTREAM_CANCELED:
                return stopped, state
            return otherwise("ended-otherwise", stopped, UPSTREAM_CANCELED, self._rules).remark("with-run"), state
        if state == CANCELED:
            return Step("real-canceled-waiting", asides=("cancel-task",)), state
        if not verdict:
            return replace(ruled, reason="real-ended"), state
        if state == UPSTREAM_CANCELED and self._real.status is None:
            return _unjudged(Step("real-ended"), "whether this pass was stopped as a whole"), state
        if state == SKIPPED and verdict not in (RUN, WAIT):
            return ruled.remark("only-skipped", means=self._rules.states[verdict].label), verdict
        if state == SKIPPED and self._real.status and self._real.status.state in (SKIPPED, *_STOPPED_RUNS):
            return Step("real-ended").remark("with-run"), state
        return self._otherwise("ended-otherwise", key, ruled, verdict), state

    def result(self) -> tuple[Step, str]:
        """The last step of the pass, and its state."""
        status = self._real.status
        if status and status.state in (RUNNING, QUEUED):
            return Step("real-run-queued" if status.state == QUEUED else "real-run-going"), RUNNING
        if status and status.state in _STOPPED_RUNS:
            reason, like = _STOPPED_RUNS[status.state]
            return Step(reason, asides=self._by_reason(like).rules), status.state
        endings = {key: Cause(each.step, each.state) for key, each in self._ended.items()}
        unknown = [key for key in self._job.tasks if key not in endings or endings[key].seen_as in _NOT_IN_THE_TABLES]
        if status and unknown:
            step = Step("real-run-ended")
            return step if status.state == SKIPPED else _unjudged(step, f"what {unknown[0]} counts as"), status.state
        ruling, causes, leaves = judge_result(self._job, self._rules, endings)
        ruled, verdict = Step(ruling.row.id, ruling.rules, causes, {"leaves": leaves}), ruling.row.verdict
        if status is None:
            return ruled.remark("no-result"), verdict
        if verdict == status.state:
            return ruled, verdict
        return otherwise("result-otherwise", ruled, verdict, self._rules), status.state

    def _by_reason(self, reason: str) -> Step:
        return Step(reason, (self._rules.reasons[reason].rule,))

    def _ruling(self, key: str) -> tuple[Step, str]:
        """The step that the rules give a task at this moment, and their verdict; none if the record says too little."""
        job, rules, ended = self._job, self._rules, self._ended
        run_if = rules.run_if[job.tasks[key].run_if]
        supplier = lost_supplier(job, key, self._named, self._off)
        if not supplier and (taken := taken_along(job, key, rules, self._off)):
            causes = tuple(Cause(ended[parent].step, DISABLED) for parent in taken.parents if parent in ended)
            return replace(self._by_reason(taken.reason), causes=causes, facts={"run_if": run_if.label}), taken.state
        depends_on = [on for on in job.tasks[key].depends_on if not (supplier and on.task_key in self._off)]
        if any(on.task_key not in ended for on in depends_on):
            return self._by_reason("waiting"), WAIT
        if supplier and not depends_on:
            return self._by_reason("judged-without-supplier"), RUN
        edges = [(ended[on.task_key].state, ended[on.task_key].outcome, on) for on in depends_on]
        for state, outcome, on in edges:
            if state in _NOT_IN_THE_TABLES:
                return _unjudged(Step(""), f"what {on.task_key} counts as"), ""
            if on.outcome and state == SUCCESS and outcome is None:
                return _unjudged(Step(""), f"which branch {on.task_key} took"), ""
        seen = {Cause(ended[edge[2].task_key].step, seen_as(edge, rules)) for edge in edges}
        ruling = run_if.table.judge(frozenset(cause.seen_as for cause in seen))
        also: tuple[str, ...] = ("failed-condition",) if rests_on_failed_condition(run_if.table, edges, rules) else ()
        also += ("disabled-supplier-order",) if supplier else ()
        return Step(ruling.row.id, ruling.rules + also, named_by(ruling.row, seen)), ruling.row.verdict

    def _otherwise(self, reason: str, key: str, ruled: Step, verdict: str) -> Step:
        awaited = sorted({parent for parent in self._job.parents[key] if parent not in self._ended})
        shown = awaited[:MOST_NAMES] + ["others"] * (len(awaited) > MOST_NAMES)
        return otherwise(reason, ruled, verdict, self._rules, f"waited for {names(shown)}" * (verdict == WAIT))


def _unjudged(step: Step, unknown: str) -> Step:
    return step.remark("unjudged", unknown=unknown)
