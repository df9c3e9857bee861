"""A scenario as chips: each thing that was injected, in words, with its place in the scenario."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from webapp.engine.rules import Rules
from webapp.engine.substitution import as_text
from webapp.model.job import Job
from webapp.model.scenario import Repair, Scenario, Script
from webapp.model.times import clock, span

Path = tuple[str | int, ...]

_VERBS = {"succeed": "succeeds", "fail": "fails", "hang": "hangs", "cancel": "is canceled"}
_TONES = {"fail": "failed", "hang": "timed-out", "cancel": "canceled"}
_ICONS = {"failed": "zap", "timed-out": "clock-alert", "canceled": "ban", "disabled": "power-off"}


class Chip(Struct, frozen=True):
    label: str
    path: Path
    tone: str = ""
    task: str | None = None
    """The card in the outermost job that it marks."""

    @property
    def icon(self) -> str:
        return _ICONS.get(self.tone, "")


def attempts_phrase(attempts: tuple[str, ...]) -> str:
    """Such as "fails twice, then succeeds"."""
    runs = [(attempt, len(list(repeats))) for attempt, repeats in groupby(attempts)]
    earlier = [
        f"{_VERBS[attempt]} {({1: 'once', 2: 'twice'}).get(times, f'{times} times')}" for attempt, times in runs[:-1]
    ]
    return ", then ".join([*earlier, _VERBS[runs[-1][0]]])


def _brief(value: object) -> str:
    text = as_text(value)
    return text if len(text) <= 28 else f"{text[:27]}…"


def _some(keys: list[str]) -> str:
    return ", ".join(keys) if len(keys) <= 3 else f"{keys[0]}, {keys[1]} and {len(keys) - 2} more"


def chips_of(scenario: Scenario, job: Job, rules: Rules, idle: tuple[int, ...] = ()) -> list[Chip]:
    """`idle` has the positions of the interventions that changed nothing."""
    chips = list(pass_chips(scenario))
    chips += [Chip(f"{key} is disabled", ("disable", n), "disabled", key) for n, key in enumerate(scenario.disable)]
    if scenario.only is not None:
        chosen = set(scenario.only)
        left_out = [key for key in job.tasks if key not in chosen]
        by_omission = chosen <= job.tasks.keys() and 0 < len(left_out) < len(chosen)
        chips.append(
            Chip(
                f"Without {_some(left_out)}" if by_omission else f"Only {_some(list(scenario.only))}",
                ("only",),
                "disabled",
            )
        )
    for n, one in enumerate(scenario.interventions):
        subject = (one.task or "The run") + ("" if one.iteration is None else f" #{one.iteration}")
        moment = f"after step {one.after_step}" if one.at is None else f"at {clock(one.at)}"
        label = f"{subject} is {'failed' if one.do == 'fail' else 'canceled'} {moment}"
        card = str(one.inside[0]) if one.inside else one.task
        chips.append(
            Chip(f"{label} (too late)", ("interventions", n))
            if n in idle
            else Chip(label, ("interventions", n), _TONES[one.do], card)
        )
    for n, repair in enumerate(scenario.repairs):
        details = "; ".join(chip.label for chip in pass_chips(repair))
        chips.append(Chip(f"Repair {n + 1}" + (f": {details}" if details else ""), ("repairs", n)))
    chips += [
        Chip(f"Other reading: {rules.by_id[rule].title}", ("other_readings", n))
        for n, rule in enumerate(scenario.other_readings)
    ]
    return sorted(chips, key=lambda chip: not chip.tone)


def pass_chips(scripted: Scenario | Repair) -> Iterator[Chip]:
    for key, script in scripted.tasks.items():
        yield from _script_chips(script, key, ("tasks", key), key)
    for name, value in scripted.parameters.items():
        yield Chip(f"{name} = {_brief(value) or '(empty)'}", ("parameters", name))
    if scripted.cancel_run_at is not None:
        yield Chip(f"The run is canceled at {clock(scripted.cancel_run_at)}", ("cancel_run_at",), "canceled")
    if isinstance(scripted, Repair):
        yield from (Chip(f"{key} runs again too", ("rerun", n)) for n, key in enumerate(scripted.rerun))


def _script_chips(script: Script, name: str, path: Path, card: str) -> Iterator[Chip]:
    if script.attempts:
        tone = next((_TONES[attempt] for attempt in script.attempts if attempt in _TONES), "")
        yield Chip(f"{name} {attempts_phrase(script.attempts)}", (*path, "attempts"), tone, card)
    if script.cancel_at is not None:
        yield Chip(f"{name} is canceled at {clock(script.cancel_at)}", (*path, "cancel_at"), "canceled", card)
    if script.duration is not None:
        yield Chip(f"{name} takes {span(script.duration)}", (*path, "duration"))
    if script.outcome:
        yield Chip(f"{name} is {script.outcome}", (*path, "outcome"))
    if script.inputs is not None:
        yield Chip(f"{name} loops over {_brief(script.inputs)}", (*path, "inputs"))
    for field, verb, values in (("values", "sets", script.values), ("output", "outputs", script.output)):
        yield from (
            Chip(f"{name} {verb} {key} = {_brief(value)}", (*path, field, key)) for key, value in values.items()
        )
    yield from (
        Chip(f"{name} › {key} is disabled", (*path, "disable", n), "disabled", card)
        for n, key in enumerate(script.disable)
    )
    for number, own in script.iterations.items():
        yield from _script_chips(own, f"{name} #{number}", (*path, "iterations", str(number)), card)
    for key, own in script.tasks.items():
        yield from _script_chips(own, f"{name} › {key}", (*path, "tasks", key), card)
