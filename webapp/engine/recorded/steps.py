"""A step of a real run before it has its place in the trace, and the steps that end attempts."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.if_else import can_compare, compare_texts
from webapp.engine.recorded.passes import SAME_MOMENT
from webapp.engine.rules import RUN, Rules
from webapp.engine.wording import counted
from webapp.model.job import Task
from webapp.model.real_run import Attempt, LoopCounts, Status
from webapp.model.states import CANCELED, FAILED, SUCCESS, TIMEDOUT, WAITING_FOR_RETRY
from webapp.model.times import about
from webapp.model.trace import Cause

_ENDINGS = {
    SUCCESS: "succeeded",
    FAILED: "real-failed",
    WAITING_FOR_RETRY: "real-failed",
    TIMEDOUT: "real-timed-out",
    CANCELED: "real-canceled",
}


class Step(Struct, frozen=True):
    reason: str
    rules: tuple[str, ...] = ()
    causes: tuple[Cause, ...] = ()
    facts: dict[str, Any] = {}
    asides: tuple[str, ...] = ()
    expected: str = ""

    def remark(self, remark: str, **facts: Any) -> "Step":
        return replace(self, facts=self.facts | facts | {"remarks": [*self.facts.get("remarks", ()), remark]})

    def quoting(self, status: Status) -> "Step":
        step = self.remark("phase", phase=status.phase) if status.phase else self
        return step.remark("message", message=status.message) if status.message else step


def otherwise(reason: str, ruled: Step, verdict: str, rules: Rules, would: str = "") -> Step:
    """A recorded step that the rules would have made `ruled`, with this verdict. They are cited, but decide nothing."""
    would = would or ("started" if verdict == RUN else f"ended {rules.states[verdict].label}")
    reason += "-because" * bool(ruled.causes)
    return Step(reason, (), ruled.causes, ruled.facts | {"would": would}, ruled.rules, verdict)


def ending_of(attempt: Attempt, number: int, task: Task, rules: Rules) -> Step:
    """How an attempt that ran came to its end. `number` counts from 1 within the pass."""
    step = Step(_ENDINGS.get(attempt.state, "real-ended"), facts={"took": about(attempt.took)})
    if task.condition and attempt.state == SUCCESS and attempt.outcome:
        return _outcome(attempt, task, rules)
    if counts := attempt.counts:
        step = _loop_ending(step, attempt, counts, rules)
    elif attempt.state == SUCCESS and number > 1:
        step = Step("recovered", (rules.reasons["recovered"].rule,))
    if attempt.queued >= SAME_MOMENT:
        step = step.remark("queued", queued=about(attempt.queued))
    if attempt.setup >= SAME_MOMENT:
        step = step.remark("setup", setup=about(attempt.setup))
    return step.remark("called-run") if task.job_id is not None else step


def ruled_outcome(attempt: Attempt, task: Task, rules: Rules) -> Step | None:
    """The comparison as the rules make it, if the record has what was compared."""
    if not task.condition or not attempt.operands:
        return None
    operator, (left, right) = rules.policies.operators[task.condition.op], attempt.operands
    if not (can_compare(operator, left) and can_compare(operator, right)):
        return None
    ending = compare_texts(left, operator, right)
    return Step(ending.reason, (rules.reasons[ending.reason].rule, *ending.also), facts=ending.facts)


def _outcome(attempt: Attempt, task: Task, rules: Rules) -> Step:
    recorded = {"outcome": attempt.outcome}
    ruled = ruled_outcome(attempt, task, rules)
    if ruled is None:
        return Step("real-outcome", facts=recorded, asides=("false-is-success",))
    if (outcome := ruled.facts["outcome"]) == attempt.outcome:
        return ruled
    would = f"come out {outcome}: {ruled.facts['comparison']} compares {ruled.facts['mode']}"
    return otherwise("outcome-otherwise", replace(ruled, facts=recorded), outcome, rules, would)


def _loop_ending(plain: Step, attempt: Attempt, counts: LoopCounts, rules: Rules) -> Step:
    facts = plain.facts | {
        "iterations": counted(counts.total, "iteration"),
        "succeeded": counts.succeeded,
        "failed": counts.failed,
    }
    failed = Step("real-loop-failed", (rules.reasons["loop-failed"].rule,), facts=facts)
    if counts.failed and attempt.state == FAILED:
        step = failed
    elif counts.failed and attempt.state not in (CANCELED, TIMEDOUT):
        step = otherwise("ended-otherwise", failed, FAILED, rules).remark("counts")
    elif attempt.state == SUCCESS and counts.succeeded == counts.total:
        step = Step("real-loop-succeeded", (rules.reasons["loop-succeeded"].rule,), facts=facts)
    else:
        step = replace(plain, facts=facts).remark("counts")
    if counts.errors:
        step = step.remark("errors", errors="; ".join(f"“{error}”" for error in counts.errors) + ".")
    return step if attempt.iterations or not counts.total else step.remark("counts-only")
