"""Explanations in the voice of a question: they name the Run if and the state, and blame no failure on the reader."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from webapp.engine.explain import chain_back, explain_steps
from webapp.engine.order import rivals
from webapp.engine.platforms import rules_for
from webapp.engine.rules import WAIT, Rules
from webapp.engine.wording import counted, names
from webapp.learn.world import MINUTE, World
from webapp.model import states as s
from webapp.model.trace import Event

MOST_LINES = 8

_IMPERSONAL = {
    "failed": "{task} failed.",
    "failed-there": "{task} failed.",
    "hangs": "It hung.",
    "canceled": "{task} was canceled.",
    "canceled-half-way": "{task} was canceled while it ran.",
    "canceled-waiting": "{task} was canceled while it waited.",
    "outcome-chosen": "{task} came out {outcome}.",
    "skipped-itself": "{task} skipped itself.",
    "followed": "{task} picked {followed}.",
}


@lru_cache(maxsize=8)
def impersonal(platform: str, readings: frozenset[str]) -> Rules:
    rules = rules_for(platform, readings)
    off = rules.states[s.DISABLED].label.lower() if s.DISABLED in rules.states else ""
    plain = _IMPERSONAL | {"disabled-for-run": f"{{task}} is {off} for this run."}
    reasons = tuple(
        replace(each, sentence=plain[each.id]) if each.id in plain and "you" in each.sentence.lower() else each
        for each in rules.other_reasons
    )
    return replace(rules, other_reasons=reasons)


def _sentence(world: World, step: int) -> str:
    rules = impersonal(world.job.platform, world.rules.other_readings)
    return "".join(explain_steps(world.history, rules, [step]).sentence)


def judgement(world: World, key: str, step: int) -> str:
    """Why a task had started by `step`, had been passed over, or was still waiting."""
    own, rules = world.history.this_pass(key, step), world.rules
    if not own:
        late = all(each.verdict_on_first(s.SUCCESS) == WAIT for each in rules.run_if.values())
        rule = f" Its {rules.words.run_if} is judged only once every parent has ended." * late
        return "".join(world.explain(key, step).sentence) + rule
    event, sentence = world.events[own[0]], _sentence(world, own[0])
    if event.injected or event.state == s.DISABLED or not world.job.parents[key]:
        return sentence
    state = rules.states[event.state].label
    ending = "" if event.opens or sentence.startswith(f"{key} was {state.lower()}") else f" So {key} ends {state}."
    for rival, otherwise in list(rivals(world.history, world.job, rules, key, step).items())[:1]:
        ending += " " + rules.reasons["order-decided"].sentence.format(
            rival=rival, otherwise=rules.states[otherwise].label
        )
    return _ground(world, key, event, sentence) + sentence + ending


def _ground(world: World, key: str, event: Event, sentence: str) -> str:
    """What the task was judged under, unless the sentence says so or something else decided."""
    rules, condition = world.rules, world.rules.conditions(world.job)[key].label
    if event.state == s.NOT_SCHEDULED:
        is_mode = rules.mode_of and rules.mode_of(world.job) == event.rules[0]
        return f"In {rules.by_id[event.rules[0]].title.lower()}, " if is_mode else ""
    is_told = f"“{condition}”" in sentence or world.job.tasks[key].finalizer or event.reason.startswith("when-")
    return "" if is_told else f"Under {condition}, "


def is_routine(world: World, key: str, step: int) -> bool:
    """It started as any task does after a plain success, which needs no telling."""
    own = world.history.this_pass(key, step)
    return (
        bool(own)
        and world.events[own[0]].opens
        and world.job.tasks[key].run_if == world.rules.default_run_if
        and not (world.job.tasks[key].when or world.job.tasks[key].finalizer)
        and all(cause.seen_as == s.SUCCESS for cause in world.events[own[0]].causes)
    )


def fate(world: World, key: str) -> str:
    """Why a task ended as it did."""
    last = world.history.last
    own = world.history.this_pass(key, last)
    lines = [_sentence(world, step) for step in own[1:] if world.events[step].reason == "slow"]
    if len(own) > 1 and (lines or world.events[own[-1]].reason != "succeeded"):
        lines.append(_sentence(world, own[-1]))
    return " ".join(lines if lines and is_routine(world, key, last) else [judgement(world, key, last), *lines])


def fates(world: World, keys: Iterable[str]) -> tuple[str, ...]:
    """In the order in which they were settled."""
    order = sorted(set(keys), key=lambda key: (world.history.steps(key, world.history.last)[-1], key))
    return tuple(fate(world, key) for key in order[-MOST_LINES:])


def causes_of(world: World, steps: tuple[int, ...]) -> list[str]:
    """The tasks whose ends led to these steps and are not simply given."""
    events = [world.events[step] for step, _ in chain_back(world.history, steps).links]
    events += [world.events[cause.step] for step in steps for cause in world.events[step].causes]
    return [
        event.task
        for event in events
        if event.task and not event.scope and event.iteration is None
        if event.attempt > 1 or not (event.injected or _is_plain_success(world, event.task))
    ]


def _is_plain_success(world: World, key: str) -> bool:
    own = world.history.this_pass(key, world.history.last)
    return len(own) == 2 and world.events[own[1]].reason == "succeeded" and is_routine(world, key, own[1])


def story(world: World, key: str) -> tuple[str, ...]:
    """A task's fate, after those that led to it."""
    above = [parent for parent in world.job.parents[key] if world.states[parent] == s.SUCCESS]
    earlier = causes_of(world, world.explain(key).steps)
    return fates(world, [*earlier, *(each for each in above if not _is_plain_success(world, each)), key])


