"""The scenario, and the missing settings, with which a simulation comes nearest to the first pass of a real run."""

from math import ceil, floor
from statistics import fmean

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.history import History
from webapp.engine.recorded.judge import disabled_by_name
from webapp.engine.recorded.passes import Stop, stop_of
from webapp.engine.rules import Rules
from webapp.engine.simulate import simulate
from webapp.engine.wording import few
from webapp.model.errors import BadInputError
from webapp.model.job import ForEach, Job, Settings, Task
from webapp.model.real_run import Attempt, Pass
from webapp.model.scenario import DEFAULT_DURATION, UNSCRIPTED, Scenario, Script
from webapp.model.states import (
    CANCELED,
    DESELECTED,
    FAILED,
    GOING,
    RUNNING,
    SKIPPED,
    SWITCHED_OFF,
    TIMEDOUT,
    WAITING_FOR_RETRY,
    reported,
)
from webapp.model.times import tidy
from webapp.model.trace import Trace

MOST_PLACEHOLDERS = 100
MOST_TRIALS = 10

_VERBS = {FAILED: "fail", WAITING_FOR_RETRY: "fail", TIMEDOUT: "hang", CANCELED: "cancel"}


class StandIns(Struct, frozen=True):
    """The least retries and timeouts that account for a pass, where its record has none that do."""

    job: Settings
    tasks: dict[str, Settings]
    """By key; a loop's nested task has its own."""


def stand_ins(job: Job, real: Pass) -> StandIns:
    stop = stop_of(real)
    stopped = stop.tasks if stop else frozenset()
    tasks = {}
    for key, attempts in real.attempts.items():
        task = job.tasks[key]
        if task.for_each:
            tasks[task.worker.key] = _least(task.worker, [each.attempts for each in attempts[-1].iterations])
        if task.for_each or task.condition:
            attempts = attempts[-1:]
        tasks[key] = _least(task, [attempts], key in stopped)
    timed_out = stop and real.status and real.status.state == TIMEDOUT
    own = {"timeout_seconds": max(1, ceil(stop.time))} if stop and timed_out else {}
    return StandIns(own, {key: settings for key, settings in tasks.items() if settings})


def _least(task: Task, series: list[tuple[Attempt, ...]], stopped: bool = False) -> Settings:
    settings: Settings = {}
    retries = max((len(own) - (own[-1].state != WAITING_FOR_RETRY or not own[-1].ran) for own in series), default=0)
    if 0 <= task.max_retries < retries:
        settings["max_retries"] = retries
    if not task.retry_on_timeout and any(each.state == TIMEDOUT for own in series for each in own[:-1]):
        settings["retry_on_timeout"] = True
    limits = [each.took for own in series for each in own[: -1 if stopped else None] if each.state == TIMEDOUT]
    if limits and not task.timeout:
        settings["timeout_seconds"] = max(1, floor(min(limits)))
    return settings


def forked(job: Job, real: Pass, rules: Rules, base: Scenario) -> Scenario:
    """`job` has the stand-ins, and `base` the run's parameters."""
    stop = stop_of(real)
    states = {key: own[-1].state for key, own in real.attempts.items()}
    scripts = {key: _script(job, real, key, stop, base) for key in job.tasks if key in real.attempts}
    taking_part = [key for key in job.tasks if states.get(key) not in SWITCHED_OFF]
    partial = DESELECTED in states.values() or any(job.tasks[key].disabled and key in states for key in taking_part)
    named = () if partial else sorted(disabled_by_name(job, rules, states))
    with_run = [real.attempts[key][-1].state for key in stop.tasks] if stop else []
    scenario = replace(
        base,
        only=tuple(taking_part) if partial and taking_part else None,
        disable=tuple(key for key in named if not job.tasks[key].disabled),
        cancel_run_at=tidy(stop.time) if stop and not job.timeout else None,
        tasks={key: script for key, script in scripts.items() if script != UNSCRIPTED},
        other_readings=("job-timeout-tasks",) if TIMEDOUT in with_run else (),
    )
    return _timed(job, real, scenario, stop)


def _script(job: Job, real: Pass, key: str, stop: Stop | None, base: Scenario) -> Script:
    task, attempts = job.tasks[key], real.attempts[key]
    last = attempts[-1]
    if not any(each.ran for each in attempts):
        return Script(cancel_at=tidy(last.end or 0)) if last.state == CANCELED else UNSCRIPTED
    stopped = stop is not None and key in stop.tasks
    if task.condition:
        if stopped or last.state in _VERBS:
            return Script(attempts=("hang" if stopped else _VERBS[last.state],))
        outcome = last.outcome or _branch_that_ran(job, real, key)
        # Left to the operands where they give the same, so that a what-if may change a parameter.
        return Script(outcome=None if outcome == _own_outcome(job, task, base) else outcome)
    if task.for_each:
        return _loop_script(task, task.for_each, last, stopped)
    if stopped and len(attempts) > 1:
        earlier = _attempts_script(task, attempts[:-1])
        return replace(earlier, attempts=(*(_VERBS.get(each.state, "fail") for each in attempts[:-1]), "hang"))
    return Script(duration=ceil(real.end or 0) + 1) if stopped else _attempts_script(task, attempts)


