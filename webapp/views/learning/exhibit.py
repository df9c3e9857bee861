"""A run as a small figure that plays, and explains itself, without asking the server again."""

from functools import cached_property

from markupsafe import Markup
from msgspec import Struct

from webapp.diagram.looks import Frames, Look
from webapp.diagram.marks import chain_marks
from webapp.diagram.picture import Picture, picture_of
from webapp.diagram.reel import reel_of
from webapp.engine.explain import Explanation, chain_back
from webapp.engine.wording import narrate
from webapp.formats.snapshot import Snapshot, linked
from webapp.learn.telling import impersonal
from webapp.learn.world import World
from webapp.model.job import Job
from webapp.model.states import GOING
from webapp.model.trace import Event, Notice, Received, Trace
from webapp.views.bench import stored_scenario
from webapp.views.chips import chips_of, struck_tasks

_ROOM = (720, 560)
_MOST_TELLINGS = 400
_MOST_TURNED = 60


def pictures_of(job: Job) -> tuple[Picture, Picture]:
    """For a wide screen, whichever way round shows it larger; and for a phone."""

    if len(job.tasks) > _MOST_TURNED:
        # It is scrolled whichever way it lies, and the workbench has already laid it out this way.
        return picture_of(job), picture_of(job)

    def scale(picture: Picture) -> float:
        return min(1, _ROOM[0] / picture.width, _ROOM[1] / picture.height)

    return max(picture_of(job), picture_of(job, top_down=True), key=scale), picture_of(job, True, compact=True)


def world_of(snapshot: Snapshot, scenario: str, trace: Trace | None = None) -> World:
    """Somebody else chose what goes wrong in it, so its sentences do not say "you"."""
    job, scripted = linked(snapshot), stored_scenario(scenario)
    return World(job, scripted, impersonal(job.platform, frozenset(scripted.other_readings)), trace=trace)


class Telling(Struct, frozen=True):
    """Why a task, or the run, is as it is from one step on."""

    step: int
    why: Explanation
    marks: dict[str, str]
    received: tuple[Received, ...]


class Exhibit:
    def __init__(self, world: World, task: str | None = None, step: int | None = None) -> None:
        self.world, self.task, self.rules = world, task, world.rules
        self.last = world.history.last
        self.step = self.last if step is None else max(0, min(step, self.last))
        self.pictures = pictures_of(world.job)
        # Nothing was injected into a real run; its scenario is only where a what-if starts.
        self.chips = [] if world.trace.origin else chips_of(world.scenario, world.job, world.rules, world.trace)
        self.injected = struck_tasks(self.chips)
        self._frames = Frames(world.trace, min(self.pictures, key=lambda picture: picture.room), world.rules)

    @cached_property
    def looks(self) -> dict[str, Look]:
        return self._frames.at(self.step)

    def narration(self, step: int) -> str:
        return "".join(narrate(self.world.events, step, self.rules))

    def reel(self) -> Markup:
        return reel_of(self._frames, self.world.events, self.narration)

    @property
    def notices(self) -> list[tuple[Notice, Event]]:
        return [(notice, self.world.events[notice.step]) for notice in self.world.trace.notices[:20]]

    def tellings(self, key: str | None) -> list[Telling]:
        world, history = self.world, self.world.history
        steps = set(history.steps(key, self.last))
        if key and self.last < _MOST_TELLINGS:
            # What a Blocked task waits for changes as each parent ends.
            ends = (step for parent in world.job.parents[key] for step in history.steps(parent, self.last))
            steps.update(step for step in ends if world.events[step].state not in GOING)
        tellings: list[Telling] = []
        for step in sorted(steps):
            why = world.explain(key, step)
            if not tellings or why != tellings[-1].why:
                chain = chain_back(history, why.steps)
                marks = chain_marks(chain, world.events, world.job, self.rules, cards=bool(key))
                received = world.events[why.steps[0]].received if why.steps else ()
                tellings.append(Telling(step, why, marks, received))
        return tellings
