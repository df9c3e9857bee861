"""Sending the browser to another page, or a file."""

from io import BytesIO

from flask import redirect, request, send_file
from werkzeug.wrappers import Response


def go_to(url: str) -> Response:
    """htmx would follow a redirect, and swap the whole page into part of this one."""
    return Response(headers={"HX-Redirect": url}) if "HX-Request" in request.headers else redirect(url, 303)


def download(content: bytes, name: str, mimetype: str) -> Response:
    return send_file(BytesIO(content), mimetype, as_attachment=True, download_name=name)
