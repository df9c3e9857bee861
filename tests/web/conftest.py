import pytest
from web.visiting import Visitor

from webapp.store.database import open_database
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
