"""Exact answers to what users ask of a job, over every combination of failures and branches."""

from collections.abc import Iterator

from msgspec import Struct

from webapp.check.behaviour import Behaviour
from webapp.check.circuit import FALSE, TRUE
from webapp.check.inputs import Inputs
from webapp.check.samples import Example, Key
from webapp.check.stopping import stopped_by_failure
from webapp.check.ways import Ways
from webapp.check.witness import Witness, Witnesses, smallest_of
from webapp.engine.features import Feature
from webapp.engine.wording import narrate
from webapp.model.errors import BadInputError
from webapp.model.graph import reachable
from webapp.model.job import Job
from webapp.model.scenario import Scenario
from webapp.model.states import DISABLED, FAILED

MOST_DIFFERENCES = 8


class Shown(Struct, frozen=True):
    """A scenario that backs an answer."""

    label: str
    scenario: Scenario


class Answer(Struct, frozen=True):
    verdict: str
    lines: tuple[str, ...] = ()
    shown: tuple[Shown, ...] = ()


def _shown(label: str, witness: Witness | None) -> tuple[Shown, ...]:
    if not witness or witness.is_doubtful:
        return ()
    return (Shown(f"{label} when {witness.when}", witness.scenario),)


def _unaided(behaviour: Behaviour, key: str, witness: Witness | None) -> tuple[str, ...]:
    """Why the task fails, if that is in a run whose scenario says nothing."""
    if not witness or not witness.replays or witness.scenario != Scenario():
        return ()
    history = witness.history
    return ("".join(narrate(history.events, history.steps(key, history.last)[-1], behaviour.rules)),)


def when_runs(job: Job, key: str) -> Answer:
    behaviour = Behaviour(job)
    witnesses, started = Witnesses(behaviour), behaviour.started[key]
    shown = _shown("It runs", witnesses.smallest(started)) + _shown("It does not run", witnesses.smallest(-started))
    if not behaviour.circuit.example(started):
        why = f", because it is {behaviour.rules.states[DISABLED].label}" if key in behaviour.selection.absent else ""
        return Answer(f"{key} never runs{why}.", (), shown)
    if not behaviour.circuit.example(-started):
        return Answer(f"{key} runs in every run, whatever fails.", (), shown)
    # Whichever side takes fewer words.
    (runs, all_runs), (idles, all_idles) = map(Ways(behaviour, key).to, (started, -started))
    if all_idles and (not all_runs or len(idles) < len(runs)):
        return Answer(f"{key} runs unless{' any of these holds' * (len(idles) > 1)}:", idles, shown)
    if all_runs:
        return Answer(f"{key} runs exactly when{' any of these holds' * (len(runs) > 1)}:", runs, shown)
    return Answer(f"{key} runs in more ways than can be listed. Each of these is enough:", runs, shown)


def can_succeed_while_failed(job: Job, key: str) -> Answer:
    behaviour = Behaviour(job)
    witnesses, failed = Witnesses(behaviour), behaviour.failed(key)
    if not behaviour.circuit.example(failed):
        return Answer(f"No: {key} cannot end {behaviour.rules.states[FAILED].label} in any run.")
    succeeds = behaviour.satisfies_caller
    if not behaviour.circuit.example(failed, succeeds):
        witness = witnesses.smallest(failed)
        why = _unaided(behaviour, key, witness)
        return Answer(f"No. Whenever {key} fails, the run fails.", why, _shown("It fails", witness))
    unheard = witnesses.smallest(failed, succeeds, -behaviour.notified, -behaviour.handled)
    witness, failing = unheard or witnesses.smallest(failed, succeeds), witnesses.smallest(failed, -succeeds)
    assert witness
    result = behaviour.rules.states[next(each for each, on in behaviour.results.items() if witness.example(on))].label
    unsent, sent = "", ""
    if Feature.NOTIFICATIONS in behaviour.rules.features:
        unsent, sent = "no failure notification and ", " or a failure notification is sent"
    lines = [
        f"That can happen with {unsent}no handler, so nobody hears of it."
        if unheard
        else f"Whenever that happens, a handler runs{sent}."
    ]
    lines += [] if failing else [f"No failure of {key} ever comes with a failed run."]
    shown = _shown("The run succeeds", witness) + _shown("The run fails", failing)
    return Answer(
        f"Yes. The run can end {result} while {key} failed.", (*lines, *_unaided(behaviour, key, witness)), shown
    )


