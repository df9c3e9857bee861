"""Opening the database, and bringing it up to date."""

import secrets
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, insert, make_url, select
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from webapp.model.errors import BadInputError
from webapp.store.tables import new_id, secrets_table, workspaces

_MIGRATION_LOCK = 0xDA6914


def default_url(folder: Path | None = None) -> URL:
    folder = folder or user_data_path("dagplay", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(f"Cannot create the data folder {folder}: {error.strerror}.") from None
    return URL.create("sqlite", database=str(folder / "dagplay.sqlite3"))


def open_database(url: str | URL) -> Engine:
    try:
        engine = _engine_for(make_url(url))
        config = Config()
        config.set_main_option("script_location", "webapp.store:migrations")
        with engine.begin() as connection:
            if engine.dialect.name == "postgresql":
                # Several processes may start at once.
                connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            if not connection.scalar(select(workspaces.c.id).where(workspaces.c.role == "owner")):
                connection.execute(insert(workspaces).values(id=new_id(), role="owner"))
            if not connection.scalar(select(secrets_table.c.name).filter_by(name="key")):
                connection.execute(insert(secrets_table).values(name="key", value=secrets.token_hex(32)))
    except CommandError:
        raise BadInputError("This database was written by a newer Dagplay. Upgrade Dagplay to open it.") from None
    except (SQLAlchemyError, ImportError, ValueError) as error:
        raise BadInputError(
            f"Cannot open the database: {error.orig if isinstance(error, DBAPIError) else error}"
        ) from None
    return engine


def _engine_for(url: URL) -> Engine:
    if url.get_backend_name() in ("postgres", "postgresql"):
        if "+" not in url.drivername:
            url = url.set(drivername="postgresql+psycopg")
        engine = create_engine(url, pool_size=8, pool_pre_ping=True)
        event.listen(engine, "before_cursor_execute", _without_nul, retval=True)
        return engine
    engine = create_engine(url)
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _configure_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    return engine


def _without_nul(_connection: object, _cursor: object, statement: str, values: Any, *_: object) -> tuple[str, Any]:
    """PostgreSQL's text cannot hold it. Only names and labels are text here; sources are stored as bytes."""

    def cleaned(row: dict[str, Any]) -> dict[str, Any]:
        return {name: value.replace("\0", "\ufffd") if type(value) is str else value for name, value in row.items()}

    return statement, cleaned(values) if isinstance(values, dict) else list(map(cleaned, values)) or values


def reading(engine: Engine) -> Connection:
    """For one query that a whole class makes at once. It does not queue for SQLite's lock on writing."""
    return engine.connect().execution_options(reading=True)


def owner_workspace(engine: Engine) -> str:
    with engine.connect() as connection:
        return str(connection.execute(select(workspaces.c.id).where(workspaces.c.role == "owner")).scalar_one())


def _configure_sqlite(connection: Any, _record: object) -> None:
    # The driver's own transactions leave out schema changes, so a killed migration would stay half done.
    connection.isolation_level = None
    for pragma in ("busy_timeout = 30000", "journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A transaction that reads and then writes would otherwise fail at once if another had written in between.
    if not connection.get_execution_options().get("reading"):
        connection.exec_driver_sql("BEGIN IMMEDIATE")
