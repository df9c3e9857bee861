"""What a presentation shows: runs to step through, and questions for a show of hands."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from webapp.diagram.picture import Picture, picture_of
from webapp.engine.wording import Sentence, narrate
from webapp.formats.scenarios import scenario_text
from webapp.formats.snapshot import Snapshot, with_run_if
from webapp.learn.from_replay import question_at
from webapp.learn.generator import generate, question_id
from webapp.learn.lessons import Checkpoint, Experiment, Lesson
from webapp.learn.question import Question
from webapp.learn.telling import is_routine
from webapp.learn.world import World
from webapp.model.errors import BadInputError
from webapp.model.scenario import Scenario
from webapp.model.states import QUEUED, RUNNING, SUCCESS
from webapp.model.trace import Event, Trace
from webapp.views.bench import Bench, stored_scenario
from webapp.views.chips import Chip, pass_chips, struck_tasks
from webapp.views.learning.exhibit import Exhibit, world_of
from webapp.views.playback import Playback

_MOST_CARDS_DRAWN_TWICE = 24
_MOST_STEPS_ONE_BY_ONE = 100
_MOST_QUESTIONS_PACKED = 80
_SEEDS_FOR_A_CHECKPOINT = 40


class Cue(Struct, frozen=True):
    """One step, as it is told to a room."""

    event: Event
    sentence: Sentence
    card: str
    routine: bool


class Asked(Struct, frozen=True):
    question: Question
    step: int
    """The step that the run shows meanwhile."""


class RunSlide:
    def __init__(
        self, snapshot: Snapshot, scenario: Scenario, trace: Trace | None = None, steps: range | None = None
    ) -> None:
        """`steps` are those of the trace that it shows, if not all."""
        self._snapshot, self._scenario = snapshot, scenario
        self.world = world_of(snapshot, scenario_text(scenario), trace)
        self.steps = steps or range(len(self.world.events))
        self.pace = "step" if len(self.steps) <= _MOST_STEPS_ONE_BY_ONE else "key"

    @cached_property
    def exhibit(self) -> Exhibit:
        return Exhibit(self.world, step=self.steps[0])

    @property
    def pictures(self) -> tuple[Picture, ...]:
        """Both ways round, for the browser to take the one that it can show larger."""
        job = self.world.job
        if len(job.tasks) > _MOST_CARDS_DRAWN_TWICE:
            return self.exhibit.pictures[:1]
        return picture_of(job), picture_of(job, top_down=True)

    @cached_property
    def chips(self) -> list[Chip]:
        # A chip that has met the trace would say whether its fault ever comes about.
        unjudged = list(pass_chips(self._scenario))
        return [*unjudged, *self.exhibit.chips[len(unjudged) :]] if self.exhibit.chips else []

    @property
    def injected(self) -> set[str]:
        return struck_tasks(self.chips)

    def cue(self, step: int) -> Cue:
        event = self.world.events[step]
        card = str(event.scope[0]) if event.scope else event.task or ""
        return Cue(event, narrate(self.world.events, step, self.world.rules), card, self._is_routine(step))

    def _is_routine(self, step: int) -> bool:
        event = self.world.events[step]
        if event.expected or event.attempt > 1 or "outcome" in event.facts or step in self.world.history.notices:
            return False
        if event.scope or event.iteration is not None:
            return event.state in (QUEUED, RUNNING, SUCCESS)
        if event.task is None:
            return False
        return is_routine(self.world, event.task, step) if event.opens else event.state == SUCCESS

    def ask(self, step: int, task: str | None = None) -> Asked:
        step = max(self.steps[0], min(step, self.steps[-1]))
        scenario, twin = self._simulated(step)
        question = question_at(self._snapshot, scenario, twin, task)
        if question.pause == twin:
            return Asked(question, step)
        if question.pause and twin != step:
            raise BadInputError("No fair question can be made at this step of a recorded run. Try an earlier one.")
        # The result can be guessed at from where the run stands, until it is on the screen.
        undecided = question.kind == "result" and step < self.world.history.last and not self.world.events[-1].repair
        return Asked(question, step if undecided else question.pause or 0)

    def _simulated(self, step: int) -> tuple[Scenario, int]:
        """Questions are made by simulating, so a recorded run needs a simulated twin that goes as it went."""
        kept = self.world
        if _course(World(kept.job, self._scenario)) == _course(kept):
            return self._scenario, step
        if kept.events[step].repair:
            raise BadInputError("This repair cannot be simulated as it went, so no question can be made from it.")
        twin = World(kept.job, replace(self._scenario, repairs=()))
        end = kept.history.trace.end_of(0)
        if (twin.states, twin.result) != (kept.states_at(end), kept.events[end].state):
            raise BadInputError("This run did not end as the rules say, so a question about it would not be fair.")
        if step == end:
            return twin.scenario, twin.history.last
        states = kept.states_at(step)
        for candidate in range(twin.history.last):
            if all(twin.history.state(key, candidate) == state for key, state in states.items()):
                return twin.scenario, candidate
        raise BadInputError("No fair question can be made at this step of a recorded run. Try the next one.")

    def packed_questions(self) -> Iterator[tuple[int, Asked]]:
        """For a file, which has no server to ask. Those of a long run would take too long to make."""
        if len(self.steps) <= _MOST_QUESTIONS_PACKED and len(self.world.job.tasks) <= _MOST_CARDS_DRAWN_TWICE:
            for step in self.steps:
                with suppress(BadInputError):
                    yield step, self.ask(step)


def _course(world: World) -> list[tuple[object, ...]]:
    return [(event.time, event.scope, event.task, event.iteration, event.state) for event in world.events]


def slides_of(bench: Bench) -> list[RunSlide]:
    """One, unless the job's settings were changed for a repair: then each edition has its own diagram."""
    playback = Playback(bench)
    scenario = stored_scenario(bench.run.record.scenario) if bench.run else playback.scenario

    def edition(step: int) -> Snapshot:
        return playback.passes[min(playback.events[step].repair, len(playback.passes) - 1)]

    stretches = ((snapshot, list(steps)) for snapshot, steps in groupby(range(playback.last + 1), edition))
    return [
        RunSlide(snapshot, scenario, playback.history.trace, range(steps[0], steps[-1] + 1))
        for snapshot, steps in stretches
    ]


def experiment_slide(lesson: Lesson, experiment: Experiment) -> RunSlide:
    snapshot = lesson.snapshot
    for key, run_if in experiment.run_if.items():
        snapshot = with_run_if(snapshot, key, run_if)
    return RunSlide(snapshot, experiment.scenario)


def for_hands(checkpoint: Checkpoint, variant: int) -> Question:
    """Hands can show only one choice, so painting, matching and ordering give way to another kind on the same point."""
    kind, first = checkpoint.kind, variant * _SEEDS_FOR_A_CHECKPOINT
    for seed in range(first, first + _SEEDS_FOR_A_CHECKPOINT):
        with suppress(BadInputError):
            question = generate(question_id(checkpoint.level, seed, checkpoint.focus, kind))
            if question.form == "choice":
                return question
            kind = ""
    raise BadInputError("No question for a show of hands could be found. Try other questions.")
