import pytest
from web.bundle_on_disk import BUNDLE
from web.visiting import Visitor

from webapp.formats.checkout import Checkout
from webapp.formats.opening import open_path
from webapp.store.database import open_database
from webapp.store.importing import import_jobs
from webapp.store.jobs import JobStore
from webapp.views.app import create_app


@pytest.fixture(scope="session")
def app():
    """One app for all, since compiling its templates takes longer than most tests."""
    engine = open_database("sqlite://")
    yield create_app(engine)
    engine.dispose()


@pytest.fixture
def visitor(app):
    engine = open_database("sqlite://")
    app.extensions["jobs"] = JobStore(engine)
    yield Visitor(app)
    engine.dispose()


@pytest.fixture
def folder(app, visitor, tmp_path):
    """A bundle on disk that the app was started on."""
    for path, text in BUNDLE.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text, newline="")
    app.extensions["checkout"] = Checkout(tmp_path, open_path(tmp_path).folder)
    import_jobs(visitor.store, open_path(tmp_path))
    yield tmp_path
    app.extensions["checkout"] = None
