"""Turning steps into sentences, when they are asked for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from string import Formatter

from webapp.engine.recorded.sentences import FORKED, RECORDED
from webapp.engine.rules import Rules
from webapp.model.trace import Choice, Event, Trace

MOST_NAMES = 3

_VERBS = {"succeed": "succeeds", "fail": "fails", "hang": "hangs", "skip": "skips itself"}
_CHOICES = {
    "outcome": "{task} takes its true branch, because only a real run could know {unknown}.",
    "inputs": "{task} loops over three placeholders, because only a real run could know {unknown}.",
    "job": "{task} is simulated as a plain task, because the job that it runs is not at hand.",
    "follow": "{task} follows {unknown}, because only a real run could know which it would pick.",
    "return_value": "{unknown} returns “{value}”, because only a real run could know what it would.",
    "stream": "{unknown} has data, because only a real run could know whether it does.",
}


class Name(str):
    """A part of a sentence that names a task, for a page to set in bold."""


Sentence = list[str]


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("retry") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def attempts_phrase(attempts: tuple[str, ...], canceled: str = "canceled") -> str:
    """Such as "fails twice, then succeeds". `canceled` is the platform's word for it."""
    verbs = _VERBS | {"cancel": f"is {canceled}"}
    runs = [(attempt, len(list(repeats))) for attempt, repeats in groupby(attempts)]
    earlier = [
        f"{verbs[attempt]} {({1: 'once', 2: 'twice'}).get(times, f'{times} times')}" for attempt, times in runs[:-1]
    ]
    return ", then ".join([*earlier, verbs[runs[-1][0]]])


def name_of(event: Event) -> Name:
    path = [*event.scope, event.task, event.iteration]
    parts = [f" › {part}" if isinstance(part, str) else f" #{part}" for part in path if part is not None]
    return Name("".join(parts).removeprefix(" › "))


def listed(items: Sequence[Sentence], joiner: str = " and ") -> Sentence:
    sentence: Sentence = []
    for position, item in enumerate(items):
        sentence += ([joiner if position == len(items) - 1 else ", "] if position else []) + item
    return sentence


def names(keys: Iterable[str], last: str = "and") -> str:
    return "".join(listed([[key] for key in keys], f" {last} "))


def few(keys: Sequence[str], most: int = MOST_NAMES, joiner: str = " and ") -> Sentence:
    """Such as "a, b and 7 others"."""
    shown: list[Sentence] = [[Name(key)] for key in keys[:most]]
    if len(keys) > most:
        shown[-1] = [f"{'one of ' * (joiner == ' or ')}{len(keys) - most + 1:,} others"]
    return listed(shown, joiner)


def states_phrase(named: Iterable[tuple[Name, str]], rules: Rules) -> Sentence:
    """Such as "a and b failed and c was canceled"."""
    by_state: dict[str, list[Name]] = defaultdict(list)
    for name, state in named:
        by_state[state].append(name)
    groups = []
    for state, names in by_state.items():
        agreement = {"was": "was", "is": "is"} if len(names) == 1 else {"was": "were", "is": "are"}
        phrase = rules.states[state].phrase.format_map(agreement)
        groups.append(few(names) + ([f" {phrase}"] if phrase else []))
    return listed(groups, ", and " if any(len(group) > 2 for group in groups) else " and ")


@cache
def _parsed(template: str) -> list[tuple[str, str | None]]:
    return [(literal, field) for literal, field, _, _ in Formatter().parse(template)]


def filled(template: str, fields: dict[str, object]) -> Sentence:
    sentence: Sentence = []
    for literal, field in _parsed(template):
        value = "" if field is None else fields[field]
        sentence += (
            [literal, *value] if isinstance(value, list) else [literal, value if isinstance(value, str) else str(value)]
        )
    return sentence


def narrate(events: Sequence[Event], step: int, rules: Rules) -> Sentence:
    """One step in a sentence or two."""
    event = events[step]
    own = FORKED if event.facts.get("forked") else RECORDED
    reasons = filter(None, (event.reason, event.facts.get("then"), *event.facts.get("remarks", ())))
    template = " ".join(own.get(reason) or rules.reasons[reason].sentence for reason in reasons)
    if event.repair and not event.scope:
        # It may well have started in an earlier pass.
        template = template.replace("never started", f"did not start in this {rules.words.repair_pass}")
    if event.scope and event.task is None:
        template = template.replace("The run", "{run}", 1)
    fields: dict[str, object] = {
        "task": name_of(event),
        "run": ["The run inside ", name_of(event)] if event.scope else "The run",
        "state": rules.states[event.facts.get("ended", event.state)].label,
        "attempt": event.attempt,
        "repair": event.repair,
    }
    if "{causes}" in template:
        fields["causes"] = states_phrase(
            ((name_of(events[cause.step]), cause.seen_as) for cause in event.causes), rules
        )
    return filled(template, fields | event.facts)


def tell_choice(trace: Trace, choice: Choice) -> Sentence:
    fields = {"task": name_of(trace.events[choice.step]), "unknown": choice.unknown, "value": choice.value}
    return filled(_CHOICES[choice.kind], fields)
