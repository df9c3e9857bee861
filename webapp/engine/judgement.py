"""Putting states to the rule tables, for a simulated run and a recorded one alike."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from operator import attrgetter

from webapp.engine.rules import Row, Rules, Ruling, Table, last, leaf
from webapp.model.graph import reachable
from webapp.model.job import Dependency, Job
from webapp.model.states import ALLOWED, DESELECTED, EXCLUDED, NOT_ALLOWED, SWITCHED_OFF, UNTAKEN
from webapp.model.trace import Cause, Event

Edge = tuple[str, str | None, Dependency]
"""A parent's state and outcome, and the dependency on it."""
_BY_STEP = attrgetter("step", "seen_as")


def seen_as(edge: Edge, rules: Rules, untaken: bool | None = None) -> str:
    """Where a branch decides by task, one that it passes over sees it as untaken, whatever this says."""
    state, outcome, dependency = edge
    if dependency.states:
        return ALLOWED if state in dependency.states else NOT_ALLOWED
    if dependency.outcome is None or rules.policies.branch_keeps != "edges":
        return state
    if outcome is not None:
        return state if outcome == dependency.outcome else UNTAKEN
    if untaken is None:
        untaken = rules.policies.failed_condition_is_untaken
    return UNTAKEN if untaken and _gave_no_outcome(state, rules) else state


def is_untaken(ending: Event, child: str, on: Dependency) -> bool:
    """Whether the branch that ended in this step did not take this edge."""
    if "passed_over" in ending.facts:
        return child in ending.facts["passed_over"]
    return bool(on.outcome and ending.facts.get("outcome", on.outcome) != on.outcome)


def _gave_no_outcome(state: str, rules: Rules) -> bool:
    """A Disabled If/else does not count: what it does to its children is settled before the run."""
    return state in rules.failures or state in (EXCLUDED, DESELECTED)


def rests_on_failed_condition(table: Table, edges: Sequence[Edge], rules: Rules) -> bool:
    """Whether it matters that an If/else without an outcome is seen in its own state, and not as untaken."""
    if not any(on.outcome and _gave_no_outcome(state, rules) for state, _, on in edges):
        return False
    readings = (frozenset(seen_as(edge, rules, untaken) for edge in edges) for untaken in (False, True))
    return len({table.judge(seen).row.verdict for seen in readings}) > 1


def named_by(row: Row, seen: Iterable[Cause]) -> tuple[Cause, ...]:
    """The parents that the row's sentence tells of."""
    return _in_order(cause for cause in seen if not row.about or cause.seen_as in row.about)


def judge_result(job: Job, rules: Rules, endings: Mapping[str, Cause]) -> tuple[Ruling, tuple[Cause, ...], list[str]]:
    """The ruling on a run whose tasks have ended so, the endings that decided it, and its leaves."""
    states = {key: ending.seen_as for key, ending in endings.items()}
    leaves = leaf_roles(job, {key for key, state in states.items() if state in SWITCHED_OFF})
    roles = {key: (state, leaves[key](state)) if key in leaves else (state,) for key, state in states.items()}
    ruling = rules.result.judge(frozenset(role for pair in roles.values() for role in pair))
    about = set(ruling.row.about)
    causes = _in_order(endings[key] for key, pair in roles.items() if about.intersection(pair))
    return ruling, causes, sorted(leaves)


def leaf_roles(job: Job, switched_off: Container[str]) -> dict[str, Callable[[str], str]]:
    """The tasks that are leaves, each with how the result's rows see its state."""
    leaves: dict[str, Callable[[str], str]] = {key: leaf for key in job.tasks if not job.children[key]}
    if len(taking_part := [key for key in job.tasks if key not in switched_off]) == len(job.tasks):
        return leaves
    above_one = reachable((parent for key in taking_part for parent in job.parents[key]), job.parents)
    return {key: last for key in taking_part if key not in above_one} | leaves


def _in_order(causes: Iterable[Cause]) -> tuple[Cause, ...]:
    return tuple(sorted(causes, key=_BY_STEP))
