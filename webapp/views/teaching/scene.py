"""The teacher's diagram at one step, with nothing of what comes after."""

from webapp.diagram.looks import Frames
from webapp.engine.recorded.sentences import without_messages
from webapp.engine.wording import narrate
from webapp.model.states import BLOCKED
from webapp.store.classes import Scene
from webapp.views.chips import pass_chips, struck_tasks
from webapp.views.learning.exhibit import pictures_of, world_of


class Still:
    def __init__(self, scene: Scene) -> None:
        # Anyone who can read the class's code sees this, so a real run is as quiet as in a share link.
        trace = without_messages(scene.trace) if scene.trace else None
        self._world = world = world_of(scene.snapshot, scene.scenario, trace)
        self.name, self.last = world.job.name, world.history.last
        self.step = min(scene.step, self.last)
        self.is_real = bool(world.trace.origin)
        self.pictures = pictures_of(world.job)
        narrowest = min(self.pictures, key=lambda picture: picture.room)
        self.looks = Frames(world.trace, narrowest, world.rules).at(self.step)
        self.injected = set() if self.is_real else struck_tasks(pass_chips(world.scenario))
        self.time = world.events[self.step].time
        self.sentence = narrate(world.events, self.step, world.rules)
        self.task = world.events[self.step].task if not world.events[self.step].scope else None

    @property
    def blocked(self) -> list[str]:
        return [key for key, state in self._world.states_at(self.step).items() if state == BLOCKED]
