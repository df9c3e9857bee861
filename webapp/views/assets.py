"""Scripts, styles and fonts. Their addresses change with their content, so a browser never asks for one twice."""

import mimetypes
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path

from flask import Flask, Response, render_template

from webapp.diagram import palette
from webapp.views.access import anonymous

FOLDER = Path(str(files("webapp.static")))
_YEAR = 365 * 24 * 3600


@cache
def address() -> str:
    templates = Path(str(files("webapp.templates")))
    of_palette = [Path(palette.__file__), templates / "palette.css", templates / "diagram" / "graph.css"]
    served = sorted(path for path in FOLDER.rglob("*.*") if path.suffix in (".css", ".js", ".svg", ".woff2"))
    return f"/static/{blake2b(b''.join(map(Path.read_bytes, served + of_palette)), digest_size=5).hexdigest()}"


def palette_css() -> str:
    return render_template("palette.css", colours=palette.COLOURS, colour=lambda name: f"var(--{name})")


def install(app: Flask) -> None:
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = _YEAR
    # Windows takes types from its registry, which often has these wrong.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")

    @app.get(f"{address()}/palette.css", endpoint="palette")
    @anonymous
    def colours() -> Response:
        return Response(palette_css(), mimetype="text/css", headers={"Cache-Control": f"public, max-age={_YEAR}"})
