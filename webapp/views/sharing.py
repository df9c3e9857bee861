"""Making a share link, file or frame, and opening one. Following a link saves nothing until the visitor asks."""

import re
from urllib.parse import parse_qsl

import msgspec
from flask import Blueprint, redirect, render_template, request, url_for
from msgspec.structs import replace
from werkzeug.wrappers import Response

from webapp.engine.recorded.sentences import without_messages
from webapp.formats.exporting import slug
from webapp.formats.scenarios import scenario_text
from webapp.formats.snapshot import without_files
from webapp.model.errors import BadInputError
from webapp.model.fitting import fitted
from webapp.store.jobs import NamedScenario
from webapp.store.runs import RunStore
from webapp.store.sharing import VERSION, Share, read_share, share_in_code
from webapp.store.snapshot import save_snapshot
from webapp.views.access import anonymous, public_address
from webapp.views.bench import Bench, stored_scenario
from webapp.views.learning.exhibit import Exhibit, world_of
from webapp.views.loading import job_store
from webapp.views.navigation import download
from webapp.views.offline import offline_page
from webapp.views.view import NOTHING_INJECTED, View, read_view

blueprint = Blueprint("sharing", __name__)

_LINK = re.compile(r"\s*https?://\S+/shared/([\w-]+)\s*")
# The page carries the rest of its policy in itself.
_FRAMEABLE = {
    "Content-Security-Policy": "connect-src 'none'; form-action 'none'; base-uri 'none'; object-src 'none'",
    "Cross-Origin-Resource-Policy": "cross-origin",
}


def bench_for_others(job_id: str, tab: str, run_id: str | None) -> Bench:
    """What may leave in a link or a file."""
    bench = Bench(job_id, tab, run_id)
    if run := bench.run:
        bench.run = replace(run, record=replace(run.record, trace=without_messages(run.record.trace)))
    return bench


def _share(bench: Bench) -> Share:
    view = replace(bench.view, scenario=NOTHING_INJECTED, mode="", repairing=None, edge=None, code=None).query()
    if bench.run:
        record = replace(bench.run.record, passes=tuple(map(without_files, bench.run.record.passes)))
        return Share(VERSION, record.passes[-1], record.scenario, view, record=record)
    scenario = scenario_text(fitted(bench.view.scenario, bench.job))
    return Share(VERSION, without_files(bench.snapshot), scenario, view, bench.tab == "design")


@blueprint.get("/jobs/<job_id>/<any(design, replay):tab>/share")
@blueprint.get("/jobs/<job_id>/runs/<run_id>/share")
def make(job_id: str, tab: str = "run", run_id: str | None = None) -> Response | str:
    bench = bench_for_others(job_id, tab, run_id)
    share = _share(bench)
    if "file" in request.args:
        return download(msgspec.json.encode(share), f"{slug(bench.job.name)}.dagplay.json", "application/json")
    code = share.code()
    link = url_for(".page", code=code, _external=True) if code else None
    site = public_address() or request.host_url.rstrip("/")
    return render_template(
        "share.html",
        link=link,
        is_real=bool(share.record and share.record.trace.origin),
        file=f"{request.full_path}&file",
        name=bench.job.name or "A job",
        embed=site + url_for(".embed", code=code) if code else None,
        offline=f"{request.path.removesuffix('share')}offline.html?{bench.view.query()}",
    )


def _view_of(share: Share) -> View:
    return read_view(dict(parse_qsl(share.view)))


def _exhibit_in(code: str) -> Exhibit:
    share = share_in_code(code)
    view = _view_of(share)
    world = world_of(share.snapshot, share.scenario, share.record.trace if share.record else None)
    task = str(view.inside[0]) if view.inside else view.task
    return Exhibit(world, task if task in world.job.tasks else None, view.step)


@blueprint.get("/shared/<code>")
def page(code: str) -> str:
    exhibit = _exhibit_in(code)
    return render_template("shared.html", job=exhibit.world.job, exhibit=exhibit)


@blueprint.get("/embed/<code>")
@anonymous
def embed(code: str) -> Response:
    """One reply holds everything, so it also works in a sandboxed frame, which may load no modules."""
    try:
        exhibit = _exhibit_in(code)
    except BadInputError as error:
        # The usual page for a refusal may not be framed, and would show as a blank.
        refusal = offline_page("teach/embed.html", (), name="This replay cannot be shown", fault=str(error))
        return Response(refusal, 422, _FRAMEABLE, mimetype="text/html")
    name, link = exhibit.world.job.name or "A shared job", url_for(".page", code=code)
    content = offline_page("teach/embed.html", ("keys.js", "exhibit.js"), name=name, exhibit=exhibit, link=link)
    return Response(content, 200, _FRAMEABLE, mimetype="text/html")


@blueprint.post("/shared/<code>")
def keep(code: str) -> Response:
    return redirect(_keep(share_in_code(code)), 303)


def _keep(share: Share) -> str:
    view, scenario = _view_of(share), stored_scenario(share.scenario)
    named = () if scenario == NOTHING_INJECTED or share.record else (NamedScenario("As shared", share.scenario),)
    job_id = save_snapshot(job_store(), share.snapshot, named)
    if share.record:
        run_id = RunStore(job_store(), job_id).add(share.record, "As shared")
        return f"{url_for('runs.run', job_id=job_id, run_id=run_id)}?{view.query()}"
    tab = "design" if share.designing else "replay"
    return f"{url_for(f'{tab}.page', job_id=job_id)}?{replace(view, scenario=scenario).query()}"


def is_shared(text: str) -> bool:
    return bool(_LINK.fullmatch(text)) or '"dagplay_share"' in text[:100]


def open_shared(name: str, text: str) -> str:
    """The address of the moment in a pasted link, which may be another Dagplay's, or in a file."""
    link = _LINK.fullmatch(text)
    return _keep(share_in_code(link[1]) if link else read_share(name, text))
