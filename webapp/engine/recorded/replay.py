"""A real run as a trace: the record's states at the record's times, each with what the rules say of it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from webapp.engine.recorded.judge import Ended, Judge
from webapp.engine.recorded.passes import SAME_MOMENT
from webapp.engine.recorded.steps import Step, ending_of
from webapp.engine.rules import Rules
from webapp.engine.wording import counted
from webapp.model.job import Job, Task
from webapp.model.real_run import Attempt, Pass
from webapp.model.states import BLOCKED, CANCELED, FAILED, GOING, QUEUED, RUNNING, TIMEDOUT, WAITING_FOR_RETRY
from webapp.model.times import about, clock, tidy
from webapp.model.trace import Cause, Event

UNKNOWN_INPUT = "(not recorded)"

Move = tuple[float, Callable[[], None]]


def replayed(passes: Sequence[Pass], jobs: Sequence[Job], rules: Rules) -> tuple[Event, ...]:
    """The passes have been placed, and `jobs` has the job as it was in each."""
    events: list[Event] = []
    ended: dict[str, Ended] = {}
    for repair, (real, job) in enumerate(zip(passes, jobs, strict=True)):
        ended = {key: each for key, each in ended.items() if key not in real.attempts}
        _Replay(events, job, rules, real, repair, ended).play()
    return tuple(events)


class _Replay:
    def __init__(
        self, events: list[Event], job: Job, rules: Rules, real: Pass, repair: int, ended: dict[str, Ended]
    ) -> None:
        self._events, self._job, self._rules, self._real, self._repair = events, job, rules, real, repair
        self._ended = ended
        self._judge = Judge(job, rules, real, ended)
        self._iterated: dict[str, dict[int, Cause]] = {}

    def play(self) -> None:
        real = self._real
        blocks = tuple(sorted(real.attempts if self._repair else self._job.tasks))
        reason = "repair-started" if self._repair else "run-started"
        opening = Step(reason, (self._rules.reasons[reason].rule,), facts={"count": counted(len(blocks), "task")})
        if real.queued >= SAME_MOMENT:
            opening = opening.remark("queued", queued=about(real.queued))
        self._add(real.start, RUNNING, opening, opens=True, blocks=blocks)
        moves = [
            move for key in self._job.in_order for move in self._moves(self._job.tasks[key], real.attempts.get(key, ()))
        ]
        # The sort is stable, so within one instant parents come before their children.
        for _, move in sorted(moves, key=lambda pair: pair[0]):
            move()
        step, state = self._judge.result()
        self._add(real.end, state, step.quoting(real.status) if real.status else step)

    def _moves(self, task: Task, attempts: tuple[Attempt, ...], iteration: int | None = None) -> Iterator[Move]:
        started = 0
        for position, attempt in enumerate(attempts):
            if not attempt.ran:
                if attempt.state != BLOCKED and not (started and attempt.state == WAITING_FOR_RETRY):
                    yield attempt.end or 0, partial(self._settle, attempt, started, iteration)
                continue
            started += 1
            yield attempt.start or 0, partial(self._start, task, attempt, started, iteration)
            for number, each in enumerate(attempt.iterations):
                yield from self._moves(task.worker, tuple(_within(one, attempt) for one in each.attempts), number)
            if attempt.state != RUNNING:
                following = attempts[position + 1] if position + 1 < len(attempts) else None
                yield attempt.end or 0, partial(self._end, task, attempt, started, iteration, following)

    def _start(self, task: Task, attempt: Attempt, number: int, iteration: int | None) -> None:
        if number > 1:
            step = Step("retrying")
        else:
            step = self._judge.start(attempt) if iteration is None else Step("real-started")
        if attempt.iterations and task.for_each:
            inputs = [UNKNOWN_INPUT if each.input is None else each.input for each in attempt.iterations]
            step = replace(
                step, facts=step.facts | {"inputs": inputs, "kept": [], "at_once": task.for_each.concurrency}
            )
            self._iterated[attempt.key] = {}
        step = step.quoting(attempt.status) if attempt.state == RUNNING else step
        self._add(attempt.start, RUNNING, step, task=attempt.key, attempt=number, iteration=iteration, opens=True)

    def _end(self, task: Task, attempt: Attempt, number: int, iteration: int | None, following: Attempt | None) -> None:
        starved = self._judge.starved(attempt) if iteration is None else None
        step, state = starved or ending_of(attempt, number, task, self._rules), attempt.state
        if step.reason == "real-loop-failed":
            endings = self._iterated.get(attempt.key, {}).values()
            step = replace(step, causes=tuple(each for each in endings if each.seen_as in self._rules.failures))
        if following or state == WAITING_FOR_RETRY:
            step = replace(step, facts=step.facts | {"ended": FAILED if state == WAITING_FOR_RETRY else state})
            state = WAITING_FOR_RETRY
            if following and following.ran:
                step = step.remark("another-attempt", next=clock(following.start or 0))
            else:
                step = step.remark("awaits-retry")
        elif state in (CANCELED, TIMEDOUT) and self._judge.was_stopped(attempt.key):
            step = step.remark("with-run")
        elif number > 1 and state in (FAILED, TIMEDOUT):
            step = step.remark("last-attempt")
        self._close(attempt, state, step, number, iteration, state)

    def _settle(self, attempt: Attempt, started: int, iteration: int | None) -> None:
        seen = attempt.state
        if started or iteration is not None:
            reasons = {CANCELED: "real-canceled-waiting", QUEUED: "real-queued", WAITING_FOR_RETRY: "real-waiting"}
            step = Step(reasons.get(attempt.state, "real-ended"))
        else:
            step, seen = self._judge.without_start(attempt)
        self._close(attempt, attempt.state, step, started, iteration, seen)

    def _close(self, attempt: Attempt, state: str, step: Step, number: int, iteration: int | None, seen: str) -> None:
        self._add(
            attempt.end, state, step.quoting(attempt.status), task=attempt.key, attempt=number, iteration=iteration
        )
        if state in GOING:
            return
        at = len(self._events) - 1
        if iteration is None:
            self._ended[attempt.key] = Ended(at, attempt.end or 0, seen, step.facts.get("outcome"))
        else:
            self._iterated[attempt.key][iteration] = Cause(at, state)

    def _add(self, time: float | None, state: str, step: Step, **more: Any) -> None:
        self._events.append(
            Event(
                tidy(time or 0),
                state,
                step.reason,
                step.rules,
                repair=self._repair,
                causes=step.causes,
                asides=step.asides,
                facts=step.facts,
                expected=step.expected,
                **more,
            )
        )


def _within(attempt: Attempt, loop: Attempt) -> Attempt:
    """An iteration's steps have to lie between its loop's."""
    latest = float("inf") if loop.state == RUNNING else loop.end or 0
    start = min(latest, max(loop.start or 0, attempt.start or 0))
    return replace(attempt, key=loop.key, start=start, end=min(latest, max(start, attempt.end or 0)))
