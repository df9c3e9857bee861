"""Every run of a job at once: the simulator's own rule rows, compiled to a circuit.

Any task may fail, take any time, and return or pick anything. Held fixed: nothing is canceled, nothing times out, and
no task is left out or disabled beyond what the job says. A task that fails does so on every try, so the last counts.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

import msgspec

from webapp.check.circuit import FALSE, TRUE
from webapp.check.clock import Clock, Edge
from webapp.check.inputs import Inputs
from webapp.check.operands import condition_of, defaults_of, is_constant, only_reference
from webapp.check.readings import Readings
from webapp.check.unknowns import Values
from webapp.engine.branching import followers, passed_over, usually_followed
from webapp.engine.features import Feature
from webapp.engine.if_else import can_compare, outcome_of
from webapp.engine.judgement import leaf_roles, seen_as
from webapp.engine.references import control_texts, problem_with, reference_problems, references_in, suppliers
from webapp.engine.rules import RUN, WAIT, AllIn, AnyIn, Both, NoneIn, Row, Test
from webapp.engine.selection import disabled_tasks, select
from webapp.model.graph import parents_first, reachable
from webapp.model.job import OPEN_CONDITION, Dependency, Job, Task
from webapp.model.states import DISABLED, EXCLUDED, FAILED, SUCCESS, UNTAKEN, reported

Seen = dict[str, int]
"""For each state, the literal that says whether something is in it."""

OUTCOMES = {"true": True, "false": False}
_LARGE = 12
"""With more tasks, the solver would spend most of its time finding out, for each, that it has just one state and that
some of its rows can never win. Where endings are timed, that can take it minutes."""


class Behaviour:
    def __init__(self, job: Job, inputs: Inputs | None = None, pace: str = "") -> None:
        """With the same `inputs` and another `pace`, the same things happen but tasks take other times."""
        self.job, self.inputs = job, inputs or Inputs(job)
        self.circuit, self.rules = self.inputs.circuit, self.inputs.rules_of(job)
        self.conditions = self.rules.conditions(job)
        self.selection = select(job, self.rules, disabled_tasks(job))
        self.clock, self.readings = Clock(self, pace), Readings(self)
        self.order = self._readers_last()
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
        self.edges: dict[str, list[Edge]] = {}
        """As they are at the end of the run."""
        self.allowed: dict[str, int] = {}
        """When its parents let it start, whatever its WHEN then says."""
        self.working: dict[str, int] = {}
        """When it starts and takes time."""
        self.skips_itself: dict[str, int] = {}
        self.follows: dict[str, dict[str, int]] = {}
        """For each branch that picks by name, whether it would pick each child."""
        self._passed_over: dict[tuple[str, str], list[str]] = {}
        self._above: dict[str, set[str]] = {}
        self._is_large = len(job.tasks) > _LARGE
        for key in self.order:
            self._compile(job.tasks[key])

    def _readers_last(self) -> list[str]:
        """Parents first, and a task before those that read its state, unless it has to come after them."""
        order = self.job.in_order
        if not (reads := [(reader, key) for reader in order for key in self.readings.unawaited(reader)]):
            return order
        before = {key: sorted(self.job.parents[key]) for key in order}
        for reader, key in sorted(reads, reverse=True):
            if reader not in reachable([key], before):
                before[reader].append(key)
        return parents_first(before)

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
            self.doomed[key], self.made_to_fail[key], self.rows[key], self.edges[key] = FALSE, FALSE, [], []
            self.allowed[key], self.working[key] = FALSE, FALSE
            return
        is_starved = key in self.selection.starved
        states = self._judged(task, is_starved)
        started = self.started[key] = states.pop(RUN, FALSE)

        outcomes = self._outcomes(task) if task.condition else {}
        self.unsupplied[key] = TRUE if is_starved else self._lacks_supply(task)
        self.doomed[key] = TRUE if self._cannot_work(task) else self.unsupplied[key]
        is_instant = task.condition or typed_inputs(task) == []
        self.working[key] = FALSE if is_instant else circuit.both(started, -self.unsupplied[key])
        breaks = self.inputs.breaks[key] if self.can_break(task) else FALSE
        fails = circuit.any((self.doomed[key], breaks, outcomes.get(None, FALSE)))
        skips = FALSE if is_instant else self.inputs.skips.get(key, FALSE)
        caught = self.clock.between_tries(key, circuit.both(started, fails))
        ends = {FAILED: circuit.both(started, fails, -caught), SUCCESS: circuit.both(started, -fails, -skips)}
        if skips != FALSE:
            self.skips_itself[key] = circuit.both(started, -fails, skips)
        skipped = (EXCLUDED, circuit.any((self.skips_itself.get(key, FALSE), caught)))
        self.states[key] = self._gathered((*states.items(), *ends.items(), skipped))
        if self._is_large:
            circuit.note_one_of(self.states[key].values())
        if task.is_branch:
            usual, choice = usually_followed(self.job, key), self.inputs.choice
            children = sorted(self.job.children[key])
            self.follows[key] = {each: choice("follows", key, each, default=each in usual) for each in children}
        # An If/else that fails on the job's own defaults needs no help.
        needs_help = breaks if outcomes and self.unasked(task) is None else TRUE
        self.made_to_fail[key] = circuit.both(circuit.any((ends[FAILED], caught)), -self.doomed[key], needs_help)
        if outcomes:
            self.outcomes[key] = outcomes
            self.took[key] = {name: circuit.both(ends[SUCCESS], outcomes[holds]) for name, holds in OUTCOMES.items()}

    def _judged(self, task: Task, is_starved: bool) -> Seen:
        """When the task starts, and when it ends each way without starting."""
        key, circuit = task.key, self.circuit
        awaited = [on for on in self.job.awaited[key] if not (is_starved and on.task_key in self.selection.absent)]
        awaited.sort(key=lambda on: (on.task_key, on.outcome or "", on.states))
        edges = self.edges[key] = [(on.task_key, *pair) for on in awaited for pair in self._seen_as(key, on)]
        seen = self._gathered((state, literal) for _, state, literal in edges)
        failures = sorted(self.rules.failures)
        self.sees_failure[key] = circuit.any(self.is_in(on.task_key, *failures) for on in awaited)
        seen = self._gathered(self.clock.in_time(key)) or seen
        table = self.conditions[key].table
        rows = self._decided(table.rows_among(frozenset(seen)) if self._is_large else table.rows, seen)
        self.rows[key] = [pair for pair in rows if pair[0].verdict != WAIT]
        verdicts = self.clock.overruling(key, self._gathered((row.verdict, each) for row, each in self.rows[key]))
        allowed = self.allowed[key] = verdicts.pop(RUN, FALSE)
        own = self.readings.verdicts(key, task.when, seen) if task.when else [(RUN, TRUE)]
        return self._gathered((*verdicts.items(), *((verdict, circuit.both(allowed, each)) for verdict, each in own)))

    def meets(self, run_if: str, seen: Seen) -> int:
        rows = self._decided(self.rules.run_if[run_if].table.rows, seen)
        return self.circuit.any(literal for row, literal in rows if row.verdict == RUN)

    def _gathered(self, pairs: Iterable[tuple[str, int]]) -> Seen:
        by_state: dict[str, list[int]] = defaultdict(list)
        for state, literal in pairs:
            by_state[state].append(literal)
        return {state: literal for state, each in by_state.items() if (literal := self.circuit.any(each)) != FALSE}

    def _seen_as(self, child: str, on: Dependency) -> Iterator[tuple[str, int]]:
        parent, circuit = on.task_key, self.circuit
        for state, literal in self.states[parent].items():
            if state == SUCCESS and parent in self.follows:
                is_kept = circuit.any(
                    follows
                    for each, follows in self.follows[parent].items()
                    if child not in self._passes_over(parent, each)
                )
                yield from ((state, circuit.both(literal, is_kept)), (UNTAKEN, circuit.both(literal, -is_kept)))
            elif state == SUCCESS and parent in self.took:
                for outcome, took in self.took[parent].items():
                    is_off = self.rules.policies.branch_keeps != "edges" and child in self._passes_over(parent, outcome)
                    yield UNTAKEN if is_off else seen_as((state, outcome, on), self.rules), took
            else:
                yield seen_as((state, None, on), self.rules), literal

    def _passes_over(self, branch: str, choice: str) -> list[str]:
        """`choice` is a child that it picks, or an outcome."""
        if (branch, choice) not in self._passed_over:
            followed = [choice] if branch in self.follows else followers(self.job, branch, choice)
            self._passed_over[branch, choice] = passed_over(self.job, self.rules, branch, followed)
        return self._passed_over[branch, choice]

    def _decided(self, rows: Iterable[Row], seen: Seen) -> list[tuple[Row, int]]:
        """The first row that holds wins."""
        decided, undecided = [], TRUE
        for row in rows:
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
        if task.condition and not self.rules.policies.bad_reference_fails:
            paths = []
        if typed_inputs(task) is False or any(problem_with(path, job, job.parameters, False) for path in paths):
            return TRUE
        if any(name == task.key or (name in job.tasks and task.key in self.above(name)) for name in read):
            return TRUE
        # What a task beside it has set by then is a matter of timing, so it may be anything.
        return self.circuit.any(-self.started[name] for name in read if name in self.above(task.key))

    def _cannot_work(self, task: Task) -> bool:
        """A called job is one task here, which is doomed only if no run of that job succeeds."""
        if typed_inputs(task) == []:
            return False
        if self.rules.policies.bad_reference_fails and reference_problems(task, self.job):
            return True
        if not task.worker.child:
            return False
        called = Behaviour(task.worker.child)
        return not called.circuit.example(called.satisfies_caller)

    def can_break(self, task: Task) -> bool:
        """An If/else has no code: only a task's value, or what an open one reads, can be of a type that fails it."""
        if task.condition:
            return task.condition == OPEN_CONDITION or bool(suppliers(task, self.job))
        return task.worker.max_retries >= 0 and typed_inputs(task) != []

    @cached_property
    def result_rows(self) -> list[tuple[Row, int]]:
        pairs = [(state, literal) for states in self.states.values() for state, literal in states.items()]
        for key, role in sorted(leaf_roles(self.job, self.selection.absent).items()):
            pairs += [(role(state), literal) for state, literal in self.states[key].items()]
        return self._decided(self.rules.result.rows, self._gathered(pairs))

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

    def runs_after(self, key: str, *states: str) -> bool:
        """Whether the task's condition is met when its parents end in just these states."""
        seen, edges = set(states), self.job.tasks[key].depends_on
        if any(on.states for on in edges):
            seen = {seen_as((state, None, on), self.rules) for state in states for on in edges}
        return self.conditions[key].runs_after(*seen)

    @cached_property
    def handlers(self) -> list[str]:
        """The tasks that are there for failures: they run after one, and not after a plain success."""
        return [key for key in self.order if self._is_handler(self.job.tasks[key])]

    def _is_handler(self, task: Task) -> bool:
        key, circuit, asks = task.key, self.circuit, task.asks_about_states
        if not asks and not any(on.states for on in task.depends_on):
            return self.conditions[key].handles_failure
        if not asks and self.runs_after(key, SUCCESS):
            return False
        unfailed = (-self.failed(each) for each in sorted({*self.above(key), *self.readings.sources(key)}))
        return bool(circuit.example(self.started[key])) and not circuit.example(self.started[key], *unfailed)

    @cached_property
    def handled(self) -> int:
        return self.circuit.any(self.started[key] for key in self.handlers)

    @cached_property
    def notified(self) -> int:
        """When some failure notification goes out."""
        if Feature.NOTIFICATIONS not in self.rules.features:
            return FALSE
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


def typed_inputs(task: Task) -> list[object] | bool | None:
    """A loop's inputs if they are typed out, and False if what is typed is no array."""
    if not task.for_each or not is_constant(task.for_each.inputs):
        return None
    try:
        return msgspec.json.decode(task.for_each.inputs, type=list[object])
    except (msgspec.MsgspecError, RecursionError):
        return False
