"""Sorting a record's attempts into passes, and giving each its place on the clock."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from webapp.model.graph import parents_first
from webapp.model.job import Job
from webapp.model.real_run import Attempt, Pass
from webapp.model.states import (
    CANCELED,
    FAILED,
    GOING,
    RUNNING,
    SWITCHED_OFF,
    TIMEDOUT,
    UPSTREAM_CANCELED,
    WAITING_FOR_RETRY,
)

SAME_MOMENT = 5
"""The platform takes a few seconds over what the rules do in an instant."""
SLOWEST_STOP = 60
"""Tasks that are stopped together may end this many seconds apart."""


def in_order(job: Job) -> list[str]:
    """Parents first, and the same however the record lists them."""
    return parents_first({key: sorted(job.parents[key]) for key in sorted(job.tasks)})


def by_task(attempts: Iterable[Attempt]) -> dict[str, tuple[Attempt, ...]]:
    grouped = defaultdict(list)
    for attempt in sorted(attempts, key=lambda attempt: (attempt.key, attempt.number, attempt.start or 0)):
        grouped[attempt.key].append(attempt)
    return {key: tuple(own) for key, own in grouped.items()}


def split_at_repairs(attempts: Sequence[Attempt], job: Job) -> list[list[Attempt]]:
    """For a record with no history: a new pass begins only where an attempt cannot be a retry."""
    position = {key: n for n, key in enumerate(in_order(job))}
    timed = []
    for key, own in by_task(attempts).items():
        time: float = 0
        for n, attempt in enumerate(own):
            known = attempt.start if attempt.ran else None if attempt.state in GOING else attempt.end
            time = max(time, known if known is not None else float("inf") if n else 0)
            timed.append((time, position[key], n, attempt))
    passes: list[list[Attempt]] = [[]]
    latest: dict[str, Attempt] = {}
    quiet, busy_until = 0, 0.0
    for time, _, n, attempt in sorted(timed, key=lambda each: each[:3]):
        current, before = passes[-1], latest.get(attempt.key)
        # A repair begins only when nothing is running, and never before a task's first entry.
        if not n:
            quiet = 0
        elif time >= busy_until:
            quiet = len(current)
        if before and not _may_retry(before, [latest[key] for key in job.children[attempt.key] if key in latest]):
            cut = quiet if quiet and before in current[:quiet] else len(current)
            passes[-1:] = [current[:cut], current[cut:]]
            latest, quiet = {each.key: each for each in passes[-1]}, 0
        passes[-1].append(attempt)
        latest[attempt.key] = attempt
        busy_until = max(busy_until, float("inf") if attempt.state == RUNNING else attempt.end or 0)
    return passes


def _may_retry(before: Attempt, children: list[Attempt]) -> bool:
    """Children are judged only once a task has ended for good."""
    judged = (
        child.ran or (child.state not in (*GOING, *SWITCHED_OFF, CANCELED) and (child.end or 0) >= (before.end or 1))
        for child in children
    )
    return before.state in (FAILED, TIMEDOUT, WAITING_FOR_RETRY) and not any(judged)


def placed(real: Pass, job: Job, earliest: float) -> Pass:
    """The pass with every time filled in. What has no time of its own follows at once on what it waited for."""
    known = [each.start for own in real.attempts.values() for each in own if each.ran and each.start is not None]
    begin = max(earliest, min([*known, *([] if real.start is None else [real.start])], default=earliest))
    order = [key for key in in_order(job) if key in real.attempts]
    ends: dict[str, float] = {}
    attempts: dict[str, list[Attempt]] = {}
    for key in order:
        ready, time = max((ends.get(parent, begin) for parent in job.parents[key]), default=begin), begin
        attempts[key] = []
        for attempt in real.attempts[key]:
            start = attempt.start if attempt.ran else None if attempt.state in GOING else attempt.end
            start = max(time, ready if start is None else start)
            time = max(start, attempt.end or 0) if attempt.ran else start
            attempts[key].append(replace(attempt, start=start, end=time))
        ends[key] = time
    for key in reversed(order):
        # It was switched off all along, so it is no later than any child that went ahead without it.
        if (first := attempts[key][0]).state in SWITCHED_OFF:
            below = [attempts[child][0].start or 0 for child in job.children[key] if child in attempts]
            time = min([first.start or 0, *below])
            attempts[key][0] = replace(first, start=time, end=time)
    inner = [each.end or each.start or 0 for own in attempts.values() for one in own for each in _iterated(one)]
    end = max([begin, real.end or 0, *ends.values(), *inner])
    return replace(real, attempts={key: tuple(own) for key, own in attempts.items()}, start=begin, end=end)


def _iterated(loop: Attempt) -> list[Attempt]:
    return [attempt for iteration in loop.iterations for attempt in iteration.attempts]


class Stop(Struct, frozen=True):
    """A cancel or timeout of the whole run. The record has no time for it, only the endings that it caused."""

    time: float
    tasks: frozenset[str]
    """Those that it may have ended."""


def stop_of(real: Pass) -> Stop | None:
    """`real` has been placed."""
    if not real.status or real.status.state not in (CANCELED, TIMEDOUT):
        return None
    lasts = [own[-1] for own in real.attempts.values() if own[-1].state not in SWITCHED_OFF]
    last_end = max((each.end or 0 for each in lasts), default=0)

    def may_be_stopped(each: Attempt) -> bool:
        if each.state == UPSTREAM_CANCELED or (each.state == CANCELED and each.ran):
            return (each.end or 0) >= last_end - SLOWEST_STOP
        timed_out = each.state == TIMEDOUT and real.status is not None and real.status.state == TIMEDOUT
        return (timed_out or each.state == CANCELED) and (each.end or 0) >= last_end - SAME_MOMENT

    # Nothing starts after the stop.
    last_start = max((each.start or 0 for own in real.attempts.values() for each in own if each.ran), default=0)
    stopped = [each for each in lasts if may_be_stopped(each) and (each.end or 0) >= last_start]
    keys = frozenset(each.key for each in stopped)
    others = [each.end or 0 for own in real.attempts.values() for each in own if each.ran and each not in stopped]
    first = min((each.end or 0 for each in stopped), default=real.end or 0)
    return Stop(max([first, *others]), keys)
