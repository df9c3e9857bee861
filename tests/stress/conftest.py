import pytest
from web.visiting import Visitor

from webapp.store.database import open_database
from webapp.store.jobs import JobStore
from webapp.views.app import create_app


@pytest.fixture(scope="session")
def arrive():
    """Gives a visitor with an empty database, at one app whose faults are raised and not made into pages."""
    app = create_app(open_database("sqlite://"))
    app.testing = True

    def arrive(url="sqlite://"):
        app.extensions["jobs"].engine.dispose()
        app.extensions["jobs"] = JobStore(open_database(url))
        return Visitor(app)

    yield arrive
    app.extensions["jobs"].engine.dispose()


@pytest.fixture
def visitor(arrive):
    return arrive()
