"""The smallest scenario in which a job and its conversion for another platform behave differently."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from webapp.check.asking import Shown
from webapp.check.behaviour import Behaviour
from webapp.check.choices import scripted
from webapp.check.circuit import FALSE, TRUE
from webapp.check.finding import in_words
from webapp.check.inputs import Inputs
from webapp.check.samples import Example
from webapp.check.ties import tied
from webapp.check.whens import BROKEN, YES
from webapp.check.witness import Witnesses
from webapp.engine.branching import passed_over, usually_followed
from webapp.formats.converting.comparison import compared, meaning, played
from webapp.formats.converting.jobs import Conversion, converted
from webapp.formats.converting.move import OFF, PICK
from webapp.model.errors import BadInputError
from webapp.model.job import OPEN_CONDITION, Job
from webapp.model.scenario import Scenario, Script
from webapp.model.states import SUCCESS

_HELD_FIXED = (
    "A task that fails does so on every try. Nothing is canceled, times out or skips itself, and no task is switched "
    "off beyond what the job says. A loop or a nested job counts as one task."
)
_MOST_TRIES = 25


class Smallest(Struct, frozen=True):
    anything: Shown | None
    """In which a task, or the run, ends differently."""
    result: Shown | None
    """In which the run does."""
    held_fixed: str
    is_certain: bool
    """False if no simulation bore out one of the solver's differences, so that a smaller one may have been missed."""


def smallest_difference(job: Job, platform: str) -> Smallest:
    search = _Search(job, platform)
    anything = search.smallest([None, *job.tasks])
    return Smallest(anything, anything and search.smallest([None]), search.held_fixed, search.is_certain)


def _with_open_gates(twin: Conversion) -> Job:
    """A scenario sets each gate's outcome, so its operands must not bind the solver."""
    gates = (key for key, gate in twin.gates.items() if gate.stands_for != OFF)
    opened = {key: replace(twin.job.tasks[key], condition=OPEN_CONDITION) for key in gates}
    return replace(twin.job, tasks=twin.job.tasks | opened)


