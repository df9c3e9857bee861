"""Exact answers to what users ask of a job, over every combination of failures and branches."""

from collections.abc import Iterator

from msgspec import Struct

from webapp.check.behaviour import Behaviour, Inputs
from webapp.check.circuit import FALSE, TRUE, Example
from webapp.check.finding import in_words, say, some
from webapp.check.witness import Witness, Witnesses
from webapp.model.job import Job
from webapp.model.scenario import Scenario
from webapp.model.states import UPSTREAM_FAILED

MOST_WAYS = 6
MOST_DIFFERENCES = 8
_MOST_NAMES = 12


class Shown(Struct, frozen=True):
    """A scenario that backs an answer."""

    label: str
    scenario: Scenario


class Answer(Struct, frozen=True):
    verdict: str
    lines: tuple[str, ...] = ()
    shown: tuple[Shown, ...] = ()


def _shown(label: str, witness: Witness | None) -> tuple[Shown, ...]:
    return (Shown(f"{label} when {in_words(witness.scenario)}", witness.scenario),) if witness else ()


def when_runs(job: Job, key: str) -> Answer:
    behaviour = Behaviour(job)
    witnesses, started = Witnesses(behaviour), behaviour.started[key]
    shown = _shown("It runs", witnesses.smallest(started)) + _shown("It does not run", witnesses.smallest(-started))
    if not behaviour.circuit.example(started):
        return Answer(f"{key} never runs{', because it is Disabled' * (key in behaviour.selection.absent)}.", (), shown)
    if not behaviour.circuit.example(-started):
        return Answer(f"{key} runs in every run, whatever fails.", (), shown)
    # Whichever side takes fewer words.
    (runs, all_runs), (idles, all_idles) = _ways(behaviour, key, started), _ways(behaviour, key, -started)
    if all_idles and (not all_runs or len(idles) < len(runs)):
        return Answer(f"{key} runs unless{' any of these holds' * (len(idles) > 1)}:", idles, shown)
    if all_runs:
        return Answer(f"{key} runs exactly when{' any of these holds' * (len(runs) > 1)}:", runs, shown)
    return Answer(f"{key} runs in more ways than can be listed. Each of these is enough:", runs, shown)


def _ways(behaviour: Behaviour, key: str, goal: int) -> tuple[tuple[str, ...], bool]:
    """Conditions of which each ensures the goal, and whether they cover it."""
    circuit = behaviour.circuit
    above = [each for each in behaviour.order if each in behaviour.above(key)]
    failed = {each: behaviour.failed(each) for each in above if behaviour.failed(each) != FALSE}
    took = {(each, outcome): literal for each in above for outcome, literal in behaviour.took.get(each, {}).items()}
    # One line for all the tasks whose failure is enough alone, since there may be hundreds.
    escapes = circuit.examples(failed, -goal)
    alone = [each for each in circuit.examples(failed) if each not in escapes]
    ways = [say("{keys} fails", keys=some(alone, " or ", _MOST_NAMES))] if alone else []
    left = [goal, *(-failed[each] for each in alone)]
    while len(ways) < MOST_WAYS and (example := circuit.example(*left)):
        facts = [literal if example(literal) else -literal for literal in failed.values()]
        facts += [literal for literal in took.values() if example(literal)]
        enough = set(circuit.enough([fact for fact in facts if fact != TRUE], goal))
        ways.append(_way_in_words(enough, failed, took))
        left.append(-circuit.all(enough))
    return tuple(ways), not circuit.example(*left)


def _way_in_words(enough: set[int], failed: dict[str, int], took: dict[tuple[str, str], int]) -> str:
    parts = [f"{key} comes out {outcome}" for (key, outcome), literal in took.items() if literal in enough]
    if failing := [key for key, literal in failed.items() if literal in enough]:
        verb = "fail" if len(failing) > 1 else "fails"
        parts.append(say("{keys} {verb}", keys=some(failing, most=_MOST_NAMES), verb=verb))
    if sound := [key for key, literal in failed.items() if -literal in enough]:
        template = "{keys} does not fail" if len(sound) == 1 else "none of {keys} fails"
        is_all = len(sound) == len(failed) > 2
        parts.append("nothing above it fails" if is_all else say(template, keys=some(sound, most=_MOST_NAMES)))
    return ", and ".join(parts)


def can_succeed_while_failed(job: Job, key: str) -> Answer:
    behaviour = Behaviour(job)
    witnesses, failed = Witnesses(behaviour), behaviour.failed(key)
    if not behaviour.circuit.example(failed):
        return Answer(f"No: {key} cannot end Failed in any run.")
    succeeds = behaviour.fires("on_success")
    if not behaviour.circuit.example(failed, succeeds):
        return Answer(f"No. Whenever {key} fails, the run fails.", shown=_shown("It fails", witnesses.smallest(failed)))
    unheard = witnesses.smallest(failed, succeeds, -behaviour.notified, -behaviour.handled)
    witness, failing = unheard or witnesses.smallest(failed, succeeds), witnesses.smallest(failed, -succeeds)
    result = behaviour.rules.states[witness.history.trace.result].label if witness else "in success"
    lines = [
        "That can happen with no failure notification and no handler, so nobody hears of it."
        if unheard
        else "Whenever that happens, a handler runs or a failure notification is sent."
    ]
    lines += [] if failing else [f"No failure of {key} ever comes with a failed run."]
    shown = _shown("The run succeeds", witness) + _shown("The run fails", failing)
    return Answer(f"Yes. The run can end {result} while {key} failed.", tuple(lines), shown)


