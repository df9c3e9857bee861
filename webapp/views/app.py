"""The app factory."""

from importlib.resources import files

from flask import Flask
from sqlalchemy import Engine

from webapp.diagram.icons import all_symbols
from webapp.diagram.lanes import lanes_of
from webapp.diagram.layers import layers_of
from webapp.diagram.looks import name_growth
from webapp.diagram.palette import STATE_STYLES
from webapp.engine.platforms import every_platform
from webapp.engine.wording import name_of
from webapp.formats.checkout import Checkout
from webapp.formats.document import MAX_FILE_BYTES
from webapp.model.task_types import task_type
from webapp.store.jobs import JobStore
from webapp.views import (
    access,
    assets,
    before_after,
    cases,
    check,
    compare,
    design,
    diagrams,
    downloads,
    errors,
    export,
    filters,
    guard,
    home,
    opening,
    platforms,
    replay,
    room,
    rules,
    runs,
    sharing,
)
from webapp.views.hosting import Hosting
from webapp.views.learning import differences, lessons, mock_tests, practice, puzzles, questions
from webapp.views.schedule import page as schedule
from webapp.views.teaching import handouts, live, presenting, seat, set_files, sets, taking


def create_app(engine: Engine, checkout: Checkout | None = None, hosting: Hosting | None = None) -> Flask:
    app = Flask(
        "webapp",
        template_folder=str(files("webapp.templates")),
        static_folder=assets.FOLDER,
        static_url_path=assets.address(),
    )
    # Forms spell text less compactly than files do.
    app.config.update(
        MAX_CONTENT_LENGTH=3 * MAX_FILE_BYTES, MAX_FORM_MEMORY_SIZE=3 * MAX_FILE_BYTES, MAX_FORM_PARTS=10_000
    )
    app.extensions["jobs"] = JobStore(engine)
    app.extensions["hosting"] = hosting or Hosting()
    app.extensions["checkout"] = checkout
    app.jinja_options = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(
        all_symbols=all_symbols,
        every_platform=every_platform,
        rule_url=rules.rule_url,
        lanes_of=lanes_of,
        layers_of=layers_of,
        name_growth=name_growth,
        state_styles=STATE_STYLES,
        task_type=task_type,
        name_of=name_of,
    )
    app.jinja_env.filters.update(filters.FILTERS)
    assets.install(app)
    guard.install(app)
    access.install(app, app.extensions["jobs"])
    errors.install(app)
    workbench = (
        home,
        opening,
        design,
        replay,
        runs,
        compare,
        platforms,
        check,
        schedule,
        before_after,
        export,
        sharing,
        cases,
        downloads,
        diagrams,
    )
    for page in (*workbench, room, live, seat, rules, lessons, questions, practice, puzzles, mock_tests, presenting):
        app.register_blueprint(page.blueprint)
    for page in (sets, set_files, handouts, taking, differences):
        app.register_blueprint(page.blueprint)
    return app
