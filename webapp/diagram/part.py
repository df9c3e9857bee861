"""The part of a job that is drawn: all of it, or one task with what lies upstream or downstream of it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from webapp.diagram.picture import card_id
from webapp.model.graph import Neighbours
from webapp.model.job import Job, Task

Side = Literal["up", "down", "both"]

MOST_AT_A_GLANCE = 12
"""A job of no more tasks than this is offered nothing to narrow it down with."""


class Part(Struct, frozen=True):
    job: Job
    """The tasks to draw, with only the edges between them. It is not a job to simulate."""
    hidden: tuple[str, ...] = ()
    guest: str | None = None
    """The selected task, if it is drawn only because it is selected."""

    @property
    def token(self) -> str:
        """Differs when a change of selection alone calls for another drawing."""
        return card_id(self.guest) if self.guest else ""

    @property
    def crowded(self) -> bool:
        return len(self.job.tasks) + len(self.hidden) > MOST_AT_A_GLANCE


def part_of(job: Job, around: str | None, side: Side, levels: int = 0, selected: str | None = None) -> Part:
    """`levels` is how many edges to follow from `around`, and 0 is all."""
    if around is None or around not in job.tasks:
        return Part(job)
    ways = {"up": [job.parents], "down": [job.children], "both": [job.parents, job.children]}[side]
    kept = {key for way in ways for key in _within(around, way, levels or len(job.tasks))}
    selected = job.loops.get(selected or "", selected)
    guest = selected if selected in job.tasks and selected not in kept else None
    if guest:
        kept.add(guest)
    drawn = Job(job.name, tasks_among(job, kept), platform=job.platform)
    return Part(drawn, tuple(key for key in job.tasks if key not in kept), guest)


def tasks_among(job: Job, keys: set[str]) -> dict[str, Task]:
    """With only the edges between them."""
    return {
        key: replace(task, depends_on=tuple(on for on in task.depends_on if on.task_key in keys))
        for key, task in job.tasks.items()
        if key in keys
    }


def _within(start: str, neighbours: Neighbours, levels: int) -> set[str]:
    found, frontier = {start}, {start}
    while frontier and levels > 0:
        frontier = {other for key in frontier for other in neighbours[key]} - found
        found |= frontier
        levels -= 1
    return found
