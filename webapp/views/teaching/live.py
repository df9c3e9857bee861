"""The teacher's side of a live class. Its page is made to be projected, so it shows no answer before the reveal."""

import secrets
from collections.abc import Callable, Mapping
from random import Random

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from webapp.engine.platforms import DEFAULT_PLATFORM, PLATFORMS
from webapp.formats.exporting import slug
from webapp.formats.scenarios import scenario_text
from webapp.learn.from_replay import question_at
from webapp.learn.generator import LEVELS
from webapp.learn.lessons import lessons
from webapp.learn.results import Results, mark_of, results_csv
from webapp.learn.sets import LONGEST_TITLE, ready_sets
from webapp.learn.spread import Spread
from webapp.learn.tracks import fresh_question
from webapp.model.errors import BadInputError
from webapp.store.classes import Classroom, ClassStore, Phase, Round, Scene
from webapp.views.access import apply_limits, light
from webapp.views.bench import Bench, stored_scenario
from webapp.views.learning.feedback import Feedback
from webapp.views.learning.posing import Pose
from webapp.views.loading import job_store
from webapp.views.navigation import download, go_to
from webapp.views.playback import Playback
from webapp.views.teaching.lineup import Lineup, lineups
from webapp.views.teaching.scene import Still
from webapp.views.teaching.shelf import handout_store, sets_at_hand, usable_set

blueprint = Blueprint("teach", __name__)

_UNTITLED = "Live class"

Form = Mapping[str, str]
Action = Callable[[Classroom, Form], None]


def _store() -> ClassStore:
    return ClassStore(job_store())


def _load(class_id: str) -> Classroom:
    return next(iter(_store().listing(class_id)), None) or abort(404, "There is no such class here.")


def _round(room: Classroom) -> Round | None:
    return _store().rounds(room.id, room.round)[0] if room.round else None


@blueprint.get("/teach")
def page() -> str:
    return render_template(
        "teach/page.html",
        classes=_store().listing(),
        sets=sets_at_hand(),
        ready=ready_sets(),
        handouts=handout_store().listing(),
        lessons=lessons(),
    )


@blueprint.post("/classes")
def start() -> Response:
    """Nothing is asked yet, even of a set, since the students have still to join."""
    set_id = request.form.get("set") or None
    title = usable_set(set_id).title if set_id else " ".join(request.form.get("title", "").split())[:LONGEST_TITLE]
    return go_to(url_for(".console", class_id=_store().going_or_new(title or _UNTITLED), set=set_id))


@blueprint.post("/jobs/<job_id>/replay/class")
@blueprint.post("/jobs/<job_id>/runs/<run_id>/class")
def show_replay(job_id: str, run_id: str | None = None) -> Response:
    shown = Playback(Bench(job_id, "replay", run_id))
    # A finished run would leave nothing to predict.
    step = 0 if shown.step == shown.last else shown.step
    scene = Scene(shown.passes[-1], scenario_text(shown.scenario), step, shown.history.trace if run_id else None)
    class_id = _store().going_or_new(shown.outermost.name or _UNTITLED)
    _store().show(class_id, scene)
    return go_to(url_for(".console", class_id=class_id))


@blueprint.get("/classes/<class_id>")
@light
def console(class_id: str) -> Response | str:
    room, store = _load(class_id), _store()
    if room.code is None:
        return go_to(url_for(".results", class_id=class_id))
    asked, scene = _round(room), store.scene(class_id)
    earlier = store.rounds(class_id, asked.repeats)[0] if asked and asked.repeats else None
    sets = lineups(sets_at_hand(), store.sources(class_id))
    current = next((each for each in sets.values() if asked and each.gave(asked.source)), None)
    brought = sets.get(request.args.get("set", ""))
    return render_template(
        "teach/console.html",
        room=room,
        people=store.participants(class_id),
        round=asked,
        spread=Spread(asked.question, list(asked.given.values())) if asked else None,
        earlier=Spread(earlier.question, list(earlier.given.values())) if earlier else None,
        pose=Pose(asked.question, still=True) if asked and asked.phase != Phase.REVEALED else None,
        feedback=Feedback(asked.question, asked.question.answer) if asked and asked.phase == Phase.REVEALED else None,
        has_scene=scene is not None,
        still=Still(scene) if scene and not asked else None,
        sets=sets,
        current=current,
        onward=brought if brought and not brought.asked else current,
        lessons=lessons(),
        levels=LEVELS,
    )


