"""Opening the database, and bringing it up to date."""

from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, create_engine, event, insert, select
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from webapp.model.errors import BadInputError
from webapp.store.tables import new_id, workspaces


def default_url(folder: Path | None = None) -> URL:
    folder = folder or user_data_path("dagplay", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BadInputError(f"Cannot create the data folder {folder}: {error.strerror}.") from None
    return URL.create("sqlite", database=str(folder / "dagplay.sqlite3"))


def open_database(url: str | URL) -> Engine:
    try:
        engine = create_engine(url)
        if engine.dialect.name == "sqlite":
            event.listen(engine, "connect", _configure_sqlite)
            event.listen(engine, "begin", _begin_sqlite)
        config = Config()
        config.set_main_option("script_location", "webapp.store:migrations")
        with engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            if not connection.scalar(select(workspaces.c.id).where(workspaces.c.role == "owner")):
                connection.execute(insert(workspaces).values(id=new_id(), role="owner"))
    except CommandError:
        raise BadInputError("This database was written by a newer Dagplay. Upgrade Dagplay to open it.") from None
    except (SQLAlchemyError, ImportError, ValueError) as error:
        raise BadInputError(
            f"Cannot open the database: {error.orig if isinstance(error, DBAPIError) else error}"
        ) from None
    return engine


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
    connection.exec_driver_sql("BEGIN IMMEDIATE")
