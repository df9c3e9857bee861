"""Opening the app to the room, and the links that lead into a workspace."""

from flask import Blueprint, abort, current_app, g, redirect, render_template, request, session, url_for
from itsdangerous import BadData, URLSafeSerializer, URLSafeTimedSerializer
from werkzeug.wrappers import Response

from webapp.store.visitors import make_workspace, places_of, revoke
from webapp.views.access import claim_of, is_owner, light, owner_store, public_address, sign_in
from webapp.views.door import Door
from webapp.views.hosting import hosting, is_shared
from webapp.views.loading import job_store
from webapp.views.navigation import go_to

blueprint = Blueprint("room", __name__)

PHONE_SECONDS = 300


def _lasting() -> URLSafeSerializer:
    return URLSafeSerializer(current_app.secret_key or "", "workspace link")


def _fleeting() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.secret_key or "", "phone link")


def link_to(workspace: str, *, fleeting: bool = False) -> str:
    """The path of a link that signs any browser in."""
    claim = claim_of(workspace)
    if fleeting:
        return url_for("room.enter_by_phone", token=_fleeting().dumps(claim))
    return url_for("room.enter", token=_lasting().dumps(claim))


def tell_owner() -> None:
    """Their way back in, should their browser lose its cookie."""
    hosting().tell_owner(link_to(owner_store().workspace))


def _door() -> Door:
    door = hosting().door
    return door if door and is_owner() else abort(403, "Only whoever started this Dagplay can do that.")


def _back() -> Response:
    """To a page of this site, and never to another."""
    wanted = request.form.get("next", "")
    is_own = wanted.startswith("/") and not wanted.startswith(("//", "/\\")) and wanted.isprintable()
    return go_to(wanted if is_own else url_for("home.page"))


@blueprint.post("/room/open")
def open_door() -> Response:
    _door().open(current_app.wsgi_app, request.form.get("address"))
    sign_in(owner_store().workspace)
    tell_owner()
    return _back()


@blueprint.post("/room/close")
def close_door() -> Response:
    _door().close()
    return _back()


@blueprint.get("/workspace")
def page() -> str:
    address = public_address()
    return render_template("hosting/workspace.html", link=address + link_to(job_store().workspace) if address else None)


@blueprint.get("/workspace/phone")
def phone() -> str:
    address = public_address()
    link = address + link_to(job_store().workspace, fleeting=True) if address else None
    return render_template("hosting/phone.html", link=link, minutes=PHONE_SECONDS // 60)


@blueprint.post("/workspace/revoke")
def remove_devices() -> Response:
    engine, workspace = owner_store().engine, job_store().workspace
    make_workspace(engine, workspace)
    revoke(engine, workspace)
    sign_in(workspace)
    if is_shared() and is_owner():
        tell_owner()
    return go_to(url_for(".page", revoked=1))


def _places() -> list[tuple[str, str]]:
    return places_of(owner_store().engine, job_store().workspace)


def _enter(claim: list[object] | None, onward: str, *, confirmed: bool = False) -> Response:
    """Always by a redirect, so that the link never stays in an address bar."""
    if not claim or claim != claim_of(str(claim[0])):
        session.pop("entering", None)
        return redirect(url_for(".confirm"), 303)
    workspace = str(claim[0])
    # Otherwise any site could send a visitor to a link that takes their workspace or their seat from them.
    if is_shared() and not confirmed and workspace != job_store().workspace and (g.get("has_stored") or _places()):
        session["entering"] = {"claim": claim, "onward": onward}
        return redirect(url_for(".confirm"), 303)
    sign_in(workspace)
    return redirect(onward, 303)


@blueprint.get("/enter/<token>")
@light
def enter(token: str) -> Response:
    wanted = request.args.get("to", "")
    try:
        claim = _lasting().loads(token)
    except BadData:
        claim = None
    is_page = wanted.startswith(("jobs/", "opened")) and wanted.isprintable()
    return _enter(claim, f"/{wanted}" if is_page else url_for("home.page"))


@blueprint.get("/phone/<token>")
@light
def enter_by_phone(token: str) -> Response:
    try:
        claim = _fleeting().loads(token, max_age=PHONE_SECONDS)
    except BadData:
        claim = None
    return _enter(claim, url_for("practice.page"))


@blueprint.get("/enter")
@light
def confirm() -> str:
    if "entering" not in session:
        abort(404, "This link has expired, was replaced, or is not from this Dagplay.")
    return render_template("hosting/entering.html", has_stored=g.get("has_stored"), places=_places())


@blueprint.post("/enter")
@light
def switch() -> Response:
    entering = session.pop("entering", None)
    if not isinstance(entering, dict):
        return redirect(url_for(".confirm"), 303)
    return _enter(entering["claim"], entering["onward"], confirmed=True)
