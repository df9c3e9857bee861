"""Durations that make tasks end in the order that an example has."""

from collections.abc import Iterator
from math import ceil

from webapp.check.behaviour import Behaviour, typed_inputs
from webapp.check.samples import Example
from webapp.model.graph import reachable
from webapp.model.job import Task
from webapp.model.scenario import DEFAULT_DURATION, Script
from webapp.model.times import tidy

_BRIEF_TICK = 0.001


def paces(behaviour: Behaviour, example: Example) -> Iterator[dict[str, Script]]:
    """The plainest first: a few slow tasks, then a length for every task, then lengths too short for any timeout."""
    tasks, spans = behaviour.job.tasks, behaviour.clock.spans(example)
    working = [key for key in behaviour.order if example(behaviour.working[key])]
    fails = {key: example(behaviour.made_to_fail[key]) for key in working}
    shapes = {key: _shape(tasks[key], fails=fails[key]) for key in working}

    def lasting(key: str, length: float) -> Script:
        times, pauses = shapes[key]
        if fails[key] and not example(behaviour.failed(key)):
            # It is to be waiting for its first retry by then.
            times, pauses = 1, min(length, tasks[key].retry_interval) / 2
        return _taking(tasks[key], tidy(max(0, length - pauses) / times), fails=fails[key])

    ends: dict[str, float] = {}
    for key in behaviour.order:
        times, pauses = shapes.get(key, (0, 0))
        start = max((ends[parent] for parent in behaviour.job.parents[key]), default=0)
        ends[key] = start + times * DEFAULT_DURATION + pauses
    late = [key for key, literal in behaviour.clock.late.items() if example(literal)]
    for slow in filter(None, (late, _behind(behaviour, example, set(working)))):
        longest = max(ends.values()) + DEFAULT_DURATION
        yield {key: _taking(tasks[key], longest, fails=fails[key]) for key in slow}
    pause = max((shapes[key][1] for key in spans), default=0)
    usual = DEFAULT_DURATION * (1 + ceil(pause / DEFAULT_DURATION))
    # With long and uneven ticks, nothing else happens while a task waits for a retry.
    for tick, power in ((usual, 1), (usual * 10, 3) if pause else (_BRIEF_TICK, 1)):
        scripts = {key: lasting(key, (end**power - start**power) * tick) for key, (start, end) in spans.items()}
        yield {key: script for key, script in scripts.items() if script != Script(duration=DEFAULT_DURATION)}


def _behind(behaviour: Behaviour, example: Example, working: set[str]) -> list[str]:
    """The last to work above whatever comes too late, other than those above what comes in time."""
    clock, parents = behaviour.clock, behaviour.job.parents
    races = [
        (
            [key for key, literal in arrived.items() if example(literal)],
            [k for k in arrived if not example(arrived[k])],
        )
        for task, arrived in clock.arrived.items()
        if example(clock.contested[task])
    ]
    races += [
        ([key], parents[reader]) if example(literal) else (parents[reader], [key])
        for (reader, key), literal in behaviour.readings.in_time.items()
    ]
    onward = {key: () if key in working else above for key, above in parents.items()}
    early = reachable((key for first, _ in races for key in first), parents)
    return sorted(reachable((key for _, later in races for key in later), onward) & working - early)


def _shape(task: Task, *, fails: bool) -> tuple[int, float]:
    """How many times over the task takes its duration, and how long it waits between tries in all."""
    inputs, retries = typed_inputs(task), max(0, task.worker.max_retries) * fails
    waves = ceil(len(inputs) / task.for_each.concurrency) if task.for_each and isinstance(inputs, list) else 1
    return waves * (retries + 1), waves * retries * task.worker.retry_interval


def _taking(task: Task, duration: float, *, fails: bool) -> Script:
    """In a called job, the first tasks take all the time."""
    if not (called := task.worker.child) or fails:
        return Script(duration=duration)
    inner = {key: _taking(each, 0 if each.depends_on else duration, fails=False) for key, each in called.tasks.items()}
    return Script(tasks=inner)
