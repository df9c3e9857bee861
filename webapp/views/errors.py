"""Showing what went wrong: in the page that asked, or as a page of its own."""

from flask import Flask, Response, current_app, make_response, render_template, request
from sqlalchemy.exc import DBAPIError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from webapp.model.errors import BadInputError
from webapp.store.jobs import StaleEditError
from webapp.views.access import is_owner

STALE = "This job was changed in another tab, so your last change was not made."


def install(app: Flask) -> None:
    app.register_error_handler(BadInputError, lambda error: _refusal(str(error), 422))
    app.register_error_handler(StaleEditError, lambda _: _refusal(f"{STALE} Reload to see it as it is now.", 409))
    app.register_error_handler(RequestEntityTooLarge, _too_large)
    app.register_error_handler(HTTPException, lambda error: _refusal(error.description, error.code))
    app.register_error_handler(DBAPIError, _database_failed)
    app.register_error_handler(
        500, lambda _: _refusal("Dagplay hit a fault of its own. The details are in the terminal that started it.", 500)
    )


def _too_large(error: RequestEntityTooLarge) -> Response:
    if error.description != RequestEntityTooLarge.description:
        return _refusal(error.description, 413)
    most, text = request.max_content_length or 0, request.max_form_memory_size or 0
    if request.content_length is None or request.content_length > most:
        return _refusal(f"That is more than the limit of {most // 2**20:,} MB.", 413)
    # The form's parser does not say which of its two limits it met.
    return _refusal(
        f"That is more than the limit of {text // 2**20} MB of text or {request.max_form_parts:,} files.", 413
    )


def _database_failed(error: DBAPIError) -> Response:
    current_app.logger.error("The database failed: %s", error.orig)
    # Its own words can name hosts, paths and the values in a row.
    detail = f": {error.orig}." if is_owner() else ". Try again, or tell whoever runs this Dagplay."
    return _refusal(f"The database failed, so nothing was saved{detail}", 503)


def _refusal(message: str, status: int) -> Response:
    if "HX-Request" not in request.headers:
        return make_response(render_template("error.html", message=message, status=status), status)
    # A refused edit is an ordinary answer, and browsers log every 4xx as an error.
    expected = status in (409, 413, 422, 429)
    return Response(message, 200 if expected else status, {"Dagplay-Refused": str(status)}, mimetype="text/plain")
