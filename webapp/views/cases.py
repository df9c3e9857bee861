"""A replay, or a saved run, as a case for `dagplay test`."""

from flask import Blueprint
from werkzeug.wrappers import Response

from webapp.formats.cases import case_text
from webapp.formats.exporting import slug
from webapp.formats.snapshot import linked, without_files
from webapp.model.errors import BadInputError
from webapp.views.bench import Bench
from webapp.views.navigation import download
from webapp.views.playback import Playback

blueprint = Blueprint("cases", __name__)


@blueprint.get("/jobs/<job_id>/replay/case.yml")
@blueprint.get("/jobs/<job_id>/runs/<run_id>/case.yml")
def case(job_id: str, run_id: str | None = None) -> Response:
    shown = Playback(Bench(job_id, "run" if run_id else "replay", run_id))
    if shown.origin:
        raise BadInputError("A real run was not simulated, so it cannot be a test case. Choose What if, and save that.")
    snapshot, *others = set(map(without_files, shown.passes))
    if others:
        raise BadInputError(
            "The job was changed for a repair of this run, and a test case holds only one version of it."
        )
    job = linked(snapshot)
    what = "; ".join(chip.label for chip in shown.chips) or "nothing injected"
    text = case_text(f"{job.name or 'Unnamed job'}: {what}", job, shown.scenario, shown.history.trace)
    return download(text.encode(), f"{slug(job.name)}.case.yml", "application/yaml")
