"""What an answer earns: the verdict, the mistake by name, and the replay that shows the cause."""

from functools import cached_property

from webapp.diagram.picture import card_id
from webapp.learn.lessons import Lesson
from webapp.learn.platforms import belief_behind, syllabus_of
from webapp.learn.question import Answer, Option, Question
from webapp.learn.sketch import calendar_in
from webapp.learn.telling import fates
from webapp.model.calendar import Calendar
from webapp.model.states import BLOCKED
from webapp.views.learning.exhibit import Exhibit, world_of


def lesson_on(rule: str, platform: str) -> Lesson | None:
    return next((lesson for lesson in syllabus_of(platform).lessons().values() if rule in lesson.rules), None)


class Feedback:
    def __init__(self, question: Question, given: Answer | None, show_right: bool = False) -> None:
        """`given` is None for a question that was left out of a test."""
        self._question, self.given = question, given
        self.is_right = given == question.answer
        self.mistake = question.mistake(given) if given else None
        self.belief = belief_behind(question, given)
        self.rule = question.rule
        """The one to teach: in a matching question, that of the first row that is wrong."""
        if question.form == "match" and given and not self.is_right:
            self.rule = next(
                rule for rule, own, right in zip(question.rules, given, question.answer, strict=True) if own != right
            )
        self.lesson = lesson_on(self.belief.rule if self.belief else self.rule, question.platform)
        self.has_own_run = bool(self.mistake and self.mistake.snapshot)
        """The wrong answer can itself be replayed."""
        self.shows_own_run = self.has_own_run and not show_right

    @property
    def rows(self) -> list[tuple[str, Option | None, Option]]:
        """For an answer of several parts: each part, what was given for it, and what is right."""
        question = self._question
        labels = question.items or [str(n) for n in range(1, len(question.answer) + 1)]
        return [
            (label, question.options[self.given[n]] if self.given else None, question.options[right])
            for n, (label, right) in enumerate(zip(labels, question.answer, strict=True))
        ]

    @cached_property
    def mispainted(self) -> list[str]:
        return [key for key, given, right in self.rows if given != right] if self._question.form == "paint" else []

    @property
    def explanation(self) -> tuple[str, ...]:
        """A painting explains only its puzzling tasks, and the learner may have slipped on a plain one."""
        told = self._question.explanation
        slips = fates(self.exhibit.world, self.mispainted) if self.mispainted else ()
        return *(line for line in slips if line not in told), *told

    @property
    def marks(self) -> dict[str, str]:
        return {card_id(key): " differs" for key in self.mispainted}

    @cached_property
    def calendar(self) -> Calendar | None:
        return calendar_in(self._question.snapshot, self._question.plan)

    @cached_property
    def exhibit(self) -> Exhibit:
        question = self._question
        run = self.mistake if self.mistake and self.shows_own_run else question
        world = world_of(run.snapshot, run.scenario)
        task, step = question.task or next(iter(self.mispainted), None), None
        if question.kind in ("next", "starts-now") and question.pause is not None:
            # The answer is what happens in the instant of the pause, or else in that of the task's next step.
            own = [later for later in world.history.steps(task, world.history.last) if later > question.pause]
            time = world.events[question.pause].time
            if task and own and question.options[question.answer[0]].state != BLOCKED:
                time = world.events[own[0]].time
            step = world.end_of_instant(time)
        return Exhibit(world, task, step)

    @property
    def plays_from(self) -> int:
        pause = self._question.pause or 0
        return pause if pause < self.exhibit.step else 0