class Blast(Struct, frozen=True):
    """What one task's failure does when nothing else is made to fail, on any branches."""

    count: int
    """How many tasks can end Upstream failed."""
    results: tuple[str, ...]


class Heat(Struct, frozen=True):
    blasts: dict[str, Blast]
    """Of each task that can fail alone."""
    taken: tuple[str, ...] = ()
    """By the failure that was asked about."""
    handlers: tuple[str, ...] = ()
    scenario: Scenario | None = None


def single_failures(job: Job, asked: str | None = None) -> Heat:
    behaviour = Behaviour(job)
    circuit, breaks = behaviour.circuit, behaviour.made_to_fail
    stopped = {key: behaviour.is_in(key, UPSTREAM_FAILED) for key in behaviour.order}
    handlers = {key: behaviour.started[key] for key in behaviour.handlers}
    results, has_choices = behaviour.results, bool(behaviour.inputs.unknowns.groups)
    # Each task's literal says that no other is made to fail.
    before, after = [TRUE], [TRUE]
    for first, last in zip(breaks.values(), reversed(breaks.values()), strict=True):
        before.append(circuit.both(before[-1], -first))
        after.append(circuit.both(after[-1], -last))
    below: dict[str, set[str]] = {}
    for key in reversed(behaviour.order):
        below[key] = set(job.children[key]).union(*(below[child] for child in job.children[key]))

    heat = Heat({})
    for n, key in enumerate(breaks):
        only = (behaviour.failed(key), before[n], after[len(breaks) - n - 1])
        if not (example := circuit.example(*only)):
            continue

        def possible(wanted: dict[str, int], only: tuple[int, ...] = only, example: Example = example) -> list[str]:
            """With no branch to choose, there is just one such run."""
            return list(circuit.examples(wanted, *only)) if has_choices else [k for k in wanted if example(wanted[k])]

        taken = possible({each: stopped[each] for each in behaviour.order if each in below[key]})
        heat.blasts[key] = Blast(len(taken), tuple(possible(results)))
        if key == asked:
            witness = Witnesses(behaviour).smallest(*only)
            fired = possible({each: literal for each, literal in handlers.items() if each in below[key]})
            heat = Heat(
                heat.blasts,
                tuple(filter(set(taken).__contains__, job.tasks)),
                tuple(fired),
                witness.scenario if witness else None,
            )
    return heat


class Difference(Struct, frozen=True):
    subject: str | None
    """A task, or None for the run's result."""
    ends: tuple[str, str]
    scenarios: tuple[Scenario, Scenario]
    """The same failures and values, as each version needs them spelt."""
    when: str


class Differences(Struct, frozen=True):
    differing: tuple[str | None, ...]
    """All that can end differently."""
    shown: tuple[Difference, ...]
    removed: tuple[str, ...]
    added: tuple[str, ...]


def differences(old: Job, new: Job) -> Differences:
    inputs = Inputs(old, new, own_defaults=True)
    circuit, sides = inputs.circuit, (Behaviour(old, inputs), Behaviour(new, inputs))

    def differs(first: dict[str, int], second: dict[str, int]) -> int:
        return circuit.any(
            circuit.differ(first.get(end, FALSE), second.get(end, FALSE)) for end in sorted(first | second)
        )

    literals: dict[str | None, int] = {None: differs(sides[0].results, sides[1].results)}
    literals |= {key: differs(sides[0].states[key], sides[1].states[key]) for key in sides[1].order if key in old.tasks}
    differing = tuple(circuit.examples(literals))
    witnesses = (Witnesses(sides[0]), Witnesses(sides[1]))

    def shown() -> Iterator[Difference]:
        turned = [literal for each in witnesses for literal in each.turned.values()]
        keys = inputs.breaks
        failures = [circuit.any(side.made_to_fail.get(key, FALSE) for side in sides) for key in keys]
        told: set[str] = set()
        for subject in differing[: 4 * MOST_DIFFERENCES]:
            example = circuit.cheapest(literals[subject], failures, turned)
            first, second = (each.confirmed(example) if example else None for each in witnesses)
            if first and second and len(told) < MOST_DIFFERENCES:
                when = max(
                    in_words(first.scenario),
                    in_words(second.scenario),
                    key=lambda text: (text != "nothing fails", len(text)),
                )
                ends = [each.state(subject) if subject else each.history.trace.result for each in (first, second)]
                if when not in told:
                    told.add(when)
                    yield Difference(subject, (ends[0], ends[1]), (first.scenario, second.scenario), when)

    removed, added = (tuple(key for key in a.tasks if key not in b.tasks) for a, b in ((old, new), (new, old)))
    return Differences(differing, tuple(shown()), removed, added)
