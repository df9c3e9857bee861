"""A hand-out as a student takes it: a nickname, and then one question at a time."""

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from itsdangerous import BadData, URLSafeTimedSerializer
from werkzeug.wrappers import Response

from webapp.learn.handout import Student
from webapp.learn.names import LONGEST_NICKNAME, tidy_nickname
from webapp.store.taking import Taker, taker_of, visitor_of
from webapp.views.access import light
from webapp.views.learning.feedback import Feedback
from webapp.views.learning.posing import Pose
from webapp.views.loading import job_store
from webapp.views.navigation import go_to

blueprint = Blueprint("taking", __name__, url_prefix="/take/<handout_id>")

RESUME_HOURS = 24


def _taker(handout_id: str) -> Taker:
    found = taker_of(job_store().engine, handout_id, job_store().workspace)
    return found or abort(404, "There is no such hand-out. Check the link, or ask your teacher for it again.")


def _onward(taker: Taker, student: Student | None) -> str:
    """The address of the question that is due, or else of the first page."""
    handout = taker.handout
    if student is None or handout.is_over_for(student):
        return url_for(".page", handout_id=handout.id)
    return url_for(".question", handout_id=handout.id, number=len(student.answered) + 1)


@blueprint.get("")
@light
def page(handout_id: str) -> str:
    taker = _taker(handout_id)
    student = taker.student()
    return render_template(
        "teach/standing.html" if student else "teach/enrolling.html",
        handout=taker.handout,
        is_teacher=taker.is_teacher,
        student=student,
        onward=_onward(taker, student),
        longest_nickname=LONGEST_NICKNAME,
    )


@blueprint.post("")
@light
def join(handout_id: str) -> Response:
    taker = _taker(handout_id)
    taker.join(tidy_nickname(request.form.get("nickname", "")))
    return go_to(_onward(taker, taker.student()))


def _signer(visitor: str) -> URLSafeTimedSerializer:
    """A link is signed for the browser that now has the place, so using it is what ends it."""
    return URLSafeTimedSerializer(current_app.secret_key or "", f"resume {visitor}")


def resume_path(handout_id: str, student_id: str, visitor: str) -> str:
    """Only the teacher can give it out, since a nickname proves nothing."""
    token = _signer(visitor).dumps(student_id)
    return url_for("taking.resume", handout_id=handout_id, student_id=student_id, token=token)


def _is_good(token: str, student_id: str, visitor: str) -> bool:
    try:
        return bool(_signer(visitor).loads(token, max_age=RESUME_HOURS * 3600) == student_id)
    except BadData:
        return False


@blueprint.route("/resume/<student_id>/<token>", methods=["GET", "POST"])
@light
def resume(handout_id: str, student_id: str, token: str) -> str | Response:
    """It asks first, or a chat program's preview of the link would use it up."""
    taker, visitor = _taker(handout_id), visitor_of(job_store().engine, handout_id, student_id)
    if visitor != job_store().workspace:
        student = taker.student_with(student_id)
        if not student or not visitor or not _is_good(token, student_id, visitor):
            abort(404, "This link has been used or has expired. Ask your teacher for another.")
        if request.method != "POST":
            return render_template("teach/resuming.html", handout=taker.handout, student=student)
        taker.take_over(student_id, visitor)
    return go_to(url_for(".page", handout_id=handout_id))


@blueprint.get("/<int:number>")
@light
def question(handout_id: str, number: int) -> str | Response:
    taker = _taker(handout_id)
    handout, student = taker.handout, taker.student()
    context = {"handout": handout, "student": student, "number": number}
    if student and 1 <= number <= len(student.answered) and handout.shows_marks_to(student):
        dealt = student.answered[number - 1]
        feedback = Feedback(dealt.question, dealt.given, show_right=True)
        return render_template("teach/taking.html", question=dealt.question, feedback=feedback, **context)
    if not student or handout.is_over_for(student) or number != len(student.answered) + 1:
        return redirect(_onward(taker, student), 303)
    if number > len(student.dealt):
        assert current_app.secret_key
        asked = handout.variant(current_app.secret_key, student, number)
        taker.deal(student, number, asked)
    else:
        asked = student.dealt[number - 1].question
    return render_template("teach/taking.html", question=asked, pose=Pose(asked), **context)


@blueprint.post("/<int:number>")
@light
def answer(handout_id: str, number: int) -> Response:
    taker = _taker(handout_id)
    student = taker.student()
    if student and 1 <= number <= len(student.dealt):
        taker.answer(student, number, student.dealt[number - 1].question.read_answer(request.form.getlist("given")))
        if not taker.handout.marks_at_end:
            return redirect(url_for(".question", handout_id=handout_id, number=number, _anchor="verdict"), 303)
    return redirect(_onward(taker, taker.student()), 303)
