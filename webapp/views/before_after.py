"""The checker's side-by-side pages: a fix before it is made, and a scenario in which two versions differ."""

from flask import Blueprint, abort, redirect, request
from msgspec.structs import replace
from werkzeug.wrappers import Response

from webapp.check.finding import Finding, Fix
from webapp.check.fixes import fixed
from webapp.check.worker import differences_from, findings_of
from webapp.formats.changes import changes_between
from webapp.formats.scenarios import scenario_text
from webapp.formats.snapshot import linked
from webapp.formats.source import with_settings
from webapp.model.fitting import fitted
from webapp.store.snapshot import snapshot_of
from webapp.views.bench import Bench
from webapp.views.sides import side_by_side, side_of
from webapp.views.versions import version_of, versions_of
from webapp.views.view import NOTHING_INJECTED

blueprint = Blueprint("before_after", __name__)


def _fixable(bench: Bench) -> tuple[Finding, Fix]:
    fixable = {each.id: (each, each.fix) for each in findings_of(bench.snapshot) if each.fix}
    return fixable.get(request.args.get("finding", "")) or abort(404, "The job no longer has this finding.")


@blueprint.get("/jobs/<job_id>/check/fix")
def fix(job_id: str) -> str:
    bench = Bench(job_id, "fix")
    (finding, remedy), content = _fixable(bench), bench.saved.content
    source = with_settings(content.source, fixed(bench.job, remedy).settings)
    after, scenario = (
        snapshot_of(bench.store, job_id, replace(content, source=source)),
        finding.scenario or NOTHING_INJECTED,
    )
    before = {each.id for each in findings_of(bench.snapshot)}
    return side_by_side(
        "check/fix.html",
        bench,
        side_of("Before", (bench.snapshot,), scenario_text(scenario)),
        side_of("After", (after,), scenario_text(fitted(scenario, linked(after)))),
        finding=finding,
        changes=changes_between(content.source, source),
        new_findings=[each for each in findings_of(after) if each.id not in before and each.severity != "info"],
    )


@blueprint.post("/jobs/<job_id>/check/fix")
def make_fix(job_id: str) -> Response:
    bench = Bench(job_id, "fix")
    bench.check_version()
    _, remedy = _fixable(bench)
    bench.edit(fixed(bench.job, remedy), remedy.label[0].lower() + remedy.label[1:])
    url = bench.url("check", task=None)
    return redirect(f"{url}{'&' if '?' in url else '?'}fixed=1", 303)


@blueprint.get("/jobs/<job_id>/check/difference/<int:number>")
def difference(job_id: str, number: int) -> str:
    bench = Bench(job_id, "fix")
    against = bench.view.against or ""
    other = version_of(bench, against)
    shown = differences_from(bench.snapshot, other).shown[number : number + 1] or abort(
        404, "There is no such difference."
    )
    labels = {name: label for group in versions_of(bench).values() for name, label in group.items()}
    return side_by_side(
        "check/difference.html",
        bench,
        side_of(labels.get(against, "The other version"), (other,), scenario_text(shown[0].scenarios[0])),
        side_of("As it is now", (bench.snapshot,), scenario_text(shown[0].scenarios[1])),
        difference=shown[0],
    )
