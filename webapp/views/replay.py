"""The Replay tab: the current job under the scenario in the URL."""

from flask import Blueprint
from werkzeug.wrappers import Response

from webapp.engine.wording import attempts_phrase
from webapp.formats.scenarios import scenario_text
from webapp.model.errors import BadInputError
from webapp.model.scenario import DEFAULT_DURATION
from webapp.store.runs import Record
from webapp.views import design
from webapp.views.bench import Action, Bench, Form
from webapp.views.design_actions import set_run_if
from webapp.views.job_actions import JOB_ACTIONS
from webapp.views.playback import Playback
from webapp.views.repair import RepairPreview
from webapp.views.view import NOTHING_INJECTED
from webapp.views.what_if import WHAT_IF_ACTIONS
from webapp.views.why import Why

blueprint = Blueprint("replay", __name__)


@blueprint.get("/jobs/<job_id>/replay")
def page(job_id: str) -> Response:
    return show(Bench(job_id, "replay"))


@blueprint.post("/jobs/<job_id>/replay")
def act(job_id: str) -> Response:
    own: dict[str, Action] = {"run": run, "prepare-repair": prepare_repair, "run-if": set_run_if}
    return Bench(job_id, "replay").act(JOB_ACTIONS | WHAT_IF_ACTIONS | own, show)


def show(bench: Bench) -> Response:
    try:
        playback = Playback(bench)
    except BadInputError as error:
        # A job that cannot be simulated can still be mended.
        bench.tab = "design"
        bench.look(inside=(), mode="")
        bench.notices.append(str(error))
        return design.show(bench)
    return bench.respond(
        "replay/page.html",
        f"{bench.tab}.{playback.edition}.{playback.drawn.token}",
        drawn=playback.drawn,
        playback=playback,
        rules=playback.rules,
        why=Why(playback),
        default_duration=DEFAULT_DURATION,
        attempts_phrase=attempts_phrase,
        repair=RepairPreview(bench, playback) if bench.run and bench.view.mode == "repair" else None,
    )


def keep(bench: Bench) -> str:
    playback = Playback(bench)
    named = [name for name, scenario in bench.scenarios.items() if scenario == playback.scenario]
    label = (
        named[0]
        if named
        else "; ".join(chip.label for chip in playback.chips if chip.path[0] != "repairs") or "Nothing injected"
    )
    return bench.runs.add(Record(playback.passes, scenario_text(playback.scenario), playback.history.trace), label)


def run(bench: Bench, _form: Form) -> None:
    """Play from the start. Only this, and no what-if, adds to the history."""
    if not bench.is_sample:
        keep(bench)
    bench.look(step=0, t=None, mode="", edge=None, repairing=None)
    bench.play = True


def prepare_repair(bench: Bench, _form: Form) -> None:
    bench.own()
    bench.open_run(keep(bench))
    bench.look(scenario=NOTHING_INJECTED, mode="repair", task=None, step=None, t=None, inside=())
