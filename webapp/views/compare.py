"""Two runs side by side: two from the history, or one and the same with another Run if."""

from flask import Blueprint, abort, request

from webapp.engine.history import History
from webapp.formats.scenarios import scenario_text
from webapp.formats.snapshot import with_run_if
from webapp.model.errors import BadInputError
from webapp.views.bench import Bench
from webapp.views.sides import Side, side_by_side, side_of

blueprint = Blueprint("compare", __name__)


def _saved(bench: Bench, run_id: str) -> Side:
    run = bench.runs.get(run_id) or abort(404, "There is no such run of this job.")
    return side_of(
        f"Run {run.listing.number}", run.record.passes, run.record.scenario, History(run.record.trace), run_id
    )


@blueprint.get("/jobs/<job_id>/compare")
def page(job_id: str) -> str:
    bench = Bench(job_id, "compare")
    run_ids, run_if, key = request.args.getlist("run"), request.args.get("run_if"), bench.view.task
    if run_if and key:
        scenario, changed = scenario_text(bench.view.scenario), with_run_if(bench.snapshot, key, run_if)
        usual = bench.job.tasks[key].run_if
        left = side_of(f"{bench.rules.run_if[usual].label}, as now", (bench.snapshot,), scenario)
        right = side_of(bench.rules.run_if[run_if].label, (changed,), scenario)
    elif len(run_ids) == 2:
        left, right = (_saved(bench, run_id) for run_id in reversed(run_ids))
    else:
        raise BadInputError("Tick exactly two runs to compare.")
    return side_by_side("runs/compare.html", bench, left, right, run_if=run_if)
