"""Why a task, or a run, is in its state at a step."""

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.features import Feature
from webapp.engine.history import History
from webapp.engine.order import rivals
from webapp.engine.recorded.sentences import RECORDED
from webapp.engine.rules import Grade, Rules
from webapp.engine.wording import Name, Sentence, filled, narrate, states_phrase
from webapp.model.job import Job
from webapp.model.scenario import Scope
from webapp.model.states import BLOCKED, FAILED, GOING, SUCCESS, SWITCHED_OFF, TIMEDOUT
from webapp.model.trace import Cause


class Explanation(Struct, frozen=True):
    state: str
    sentence: Sentence
    rules: tuple[str, ...]
    """The rules that decided the state, the main one first."""
    grade: Grade
    asides: tuple[str, ...] = ()
    steps: tuple[int, ...] = ()
    """The steps that the sentence tells of."""
    expected: str = ""
    """In a real run, what the rules would have given instead."""


def explain_task(history: History, job: Job, rules: Rules, key: str, step: int, scope: Scope = ()) -> Explanation:
    """`job` is the job that runs in `scope`."""
    # A warning can come while the task is still Blocked, and explains nothing.
    own = [each for each in history.this_pass(key, step, scope) if history.events[each].state != BLOCKED]
    if not own:
        return _blocked(history, job, rules, key, step, scope)
    told = explain_steps(history, rules, sorted({own[0], own[-1]}))
    if job.graph_retries and (before := history.last_attempt(key, own[0] - 1, scope)):
        reason = rules.reasons["before-graph-retry"]
        sentence = filled(f" {reason.sentence}", {"state": rules.states[before.state].label})
        told = replace(told, sentence=told.sentence + sentence)
    if not (others := rivals(history, job, rules, key, step, scope)):
        return told
    reason, (first, otherwise) = rules.reasons["order-decided"], next(iter(others.items()))
    sentence = filled(f" {reason.sentence}", {"rival": Name(first), "otherwise": rules.states[otherwise].label})
    decided = (*told.rules, reason.rule)
    return replace(told, sentence=told.sentence + sentence, rules=decided, grade=rules.grade(decided))


def explain_steps(history: History, rules: Rules, steps: list[int]) -> Explanation:
    events = [history.events[step] for step in steps]
    # Of a plain success there is only one thing to ask: why it was allowed to start.
    deciding = events[:1] if events[-1].reason == "succeeded" else events[::-1]
    decided = tuple(dict.fromkeys(rule for event in deciding for rule in event.rules))
    expected = next((event.expected for event in events if event.expected), "")
    # Why a task was let start is no ground for how a real attempt ended.
    grade = rules.grade(decided if deciding[0].rules and not expected else ())
    asides = tuple(dict.fromkeys(rule for event in events for rule in event.asides if rule not in decided))
    sentence: Sentence = []
    told_of = list(zip(steps, events, strict=True))
    # What went wrong matters more than why the task had started.
    for step, event in told_of[::-1] if events[-1].state in rules.failures else told_of:
        told = narrate(history.events, step, rules)
        sentence += [" It", *told[2:]] if sentence and not told[0] else told
        # A brief states the usual reading, so it would be untrue of the other.
        supporting = [rule for rule in (*event.rules[1:], *event.asides) if rule not in rules.other_readings]
        sentence += [f" {brief}" for rule in supporting if event.rules and (brief := rules.by_id[rule].brief)]
    return Explanation(events[-1].state, sentence, decided, grade, asides, tuple(steps), expected)


def _blocked(history: History, job: Job, rules: Rules, key: str, step: int, scope: Scope) -> Explanation:
    awaited: list[str] = []
    through_a_gap = False
    frontier, met, own = list(job.parents[key]), set(job.parents[key]), set(job.parents[key])
    for parent in frontier:
        state = history.state(parent, step, scope)
        if state in GOING:
            awaited.append(parent)
            through_a_gap |= parent not in own
        elif state in SWITCHED_OFF and rules.policies.switched_off_keeps_order:
            frontier += [above for above in job.parents[parent] if above not in met]
            met.update(job.parents[parent])
    begun = history.steps(None, step, scope)
    reason = rules.reasons["not-called" if not begun else "waiting" if awaited else "ready"]
    names = states_phrase(((Name(parent), BLOCKED) for parent in sorted(set(awaited))), rules)
    decided = (reason.rule, "disabled-keeps-order") if through_a_gap else (reason.rule,)
    if history.trace.origin and not awaited:
        return Explanation(BLOCKED, filled(RECORDED["real-ready"], {"task": Name(key)}), (), Grade.RECORDED)
    return Explanation(
        BLOCKED, filled(reason.sentence, {"task": Name(key), "causes": names}), decided, rules.grade(decided)
    )


class Chain(Struct, frozen=True):
    """The way back from a state to what set it off."""

    links: tuple[tuple[int, int], ...]
    """Pairs of an earlier step and the step that it decided."""
    origins: tuple[int, ...]


def chain_back(history: History, steps: tuple[int, ...]) -> Chain:
    """Follows everything but plain successes, which set nothing off."""

    def telling(step: int) -> list[Cause]:
        return [cause for cause in history.events[step].causes if cause.seen_as != SUCCESS]

    links, origins = [], []
    frontier, met = list(steps), set(steps)
    for step in frontier:
        causes = telling(step)
        if not causes and step not in steps:
            origins.append(step)
        for cause in causes:
            links.append((cause.step, step))
            if cause.step not in met:
                met.add(cause.step)
                frontier.append(cause.step)
    return Chain(tuple(links), tuple(sorted(origins)))


def untold_failures(history: History, rules: Rules) -> list[int]:
    """The steps at which a task failed for good and neither it, anything inside it, nor its run announced a failure."""
    if Feature.NOTIFICATIONS not in rules.features:
        return []
    if history.trace.origin or any(event.facts.get("forked") for event in history.events):
        # The record of a real run does not have the job's notifications.
        return []
    told = set()
    for notice in history.trace.notices:
        if notice.event == "on_failure":
            event = history.events[notice.step]
            told.add((event.repair, event.scope[0] if event.scope else event.task))
    return [
        step
        for step, event in enumerate(history.events)
        if event.task and event.iteration is None and not event.scope and event.state in (FAILED, TIMEDOUT)
        if told.isdisjoint({(event.repair, event.task), (event.repair, None)})
    ]
