"""From the solver's example to the smallest scenario that shows it, confirmed by the simulator."""

from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from webapp.check.behaviour import OUTCOMES, Behaviour
from webapp.check.circuit import FALSE, Example
from webapp.check.unknowns import condition_of, is_constant, only_reference
from webapp.engine.history import History
from webapp.engine.if_else import as_number, outcome_of
from webapp.engine.references import control_texts, references_in
from webapp.engine.simulate import simulate
from webapp.engine.substitution import as_text
from webapp.model.job import Task
from webapp.model.scenario import UNSCRIPTED, Scenario, Script

_FAILS = Script(attempts=("fail",))


class Witness(Struct, frozen=True):
    scenario: Scenario
    example: Example
    history: History

    def state(self, key: str) -> str:
        return self.history.state(key, self.history.last)

    @property
    def failing(self) -> list[str]:
        """The tasks that are made to fail."""
        return [key for key, script in self.scenario.tasks.items() if script.attempts]


class Witnesses:
    """The smallest scenario has the fewest failures, and then the fewest branches turned from where they go unasked."""

    def __init__(self, behaviour: Behaviour) -> None:
        self.behaviour, self._job = behaviour, behaviour.job
        self._inputs = behaviour.inputs
        self._simulated: dict[str, History] = {}

    @cached_property
    def turned(self) -> dict[str, int]:
        """For each If/else, when it goes another way than it would in a scenario that says nothing of it."""
        turned = {}
        for key, took in self.behaviour.took.items():
            task = self._job.tasks[key]
            if (usual := self._usual_outcome(task)) is not False:
                turned[key] = self.behaviour.circuit.any(took[name] for name in OUTCOMES if name != usual)
        return {key: literal for key, literal in turned.items() if literal != FALSE}

    def _usual_outcome(self, task: Task) -> str | bool | None:
        """None if it would fail, and False if it has no choice."""
        condition = condition_of(task)
        assert condition
        sides = (condition.left, condition.right)
        if all(is_constant(side) or self.behaviour.state_read_by(task, side) for side in sides):
            return False
        left, right = (self._inputs.defaults.get(side, side) for side in sides)
        if not is_constant(left) or not is_constant(right):
            return "true"
        holds = outcome_of(self.behaviour.rules.policies.operators[condition.op], left, right)
        return None if holds is None else as_text(holds)

    def smallest(self, *literals: int) -> Witness | None:
        """None if no run makes all of these hold."""
        circuit = self.behaviour.circuit
        faults, turned = list(self._inputs.breaks.values()), list(self.turned.values())
        example = circuit.cheapest(circuit.all(literals), faults, turned)
        return self.confirmed(example) if example else None

    def confirmed(self, example: Example) -> Witness | None:
        """None only if timing, such as the job's timeout, keeps the simulator from ever running it that way."""
        for make in (self._natural, self._forced):
            scenario = make(example)
            if (text := repr(scenario)) not in self._simulated:
                self._simulated[text] = History(simulate(self._job, scenario))
            if self._agrees(example, self._simulated[text]):
                return Witness(scenario, example, self._simulated[text])
        return None

    def _agrees(self, example: Example, history: History) -> bool:
        behaviour = self.behaviour
        for key, states in behaviour.states.items():
            event = history.latest(key, history.last)
            if event is None or not example(states.get(event.state, FALSE)):
                return False
            if "outcome" in event.facts and not example(behaviour.took[key][event.facts["outcome"]]):
                return False
        return True

    def _failures(self, example: Example) -> dict[str, Script]:
        behaviour = self.behaviour
        failed = (key for key in behaviour.order if example(behaviour.failed(key)))
        return {key: _FAILS for key in failed if not example(behaviour.doomed[key])}

    def _outcomes(self, example: Example, keys: list[str]) -> dict[str, Script]:
        took = self.behaviour.took
        return {key: Script(outcome=name) for key in keys for name in OUTCOMES if example(took[key][name])}

    def _natural(self, example: Example) -> Scenario:
        """Turns a branch by a parameter or a task value where it can, since that is what a real run would do."""
        scripts, parameters, chosen = Script(tasks=self._failures(example)), {}, []
        unknowns = self._inputs.unknowns
        for key in (key for key, literal in self.turned.items() if example(literal)):
            condition = condition_of(self._job.tasks[key])
            assert condition
            group = sorted(
                {name for side in (condition.left, condition.right) for name in unknowns.groups.get(side, ())}
            )
            if not all(map(self._is_settable, group)):
                chosen.append(key)
                continue
            for name in group:
                path, value = only_reference(name), unknowns.value_in(example, name)
                if path[0] == "tasks":
                    scripts = Script(tasks={path[1]: Script(values={path[3]: _typed(value)})}).over(scripts)
                elif value != self._inputs.defaults.get(name):
                    parameters[path[2]] = value
        return Scenario(parameters, tasks=Script(tasks=self._outcomes(example, chosen)).over(scripts).tasks)

    def _is_settable(self, operand: str) -> bool:
        match only_reference(operand):
            case ("job", "parameters", name):
                return name in self._job.parameters
            case ("tasks", key, "values", _):
                return key in self._job.tasks and not self._job.tasks[key].for_each
        return False

    def _forced(self, example: Example) -> Scenario:
        """Leaves nothing to the job's defaults, which may hold a timeout that strikes or inputs that are no array."""
        job, scripts = self._job, self._outcomes(example, list(self.behaviour.took)) | self._failures(example)
        is_timed = job.timeout or any(task.timeout or task.worker.timeout for task in job.tasks.values())
        for key, task in job.tasks.items():
            script = scripts.get(key, UNSCRIPTED)
            if task.for_each and not is_constant(task.for_each.inputs) and not example(self.behaviour.doomed[key]):
                script = replace(script, inputs=["any"])
            scripts[key] = _instant(script, task) if is_timed else script
        read = {path[2] for task in job.tasks.values() for path in _steering(task) if path[:2] == ("job", "parameters")}
        # A default with a bad reference in it fails every task that it is pushed down to.
        plain = {name: "" for name, text in job.parameters.items() if not is_constant(text) and name not in read}
        return Scenario(plain, tasks={key: script for key, script in scripts.items() if script != UNSCRIPTED})


def _steering(task: Task) -> list[tuple[str, ...]]:
    return [path for text in control_texts(task) for path in references_in(text) if len(path) > 2]


def _instant(script: Script, task: Task) -> Script:
    if task.condition:
        return script
    inner = task.worker.child.tasks if task.worker.child else {}
    return replace(script, duration=0, tasks={key: _instant(UNSCRIPTED, each) for key, each in inner.items()})


def _typed(text: str) -> object:
    """The number or boolean that would be written this way, if there is one."""
    number = as_number(text)
    values: list[object] = [True, False, *([] if number is None else [int(number), float(number)])]
    return next((value for value in values if as_text(value) == text), text)
