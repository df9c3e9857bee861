"""One question: asking it, marking it, and going on to the next."""

import time
from random import Random
from typing import Any

import msgspec
from flask import Blueprint, abort, redirect, render_template, request, url_for
from msgspec.structs import replace
from werkzeug.wrappers import Response

from webapp.learn.from_replay import question_at
from webapp.learn.generator import LEVELS, generate
from webapp.learn.platforms import kind_label
from webapp.learn.progress import checkpoint_name, marked
from webapp.learn.question import Question
from webapp.learn.tracks import Track, next_question
from webapp.model.errors import BadInputError
from webapp.views.bench import Bench
from webapp.views.learning.designer import open_question
from webapp.views.learning.feedback import Feedback
from webapp.views.learning.learner import current_progress, progress_store
from webapp.views.learning.posing import Pose
from webapp.views.navigation import go_to
from webapp.views.playback import Playback

blueprint = Blueprint("questions", __name__)

MADE = "made-"


def _track(question: Question | None = None) -> Track:
    """A link to one question goes on with others about its platform."""
    fields = {name: value for name, value in request.args.items() if value}
    try:
        return msgspec.convert(fields | ({"platform": question.platform} if question else {}), Track, strict=False)
    except msgspec.ValidationError as error:
        raise BadInputError(f"This address cannot be read: {error}.") from None


def _query(track: Track) -> dict[str, Any]:
    query: dict[str, Any] = msgspec.to_builtins(track)
    return query


def _practice(track: Track, done: str | None = None) -> str:
    return url_for("practice.page", done=done, platform=_query(track).get("platform"))


def _load(question_id: str) -> Question:
    if question_id.startswith(MADE):
        made = progress_store().question(question_id.removeprefix(MADE)) or abort(
            404, "There is no such question here."
        )
        return replace(made, id=question_id)
    return generate(question_id)


@blueprint.get("/questions/next")
def go_on() -> Response:
    track = _track()
    question = next_question(track, current_progress(track.platform), Random())
    if question is None:
        return redirect(_practice(track, done=track.plan), 303)
    return redirect(url_for(".page", question_id=question.id, **_query(track)), 303)


def _onward(track: Track, question: Question, is_right: bool) -> tuple[str, str]:
    """The label and the address of the way on."""
    lesson = track.taught
    if question.id.startswith(MADE):
        return "More practice", _practice(track)
    if not lesson or track.plan != "checkpoints":
        return "Next question", url_for(".go_on", **_query(track))
    if not is_right:
        return "Try another like it", url_for(".go_on", **_query(track))
    if track.checkpoint + 1 < len(lesson.checkpoints):
        return "Next checkpoint", url_for(".go_on", **_query(replace(track, checkpoint=track.checkpoint + 1)))
    return "Finish the lesson", url_for("lessons.page", finished=lesson.id)


@blueprint.get("/questions/<question_id>")
def page(question_id: str) -> str:
    track = _track(question := _load(question_id))
    feedback = None
    if "given" in request.args:
        feedback = Feedback(question, question.read_answer(request.args["given"].split("-")), "right" in request.args)
    return render_template(
        "learn/question.html",
        question=question,
        track=track,
        practice=_practice(track),
        kind=kind_label(question.kind, question.platform),
        level=None if question_id.startswith(MADE) else LEVELS[question.level],
        pose=None if feedback else Pose(question),
        feedback=feedback,
        onward=_onward(track, question, feedback.is_right) if feedback else None,
        skip=url_for(".go_on", **_query(track)),
        progress=current_progress(track.platform),
    )


@blueprint.post("/questions/<question_id>")
def answer(question_id: str) -> Response:
    track = _track(question := _load(question_id))
    given = question.read_answer(request.form.getlist("given"))
    # Whoever made a question has just watched its answer.
    if not question_id.startswith(MADE):
        lesson = track.taught if track.plan == "checkpoints" else None
        checkpoint = checkpoint_name(lesson, track.checkpoint) if lesson else ""
        progress_store().record(marked(question, given, time.time(), checkpoint))
    shown = "-".join(map(str, given))
    return redirect(url_for(".page", question_id=question_id, given=shown, _anchor="verdict", **_query(track)), 303)


@blueprint.post("/questions/<question_id>/design")
def design(question_id: str) -> Response:
    return open_question(_load(question_id))


@blueprint.post("/questions/<question_id>/delete")
def delete(question_id: str) -> Response:
    progress_store().remove_question(question_id.removeprefix(MADE))
    return redirect(url_for("practice.page"), 303)


@blueprint.post("/jobs/<job_id>/replay/question")
@blueprint.post("/jobs/<job_id>/runs/<run_id>/question")
def make(job_id: str, run_id: str | None = None) -> Response:
    playback = Playback(Bench(job_id, "replay", run_id))
    if playback.origin:
        raise BadInputError("A question needs a simulated run. Press What if, and make it there.")
    if len(set(playback.passes)) > 1:
        raise BadInputError("This job's settings changed between the passes of this run, so no one diagram shows it.")
    task = None if playback.scope else playback.view.task
    question = question_at(playback.passes[0], playback.scenario, playback.step, task)
    made = progress_store().add_question(f"{playback.outermost.name or 'Unnamed job'}: {question.prompt}", question)
    return go_to(url_for(".page", question_id=MADE + made))