def outcome_of_run(world: World) -> tuple[str, ...]:
    last = world.events[-1]
    if not (leaves := last.facts.get("leaves")):
        late = [f"{names(_unfinished(world))} had not finished by then."] * (last.state == s.TIMEDOUT)
        return (_sentence(world, world.history.last), *late)
    if last.state == s.SKIPPED:
        return (*fates(world, list(world.job.tasks)[:3]), _sentence(world, world.history.last))
    named = [f"{key} ({world.rules.states[s.reported(world.states[key])].label})" for key in leaves]
    if len(named) > MOST_LINES:
        named[MOST_LINES - 1 :] = [f"{len(named) - MOST_LINES + 1:,} others"]
    scripted = [key for key in world.scenario.tasks if key in world.states]
    concerned = (*leaves[:MOST_LINES], *scripted, *_absorbers(world) * world.rules.leaves_decide)
    unusual = [key for key in concerned if not _is_plain_success(world, key)]
    told = [key for key in unusual if (own := world.history.latest(key, world.history.last)) and not own.injected]
    of_leaves = [f"The {'leaves are' if len(leaves) > 1 else 'only leaf is'} {names(named)}."]
    return (*fates(world, told), *of_leaves * world.rules.leaves_decide, _sentence(world, world.history.last))


def _absorbers(world: World) -> list[str]:
    """The tasks at which a parent's failure stopped on its way to the leaves."""
    failed = {key for key, state in world.states.items() if state in world.rules.failures}
    return [key for key, parents in world.job.parents.items() if key not in failed and failed.intersection(parents)]


def _unfinished(world: World) -> list[str]:
    stopped = ("stopped-by-job-timeout", "blocked-in-timed-out-run")
    keys = [event.task for event in world.events if event.task and not event.scope and event.reason in stopped]
    return keys if len(keys) <= MOST_LINES else [counted(len(keys), "task")]


def timetable(world: World) -> tuple[str, ...]:
    """When each task ran, for runs whose times are whole minutes."""

    def line(key: str) -> str:
        events = world.events_of(key)
        tries = names(
            f"from minute {began.time // MINUTE} to {ended.time // MINUTE}"
            for began, ended in zip(events[::2], events[1::2], strict=True)
        )
        facts, task = events[0].facts, world.job.tasks[key]
        remark = ""
        if "inputs" in facts:
            count = len(facts["inputs"])
            remark = f": {count} iterations, {min(count, facts['at_once'])} at a time"
        elif task.child:
            remark = ": it waits for the other job to end"
        elif task.retry_interval and len(events) > 2:
            remark = ": the retry interval counts from the start of each failed attempt"
        elif events[-1].state == s.TIMEDOUT:
            remark = ": each attempt has the whole timeout" if len(events) > 2 else ": it times out, and is not retried"
        elif len(world.job.parents[key]) > 1:
            remark = ": it waits for the last of its parents"
        return f"{key} runs {tries}{remark}."

    ran = sorted(filter(world.starts, world.job.tasks), key=world.starts)
    idle = [key for key in world.job.tasks if key not in ran]
    return (*map(line, ran), *([f"{names(idle)} never {'start' if len(idle) > 1 else 'starts'}."] if idle else []))
