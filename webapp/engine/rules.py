"""The shape of a platform's rule table. The tables themselves are in `platforms/`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import combinations

from webapp.engine.features import Defaults, Feature, Words
from webapp.engine.scheduling import Scheduling
from webapp.model.job import Job
from webapp.model.states import BLOCKED, EXCLUDED, FAILED, SUCCESS
from webapp.model.task_types import TaskType, task_type

RUN = "RUN"
WAIT = "WAIT"


class Grade(IntEnum):
    """How well a rule is known. A greater grade is a weaker one."""

    RECORDED = -1
    """No rule's grade: the state is taken from the record of a real run."""
    DOCUMENTED = 0
    OBSERVED = 1
    ASSUMED = 2


@dataclass(frozen=True)
class Rule:
    id: str
    grade: Grade
    title: str
    sentence: str
    other_reading: str = ""
    brief: str = ""
    """Added to an explanation in which this rule has a supporting part."""


@dataclass(frozen=True)
class Topic:
    title: str
    source: str
    rules: tuple[Rule, ...]
    is_about_calendars: bool = False
    """Its rules bear only on runs that a calendar starts."""


class Test:
    """A question about the set of states that a task's incoming edges are in."""

    def holds(self, seen: frozenset[str]) -> bool:
        raise NotImplementedError

    def __and__(self, other: "Test") -> "Test":
        return Both(self, other)


@dataclass(frozen=True)
class AnyIn(Test):
    states: frozenset[str]

    def holds(self, seen: frozenset[str]) -> bool:
        return not seen.isdisjoint(self.states)


@dataclass(frozen=True)
class NoneIn(Test):
    states: frozenset[str]

    def holds(self, seen: frozenset[str]) -> bool:
        return seen.isdisjoint(self.states)


@dataclass(frozen=True)
class AllIn(Test):
    states: frozenset[str]

    def holds(self, seen: frozenset[str]) -> bool:
        return seen <= self.states


@dataclass(frozen=True)
class Both(Test):
    first: Test
    second: Test

    def holds(self, seen: frozenset[str]) -> bool:
        return self.first.holds(seen) and self.second.holds(seen)


def any_in(*states: str) -> Test:
    return AnyIn(frozenset(states))


def none_in(*states: str) -> Test:
    return NoneIn(frozenset(states))


def all_in(*states: str) -> Test:
    return AllIn(frozenset(states))


ALWAYS = none_in()
NO_EDGES = all_in()


def leaf(state: str) -> str:
    """How result rows see a task with nothing below it."""
    return f"leaf:{state}"


def last(state: str) -> str:
    """How result rows see a task with only switched-off tasks below it."""
    return f"last:{state}"


@dataclass(frozen=True)
class Reason:
    """Why a step happens. The sentence may name `{task}`, `{causes}` and the step's facts."""

    id: str
    rule: str
    sentence: str


@dataclass(frozen=True)
class Row(Reason):
    """If the test holds, the verdict is `RUN`, `WAIT` or a state to end in. The first row that holds wins."""

    test: Test
    verdict: str
    about: tuple[str, ...] = ()
    """The states of the parents that the sentence names; all parents if empty."""
    also: tuple[tuple[str, Test], ...] = ()
    """Further rules that the verdict rests on, each when its test holds."""


@dataclass(frozen=True)
class Ruling:
    row: Row
    rules: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    rows: tuple[Row, ...]
    _rulings: dict[frozenset[str], Ruling] = field(default_factory=dict, init=False, compare=False, repr=False)

    def judge(self, seen: frozenset[str]) -> Ruling:
        ruling = self._rulings.get(seen)
        if ruling is None:
            row = next(row for row in self.rows if row.test.holds(seen))
            ruling = Ruling(row, (row.rule, *(rule for rule, test in row.also if test.holds(seen))))
            self._rulings[seen] = ruling
        return ruling

    def rows_among(self, states: frozenset[str]) -> list[Row]:
        """Those that can win when each edge is in one of these states. With none, there are no edges."""
        seens = (each for count in range(len(states)) for each in combinations(states, count + 1)) if states else [()]
        winning = {self.judge(frozenset(seen)).row.id for seen in seens}
        return [row for row in self.rows if row.id in winning]


