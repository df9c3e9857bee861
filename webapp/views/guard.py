"""Keeping other sites out."""

from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

from webapp.views.access import LOOPBACK_NAMES
from webapp.views.hosting import hosting, is_shared

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def install(app: Flask) -> None:
    app.before_request(_refuse_strangers)
    app.after_request(_add_headers)


def _refuse_strangers() -> None:
    # A page elsewhere can point its own name at this machine, but it cannot change the Host that the browser sends.
    try:
        name = urlsplit(f"//{request.host}").hostname
    except ValueError:
        name = None
    # In shared mode such a page gets no cookie, and is one more visitor.
    if name is None or (name not in LOOPBACK_NAMES and not is_shared()):
        abort(Response("Dagplay answers only at localhost.", 403, mimetype="text/plain"))
    if request.method not in ("GET", "HEAD"):
        site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get("Origin")
        own = (
            None,
            request.host_url.rstrip("/"),
            hosting().public_url,
            f"https://{request.host}" * is_shared() or None,
        )
        if site not in (None, "same-origin", "none") or origin not in own:
            abort(Response("Dagplay takes changes only from its own pages.", 403, mimetype="text/plain"))


def _add_headers(response: Response) -> Response:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    # A proxy must keep no visitor's page or download for another.
    if request.endpoint not in ("static", "palette"):
        # Back must show the job as it is now, and a part of a page must never stand in for the whole.
        response.headers["Cache-Control"] = "no-store"
    return response
