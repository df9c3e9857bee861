"""Databases for tests. With DAGPLAY_TEST_POSTGRESQL set to a server's URL, they run on that as well as on SQLite."""

import os
import secrets

import pytest
from sqlalchemy import create_engine, make_url

from webapp.store.database import default_url

SERVER = os.environ.get("DAGPLAY_TEST_POSTGRESQL")


def pytest_report_header():
    return f"PostgreSQL: {SERVER or 'not tested, as DAGPLAY_TEST_POSTGRESQL is not set'}"


@pytest.fixture(params=["sqlite", *(["postgresql"] if SERVER else [])])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        yield str(default_url(tmp_path))
        return
    name = f"dagplay_{secrets.token_hex(6)}"
    server = create_engine(make_url(SERVER).set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield make_url(SERVER).set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    server.dispose()
