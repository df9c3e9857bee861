"""Who is asking, and what they may use. In plain mode that is always the owner; in shared mode a cookie says."""

import time
from collections.abc import Callable
from datetime import timedelta
from hashlib import sha256
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import Flask, abort, current_app, g, request, session

from webapp.store.jobs import JobStore
from webapp.store.tables import new_id
from webapp.store.visitors import bytes_held, epoch_of, make_workspace, secret_key
from webapp.views.door import MOST_VISITOR_BYTES
from webapp.views.hosting import hosting, is_shared

View = TypeVar("View", bound=Callable[..., Any])

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_SLOW_SECONDS = 1
_RECOUNT_SECONDS = 30
_HEAVY_PAGES = ("opening", "sharing", "check", "before_after", "diagrams", "presenting", "set_files")
_FREEING = ("delete", "erase", "remove")


def anonymous(view: View) -> View:
    """The view reads no workspace and sets no cookie."""
    view.access = "anonymous"  # type: ignore[attr-defined]
    return view


def light(view: View) -> View:
    """A class or a hand-out needs it, and it adds nothing to the asker's workspace, so no limit may shut it."""
    view.access = "light"  # type: ignore[attr-defined]
    return view


def install(app: Flask, store: JobStore) -> None:
    app.secret_key = secret_key(store.engine)
    app.config.update(
        # Cookies ignore ports, so two Dagplays on one machine need a name each.
        SESSION_COOKIE_NAME=f"dagplay-{sha256(app.secret_key.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=(app.extensions["hosting"].public_url or "").startswith("https:"),
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),
    )
    app.before_request(_admit)
    app.teardown_request(_charge)
    app.jinja_env.globals.update(
        hosting=hosting, is_shared=is_shared, is_owner=is_owner, public_address=public_address, is_local=is_local
    )


def owner_store() -> JobStore:
    store: JobStore = current_app.extensions["jobs"]
    return store


def is_owner() -> bool:
    return g.get("store") is owner_store()


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in LOOPBACK_NAMES


def public_address() -> str | None:
    """Where other devices reach the app; None until it is open to them."""
    own = hosting()
    return (own.door and own.door.url) or own.public_url or (request.host_url.rstrip("/") if is_shared() else None)


def claim_of(workspace: str) -> list[object]:
    """What a cookie or a link holds."""
    return [workspace, epoch_of(owner_store().engine, workspace) or 0]


def sign_in(workspace: str) -> None:
    session.clear()
    session.permanent = True
    session["visitor"] = claim_of(workspace)


def upload_limit(most: int) -> int:
    return most if is_owner() else min(most, MOST_VISITOR_BYTES)


def _admit() -> None:
    access = getattr(current_app.view_functions.get(request.endpoint or ""), "access", "")
    if request.endpoint in (None, "static"):
        return
    owner = owner_store()
    if not is_shared():
        g.store = None if access == "anonymous" else owner
        # A request with no cookie that is under way as the door opens would be given a stranger's, over the owner's.
        if g.store and hosting().door and session.get("visitor") != claim_of(owner.workspace):
            sign_in(owner.workspace)
        return
    if access == "anonymous":
        if request.blueprint in _HEAVY_PAGES:
            _check_work(None)
        return
    workspace, epoch = session.get("visitor", ("", 0))
    stored = epoch_of(owner.engine, workspace) if workspace else None
    if not workspace or epoch != (stored or 0):
        workspace, stored = new_id(), None
        sign_in(workspace)
    g.store = owner if workspace == owner.workspace else JobStore(owner.engine, workspace)
    g.has_stored = stored is not None
    if access != "light":
        apply_limits()
    request.max_content_length = upload_limit(current_app.config["MAX_CONTENT_LENGTH"])


def apply_limits() -> None:
    """A light view calls this itself before anything that is not light."""
    if not is_owner():
        _check_work(g.store.workspace)
        if request.method not in ("GET", "HEAD"):
            _check_storage(g.store.workspace)


def _check_work(workspace: str | None) -> None:
    allowances = hosting().allowances
    is_shut = request.blueprint in _HEAVY_PAGES and allowances.heavy_work.is_spent(request.remote_addr or "")
    if is_shut or (workspace and allowances.work.is_spent(workspace)):
        abort(429, "That is more work than this shared Dagplay allows in a short time. Try again in a few minutes.")
    g.began = (workspace, time.thread_time(), time.monotonic())


def _check_storage(workspace: str) -> None:
    allowances, address, owner = hosting().allowances, request.remote_addr or "", owner_store()
    if time.monotonic() - allowances.counted[0] > _RECOUNT_SECONDS:
        allowances.counted = (time.monotonic(), bytes_held(owner.engine, owner.workspace, by_others=True))
    if not any(word in (request.endpoint or "") for word in _FREEING):
        if allowances.counted[1] > allowances.total_bytes:
            abort(413, "This shared Dagplay is full, so nothing was saved. Tell whoever runs it.")
        if g.has_stored and bytes_held(owner.engine, workspace) > allowances.workspace_bytes:
            limit = allowances.workspace_bytes // 2**20
            advice = "Erase some deleted jobs, runs, hand-outs or classes to go on."
            abort(413, f"Your workspace holds more than its {limit} MB. {advice}")
    if not g.has_stored:
        if allowances.new_workspaces.is_spent(address):
            abort(429, "Too many new workspaces have been made from this address. Try again in a few minutes.")
        allowances.new_workspaces.spend(address)
        make_workspace(owner.engine, workspace)


def _charge(_error: BaseException | None) -> None:
    if began := g.pop("began", None):
        workspace, worked, waited = began[0], time.thread_time() - began[1], time.monotonic() - began[2]
        # These pages leave their work to other processes, whose time shows only as waiting.
        cost = waited if request.blueprint in _HEAVY_PAGES and waited > _SLOW_SECONDS else worked
        if workspace:
            hosting().allowances.work.spend(workspace, cost)
        if cost > _SLOW_SECONDS or not workspace:
            hosting().allowances.heavy_work.spend(request.remote_addr or "", cost)
