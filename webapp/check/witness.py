"""From the solver's example to the smallest scenario that shows it, confirmed by the simulator."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice, tee

from msgspec import Struct
from msgspec.structs import replace

from webapp.check.behaviour import OUTCOMES, Behaviour
from webapp.check.choices import Choices, scripted
from webapp.check.circuit import FALSE
from webapp.check.finding import in_words
from webapp.check.operands import condition_of, is_constant, only_reference
from webapp.check.pacing import paces
from webapp.check.samples import Example
from webapp.check.unknowns import typed
from webapp.engine.history import History
from webapp.engine.references import problem_with, references_in
from webapp.engine.simulate import simulate
from webapp.model.errors import BadInputError
from webapp.model.job import Job, Task
from webapp.model.scenario import UNSCRIPTED, Scenario, Script
from webapp.model.states import GOING

_FAILS = Script(attempts=("fail",))
_CROWD = 12
_LOOSE_TRIES = 3
_KEPT = 8
"""Of the latest runs. A large job has hundreds, each of megabytes."""


class Witness(Struct, frozen=True):
    scenario: Scenario
    example: Example
    history: History
    replays: bool = True
    """False if the job's timeout or endless retries get in the way, so that `history` is of the job without them."""
    is_doubtful: bool = False
    """It needs an order of endings that no durations were found for. `history` is then of some other run."""

    def state(self, key: str) -> str:
        return self.history.state(key, self.history.last)

    @property
    def when(self) -> str:
        """Its scenario in words."""
        return in_words(self.scenario, self.history)

    @property
    def failing(self) -> list[str]:
        """The tasks that are made to fail."""
        return [key for key, script in self.scenario.tasks.items() if script.attempts == _FAILS.attempts]


