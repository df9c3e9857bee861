"""What the findings about behaviour have in common. Each is decided over every run, and shown by the smallest."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from webapp.check.behaviour import Behaviour
from webapp.check.circuit import FALSE
from webapp.check.finding import Finding, Fix, found, say, some
from webapp.check.stopping import stopped_by_failure
from webapp.check.witness import Witness, Witnesses
from webapp.model.graph import reachable
from webapp.model.job import Task
from webapp.model.states import UNTAKEN
from webapp.model.when import RETURN_VALUE, Call


class Survey:
    def __init__(self, behaviour: Behaviour) -> None:
        self.behaviour, self.witnesses = behaviour, Witnesses(behaviour)
        self.smallest = self.witnesses.smallest
        self.job, self.circuit, self.rules = behaviour.job, behaviour.circuit, behaviour.rules
        self._position = {key: n for n, key in enumerate(behaviour.order)}

    @cached_property
    def live(self) -> list[Task]:
        """The tasks that can start."""
        return [self.job.tasks[key] for key in self.circuit.possible(self.behaviour.started)]

    @cached_property
    def stopped(self) -> dict[str, int]:
        return stopped_by_failure(self.behaviour)

    @property
    def has_room(self) -> bool:
        """Whether a fix may add a task."""
        return len(self.job.tasks) < self.rules.limits.tasks

    def in_order(self, keys: Iterable[str]) -> list[str]:
        return sorted(keys, key=self._position.__getitem__)

    def label(self, task: Task) -> str:
        return self.rules.run_if[task.run_if].label

    def state(self, state: str) -> str:
        return self.rules.states[state].label

    @property
    def branches_by_edge(self) -> bool:
        """Otherwise a branch passes over whole tasks, whatever their conditions and other parents."""
        return self.rules.policies.branch_keeps == "edges"

    def below(self, key: str) -> list[str]:
        return self.in_order(reachable(self.job.children[key], self.job.children))

    def depending_on(self, key: str, parents: list[str]) -> Fix | None:
        """None if the platform would refuse the edges, or they would change more than what the task waits for."""
        job, task, most = self.job, self.job.tasks[key], self.rules.limits.edges_of_a_task
        counts = (len(task.depends_on) + len(parents), *(len(job.children[each]) + 1 for each in parents))
        if (
            not parents
            or (most and max(counts) > most)
            or task.run_if == self.rules.per_parent_run_if
            or (task.when and Call(RETURN_VALUE) in task.when.calls)
            or any(job.tasks[each].is_branch or job.tasks[each].finalizer for each in parents)
        ):
            return None
        return Fix(say("Make it depend on {keys} too", keys=some(parents)), "add_parents", (key, parents))

    def topmost(self, keys: set[str]) -> Iterator[tuple[Task, list[str]]]:
        """Each that has none of the others above it, with those below it."""
        children = self.job.children
        below_one = reachable((child for key in keys for child in children[key]), children)
        for key in self.in_order(keys - below_one):
            yield self.job.tasks[key], self.in_order(keys & reachable(children[key], children))

    def counts_as_failed(self, key: str) -> int:
        return self.behaviour.is_in(key, *sorted(self.rules.failures))

    def sees(self, key: str, state: str) -> int:
        return self.circuit.any(literal for _, each, literal in self.behaviour.edges[key] if each == state)

    def is_passed_over(self, key: str) -> int:
        return FALSE if self.branches_by_edge else self.sees(key, UNTAKEN)

    def watching(self, keys: list[str], likely: set[str], given: int) -> list[str]:
        """Tasks of which one counts as failed whenever any of `keys` fails: the likely ones, and what they miss."""
        likely = likely - self.behaviour.selection.absent.keys()
        unseen = -self.circuit.any(map(self.counts_as_failed, self.in_order(likely)))
        missed = self.circuit.possible({key: self.behaviour.failed(key) for key in keys}, given, unseen)
        return self.in_order(likely | missed)


def shown_by(witness: Witness, rule: str, task: str | None, message: str, **more: Any) -> Finding | None:
    """None if no scenario shows it."""
    if witness.is_doubtful:
        return None
    if not witness.replays:
        message += " The replay goes another way, because the job's timeout or endless retries get in first."
    more.setdefault("subject", task)
    return found(rule, task, message, scenario=witness.scenario, **more)