class Blast(Struct, frozen=True):
    """What one task's failure does when nothing else is made to fail, on any branches."""

    count: int
    """How many tasks it can stop."""
    results: tuple[str, ...]


class Heat(Struct, frozen=True):
    blasts: dict[str, Blast]
    """Of each task that can fail alone."""
    taken: tuple[str, ...] = ()
    """By the failure that was asked about."""
    handlers: tuple[str, ...] = ()
    scenario: Scenario | None = None
    ends: tuple[str, ...] = ()
    """The states that those which it takes can end in."""


def single_failures(job: Job, asked: str | None = None) -> Heat:
    behaviour = Behaviour(job, Inputs(job, self_skips=False))
    circuit, breaks, stopped = behaviour.circuit, behaviour.made_to_fail, stopped_by_failure(behaviour)
    handlers = {key: behaviour.started[key] for key in behaviour.handlers}
    results, has_choices = behaviour.results, behaviour.inputs.has_choices
    # Each task's literal says that no other is made to fail.
    before, after = [TRUE], [TRUE]
    for first, last in zip(breaks.values(), reversed(breaks.values()), strict=True):
        before.append(circuit.both(before[-1], -first))
        after.append(circuit.both(after[-1], -last))
    stopping = {("task", each): literal for each, literal in stopped.items() if literal != FALSE}

    heat = Heat({})
    for n, key in enumerate(breaks):
        only = (behaviour.failed(key), before[n], after[len(breaks) - n - 1])
        if not (example := circuit.example(*only)):
            continue

        def possible(wanted: dict[Key, int], only: tuple[int, ...] = only, example: Example = example) -> list[Key]:
            """With no branch to choose, there is just one such run."""
            return list(circuit.possible(wanted, *only)) if has_choices else [k for k in wanted if example(wanted[k])]

        # Asked together, the tasks and the results need only one proof that there are no more.
        below = reachable(job.children[key], job.children)
        wanted: dict[tuple[str, str], int] = {("result", each): literal for each, literal in results.items()}
        both = possible(wanted | {name: literal for name, literal in stopping.items() if name[1] in below})
        taken, ending = ([each for kind, each in both if kind == sought] for sought in ("task", "result"))
        heat.blasts[key] = Blast(len(taken), tuple(ending))
        if key == asked:
            witness = Witnesses(behaviour).smallest(*only)
            fired = possible({each: literal for each, literal in handlers.items() if each in below})
            ends = {
                state: circuit.any(circuit.both(stopped[each], behaviour.is_in(each, state)) for each in taken)
                for state in behaviour.rules.states
            }
            heat = Heat(
                heat.blasts,
                tuple(filter(set(taken).__contains__, job.tasks)),
                tuple(fired),
                witness.scenario if witness and not witness.is_doubtful else None,
                tuple(possible(ends)),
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
    if old.platform != new.platform:
        there, here = (side.rules.label for side in sides)
        raise BadInputError(
            f"That one is for {there} and this one for {here}. Compare platforms sets them side by side."
        )
    literals: dict[str | None, int] = {None: circuit.unlike(sides[0].results, sides[1].results)}
    literals |= {
        key: circuit.unlike(sides[0].states[key], sides[1].states[key]) for key in sides[1].order if key in old.tasks
    }
    differing = tuple(circuit.possible(literals))
    witnesses = (Witnesses(sides[0]), Witnesses(sides[1]))

    def shown() -> Iterator[Difference]:
        told: set[str] = set()
        for subject in differing[: 4 * MOST_DIFFERENCES]:
            first, second = smallest_of(witnesses, literals[subject])
            if not (first.is_doubtful or second.is_doubtful) and len(told) < MOST_DIFFERENCES:
                when = max(first, second, key=lambda each: (each.scenario != Scenario(), len(each.when))).when
                ends = [each.state(subject) if subject else each.history.trace.result for each in (first, second)]
                if when not in told:
                    told.add(when)
                    yield Difference(subject, (ends[0], ends[1]), (first.scenario, second.scenario), when)

    removed, added = (tuple(key for key in a.tasks if key not in b.tasks) for a, b in ((old, new), (new, old)))
    return Differences(differing, tuple(shown()), removed, added)
