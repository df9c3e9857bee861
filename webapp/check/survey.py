"""What the findings about behaviour have in common. Each is decided over every run, and shown by the smallest."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from webapp.check.behaviour import Behaviour
from webapp.check.finding import Finding, found
from webapp.check.witness import Witness, Witnesses
from webapp.model.graph import reachable
from webapp.model.job import Task

ALL_DONE, ANY_FAILED, ANY_SUCCEEDED = "ALL_DONE", "AT_LEAST_ONE_FAILED", "AT_LEAST_ONE_SUCCESS"


class Survey:
    def __init__(self, behaviour: Behaviour) -> None:
        self.behaviour, self.smallest = behaviour, Witnesses(behaviour).smallest
        self.job, self.circuit, self.rules = behaviour.job, behaviour.circuit, behaviour.rules
        self._position = {key: n for n, key in enumerate(behaviour.order)}

    @cached_property
    def live(self) -> list[Task]:
        """The tasks that can start."""
        return [self.job.tasks[key] for key in self.circuit.examples(self.behaviour.started)]

    @property
    def has_room(self) -> bool:
        """Whether a fix may add a task."""
        return len(self.job.tasks) < self.rules.limits.tasks

    def in_order(self, keys: Iterable[str]) -> list[str]:
        return sorted(keys, key=self._position.__getitem__)

    def label(self, task: Task) -> str:
        return self.rules.run_if[task.run_if].label

    def topmost(self, keys: set[str]) -> Iterator[tuple[Task, list[str]]]:
        """Each that has none of the others above it, with those below it."""
        children = self.job.children
        below_one = reachable((child for key in keys for child in children[key]), children)
        for key in self.in_order(keys - below_one):
            yield self.job.tasks[key], self.in_order(keys & reachable(children[key], children))

    def counts_as_failed(self, key: str) -> int:
        return self.behaviour.is_in(key, *sorted(self.rules.failures))

    def watching(self, keys: list[str], likely: set[str], given: int) -> list[str]:
        """Tasks of which one counts as failed whenever any of `keys` fails: the likely ones, and what they miss."""
        likely = likely - self.behaviour.selection.absent.keys()
        unseen = -self.circuit.any(map(self.counts_as_failed, self.in_order(likely)))
        missed = self.circuit.examples({key: self.behaviour.failed(key) for key in keys}, given, unseen)
        return self.in_order(likely | missed.keys())


def shown_by(witness: Witness, rule: str, task: str | None, message: str, **more: Any) -> Finding:
    if not witness.replays:
        message += " The replay goes another way, because the job's timeout or endless retries get in first."
    more.setdefault("subject", task)
    return found(rule, task, message, scenario=witness.scenario, **more)
