"""What a scenario says besides failures and If/else operands: self-skips, picks, return values and streams."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from webapp.check.behaviour import Behaviour
from webapp.check.samples import Example
from webapp.engine.branching import usually_followed
from webapp.model.job import OPEN_CONDITION
from webapp.model.scenario import Scenario, Script
from webapp.model.states import SUCCESS

_SKIPS = Script(attempts=("skip",))
_MOST_SPELT_OUT = 6


def scripted(scripts: dict[str, Script], scenario: Scenario) -> Scenario:
    """With these scripts for whatever its own leave unsaid."""
    return replace(scenario, tasks=Script(tasks=scripts).over(Script(tasks=scenario.tasks)).tasks)


class Choices:
    def __init__(self, behaviour: Behaviour) -> None:
        self._behaviour, self._job, self._circuit = behaviour, behaviour.job, behaviour.circuit

    @cached_property
    def _turned(self) -> dict[str, int]:
        """When a task picks or returns something else than it would unasked."""
        behaviour, turned = self._behaviour, {}
        for key, follows in behaviour.follows.items():
            usual = usually_followed(self._job, key)
            differs = self._circuit.any(-literal if child in usual else literal for child, literal in follows.items())
            turned[key] = self._circuit.both(behaviour.is_in(key, SUCCESS), differs)
        return turned | behaviour.readings.unusual

    def costs(self) -> Iterator[int]:
        """Picking several tasks, or none, counts twice."""
        circuit = self._circuit
        yield from self._turned.values()
        for key, follows in self._behaviour.follows.items():
            is_odd = circuit.any((circuit.several(follows.values()), -circuit.any(follows.values())))
            yield circuit.both(self._turned[key], is_odd)
        yield from (-self._behaviour.inputs.streams[name] for name in self._job.streams)

    def made(self, example: Example) -> list[int]:
        """Literals that hold just where the choices are the example's."""
        behaviour = self._behaviour
        follows = (literal for own in behaviour.follows.values() for literal in own.values())
        chosen = (*behaviour.inputs.streams.values(), *behaviour.readings.unusual.values(), *follows)
        return [literal if example(literal) else -literal for literal in chosen]

    def _script(self, key: str, example: Example) -> Script:
        behaviour = self._behaviour
        if key in behaviour.follows:
            return Script(follow=tuple(child for child, literal in behaviour.follows[key].items() if example(literal)))
        if key in behaviour.took:
            return Script(outcome=next(name for name, literal in behaviour.took[key].items() if example(literal)))
        return Script(return_value=next(text for text, on in behaviour.readings.returned[key].items() if example(on)))

    def added_to(self, scenario: Scenario, example: Example) -> Scenario:
        behaviour = self._behaviour
        scripts = {key: _SKIPS for key, literal in behaviour.skips_itself.items() if example(literal)}
        scripts |= {key: self._script(key, example) for key, literal in self._turned.items() if example(literal)}
        empty = {name: False for name in self._job.streams if not example(behaviour.inputs.streams[name])}
        return replace(scripted(scripts, scenario), streams=empty)

    def spelt_out(self, scenario: Scenario, example: Example, goal: int) -> Scenario:
        """With the unasked choices that the goal rests on, or "when nothing fails" would be only half of it."""
        behaviour, tasks = self._behaviour, self._job.tasks
        turned = self._turned | {
            k: took["false"] for k, took in behaviour.took.items() if tasks[k].condition == OPEN_CONDITION
        }
        if not 0 < len(turned) <= _MOST_SPELT_OUT:
            return scenario
        held = (*behaviour.inputs.breaks.values(), *behaviour.inputs.skips.values(), *behaviour.inputs.streams.values())
        same = [literal if example(literal) else -literal for literal in held]
        unasked = {key: on for key, on in turned.items() if not example(on) and example(behaviour.is_in(key, SUCCESS))}
        decisive = self._circuit.possible(unasked, -goal, *same)
        return scripted({key: self._script(key, example) for key in decisive}, scenario)
