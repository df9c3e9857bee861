"""Building a question set. Every change is saved at once."""

from collections.abc import Callable
from random import Random

from flask import Blueprint, abort, redirect, render_template, request, url_for
from msgspec.structs import replace
from werkzeug.wrappers import Response

from webapp.learn.generator import LEVELS
from webapp.learn.names import tidied
from webapp.learn.question import Question
from webapp.learn.sets import LONGEST_TITLE, Item, QuestionSet, ready_sets
from webapp.model.errors import BadInputError
from webapp.views.learning.feedback import Feedback
from webapp.views.learning.learner import progress_store
from webapp.views.learning.posing import Pose
from webapp.views.navigation import go_to
from webapp.views.platform_choice import chosen_platform
from webapp.views.teaching.picking import JobPick, kind_labels, made_question, recipes, topic_groups
from webapp.views.teaching.shelf import load_set, set_store

blueprint = Blueprint("sets", __name__, url_prefix="/teach/sets")
blueprint.add_app_template_global(set_store)

_UNTITLED = "Untitled set"
_VARIANTS = 10**6


def _example(item: Item, variant: int = 0) -> Question:
    """Seeded by the key, so that an item keeps its example when it moves."""
    return item.variant(Random(f"example {item.key} {variant}"))


def _shown(template: str, set_id: str, **context: object) -> str:
    questions = load_set(set_id)
    examples = [(item, question := _example(item), Pose(question)) for item in questions.items]
    is_ready = set_id in ready_sets()
    return render_template(template, set_id=set_id, set=questions, examples=examples, is_ready=is_ready, **context)


def _changed(set_id: str, edit: Callable[[QuestionSet], QuestionSet], notice: str = "") -> str | Response:
    if not set_store().change(set_id, edit):
        load_set(set_id)
        raise BadInputError("A ready set cannot be changed. Make a copy of it.")
    if "HX-Request" in request.headers:
        return _shown("teach/set_changed.html", set_id, notice=notice)
    return redirect(url_for(".page", set_id=set_id), 303)


def _added(set_id: str, *items: Item) -> str | Response:
    notice = "Added to the end of the set." if len(items) == 1 else f"Added {len(items)} to the end of the set."
    return _changed(set_id, lambda questions: questions.with_items(*items), notice)


@blueprint.post("")
def create() -> Response:
    questions = QuestionSet(_UNTITLED)
    if original := request.form.get("copy"):
        copied = load_set(original)
        questions = QuestionSet(f"{copied.title[: LONGEST_TITLE - 7]} (copy)", copied.items)
    elif made := request.form.get("question"):
        questions = questions.with_items(made_question(made))
    return go_to(url_for(".page", set_id=set_store().add(questions)))


@blueprint.get("/<set_id>")
def page(set_id: str) -> str:
    shown = chosen_platform(request.args)
    return _shown(
        "teach/set.html",
        set_id,
        untitled=_UNTITLED,
        longest_title=LONGEST_TITLE,
        shown=shown,
        topic_groups=topic_groups(shown.name),
        kinds=kind_labels("", shown.name),
        levels=LEVELS,
        pick=JobPick({"platform": shown.name}),
        made=progress_store().titles(),
    )


@blueprint.get("/kinds")
def kinds() -> str:
    labels = kind_labels(request.args.get("topic", ""), chosen_platform(request.args).name)
    return render_template("teach/kind_field.html", kinds=labels)


@blueprint.get("/job-fields")
def job_fields() -> str:
    return render_template("teach/job_fields.html", pick=JobPick({"job": request.args.get("job", "")}))


@blueprint.post("/<set_id>/title")
def rename(set_id: str) -> str | Response:
    title = tidied(request.form.get("title", ""), "title", LONGEST_TITLE)
    return _changed(set_id, lambda questions: replace(questions, title=title))


@blueprint.post("/<set_id>/generated")
def add_generated(set_id: str) -> str | Response:
    return _added(set_id, *recipes(request.form))


@blueprint.post("/<set_id>/from-job")
def add_from_job(set_id: str) -> str | Response:
    return _added(set_id, JobPick(request.form).item())


@blueprint.post("/<set_id>/made")
def add_made(set_id: str) -> str | Response:
    return _added(set_id, made_question(request.form.get("question", "")))


@blueprint.post("/<set_id>/items/<key>/<any(up, down):way>")
def move(set_id: str, key: str, way: str) -> str | Response:
    return _changed(set_id, lambda questions: questions.with_moved(key, -1 if way == "up" else 1))


@blueprint.post("/<set_id>/items/<key>/remove")
def remove(set_id: str, key: str) -> str | Response:
    return _changed(set_id, lambda questions: questions.without(key))


@blueprint.post("/<set_id>/delete")
def delete(set_id: str) -> Response:
    set_store().remove(set_id)
    return go_to(url_for("teach.page"))


@blueprint.route("/<set_id>/items/<key>", methods=["GET", "POST"])
def preview(set_id: str, key: str) -> str | Response:
    """An answer given here is kept only in the address."""
    questions, variant = load_set(set_id), request.args.get("variant", 0, type=int) % _VARIANTS
    if (position := questions.position_of(key)) is None:
        abort(404, "This question is no longer in the set.")
    question = _example(questions.items[position], variant)
    if request.method == "POST":
        given = "-".join(map(str, question.read_answer(request.form.getlist("given"))))
        return redirect(url_for(".preview", set_id=set_id, key=key, variant=variant, given=given), 303)
    feedback = None
    if given := request.args.get("given", ""):
        feedback = Feedback(question, question.read_answer(given.split("-")), show_right=True)
    return render_template(
        "teach/preview.html",
        set_id=set_id,
        set=questions,
        position=position,
        variant=variant,
        question=question,
        feedback=feedback,
        pose=None if feedback else Pose(question),
    )
