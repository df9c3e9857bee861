"""Sorting a record's attempts into passes, and giving each its place on the clock."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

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


def by_task(attempts: Iterable[Attempt]) -> dict[str, tuple[Attempt, ...]]:
    grouped = defaultdict(list)
    for attempt in sorted(attempts, key=lambda attempt: (attempt.key, attempt.number, attempt.start or 0)):
        grouped[attempt.key].append(attempt)
    return {key: tuple(own) for key, own in grouped.items()}


def split_at_repairs(attempts: Sequence[Attempt], job: Job) -> list[list[Attempt]]:
    """For a record with no history: a new pass begins only where an attempt cannot be a retry."""
    position = {key: n for n, key in enumerate(job.in_order)}
    timed = []
    for key, own in by_task(attempts).items():
        time: float = 0
        for n, attempt in enumerate(own):
            known = attempt.start if attempt.ran else None if attempt.state in GOING else attempt.end
            time = max(time, known if known is not None else float("inf") if n else 0)
            timed.append((time, position[key], n, attempt))
    timed.sort(key=lambda each: each[:3])
    ordered = [attempt for *_, attempt in timed]
    # A repair begins only when nothing is running, and after every task's first entry.
    idle, busy_until = [], 0.0
    for time, *_, attempt in timed:
        idle.append(time - busy_until)
        busy_until = max(busy_until, float("inf") if attempt.state == RUNNING else attempt.end or 0)
    earliest = 1 + max(at for at, (_, _, n, _) in enumerate(timed) if not n)
    cuts = [0]
    latest: dict[str, int] = {}
    for at, attempt in enumerate(ordered):
        if (before := latest.get(attempt.key, -1)) >= cuts[-1]:
            children = (latest.get(key, -1) for key in job.children[attempt.key])
            proofs = [child for child in children if child > before and _was_judged(ordered[child])]
            if proofs or ordered[before].state not in (FAILED, TIMEDOUT, WAITING_FOR_RETRY):
                # Of the moments at which it could have begun, the longest pause is the likeliest.
                first = min(at, max(earliest, min(proofs, default=before) + 1))
                cuts.append(max(range(first, at + 1), key=lambda cut: (idle[cut], cut)))
        latest[attempt.key] = at
    return [ordered[start:end] for start, end in pairwise([*cuts, len(ordered)])]


def _was_judged(child: Attempt) -> bool:
    """That happens only once its parents have ended for good."""
    return child.ran or child.state not in (*GOING, *SWITCHED_OFF, CANCELED)


def placed(real: Pass, job: Job, earliest: float) -> Pass:
    """The pass with every time filled in. What has no time of its own follows at once on what it waited for."""
    known = [each.start for own in real.attempts.values() for each in own if each.ran and each.start is not None]
    begin = max(earliest, min([*known, *([] if real.start is None else [real.start])], default=earliest))
    order = [key for key in job.in_order if key in real.attempts]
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
    late = [each for each in lasts if (each.end or 0) > last_start or each.end == last_end]
    stopped = {each.key: each for each in late if may_be_stopped(each)}
    others = [
        each.end or 0
        for own in real.attempts.values()
        for each in own
        if each.ran and each is not stopped.get(each.key)
    ]
    first = min((each.end or 0 for each in stopped.values()), default=real.end or 0)
    return Stop(max([first, *others]), frozenset(stopped))
