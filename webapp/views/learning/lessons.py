"""The lessons, each with a run to poke at. What was poked lives in the address."""

from functools import cache

from flask import Blueprint, abort, render_template, request, url_for
from msgspec.structs import replace
from werkzeug.wrappers import Response

from webapp.diagram.looks import Frames, Look
from webapp.diagram.picture import Picture, picture_of
from webapp.formats.scenarios import scenario_text
from webapp.formats.snapshot import Snapshot, linked, with_run_if
from webapp.learn.lessons import Lesson, lessons
from webapp.learn.sketch import calendar_in
from webapp.learn.world import World
from webapp.model.scenario import UNSCRIPTED, Scenario
from webapp.views.learning.designer import open_lesson
from webapp.views.learning.exhibit import Exhibit, world_of
from webapp.views.learning.learner import current_progress
from webapp.views.view import read_view

blueprint = Blueprint("lessons", __name__)


class Lab:
    """One of a lesson's experiments, or what the learner has made of it."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        query, view = request.args, read_view(request.args)
        self.number: int | None = None
        self.snapshot: Snapshot = lesson.snapshot
        self.plan = ""
        if "scenario" in query:
            self.scenario, task = view.scenario, view.task
            self.run_if = dict(entry.rpartition(":")[::2] for entry in query.getlist("run_if"))
        else:
            self.number = max(0, min(query.get("try", 0, type=int), len(lesson.experiments) - 1))
            experiment = lesson.experiments[self.number]
            self.scenario, task, self.run_if = experiment.scenario, experiment.task, experiment.run_if
            self.snapshot = experiment.snapshot or lesson.snapshot
            self.plan = experiment.plan
        self.calendar = calendar_in(self.snapshot, self.plan)
        for key, run_if in self.run_if.items():
            self.snapshot = with_run_if(self.snapshot, key, run_if)
        self.job = linked(self.snapshot)
        self.exhibit = Exhibit(
            world_of(self.snapshot, scenario_text(self.scenario)), task if task in self.job.tasks else None
        )

    def url(self, task: str | None, scenario: Scenario | None = None, to: str = ".lesson") -> str:
        if self.calendar:
            return url_for(to, name=self._lesson.id) + f"?try={self.number}"
        return url_for(
            to,
            name=self._lesson.id,
            scenario=scenario_text(self.scenario if scenario is None else scenario),
            run_if=[f"{key}:{value}" for key, value in self.run_if.items()],
            task=task,
        )

    def does(self, key: str, attempt: str) -> bool:
        return self.scenario.tasks.get(key, UNSCRIPTED).attempts == (attempt,)

    def toggled(self, key: str, attempt: str) -> Scenario:
        attempts = () if self.does(key, attempt) else (attempt,)
        scripts = self.scenario.tasks | {key: replace(self.scenario.tasks.get(key, UNSCRIPTED), attempts=attempts)}
        return replace(self.scenario, tasks={name: script for name, script in scripts.items() if script != UNSCRIPTED})

    def toggled_disabled(self, key: str) -> Scenario:
        return replace(self.scenario, disable=tuple(sorted(set(self.scenario.disable) ^ {key})))


@cache
def _thumbnail(name: str) -> tuple[Picture, dict[str, Look]]:
    lesson = lessons()[name]
    plain = [each.scenario for each in lesson.experiments if not each.run_if] or [Scenario()]
    worlds = [World(linked(lesson.snapshot), scenario) for scenario in plain]
    world = max(worlds, key=lambda world: len(set(world.states.values())))
    picture = picture_of(world.job)
    return picture, Frames(world.trace, picture, world.rules).at(world.history.last)


def _named(name: str) -> Lesson:
    return lessons().get(name) or abort(404, "There is no such lesson.")


@blueprint.get("/learn")
def page() -> str:
    progress, finished = current_progress(), lessons().get(request.args.get("finished", ""))
    finished = finished if finished and all(progress.passed(finished)) else None
    unfinished = [lesson for lesson in lessons().values() if not all(progress.passed(lesson))]
    later = [lesson for lesson in unfinished if finished and lesson.number > finished.number]
    return render_template(
        "learn/lessons.html",
        lessons=lessons(),
        progress=progress,
        thumbnail_of=_thumbnail,
        finished=finished,
        done=len(lessons()) - len(unfinished),
        up_next=next(iter(later + unfinished), None),
    )


@blueprint.get("/learn/<name>")
def lesson(name: str) -> str:
    shown, ordered = _named(name), list(lessons().values())
    lab = Lab(shown)
    return render_template(
        "learn/lesson.html",
        lesson=shown,
        lab=lab,
        rules=lab.exhibit.rules,
        passed=current_progress().passed(shown),
        count=len(ordered),
        before=ordered[shown.number - 2] if shown.number > 1 else None,
        after=next(iter(ordered[shown.number :]), None),
    )


@blueprint.post("/learn/<name>/design")
def design(name: str) -> Response:
    lab = Lab(_named(name))
    return open_lesson(lab.snapshot, lab.scenario, lab.exhibit.task, lab.plan)
