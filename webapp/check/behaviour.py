"""Every run of a job at once: the simulator's own rule rows, compiled to a circuit.

Any task may fail and any value may be anything. Held fixed: nothing is canceled, nothing times out, and no task is
left out or disabled beyond what the job says.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

import msgspec

from webapp.check.circuit import FALSE, TRUE, Circuit
from webapp.check.unknowns import Unknowns, Values, condition_of, is_constant, only_reference
from webapp.engine.judgement import leaf_roles, seen_as
from webapp.engine.platforms import rules_for
from webapp.engine.references import reference_problems, suppliers, written
from webapp.engine.rules import RUN, AllIn, AnyIn, Both, NoneIn, Row, Table, Test
from webapp.engine.selection import disabled_tasks, select
from webapp.engine.simulate import simulate
from webapp.model.graph import parents_first, reachable
from webapp.model.job import Condition, Dependency, Job, Task
from webapp.model.scenario import Scenario
from webapp.model.states import DISABLED, FAILED, SUCCESS, reported

Seen = dict[str, int]
"""For each state, the literal that says whether something is in it."""

OUTCOMES = {"true": True, "false": False}


class Inputs:
    """What may happen. Versions of a job that share it meet the same failures and the same values."""

    def __init__(self, *jobs: Job, probes: Iterable[Condition] = ()) -> None:
        """`probes` are further comparisons that will be asked about."""
        self.circuit, self.rules = Circuit(), rules_for(jobs[0].platform)
        keys = dict.fromkeys(key for job in jobs for key in in_order(job))
        self.breaks = {key: self.circuit.fault() for key in keys}
        """Whether the task's own code would fail, were it to run."""
        conditions = list(probes)
        defaults: dict[str, str] = {}
        for job in reversed(jobs):
            defaults |= {
                written("job", "parameters", n): text for n, text in job.parameters.items() if is_constant(text)
            }
            for task in job.tasks.values():
                if task.condition and (condition := condition_of(task)):
                    conditions.append(condition)
                    sides = ((condition.left, task.condition.left), (condition.right, task.condition.right))
                    defaults |= {spelt: value for spelt, value in sides if is_constant(value)}
        self.defaults = defaults
        self.unknowns = Unknowns(self.circuit, self.rules, conditions, defaults)

    def holds(self, probe: Condition) -> int:
        sides = (self.unknowns.values(probe.left), self.unknowns.values(probe.right))
        return self.unknowns.outcomes(self.rules.policies.operators[probe.op], *sides)[True]


def in_order(job: Job) -> list[str]:
    """Parents first, whatever the order of the file."""
    return parents_first({key: sorted(job.parents[key]) for key in sorted(job.tasks)})