@dataclass(frozen=True)
class RunIf:
    label: str
    meaning: str
    unmet: str | None
    """The state when the condition is not met; None if it cannot be."""
    table: Table
    disabled_when: Row | None
    """Judged when the run is created, with each parent either Disabled or Blocked."""

    @property
    def handles_failure(self) -> bool:
        """It runs after a failure and not after a plain success, so it is there for failures."""
        return self.runs_after(FAILED) and not self.runs_after(SUCCESS)

    @property
    def unmet_states(self) -> list[str]:
        """Those that its own rule, which its last row cites, can end a task in."""
        told = (row.verdict for row in self.table.rows if row.rule == self.table.rows[-1].rule)
        return [verdict for verdict in dict.fromkeys(told) if verdict not in (RUN, WAIT)]

    def verdict(self, *states: str) -> str:
        """With the parents in just these states."""
        return self.table.judge(frozenset(states)).row.verdict

    def runs_after(self, *states: str) -> bool:
        return self.verdict(*states) == RUN

    def verdict_on_first(self, state: str) -> str:
        """With one parent ended so, and others still going."""
        return self.verdict(state, BLOCKED)


@dataclass(frozen=True)
class StateName:
    label: str
    phrase: str
    """Follows a list of names in a sentence; `{was}` and `{is}` agree with the list."""
    spelt: str = ""
    """As the platform prints it, if that is not the state's own name."""


@dataclass(frozen=True)
class Operator:
    symbol: str
    numeric: bool
    true_when: tuple[int, ...]
    """The signs of left minus right that give the outcome true."""


@dataclass(frozen=True)
class Halt:
    """How everything ends when a whole run is stopped."""

    run: str
    running: str
    waiting: str
    """For a retry, or for resources."""
    blocked: str


@dataclass(frozen=True)
class Policies:
    """The rules that are named values, not rows."""

    operators: dict[str, Operator]
    cancel_run_stops_everything: bool
    switched_off_keeps_order: bool
    disabled_supplier_waits: bool
    bad_operand_outcome: str | None
    failed_condition_is_untaken: bool
    canceled_iteration_gives: str
    child_run_successes: frozenset[str]
    serverless_retries: int
    canceled_run: Halt
    timed_out_run: Halt
    cancel_gives: str
    timeout_gives: str
    timeouts_are_retried: bool
    """Whatever a task's Retry on timeout says."""
    interval_from_start: bool
    repaired: frozenset[str]
    """The states of the tasks that a repair starts from."""
    repairs_lone_task: bool
    repair_reaches_below: bool
    repair_repeats_whole_loop: bool
    unrun_tasks_notify: bool
    bad_reference_fails: bool
    job_parameter_wins: bool
    serial_loop_kinds: frozenset[str]
    job_nesting: int
    notifies: dict[str, tuple[str, str]]
    """For each ending, the notification that it fires and the rule that says so."""
    judges_in_rounds: bool = False
    """Within an instant, a task sees only the endings from before its own round of judging."""
    branch_keeps: str = "edges"
    """What a branch's choice spares: the chosen `edges`, the chosen `children`, or their `descendants` too."""
    branch_overrules: frozenset[str] = frozenset()
    """The states in which a child is skipped by a branch that passes it over, whatever its own condition said."""
    own_timeout_overrides: bool = False
    """The timeout of the whole run only fails the running tasks that have none. A finalizer and retries still come."""
    failure_outranks_cancel: bool = False
    """A run in which a task has failed is failed, even if the run is then canceled."""
    past_time_is_tomorrows: bool = False
    """Of a limit on completion time that has passed when the run starts."""
    null_when_gives: str = EXCLUDED
    broken_when_gives: str = FAILED


@dataclass(frozen=True)
class Limits:
    """Those that a platform lacks are 0."""

    key_pattern: str
    key_advice: str
    tasks: int
    job_parameter: int
    concurrent_runs: int
    task_value_bytes: int = 0
    sql_rows: int = 0
    concurrency: int = 0
    typed_inputs: int = 0
    typed_inputs_once: int = 0
    watched_tables: int = 0
    watched_jobs: int = 0
    least_trigger_wait: int = 0
    iterations: int = 0
    parameter_name: int = 0
    retries: int = 0
    """Where there is a most, retries cannot be unlimited."""
    graph_retries: int = 0
    edges_of_a_task: int = 0
    """Parents, and likewise children."""
    tasks_by: str = ""
    """Who limits the number of tasks, if it is not the platform."""
    key_as_stored: Callable[[str], str] = str
    """What becomes of a key that is typed."""


