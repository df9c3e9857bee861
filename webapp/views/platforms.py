"""Compare platforms: one job and scenario on its own platform, beside their conversions for others."""

from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from webapp.check.worker import smallest_across
from webapp.engine.platforms import every_platform, rules_for
from webapp.formats.converting.comparison import meaning
from webapp.formats.converting.jobs import conversion_of
from webapp.formats.converting.notes import HEADINGS
from webapp.formats.converting.scenarios import carried
from webapp.formats.scenarios import scenario_text
from webapp.model.errors import BadInputError
from webapp.model.scenario import Scenario
from webapp.store.jobs import NamedScenario
from webapp.store.snapshot import save_snapshot
from webapp.views.bench import Bench
from webapp.views.platform_columns import columns_of
from webapp.views.view import View

blueprint = Blueprint("platforms", __name__)


def _bench(job_id: str) -> Bench:
    bench = Bench(job_id, "platforms")
    if bench.puzzle:
        abort(404, "A puzzle is for one platform.")
    if bench.link_fault:
        raise BadInputError(bench.link_fault)
    return bench


def _chosen(bench: Bench) -> list[str]:
    """Every other platform, unless the address names some."""
    named = {rules_for(name).name for name in request.args.getlist("with")} - {bench.job.platform}
    others = [rules.name for rules in every_platform() if rules.name != bench.job.platform]
    return [name for name in others if name in named] or others


@blueprint.get("/jobs/<job_id>/platforms")
def page(job_id: str) -> str:
    bench = _bench(job_id)
    chosen, smallest = _chosen(bench), None
    if "smallest" in request.args:
        chosen = chosen[:1]
        smallest = smallest_across(bench.snapshot, chosen[0])
        if shown := smallest.anything:
            bench.look(scenario=shown.scenario)

    def address(platforms: list[str] = chosen, scenario: Scenario = bench.view.scenario, **more: str) -> str:
        query = filter(None, (urlencode({"with": platforms} | more, doseq=True), View(scenario=scenario).query()))
        return f"{url_for('platforms.page', job_id=job_id)}?{'&'.join(query)}"

    columns, drawn = columns_of(bench, chosen, request.args.get("all"))
    return render_template(
        "platforms/page.html",
        bench=bench,
        platforms=[rules for rules in every_platform() if rules.name != bench.job.platform],
        chosen=chosen,
        columns=columns,
        drawn=drawn,
        smallest=smallest,
        address=address,
        meaning=meaning,
        headings=HEADINGS,
    )


@blueprint.post("/jobs/<job_id>/platforms")
def convert(job_id: str) -> Response:
    bench = _bench(job_id)
    bench.check_version()
    conversion = conversion_of(bench.snapshot, request.form.get("to", ""))
    current, scenarios = carried(conversion, bench.view.scenario).scenario, []
    for name, scenario in bench.scenarios.items():
        try:
            moved = carried(conversion, scenario)
        except BadInputError as error:
            raise BadInputError(f"The saved scenario “{name}” cannot come along. {error}") from None
        # The name is all that stays with a saved scenario, and it may promise what was left out.
        scenarios.append(NamedScenario(name + " (in part)" * moved.is_partial, scenario_text(moved.scenario)))
    new_id = save_snapshot(bench.store, conversion.snapshot, tuple(scenarios))
    query = View(scenario=current).query()
    return redirect(url_for("replay.page", job_id=new_id, opened="converted") + f"&{query}" * bool(query), 303)
