"""Sending the browser to another page."""

from flask import redirect, request
from werkzeug.wrappers import Response


def go_to(url: str) -> Response:
    """htmx would follow a redirect, and swap the whole page into part of this one."""
    return Response(headers={"HX-Redirect": url}) if "HX-Request" in request.headers else redirect(url, 303)