def _attempts_script(task: Task, attempts: tuple[Attempt, ...]) -> Script:
    """A script has one duration for all attempts, so it gets their mean."""
    verbs = [
        _VERBS.get(each.state, "succeed") if each.ran or each.state == CANCELED else "succeed" for each in attempts
    ]
    verbs += ["succeed"] * (attempts[-1].state == WAITING_FOR_RETRY and attempts[-1].ran)
    whole = [each.took for each in attempts if each.ran and each.state not in (TIMEDOUT, CANCELED, RUNNING)]
    # A scripted cancel strikes half way.
    duration = fmean(whole) if whole else 2 * attempts[-1].took if verbs[-1] == "cancel" else None
    if duration is not None:
        duration = _tenths(min(duration, task.timeout or duration))
    return Script(duration=duration, attempts=() if verbs == ["succeed"] else tuple(verbs))


def _tenths(seconds: float) -> float:
    """Rounded down, so that a simulated task never ends later than the real one."""
    return tidy(floor(tidy(seconds * 10)) / 10)


def _branch_that_ran(job: Job, real: Pass, key: str) -> str | None:
    ran = [child for child in job.children[key] if any(each.ran for each in real.attempts.get(child, ()))]
    return next((on.outcome for child in ran for on in job.tasks[child].depends_on if on.task_key == key), None)


def _own_outcome(job: Job, task: Task, base: Scenario) -> str | None:
    alone = Job(job.name, {task.key: replace(task, depends_on=(), disabled=False)}, parameters=job.parameters)
    compared = (event.facts["outcome"] for event in simulate(alone, base).events if event.reason == "compared")
    return next(compared, None)


def _loop_script(task: Task, for_each: ForEach, loop: Attempt, stopped: bool) -> Script:
    try:
        typed = len(msgspec.json.decode(for_each.inputs, type=list[msgspec.Raw]))
    except (msgspec.MsgspecError, RecursionError):
        typed = None
    total = len(loop.iterations) or (loop.counts.total if loop.counts else 1 if typed is None else typed)
    total = max(total, stopped or loop.state in _VERBS)
    count = total if loop.iterations or total == typed else min(total, MOST_PLACEHOLDERS)
    known = [each.input for each in loop.iterations] or [None] * count
    inputs = None if count == typed else [f"item {n}" if item is None else item for n, item in enumerate(known)]
    if stopped or loop.state in (CANCELED, TIMEDOUT):
        return Script(inputs=inputs, attempts=("hang",))
    if loop.iterations:
        own = {n: _attempts_script(task.worker, each.attempts) for n, each in enumerate(loop.iterations)}
        return Script(inputs=inputs, iterations={n: script for n, script in own.items() if script != UNSCRIPTED})
    failed = min(count, max(1, loop.counts.failed if loop.counts else 1)) if loop.state == FAILED else 0
    rounds = ceil(count / for_each.concurrency)
    each = _tenths(loop.took / rounds) if rounds and loop.state != RUNNING else None
    duration = each and min(each, task.worker.timeout or each)
    return Script(duration, inputs=inputs, iterations={n: Script(attempts=("fail",)) for n in range(failed)})


def _timed(job: Job, real: Pass, scenario: Scenario, stop: Stop | None) -> Scenario:
    """A simulation has no gaps between tasks, so what strikes at a time on the clock is fitted to it by trial."""
    struck = {key: own[-1] for key, own in real.attempts.items() if own[-1].state in (CANCELED, TIMEDOUT)}
    for _ in range(MOST_TRIALS if struck else 0):
        try:
            history = History(simulate(job, scenario))
        except BadInputError:
            break
        scripts = dict(scenario.tasks)
        for key, last in struck.items():
            own, script = history.this_pass(key, history.last), scripts.get(key, UNSCRIPTED)
            first = history.events[own[0]] if own else None
            if first is None:
                continue
            if not any(each.ran for each in real.attempts[key]):
                scripts[key] = replace(script, cancel_at=min(script.cancel_at or 0, first.time))
            elif stop and key in stop.tasks:
                if not script.attempts:
                    needed = ceil((job.timeout or stop.time) - first.time) + 1
                    scripts[key] = replace(script, duration=max(needed, DEFAULT_DURATION))
            elif job.tasks[key].for_each and last.state == CANCELED and first.opens:
                scripts[key] = replace(script, cancel_at=tidy(first.time + last.took))
        if scripts == scenario.tasks:
            break
        scenario = replace(scenario, tasks=scripts)
    return scenario


def fork_notes(job: Job, real: Pass, added: StandIns, scenario: Scenario, recorded: Trace) -> tuple[str, ...]:
    """Where the what-if guesses, and where it ends otherwise than the first pass did."""
    notes = []
    if guessed := [*added.tasks, *["the job"] * bool(added.job)]:
        notes.append(
            f"The retry or timeout settings of {some(guessed)} are stand-ins, the least that explain this run."
        )
    lasts = {key: own[-1] for key, own in real.attempts.items()}
    loops = [key for key, last in lasts.items() if job.tasks[key].for_each and last.state == FAILED]
    if unknown := [key for key in loops if not lasts[key].iterations]:
        notes.append(f"The record does not say which iterations of {some(unknown)} failed, so the first ones do.")
    if any(last.state in GOING for last in lasts.values()):
        notes.append("Tasks that had not ended succeed if they run.")
    try:
        simulated = History(simulate(job, scenario))
    except BadInputError as error:
        return (*notes, str(error))
    differing = [
        key
        for key, last in lasts.items()
        if last.state not in (*GOING, SKIPPED)
        and reported(simulated.state(key, simulated.last)) != reported(last.state)
    ]
    result = recorded.events[recorded.end_of(0)].state
    differing += ["the run"] * (result not in (RUNNING, simulated.trace.result))
    if differing:
        notes.append(f"A what-if follows the rules, so it differs from the record in how it ends {some(differing)}.")
    return tuple(notes)


def some(keys: list[str]) -> str:
    return "".join(few(keys))
