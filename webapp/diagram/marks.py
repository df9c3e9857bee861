"""Lighting the way back from a state to what set it off."""

from collections.abc import Sequence

from webapp.diagram.picture import card_id, edge_id
from webapp.engine.explain import Chain
from webapp.engine.rules import Rules
from webapp.model.job import Job
from webapp.model.scenario import Scope
from webapp.model.trace import Event


def chain_marks(
    chain: Chain, events: Sequence[Event], job: Job, rules: Rules, scope: Scope = (), *, cards: bool = True
) -> dict[str, str]:
    """Classes, by element. `job` is the job that runs in `scope`."""
    marks: dict[str, str] = {}
    for cause, effect in ((events[earlier], events[later]) for earlier, later in chain.links):
        if cause.scope == effect.scope == scope and cause.task and effect.task:
            tone = " lit" if cause.state in rules.failures else " lit calm"
            for on in job.tasks[effect.task].depends_on:
                if on.task_key == cause.task:
                    marks[edge_id(cause.task, effect.task, on.outcome)] = tone
            marks[card_id(cause.task)] = tone if cards else ""
    return marks