class Witnesses:
    """The smallest scenario has the fewest failures, and then the fewest branches turned from where they go unasked."""

    def __init__(self, behaviour: Behaviour) -> None:
        self.behaviour, self._job = behaviour, behaviour.job
        self._unknowns = behaviour.inputs.unknowns
        self._choices = Choices(behaviour)
        self._simulated: dict[str, History] = {}
        self.confirmed = lru_cache(maxsize=_KEPT)(self._staged)

    @cached_property
    def _operands(self) -> dict[str, list[str]]:
        """Of each If/else that has a choice, the operands that give it one."""
        operands = {}
        for key in self.behaviour.took:
            task = self._job.tasks[key]
            condition = condition_of(task)
            assert condition
            sides = (condition.left, condition.right)
            operands[key] = [s for s in sides if not is_constant(s) and not self.behaviour.state_read_by(task, s)]
        return {key: sides for key, sides in operands.items() if sides}

    @cached_property
    def _unasked(self) -> dict[str, int]:
        """For each of those, when its operands give what they do in a scenario that says nothing of them."""
        behaviour, unasked = self.behaviour, {}
        for key, sides in self._operands.items():
            task = self._job.tasks[key]
            unasked[key] = behaviour.outcomes[key][behaviour.unasked(task)]
            if sides[0] in behaviour.defaults and _reads_a_state(behaviour, task):
                unasked[key] = behaviour.values(sides[0])[behaviour.defaults[sides[0]]]
        return unasked

    @cached_property
    def turned(self) -> dict[str, int]:
        """For each If/else, when it goes another way than it would in a scenario that says nothing of it."""
        behaviour, circuit = self.behaviour, self.behaviour.circuit
        group_of = {key: self._unknowns.groups[sides[0]] for key, sides in self._operands.items()}
        sharing, at_defaults = Counter(group_of.values()), next(circuit.ready_made())
        turned = {}
        for key, usual in self._unasked.items():
            # Where many compare one value, few can be true, and finding the most that can would take far too long.
            if sharing[group_of[key]] > _CROWD:
                usual = next(filter(at_defaults, behaviour.outcomes[key].values()))
            turned[key] = circuit.both(circuit.any(behaviour.took[key].values()), -usual)
        return {key: literal for key, literal in turned.items() if literal != FALSE}

    @cached_property
    def unusual(self) -> list[int]:
        """All that a scenario has to say besides failures and self-skips."""
        return [*self.turned.values(), *self._choices.costs(), *self.behaviour.clock.late.values()]

    def smallest(self, *literals: int) -> Witness | None:
        """None if no run makes all of these hold."""
        goal = self.behaviour.circuit.all(literals)
        found = smallest_of([self], goal)
        return self.spelt_out(found[0], goal) if found else None

    def spelt_out(self, witness: Witness, goal: int) -> Witness:
        return replace(witness, scenario=self._choices.spelt_out(witness.scenario, witness.example, goal))

    @cached_property
    def faults(self) -> dict[str, int]:
        """When each task is made to fail, or to skip itself."""
        behaviour = self.behaviour
        return {
            key: behaviour.circuit.any((literal, behaviour.skips_itself.get(key, FALSE)))
            for key, literal in behaviour.made_to_fail.items()
        }

    def tries(self, example: Example) -> Iterator[Witness]:
        """Runs that may be the example's, the likeliest first."""
        if not self.behaviour.clock.is_loose:
            yield self.confirmed(example)
            return
        yield from islice(self._simulations(example), _LOOSE_TRIES)

    def _simulations(self, example: Example) -> Iterator[Witness]:
        tried = set()
        for scenario in self._paced(example):
            if (text := repr(scenario)) in tried:
                continue
            tried.add(text)
            with suppress(BadInputError):
                history = self._simulated.pop(text, None) or History(simulate(self._job, scenario))
                self._simulated = dict([*self._simulated.items(), (text, history)][-_KEPT:])
                yield Witness(scenario, example, history)

    def facts(self, witness: Witness) -> Iterator[int]:
        """What holds in the examples of the run that its scenario really gives."""
        behaviour, history, example = self.behaviour, witness.history, witness.example
        for key, states in behaviour.states.items():
            event = history.latest(key, history.last)
            yield states.get(event.state, FALSE) if event else FALSE
            yield behaviour.started[key] if event and event.attempt else -behaviour.started[key]
            if event and "outcome" in event.facts:
                yield behaviour.took[key][event.facts["outcome"]]
        yield behaviour.results.get(history.trace.result, FALSE)
        yield from self._choices.made(example)
        for (reader, key), in_time in behaviour.readings.in_time.items():
            if in_time != FALSE and example(behaviour.allowed[reader]):
                yield -in_time if history.state(key, _judged_at(history, reader)) in GOING else in_time

    def _staged(self, example: Example) -> Witness:
        for witness in self._simulations(example):
            if all(map(example, self.facts(witness))):
                return witness
        if self.behaviour.clock.matters:
            history = History(simulate(_bare(self._job), Scenario()))
            return Witness(self._natural(example), example, history, replays=False, is_doubtful=True)
        scenario = self._forced(example)
        scripts = dict(scenario.tasks)
        for key, task in self._job.tasks.items():
            script = _FAILS if example(self.behaviour.failed(key)) else scripts.get(key, UNSCRIPTED)
            scripts[key] = replace(script, inputs=["any"]) if task.for_each else script
        history = History(simulate(_bare(self._job), replace(scenario, tasks=scripts)))
        witness = Witness(self._natural(example), example, history, replays=False)
        assert all(map(example, self.facts(witness))), "The circuit and the simulator read the rules differently."
        return witness

    def _paced(self, example: Example) -> Iterator[Scenario]:
        for scenario in self._scenarios(example):
            yield scenario
            for durations in paces(self.behaviour, example) if self.behaviour.clock.matters else ():
                yield scripted(durations, scenario)

    def _scenarios(self, example: Example) -> Iterator[Scenario]:
        """The plainest first. The job's defaults may hold a timeout that strikes, or inputs that are no array."""
        yield (natural := self._natural(example))
        for scenario in (natural, self._forced(example)):
            yield (supplied := self._supplied(scenario, example))
            yield replace(supplied, tasks=self._at_once.over(Script(tasks=supplied.tasks)).tasks)

    @cached_property
    def _at_once(self) -> Script:
        return _instant(self._job)

    def _forced(self, example: Example) -> Scenario:
        return self._choices.added_to(Scenario(tasks=self._chosen(example)), example)

    def _chosen(self, example: Example) -> dict[str, Script]:
        """Each failure and each branch, with no regard to values."""
        behaviour = self.behaviour
        failed = (
            key for key in behaviour.order if example(behaviour.failed(key)) or example(behaviour.made_to_fail[key])
        )
        scripts = {
            key: _FAILS for key in failed if example(behaviour.started[key]) and not example(behaviour.doomed[key])
        }
        took = behaviour.took
        return scripts | {key: Script(outcome=name) for key in took for name in OUTCOMES if example(took[key][name])}

    def _natural(self, example: Example) -> Scenario:
        """Turns a branch by a parameter or a task value where it can, since that is what a real run would do."""
        behaviour, chosen = self.behaviour, self._chosen(example)
        scripts = {key: _FAILS for key, literal in behaviour.made_to_fail.items() if example(literal)}
        needed: set[str] = set()
        for key, sides in self._operands.items():
            is_broken = key in scripts and behaviour.can_break(self._job.tasks[key])
            if key in chosen and not is_broken and not example(self._unasked[key]):
                group = self._unknowns.groups[sides[0]] & self._all_operands
                if all(map(self._is_settable, group)):
                    needed |= group
                    scripts.pop(key, None)
                else:
                    scripts[key] = chosen[key]
        parameters = {}
        for name in sorted(needed):
            path = only_reference(name)
            value = next(text for text, literal in behaviour.values(name).items() if example(literal))
            if path[0] == "tasks":
                scripts[path[1]] = Script(values={path[3]: typed(value)}).over(scripts.get(path[1], UNSCRIPTED))
            elif value != behaviour.defaults.get(name):
                parameters[path[2]] = value
        return self._choices.added_to(Scenario(parameters, tasks=scripts), example)

    @cached_property
    def _all_operands(self) -> set[str]:
        return {side for sides in self._operands.values() for side in sides}

    def _is_settable(self, operand: str) -> bool:
        match only_reference(operand):
            case ("job", "parameters", name):
                return name in self._job.parameters
            case ("tasks", key, "values", _):
                return key in self._job.tasks
        return False

    def _supplied(self, scenario: Scenario, example: Example) -> Scenario:
        """With inputs for each loop, a way to succeed for each called job, and no bad reference in a parameter."""
        job, behaviour, scripts = self._job, self.behaviour, {}
        for key in behaviour.order:
            task, script = job.tasks[key], UNSCRIPTED
            if task.worker.child and example(behaviour.started[key]):
                script = Script(tasks=_succeeding(task.worker.child))
            if task.for_each and not is_constant(task.for_each.inputs) and example(behaviour.started[key]):
                script = replace(script, inputs=None if example(behaviour.unsupplied[key]) else ["any"])
            if script != UNSCRIPTED:
                scripts[key] = script
        mended = {
            name: ""
            for name, text in sorted(job.parameters.items())
            if any(problem_with(path, job, job.parameters, in_loop=False) for path in references_in(text))
        }
        return replace(scripted(scripts, scenario), parameters=mended | scenario.parameters)


