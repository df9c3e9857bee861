"""The lesson on the differences between platforms. The step and the predictions live in the address."""

from flask import Blueprint, abort, render_template, request
from werkzeug.wrappers import Response

from webapp.diagram.looks import design_looks
from webapp.diagram.picture import Picture, picture_of
from webapp.learn.platforms.differences import Step, differences
from webapp.views.learning.designer import open_lesson
from webapp.views.learning.exhibit import Exhibit

blueprint = Blueprint("differences", __name__, url_prefix="/learn/differences")


class Comparison:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.exhibits = {name: Exhibit(side.world, step.task) for name, side in step.sides.items()}
        self.first = first = next(iter(self.exhibits.values()))
        self.looks = design_looks(first.world.job, first.pictures[1], first.rules)
        """Of the job before it runs."""

    def both_ways(self, exhibit: Exhibit) -> tuple[Picture, Picture]:
        """For the browser to take the one that it can show larger."""
        return picture_of(exhibit.world.job), picture_of(exhibit.world.job, top_down=True)


def _number() -> int:
    return max(1, min(request.args.get("step", 1, type=int), len(differences().steps)))


@blueprint.get("")
def page() -> str:
    step = differences().steps[_number() - 1]
    guesses = {name: request.args[name] for name in step.sides if request.args.get(name) in step.options}
    return render_template(
        "learn/differences.html",
        lesson=differences(),
        number=_number(),
        shown=Comparison(step),
        guesses=guesses,
        right=[name for name, guess in guesses.items() if guess == step.sides[name].answer],
        is_seen="seen" in request.args,
    )


@blueprint.get("/present")
def present() -> str:
    lesson = differences()
    return render_template("teach/present_differences.html", lesson=lesson, steps=list(map(Comparison, lesson.steps)))


@blueprint.post("/design")
def design() -> Response:
    step = differences().steps[_number() - 1]
    side = step.sides.get(request.args.get("platform", "")) or abort(404, "This step is not shown on that platform.")
    return open_lesson(side.snapshot, side.world.scenario, step.task)