class _Search:
    def __init__(self, job: Job, platform: str) -> None:
        self._job, self._conversion = job, converted(job, platform)
        self._twin = converted(job, platform, same_keys=True)
        other = _with_open_gates(self._twin)
        self._inputs = Inputs(job, other, self_skips=False)
        self._circuit = self._inputs.circuit
        self._own, self._other = Behaviour(job, self._inputs), Behaviour(other, self._inputs)
        self._witnesses = Witnesses(self._own), Witnesses(self._other)
        self._given = [tied(self._own, self._other), *self._failures(), *self._gates(), *self._picks()]
        self.is_certain = True
        is_narrowed = any(key in self._inputs.returns for key in self._own.follows)
        self.held_fixed = _HELD_FIXED + " A branch picks one child at most." * is_narrowed

    def _same(self, first: int, second: int) -> int:
        return -self._circuit.differ(first, second)

    def _failures(self) -> Iterator[int]:
        """Added tasks do no work, and one that replaces a loop or a job fails just when that would."""
        own, breaks = self._own, self._inputs.breaks
        yield from (-breaks[key] for key in self._twin.added if key not in self._twin.gates)
        for key, task in self._job.tasks.items():
            new = self._other.job.tasks[key]
            if task.condition or key in own.selection.absent:
                continue
            is_folded = (task.for_each and not new.for_each) or (task.child and not new.child)
            doomed = own.doomed[key] if is_folded else FALSE
            yield self._circuit.any((-doomed, breaks[key])) if own.can_break(task) else self._same(doomed, breaks[key])

    def _gates(self) -> Iterator[int]:
        own, circuit = self._own, self._circuit
        for key, gate in self._twin.gates.items():
            if gate.stands_for == OFF or key not in self._other.outcomes:
                continue
            if gate.stands_for == PICK:
                follows = own.follows[gate.branch].items()
                kept = (
                    on
                    for each, on in follows
                    if gate.task not in passed_over(self._job, own.rules, gate.branch, [each])
                )
                holds, fails = circuit.any((-self._other.is_in(gate.branch, SUCCESS), *kept)), FALSE
            else:
                truths = own.readings.truths.get(gate.task, {})
                holds, fails = truths.get(YES, FALSE), truths.get(BROKEN, FALSE)
            yield self._same(self._other.outcomes[key][True], holds)
            yield self._same(self._inputs.breaks[key], fails)

    def _picks(self) -> Iterator[int]:
        """A branch that has become a return value returns the one child that it picks."""
        for key, follows in self._own.follows.items():
            if values := self._inputs.returns.get(key):
                yield from (self._same(values[child], on) for child, on in follows.items() if child in values)
                yield -self._circuit.several(follows.values())
                yield from (-values[None], -self._inputs.choice("sets before failing", key))

    def _ends(self, key: str | None) -> list[dict[str, int]]:
        return [side.results if key is None else side.states[key] for side in (self._own, self._other)]

    def _differs(self, key: str | None) -> int:
        circuit, (own, other) = self._circuit, self._ends(key)
        return circuit.any(
            circuit.both(literal, *(-each for theirs, each in other.items() if meaning(theirs) == meaning(state)))
            for state, literal in own.items()
        )

    def _only_there(self, key: str, literal: int) -> int:
        return self._circuit.both(literal, self._other.started[key], -self._own.started[key])

    def _for_the_other(self, example: Example) -> Iterator[tuple[str, Script]]:
        """What to tell the tasks that start only on the other platform, of which the original's witness is silent."""
        own, other = self._own, self._other
        for key in (key for key in self._job.tasks if example(self._only_there(key, TRUE))):
            if example(other.made_to_fail[key]):
                yield key, Script(attempts=("fail",))
            elif key in own.follows:
                follow = tuple(child for child, on in own.follows[key].items() if example(on))
                if follow != usually_followed(self._job, key):
                    yield key, Script(follow=follow)
            elif key in own.outcomes and example(other.is_in(key, SUCCESS)):
                is_false = example(other.outcomes.get(key, own.outcomes[key])[False])
                yield key, Script(outcome="false" if is_false else "true")

    def smallest(self, subjects: list[str | None]) -> Shown | None:
        """`subjects` are tasks, with None for the run."""
        circuit, (own, other) = self._circuit, self._witnesses
        goal = [circuit.any(map(self._differs, subjects)), *self._given]
        faults = [circuit.any((own.faults[key], self._only_there(key, other.faults[key]))) for key in self._job.tasks]
        turned = (self._only_there(key, literal) for key, literal in other.turned.items() if key in self._job.tasks)
        unusual = [*own.unusual, *turned, *self._other.clock.late.values()]
        for _ in range(_MOST_TRIES):
            if not (example := circuit.cheapest(circuit.all(goal), faults, unusual)):
                return None
            for scenario in self._scenarios(example):
                with suppress(BadInputError):
                    run = played(self._job, scenario)
                    if any(map(compared(self._conversion, run).differs, subjects)):
                        return Shown(in_words(scenario, run.history), scenario)
            self.is_certain = False
            ends = (each for key in (None, *self._job.tasks) for side in self._ends(key) for each in side.values())
            goal.append(-circuit.all(filter(example, ends)))
        return None

    def _scenarios(self, example: Example) -> Iterator[Scenario]:
        """As the original spells it, and then with the durations that the order on the other platform needs."""
        if not (witness := self._witnesses[0].confirmed(example)).replays:
            return
        yield (scenario := witness.scenario)
        yield (scenario := scripted(dict(self._for_the_other(example)), scenario))
        if self._other.clock.matters:
            theirs = self._witnesses[1].confirmed(example).scenario.tasks
            timed = (key for key, script in theirs.items() if key in self._job.tasks and script.duration is not None)
            yield scripted({key: Script(duration=theirs[key].duration) for key in timed}, scenario)
