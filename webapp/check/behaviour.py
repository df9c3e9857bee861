"""Every run of a job at once: the simulator's own rule rows, compiled to a circuit.

Any task may fail and any value may be anything. Held fixed: nothing is canceled, nothing times out, and no task is
left out or disabled beyond what the job says.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

import msgspec

from webapp.check.circuit import FALSE, TRUE, Circuit
from webapp.check.operands import condition_of, defaults_of, is_constant, only_reference
from webapp.check.unknowns import Unknowns, Values
from webapp.engine.if_else import can_compare, outcome_of
from webapp.engine.judgement import leaf_roles, seen_as
from webapp.engine.platforms import rules_for
from webapp.engine.references import control_texts, problem_with, reference_problems, references_in, suppliers
from webapp.engine.rules import RUN, AllIn, AnyIn, Both, NoneIn, Row, Table, Test
from webapp.engine.selection import disabled_tasks, select
from webapp.model.graph import parents_first, reachable
from webapp.model.job import Condition, Dependency, Job, Task
from webapp.model.states import DISABLED, FAILED, SUCCESS, reported

Seen = dict[str, int]
"""For each state, the literal that says whether something is in it."""

OUTCOMES = {"true": True, "false": False}


class Inputs:
    """What may happen. Versions of a job that share it meet the same failures and the same values."""

    def __init__(self, *jobs: Job, probes: Iterable[Condition] = (), own_defaults: bool = False) -> None:
        """`probes` are further comparisons that will be asked about.

        With `own_defaults`, a parameter may also be left alone, so that each version has its own default for it.
        """
        self.circuit, self.rules = Circuit(), rules_for(jobs[0].platform)
        tasks = [job.tasks[key] for job in jobs for key in in_order(job)]
        self.breaks = {key: self.circuit.fault() for key in dict.fromkeys(task.key for task in tasks)}
        """Whether the task's own code would fail, were it to run."""
        defaults: dict[str, list[str]] = defaultdict(list)
        for job in jobs:
            for operand, text in sorted(defaults_of(job).items()):
                defaults[operand].append(text)
        self.defaults = {operand: texts[0] for operand, texts in defaults.items()}
        self.left_alone = {
            operand: self.circuit.free(default=True)
            for operand, texts in defaults.items()
            if own_defaults and len(set(texts)) > 1
        }
        conditions = [*probes, *filter(None, map(condition_of, tasks))]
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
        self.defaults = defaults_of(job)
        self.states: dict[str, Seen] = {}
        self.started: dict[str, int] = {}
        self.took: dict[str, dict[str, int]] = {}
        """For each If/else, when it succeeds with each outcome."""
        self.doomed: dict[str, int] = {}
        """When the task fails without being made to, if it starts."""
        self.made_to_fail: dict[str, int] = {}
        """When it fails because of its own code, or because a value that it compares is set to no number."""
        self.outcomes: dict[str, dict[bool | None, int]] = {}
        """For each If/else, what its operands would give."""
        self.unsupplied: dict[str, int] = {}
        """When an If/else would have no operands, or a For each no inputs."""
        self.sees_failure: dict[str, int] = {}
        self.rows: dict[str, list[tuple[Row, int]]] = {}
        """When each row decides a task."""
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
            self.doomed[key], self.made_to_fail[key], self.rows[key] = FALSE, FALSE, []
            return
        is_starved = key in self.selection.starved
        edges = [on for on in task.depends_on if not (is_starved and on.task_key in self.selection.absent)]
        edges.sort(key=lambda on: (on.task_key, on.outcome or ""))
        seen = self._gathered(pair for on in edges for pair in self._seen_as(on))
        self.sees_failure[key] = circuit.any(literal for state, literal in seen.items() if state in self.rules.failures)
        self.rows[key] = self._decided(self.rules.run_if[task.run_if].table, seen)
        states = self._gathered((row.verdict, literal) for row, literal in self.rows[key])
        started = self.started[key] = states.pop(RUN, FALSE)

        outcomes = self._outcomes(task) if task.condition else {}
        self.unsupplied[key] = TRUE if is_starved else self._lacks_supply(task)
        self.doomed[key] = TRUE if self._cannot_work(task) else self.unsupplied[key]
        breaks = self.inputs.breaks[key] if self._can_break(task) else FALSE
        fails = circuit.any((self.doomed[key], breaks, outcomes.get(None, FALSE)))
        states |= {FAILED: circuit.both(started, fails), SUCCESS: circuit.both(started, -fails)}
        self.states[key] = {state: literal for state, literal in states.items() if literal != FALSE}
        # An If/else that fails on the job's own defaults needs no help.
        needs_help = breaks if outcomes and self.unasked(task) is None else TRUE
        self.made_to_fail[key] = circuit.both(states[FAILED], -self.doomed[key], needs_help)
        if outcomes:
            self.outcomes[key] = outcomes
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
        return self.values(text)

    def values(self, operand: str) -> Values:
        circuit, values = self.circuit, self.inputs.unknowns.values(operand)
        if not (alone := self.inputs.left_alone.get(operand)):
            return values
        return {
            text: circuit.any((circuit.both(-alone, literal), alone if text == self.defaults[operand] else FALSE))
            for text, literal in values.items()
        }

    def unasked(self, task: Task) -> bool | None:
        """What an If/else gives in a scenario that says nothing of its operands; None if it fails.

        Of one that reads a task's state, this says only whether it can compare at all.
        """
        condition = condition_of(task)
        assert condition
        operator = self.rules.policies.operators[condition.op]
        sides = [
            SUCCESS if self.state_read_by(task, side) else self.defaults.get(side, side)
            for side in (condition.left, condition.right)
        ]
        known = list(filter(is_constant, sides))
        if not all(can_compare(operator, side) for side in known):
            return None
        return outcome_of(operator, *known) if len(known) == len(sides) else True

    def state_read_by(self, task: Task, operand: str) -> str | None:
        """The task upstream whose state the operand is."""
        match only_reference(operand):
            case ("tasks", name, "result_state") if self.job.loops.get(name, name) in self.above(task.key):
                return self.job.loops.get(name, name)
        return None

    def _lacks_supply(self, task: Task) -> int:
        job, read = self.job, suppliers(task, self.job)
        paths = [path for text in control_texts(task) for path in references_in(text)]
        if _typed_inputs(task) is False or any(problem_with(path, job, job.parameters, False) for path in paths):
            return TRUE
        if any(name == task.key or (name in job.tasks and task.key in self.above(name)) for name in read):
            return TRUE
        # What a task beside it has set by then is a matter of timing, so it may be anything.
        return self.circuit.any(-self.started[name] for name in read if name in self.above(task.key))

    def _cannot_work(self, task: Task) -> bool:
        """A called job is one task here, which is doomed only if no run of that job succeeds."""
        if _typed_inputs(task) == []:
            return False
        if reference_problems(task, self.job):
            return True
        if not task.worker.child:
            return False
        called = Behaviour(task.worker.child)
        return not called.circuit.example(called.satisfies_caller)

    def _can_break(self, task: Task) -> bool:
        """An If/else has no code: only a task's value can be of a type that fails it."""
        if task.condition:
            return bool(suppliers(task, self.job))
        return task.worker.max_retries >= 0 and _typed_inputs(task) != []

    @cached_property
    def result_rows(self) -> list[tuple[Row, int]]:
        pairs = [(state, literal) for states in self.states.values() for state, literal in states.items()]
        for key, role in sorted(leaf_roles(self.job, self.selection.absent).items()):
            pairs += [(role(state), literal) for state, literal in self.states[key].items()]
        return self._decided(self.rules.result, self._gathered(pairs))

    @cached_property
    def results(self) -> Seen:
        return self._gathered((row.verdict, literal) for row, literal in self.result_rows)

    def fires(self, event: str) -> int:
        """When the run's result is one that the job announces with this notification."""
        notifies = self.rules.policies.notifies
        return self.circuit.any(literal for result, literal in self.results.items() if notifies[result][0] == event)

    @property
    def satisfies_caller(self) -> int:
        successes = self.rules.policies.child_run_successes
        return self.circuit.any(literal for result, literal in self.results.items() if result in successes)

    @cached_property
    def handlers(self) -> list[str]:
        return [key for key in self.order if self.rules.run_if[self.job.tasks[key].run_if].handles_failure]

    @cached_property
    def handled(self) -> int:
        return self.circuit.any(self.started[key] for key in self.handlers)

    @cached_property
    def notified(self) -> int:
        """When some failure notification goes out."""
        told = [self._announces_failure(self.job.tasks[key]) for key in self.order]
        return self.circuit.any([*told, self.fires("on_failure") if _listens(self.job) else FALSE])

    def _announces_failure(self, task: Task) -> int:
        failed, child = self.failed(task.key), task.worker.child
        if failed == FALSE or _listens(task):
            return failed
        # A loop without inputs never starts its nested task.
        is_heard_inside = _listens(task.worker) or (child and _listens(child))
        return self.circuit.both(failed, -self.unsupplied[task.key]) if is_heard_inside else FALSE


def _listens(holder: Job | Task) -> bool:
    return "on_failure" in holder.notifications.recipients


def _typed_inputs(task: Task) -> list[object] | bool | None:
    """A loop's inputs if they are typed out, and False if what is typed is no array."""
    if not task.for_each or not is_constant(task.for_each.inputs):
        return None
    try:
        return msgspec.json.decode(task.for_each.inputs, type=list[object])
    except (msgspec.MsgspecError, RecursionError):
        return False