@blueprint.get("/classes/<class_id>/people")
@light
def people(class_id: str) -> str:
    """The parts of the console that change while the teacher does nothing."""
    room = _load(class_id)
    return render_template("teach/arrivals.html", room=room, people=_store().participants(class_id), round=_round(room))


def _scene(room: Classroom) -> Scene:
    return _store().scene(room.id) or abort(404, "This class has no diagram yet.")


def _step(room: Classroom, form: Form) -> None:
    scene = _scene(room)
    last = Still(scene).last
    _store().step(room.id, scene, {"start": -last, "back": -1, "forward": 1}.get(form["to"], 0), last)


def _ask_of_scene(room: Classroom, form: Form) -> None:
    scene = _scene(room)
    if scene.trace and (scene.trace.origin or scene.trace.events[-1].repair):
        raise BadInputError("A real or repaired run gives no question. Show its What if to the class instead.")
    _store().ask(room.id, question_at(scene.snapshot, stored_scenario(scene.scenario), scene.step, form.get("task")))


def _ask_of_set(room: Classroom, form: Form) -> None:
    """The item that is named, or else the one that is due. A set that is used up starts again."""
    chosen = Lineup(form["set"], usable_set(form["set"]), _store().sources(room.id))
    position = chosen.questions.position_of(form["item"]) if "item" in form else chosen.due or 0
    if position is None:
        raise BadInputError("That question is no longer in the set.")
    _store().ask(room.id, chosen.questions.question(position, secrets.randbelow(10**9)), chosen.source(position))


def _ask_generated(room: Classroom, form: Form) -> None:
    """The topic is a lesson, or else the whole of another platform."""
    rng, topic = Random(), form.get("lesson", "")
    lesson, platform = lessons().get(topic), topic if topic in PLATFORMS else DEFAULT_PLATFORM
    level = next((level for level in LEVELS if str(level) == form.get("level")), 1)
    _store().ask(room.id, fresh_question(rng, level, rng.choice(lesson.rules) if lesson else "", platform=platform))


def _ask_again(room: Classroom, form: Form) -> None:
    asked = _round(room)
    if asked and asked.id == form["round"] and asked.phase == Phase.CLOSED:
        _store().ask(room.id, asked.question, asked.source, asked.id)


_ASKING: dict[str, Action] = {
    "ask": _ask_of_scene,
    "ask-set": _ask_of_set,
    "ask-generated": _ask_generated,
    "again": _ask_again,
}
"""Only these add to the workspace. The rest must work when it is full, or a class could not be brought to an end."""
ACTIONS: dict[str, Action] = _ASKING | {
    "step": _step,
    "close": lambda room, form: _store().advance(room.id, form["round"], Phase.CLOSED),
    "reveal": lambda room, form: _store().advance(room.id, form["round"], Phase.REVEALED),
    "put-away": lambda room, _: _store().put_away(room.id),
    "lock": lambda room, form: _store().change(room.id, locked=form["value"] == "true"),
    "remove": lambda room, form: _store().set_removed(room.id, form["participant"], form["value"] == "true"),
    "end": lambda room, _: _store().put_away(room.id, for_good=True),
}


@blueprint.post("/classes/<class_id>")
@light
def act(class_id: str) -> Response | str:
    room = _load(class_id)
    action = ACTIONS.get(request.form.get("do", "")) or abort(400, "A class has no such action.")
    if request.form["do"] in _ASKING:
        apply_limits()
    if room.code:
        action(room, request.form)
    return console(class_id) if "HX-Request" in request.headers else redirect(request.path, 303)


def _results(room: Classroom, asked: list[Round]) -> Results:
    present = {who.id: who.nickname for who in _store().participants(room.id) if not who.removed}
    marks = (
        mark_of(present[who], each.number, each.question, given)
        for each in asked
        for who, given in each.given.items()
        if who in present
    )
    return Results(marks, present.values(), len(asked))


@blueprint.get("/classes/<class_id>/results")
def results(class_id: str) -> str:
    room, asked = _load(class_id), _store().rounds(class_id)
    prompts = [each.question.prompt for each in asked]
    return render_template("teach/class_results.html", room=room, results=_results(room, asked), prompts=prompts)


@blueprint.get("/classes/<class_id>/results.csv")
def spreadsheet(class_id: str) -> Response:
    room = _load(class_id)
    table = results_csv(_results(room, _store().rounds(class_id)))
    return download(table, f"{slug(room.title)}-results.csv", "text/csv")


@blueprint.post("/classes/<class_id>/erase")
def erase(class_id: str) -> Response:
    _store().erase(_load(class_id).id)
    return go_to(url_for(".page"))
