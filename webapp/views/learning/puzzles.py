"""Puzzles: the way in, the panel beside the canvas, and starting over. The editing is the designer's."""

from flask import Blueprint, abort, redirect, url_for
from werkzeug.wrappers import Response

from webapp.formats.scenarios import scenario_text
from webapp.learn.puzzles import Puzzle, puzzles
from webapp.learn.puzzles.grading import verdict_on
from webapp.learn.puzzles.ground_rules import ADDED_TASKS, GROUND_RULES
from webapp.store.jobs import Content
from webapp.views import design
from webapp.views.bench import Bench, Form
from webapp.views.learning.learner import current_progress
from webapp.views.loading import PUZZLE_PREFIX, load_job
from webapp.views.view import NOTHING_INJECTED

blueprint = Blueprint("puzzles", __name__)


@blueprint.get("/practice/puzzles/<name>")
def page(name: str) -> Response:
    if name not in puzzles():
        abort(404, "There is no such puzzle.")
    return redirect(url_for("design.page", job_id=load_job(PUZZLE_PREFIX + name).id))


@blueprint.post("/jobs/<job_id>/puzzle")
def act(job_id: str) -> Response:
    return Bench(job_id, "design").act({"start-over": start_over}, design.show)


def start_over(bench: Bench, _form: Form) -> None:
    puzzle = bench.puzzle or abort(404, "This job is not a puzzle.")
    bench.save(Content(puzzle.source), "start over")
    bench.look(task=None, edge=None, scenario=NOTHING_INJECTED)
    bench.notices.append("The job is as it was at the start. Undo brings your version back.")


def next_unsolved(solved: set[str], after: int = 0) -> Puzzle | None:
    """The first one with a higher number, or else the first that was passed over."""
    unsolved = [puzzle for puzzle in puzzles().values() if puzzle.id not in solved and puzzle.number != after]
    return min(unsolved, key=lambda puzzle: (puzzle.number < after, puzzle.number), default=None)


class Desk:
    """What the puzzle's panel reads."""

    ground_rules, added_tasks = GROUND_RULES, ADDED_TASKS

    def __init__(self, bench: Bench, puzzle: Puzzle) -> None:
        solved = current_progress().solved
        self.verdict = verdict_on(puzzle, bench.snapshot)
        self.total = len(puzzles())
        self.was_solved = puzzle.id in solved
        self.next = next_unsolved(solved, puzzle.number)
        self.keys = {*puzzle.job.tasks, *bench.job.tasks}
        self.is_untouched = bench.saved.content.source == puzzle.source
        example = self.verdict.example
        self.replay = example and {"scenario": scenario_text(example.scenario) or None, "task": example.task}


blueprint.add_app_template_global(Desk, "puzzle_desk")