def smallest_of(sides: Sequence[Witnesses], goal: int) -> list[Witness]:
    """The smallest run in which the goal holds, as each of some jobs with the same inputs spells it. Empty if none."""
    circuit, keys = sides[0].behaviour.circuit, sides[0].behaviour.inputs.breaks
    faults = [circuit.any(side.faults.get(key, FALSE) for side in sides) for key in keys]
    example = circuit.cheapest(goal, faults, [literal for side in sides for literal in side.unusual])
    if example is None or not any(side.behaviour.clock.is_loose for side in sides):
        return [side.confirmed(example) for side in sides] if example else []
    # The order far from the goal need not be the example's, so any real run in which the goal holds will do.
    found: Sequence[Witness] = ()
    for found in _combinations([side.tries(example) for side in sides]):
        facts = [fact for side, each in zip(sides, found, strict=True) for fact in side.facts(each)]
        if real := circuit.example(goal, *facts):
            return [replace(each, example=real) for each in found]
    return [replace(each, replays=False, is_doubtful=True) for each in found] or [s.confirmed(example) for s in sides]


def _combinations(tries: list[Iterator[Witness]]) -> Iterator[Sequence[Witness]]:
    """Unlike `product`, this simulates each only when it is needed."""
    others = _combinations(tries[1:]) if tries[1:] else iter([()])
    for first in tries[0]:
        others, again = tee(others)
        yield from ((first, *rest) for rest in again)


def _judged_at(history: History, key: str) -> int:
    return next(step for step in history.steps(key, history.last) if history.events[step].task)


def _reads_a_state(behaviour: Behaviour, task: Task) -> bool:
    condition = condition_of(task)
    assert condition
    return any(behaviour.state_read_by(task, side) for side in (condition.left, condition.right))


def _succeeding(job: Job) -> dict[str, Script]:
    """Scripts with which a called job succeeds, whatever parameters it is handed."""
    behaviour = Behaviour(job)
    witnesses = Witnesses(behaviour)
    example = behaviour.circuit.cheapest(behaviour.satisfies_caller, list(behaviour.made_to_fail.values()), [])
    return witnesses._supplied(witnesses._forced(example), example).tasks if example else {}


def _instant(job: Job) -> Script:
    """No task takes any time, so that no timeout strikes."""
    return Script(
        tasks={
            key: Script(duration=0, tasks=_instant(task.worker.child).tasks if task.worker.child else {})
            for key, task in sorted(job.tasks.items())
            if not task.condition
        }
    )


def _bare(job: Job) -> Job:
    """Only what decides which tasks start."""

    def bare(task: Task) -> Task:
        loop = task.for_each and replace(task.for_each, task=bare(task.worker))
        return replace(task, for_each=loop, timeout=0, completion=None, max_retries=0, child=None, parameters=())

    return replace(job, timeout=0, tasks={key: bare(task) for key, task in job.tasks.items()})
