"""The app factory."""

import mimetypes
import time
from importlib.resources import files

from flask import Flask, Response, render_template
from markupsafe import Markup, escape
from sqlalchemy import Engine

from webapp.diagram.icons import all_symbols
from webapp.diagram.lettering import fitted, printable
from webapp.diagram.palette import COLOURS, STATE_STYLES
from webapp.engine.substitution import as_text
from webapp.engine.wording import Name, Sentence, counted, name_of
from webapp.formats.document import MAX_FILE_BYTES
from webapp.model.task_types import task_type
from webapp.model.times import clock, span
from webapp.store.jobs import JobStore
from webapp.views import compare, design, downloads, errors, guard, home, replay, rules, runs


def create_app(engine: Engine) -> Flask:
    app = Flask(
        "webapp",
        template_folder=str(files("webapp.templates")),
        static_folder=str(files("webapp.static")),
        static_url_path="/static",
    )
    # Forms spell text less compactly than files do.
    app.config.update(MAX_CONTENT_LENGTH=3 * MAX_FILE_BYTES, MAX_FORM_MEMORY_SIZE=3 * MAX_FILE_BYTES)
    app.extensions["jobs"] = JobStore(engine)
    app.jinja_options = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(
        all_symbols=all_symbols, state_styles=STATE_STYLES, task_type=task_type, name_of=name_of
    )
    app.jinja_env.filters.update(
        clock=clock,
        span=span,
        printable=printable,
        breakable=_breakable,
        fitted=fitted,
        sentence=_marked_up,
        ago=_ago,
        counted=counted,
        as_text=as_text,
        event_name=_event_name,
    )
    # Windows takes types from its registry, which often has these wrong.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    guard.install(app)
    errors.install(app)
    for page in (home, design, replay, runs, compare, rules, downloads):
        app.register_blueprint(page.blueprint)

    @app.get("/palette.css")
    def palette() -> Response:
        css = render_template("palette.css", colours=COLOURS, colour=lambda name: f"var(--{name})")
        return Response(css, mimetype="text/css")

    return app


def _breakable(key: str) -> Markup:
    """A long key has no space to wrap at."""
    return Markup("_<wbr>").join(key.split("_")) if len(key) > 20 else escape(key)


def _marked_up(sentence: Sentence) -> Markup:
    return Markup("").join(
        Markup("<b>%s</b>") % _breakable(part) if isinstance(part, Name) else escape(part) for part in sentence
    )


def _event_name(event: str) -> str:
    return event.removeprefix("on_").removesuffix("_threshold_exceeded").replace("_", " ")


def _ago(moment: float) -> str:
    seconds = time.time() - moment
    for size, unit in ((86400, "day"), (3600, "hour"), (60, "minute")):
        if seconds >= size:
            return f"{counted(int(seconds // size), unit)} ago"
    return "just now"