class Behaviour:
    def __init__(self, job: Job, inputs: Inputs | None = None) -> None:
        self.job, self.inputs = job, inputs or Inputs(job)
        self.circuit, self.rules = self.inputs.circuit, self.inputs.rules
        self.order = in_order(job)
        self.selection = select(job, self.rules, disabled_tasks(job))
        self.states: dict[str, Seen] = {}
        self.started: dict[str, int] = {}
        self.took: dict[str, dict[str, int]] = {}
        """For each If/else, when it succeeds with each outcome."""
        self.doomed: dict[str, int] = {}
        """When the task fails without being made to, if it starts."""
        self.sees_failure: dict[str, int] = {}
        self.rows: dict[str | None, list[tuple[Row, int]]] = {}
        """When each row decides a task, or the run."""
        self._above: dict[str, set[str]] = {}
        for key in self.order:
            self._compile(job.tasks[key])

    def above(self, key: str) -> set[str]:
        if key not in self._above:
            self._above[key] = reachable(self.job.parents[key], self.job.parents)
        return self._above[key]

    def is_in(self, key: str, *states: str) -> int:
        return self.circuit.any(self.states[key].get(state, FALSE) for state in states)

    def failed(self, key: str) -> int:
        return self.states[key].get(FAILED, FALSE)

    def _compile(self, task: Task) -> None:
        key, circuit = task.key, self.circuit
        if key in self.selection.absent:
            self.states[key], self.started[key], self.sees_failure[key] = {DISABLED: TRUE}, FALSE, FALSE
            self.doomed[key], self.rows[key] = FALSE, []
            return
        is_starved = key in self.selection.starved
        edges = [on for on in task.depends_on if not (is_starved and on.task_key in self.selection.absent)]
        seen = self._gathered(pair for on in edges for pair in self._seen_as(on))
        self.sees_failure[key] = circuit.any(seen.get(state, FALSE) for state in self.rules.failures)
        self.rows[key] = self._decided(self.rules.run_if[task.run_if].table, seen)
        states = self._gathered((row.verdict, literal) for row, literal in self.rows[key])
        started = self.started[key] = states.pop(RUN, FALSE)

        outcomes = self._outcomes(task) if task.condition else {}
        self.doomed[key] = TRUE if is_starved else self._doomed(task)
        breaks = self.inputs.breaks[key] if self._can_break(task) else FALSE
        fails = circuit.any((self.doomed[key], breaks, outcomes.get(None, FALSE)))
        states |= {FAILED: circuit.both(started, fails), SUCCESS: circuit.both(started, -fails)}
        self.states[key] = {state: literal for state, literal in states.items() if literal != FALSE}
        if outcomes:
            self.took[key] = {name: circuit.both(states[SUCCESS], outcomes[holds]) for name, holds in OUTCOMES.items()}

    def _gathered(self, pairs: Iterable[tuple[str, int]]) -> Seen:
        by_state: dict[str, list[int]] = defaultdict(list)
        for state, literal in pairs:
            by_state[state].append(literal)
        return {state: literal for state, each in by_state.items() if (literal := self.circuit.any(each)) != FALSE}

    def _seen_as(self, on: Dependency) -> Iterator[tuple[str, int]]:
        for state, literal in self.states[on.task_key].items():
            if state == SUCCESS and on.outcome:
                took = self.took[on.task_key]
                yield from ((seen_as((state, outcome, on), self.rules), took[outcome]) for outcome in took)
            else:
                yield seen_as((state, None, on), self.rules), literal

    def _decided(self, table: Table, seen: Seen) -> list[tuple[Row, int]]:
        """The first row that holds wins."""
        decided, undecided = [], TRUE
        for row in table.rows:
            holds = self._holds(row.test, seen)
            if holds != FALSE:
                decided.append((row, self.circuit.both(undecided, holds)))
                undecided = self.circuit.both(undecided, -holds)
        return decided

    def _holds(self, test: Test, seen: Seen) -> int:
        if isinstance(test, Both):
            return self.circuit.both(self._holds(test.first, seen), self._holds(test.second, seen))
        assert isinstance(test, AnyIn | NoneIn | AllIn)
        outside = isinstance(test, AllIn)
        none = self.circuit.all([-literal for state, literal in seen.items() if (state in test.states) != outside])
        return -none if isinstance(test, AnyIn) else none

    def _outcomes(self, task: Task) -> dict[bool | None, int]:
        condition = condition_of(task)
        assert condition
        sides = (self._operand(task, condition.left), self._operand(task, condition.right))
        return self.inputs.unknowns.outcomes(self.rules.policies.operators[condition.op], *sides)

    def _operand(self, task: Task, text: str) -> Values:
        if source := self.state_read_by(task, text):
            return {reported(state).lower(): literal for state, literal in self.states[source].items()}
        return self.inputs.unknowns.values(text)

    def state_read_by(self, task: Task, operand: str) -> str | None:
        """The task upstream whose state the operand is."""
        match only_reference(operand):
            case ("tasks", name, "result_state") if self.job.loops.get(name, name) in self.above(task.key):
                return self.job.loops.get(name, name)
        return None

    def _doomed(self, task: Task) -> int:
        inputs = _typed_inputs(task)
        own = [reference_problems(task, self.job)] if inputs != [] else []
        child = task.worker.child if inputs != [] else None
        if any(own) or inputs is False or (child and not _succeeds(child)):
            return TRUE
        # What a task that is not upstream has set by then is a matter of timing, so it may be anything.
        read = [name for name in suppliers(task, self.job) if name in self.above(task.key)]
        return self.circuit.any(-self.started[name] for name in read)

    def _can_break(self, task: Task) -> bool:
        """An If/else has no code: only a task's value can be of a type that fails it."""
        if task.condition:
            return bool(suppliers(task, self.job))
        return task.worker.max_retries >= 0 and _typed_inputs(task) != []

    @cached_property
    def results(self) -> Seen:
        roles = leaf_roles(self.job, self.selection.absent)
        pairs = [(state, literal) for states in self.states.values() for state, literal in states.items()]
        pairs += [(role(state), literal) for key, role in roles.items() for state, literal in self.states[key].items()]
        self.rows[None] = self._decided(self.rules.result, self._gathered(pairs))
        return self._gathered((row.verdict, literal) for row, literal in self.rows[None])

    def fires(self, event: str) -> int:
        """When the run's result is one that the job announces with this notification."""
        notifies = self.rules.policies.notifies
        return self.circuit.any(literal for result, literal in self.results.items() if notifies[result][0] == event)

    @cached_property
    def handlers(self) -> list[str]:
        return [key for key in self.order if self.rules.run_if[self.job.tasks[key].run_if].handles_failure]

    @cached_property
    def handled(self) -> int:
        return self.circuit.any(self.started[key] for key in self.handlers)

    @cached_property
    def notified(self) -> int:
        """When some failure notification goes out."""
        told = [self.failed(key) for key, task in self.job.tasks.items() if _announces_failure(task)]
        return self.circuit.any([*told, self.fires("on_failure") if _listens(self.job) else FALSE])


def _listens(holder: Job | Task) -> bool:
    return "on_failure" in holder.notifications.recipients


def _announces_failure(task: Task) -> bool:
    child = task.worker.child
    return _listens(task) or _listens(task.worker) or bool(child and _listens(child))


def _typed_inputs(task: Task) -> list[object] | bool | None:
    """A loop's inputs if they are typed out, and False if what is typed is no array."""
    if not task.for_each or not is_constant(task.for_each.inputs):
        return None
    try:
        return msgspec.json.decode(task.for_each.inputs, type=list[object])
    except (msgspec.MsgspecError, RecursionError):
        return False


def _succeeds(child: Job) -> bool:
    """A called job is one task here, unless it cannot succeed even when nothing goes wrong."""
    return simulate(child, Scenario()).result in rules_for(child.platform).policies.child_run_successes