@dataclass(frozen=True)
class Rules:
    """Everything that Dagplay knows of how one platform behaves."""

    name: str
    """As a job's `platform` has it."""
    label: str
    words: Words
    features: frozenset[Feature]
    task_types: dict[str, TaskType]
    """The first is that of a new task."""
    defaults: Defaults
    grades: dict[Grade, str]
    """What each grade stands for here."""
    parent_states: tuple[str, ...]
    """Every way in which a condition can see a parent."""
    topics: tuple[Topic, ...]
    states: dict[str, StateName]
    failures: frozenset[str]
    run_if: dict[str, RunIf]
    default_run_if: str
    result: Table
    other_reasons: tuple[Reason, ...]
    policies: Policies
    scheduling: Scheduling
    limits: Limits
    other_readings: frozenset[str] = frozenset()
    """The Assumed rules that these tables read the other way."""
    per_parent_run_if: str = ""
    """The condition under which each edge lists the states that it allows, if there is one."""
    implied: dict[str, RunIf] = field(default_factory=dict)
    """Conditions that nobody chooses, but that a task's place or settings put it under."""
    implied_for: Callable[[Job], dict[str, str]] = lambda _: {}
    """The tasks of a job that are under one of those, each with its name."""
    mode_of: Callable[[Job], str] | None = None
    """The rule on the mode that a job is in, where there are modes."""
    refusals: Callable[[Job], list[tuple[str, str]]] = lambda _: []
    """What the platform would refuse in a job's shape that does not stop a simulation: each a task and a sentence."""
    covered_by: dict[str, str] = field(default_factory=dict)
    """Rules that the event loop cites, each with the one here that covers it."""
    with_none_disabled: dict[str, str] = field(default_factory=dict)
    """Rules on disabled tasks that rows cite, each with the one that accounts for the row in a run that has none."""

    def conditions(self, job: Job) -> dict[str, RunIf]:
        """What each task is judged by."""
        chosen = {key: self.run_if[task.run_if] for key, task in job.tasks.items()}
        return chosen | {key: self.implied[name] for key, name in self.implied_for(job).items()}

    def cited(self, rule_ids: tuple[str, ...]) -> tuple[str, ...]:
        return (
            tuple(dict.fromkeys(self.covered_by.get(rule, rule) for rule in rule_ids)) if self.covered_by else rule_ids
        )

    def spelt(self, state: str) -> str:
        return self.states[state].spelt or state

    def task_type(self, kind: str) -> TaskType:
        return self.task_types.get(kind) or task_type(kind)

    @property
    def task_limit(self) -> str:
        return f"{self.limits.tasks_by or self.label} allows {self.limits.tasks:,}"

    @cached_property
    def leaves_decide(self) -> bool:
        return any(leaf(FAILED) in row.about for row in self.result.rows)

    @cached_property
    def by_id(self) -> dict[str, Rule]:
        return {rule.id: rule for topic in self.topics for rule in topic.rules}

    def assumed(self, *, calendars: bool = False) -> list[str]:
        """The Assumed rules about one run, or else those about calendars."""
        topics = (topic for topic in self.topics if topic.is_about_calendars == calendars)
        return [rule.id for topic in topics for rule in topic.rules if rule.other_reading]

    @cached_property
    def reasons(self) -> dict[str, Reason]:
        conditions = (*self.run_if.values(), *self.implied.values())
        rows = [row for run_if in conditions for row in (*run_if.table.rows, run_if.disabled_when) if row]
        return {reason.id: reason for reason in (*rows, *self.result.rows, *self.other_reasons)}

    def grade(self, rule_ids: Iterable[str]) -> Grade:
        """A conclusion is as sure as the weakest rule under it."""
        return max((self.by_id[rule].grade for rule in rule_ids), default=Grade.RECORDED)
