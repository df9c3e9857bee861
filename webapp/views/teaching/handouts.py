"""A hand-out as its teacher sees it: the link, and the results as they come in."""

from typing import NoReturn

from flask import Blueprint, abort, render_template, request, url_for
from werkzeug.wrappers import Response

from webapp.formats.exporting import slug
from webapp.learn.handout import Handout
from webapp.learn.results import results_csv
from webapp.store.taking import visitor_of
from webapp.views.access import light, public_address
from webapp.views.learning.feedback import Feedback
from webapp.views.loading import job_store
from webapp.views.navigation import download, go_to
from webapp.views.teaching.scoreboard import Scoreboard
from webapp.views.teaching.shelf import handout_store, usable_set
from webapp.views.teaching.taking import RESUME_HOURS, resume_path

blueprint = Blueprint("handouts", __name__, url_prefix="/teach")


def _missing() -> NoReturn:
    abort(404, "There is no such hand-out here.")


def _load(handout_id: str) -> Handout:
    return handout_store().get(handout_id) or _missing()


def _back(handout_id: str) -> Response:
    return go_to(url_for(".page", handout_id=handout_id))


@blueprint.post("/sets/<set_id>/hand-out")
def create(set_id: str) -> Response:
    return _back(handout_store().add(usable_set(set_id), marks_at_end=request.form.get("feedback") == "end"))


@blueprint.get("/hand-outs/<handout_id>")
def page(handout_id: str) -> str:
    handout, address = _load(handout_id), public_address()
    path = url_for("taking.page", handout_id=handout.id)
    board = Scoreboard(handout_store(), handout)
    return render_template(
        "teach/handout.html", handout=handout, board=board, path=path, link=address and address + path
    )


@blueprint.get("/hand-outs/<handout_id>/results")
def results(handout_id: str) -> str | Response:
    handout, seen = _load(handout_id), request.args.get("seen", "")
    board = Scoreboard(handout_store(), handout, seen)
    if seen == board.stamp:
        return Response(status=204)
    return render_template("teach/handout_changes.html", handout=handout, board=board)


@blueprint.get("/hand-outs/<handout_id>/results.csv")
def spreadsheet(handout_id: str) -> Response:
    handout = _load(handout_id)
    table = results_csv(Scoreboard(handout_store(), handout).results)
    return download(table, f"{slug(handout.questions.title)}-results.csv", "text/csv")


@blueprint.get("/hand-outs/<handout_id>/students/<student_id>")
def student(handout_id: str, student_id: str) -> str:
    handout, found = _load(handout_id), handout_store().student(handout_id, student_id)
    visitor, address = visitor_of(job_store().engine, handout_id, student_id), public_address()
    if not found or not visitor:
        abort(404, "There is no such student here.")
    link = address and address + resume_path(handout_id, student_id, visitor)
    return render_template("teach/student.html", handout=handout, student=found, link=link, hours=RESUME_HOURS)


@blueprint.get("/hand-outs/<handout_id>/students/<student_id>/<int:number>")
def answer(handout_id: str, student_id: str, number: int) -> str:
    handout, student = _load(handout_id), handout_store().student(handout_id, student_id)
    if not student or not 1 <= number <= len(student.answered):
        abort(404, "There is no such answer here.")
    dealt = student.answered[number - 1]
    feedback = Feedback(dealt.question, dealt.given, show_right=True)
    return render_template(
        "teach/their_answer.html",
        handout=handout,
        student=student,
        number=number,
        question=dealt.question,
        feedback=feedback,
    )


@blueprint.post("/hand-outs/<handout_id>/<any(close, reopen):change>")
@light
def switch(handout_id: str, change: str) -> Response:
    """Students' answers may have filled the workspace, and that must not keep it from being closed."""
    handout_store().set_closed(_load(handout_id).id, change == "close")
    return _back(handout_id)


@blueprint.post("/hand-outs/<handout_id>/students/<student_id>/remove")
def remove_student(handout_id: str, student_id: str) -> Response:
    handout_store().remove_student(_load(handout_id).id, student_id)
    return _back(handout_id)


@blueprint.post("/hand-outs/<handout_id>/delete")
def delete(handout_id: str) -> Response:
    handout_store().remove(handout_id)
    return go_to(url_for("teach.page"))
