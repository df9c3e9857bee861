"""Taking a mock test, and going over it afterwards."""

from random import Random
from typing import NoReturn

from flask import Blueprint, abort, jsonify, redirect, render_template, request, url_for
from msgspec.structs import replace
from werkzeug.wrappers import Response

from webapp.learn.lessons import lessons
from webapp.learn.mock_test import PULSE, MockTest, Sitting, draw_questions
from webapp.learn.question import Question
from webapp.views.learning.designer import open_question
from webapp.views.learning.feedback import Feedback
from webapp.views.learning.learner import progress_store
from webapp.views.learning.posing import Pose

blueprint = Blueprint("mock_tests", __name__)


def _missing() -> NoReturn:
    abort(404, "There is no such mock test here.")


def _test(test_id: str) -> MockTest:
    return progress_store().test(test_id) or _missing()


def _question(test: MockTest, number: int) -> Question:
    return test.questions[number - 1] if 1 <= number <= len(test.questions) else _missing()


def _go(test_id: str, number: int | None = None) -> Response:
    return redirect(url_for(".question" if number else ".page", test_id=test_id, number=number), 303)


@blueprint.post("/mock-tests")
def start() -> Response:
    return _go(progress_store().start_test(draw_questions(Random())), 1)


@blueprint.get("/mock-tests/<test_id>")
def page(test_id: str) -> str:
    test = _test(test_id)
    if test.sitting.score is None:
        return render_template("learn/handing_in.html", test=test, pulse=PULSE)
    feedbacks = list(map(Feedback, test.questions, test.sitting.given))
    marks = list(zip(test.questions, test.right, strict=True))
    by_lesson = [(each, [right for asked, right in marks if asked.rule in each.rules]) for each in lessons().values()]
    return render_template("learn/review.html", test=test, feedbacks=feedbacks, by_lesson=by_lesson)


@blueprint.get("/mock-tests/<test_id>/<int:number>")
def question(test_id: str, number: int) -> str:
    test = _test(test_id)
    asked, given = _question(test, number), test.sitting.given[number - 1]
    over = test.sitting.score is not None
    return render_template(
        "learn/test_question.html",
        test=test,
        number=number,
        pulse=PULSE,
        question=asked,
        given=given,
        pose=None if over else Pose(asked),
        feedback=Feedback(asked, given, "right" in request.args) if over else None,
    )


@blueprint.post("/mock-tests/<test_id>/<int:number>")
def answer(test_id: str, number: int) -> Response:
    def answered(test: MockTest) -> Sitting:
        return test.sitting.with_answer(number - 1, _question(test, number).read_answer(request.form.getlist("given")))

    sitting = (progress_store().sit(test_id, answered) or _missing()).sitting
    open_ones = [n for n, given in enumerate(sitting.given, 1) if given is None and n > number]
    return _go(test_id, open_ones[0] if open_ones and sitting.score is None else None)


@blueprint.post("/mock-tests/<test_id>/<int:number>/flag")
def flag(test_id: str, number: int) -> Response:
    def flagged(test: MockTest) -> Sitting:
        _question(test, number)
        return replace(test.sitting, flagged=test.sitting.flagged ^ {number - 1})

    progress_store().sit(test_id, flagged)
    return _go(test_id, number)


@blueprint.post("/mock-tests/<test_id>/<int:number>/design")
def design(test_id: str, number: int) -> Response:
    return open_question(_question(_test(test_id), number))


@blueprint.post("/mock-tests/<test_id>/pulse")
def pulse(test_id: str) -> Response:
    sitting = (progress_store().sit(test_id, lambda test: test.sitting) or _missing()).sitting
    return jsonify(left=sitting.left if sitting.score is None else 0)


@blueprint.post("/mock-tests/<test_id>/finish")
def finish(test_id: str) -> Response:
    progress_store().sit(test_id, lambda test: test.sitting, finish=True)
    return _go(test_id)
