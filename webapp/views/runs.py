"""The Runs tab: the history, and each saved run."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from webapp.model.states import FAILED, TIMEDOUT
from webapp.store.recorded import job_for_what_if
from webapp.views import replay
from webapp.views.bench import Bench
from webapp.views.job_actions import JOB_ACTIONS
from webapp.views.repair import repair
from webapp.views.what_if import SCRIPT_ACTIONS, toggle_rerun

blueprint = Blueprint("runs", __name__)

PAGE = 20
MOST_ROWS = 100


@blueprint.get("/jobs/<job_id>/runs")
def page(job_id: str) -> str:
    bench = Bench(job_id, "runs")
    skip = min(max(0, request.args.get("skip", 0, type=int)), 10**9)
    listed = bench.runs.listing(PAGE, skip)
    keys = list(dict.fromkeys([*bench.job.tasks, *(key for run in listed for key in run.summary.states)]))
    total = len(keys)
    if total > MOST_ROWS and "all" not in request.args:
        failed = {key for run in listed for key, state in run.summary.states.items() if state in (FAILED, TIMEDOUT)}
        keys = sorted(keys, key=lambda key: key not in failed)[:MOST_ROWS]
    states = {state for run in listed for state in run.summary.states.values()}
    return render_template(
        "runs/history.html",
        bench=bench,
        rules=bench.rules,
        runs=listed,
        keys=keys,
        total=total,
        states=states,
        skip=skip,
        page=PAGE,
    )


@blueprint.post("/jobs/<job_id>/runs")
def run_every_scenario(job_id: str) -> Response:
    bench = Bench(job_id, "runs")
    bench.own()
    for scenario in bench.scenarios.values():
        bench.look(scenario=scenario)
        replay.keep(bench)
    return redirect(url_for(".page", job_id=bench.saved.id), 303)


@blueprint.get("/jobs/<job_id>/runs/<run_id>")
def run(job_id: str, run_id: str) -> Response:
    return replay.show(Bench(job_id, "run", run_id))


@blueprint.post("/jobs/<job_id>/runs/<run_id>")
def act(job_id: str, run_id: str) -> Response:
    return Bench(job_id, "run", run_id).act(
        JOB_ACTIONS | SCRIPT_ACTIONS | {"rerun": toggle_rerun, "repair": repair}, replay.show
    )


@blueprint.post("/jobs/<job_id>/runs/<run_id>/what-if")
def what_if(job_id: str, run_id: str) -> Response:
    bench = Bench(job_id, "run", run_id)
    query = bench.url("replay").partition("?")[2]
    home = job_for_what_if(bench.store, bench.saved, bench.run.record) if bench.run else job_id
    return redirect(f"{url_for('replay.page', job_id=home)}?{query}", 303)


@blueprint.post("/jobs/<job_id>/runs/<run_id>/delete")
def delete(job_id: str, run_id: str) -> Response:
    Bench(job_id, "runs").runs.remove(run_id)
    return redirect(url_for(".page", job_id=job_id), 303)
