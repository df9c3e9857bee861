"""The database's tables. Every change to them needs a migration."""

import secrets
import zlib
from typing import Any, TypeVar

import msgspec
from sqlalchemy import (
    Boolean,
    Column,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
)

T = TypeVar("T")

metadata = MetaData()

workspaces = Table(
    "workspaces",
    metadata,
    Column("id", String(32), primary_key=True),
    Column("role", String(16), unique=True),
)


def _owned() -> tuple[Column[str], Column[str]]:
    return Column("id", String(32), primary_key=True), Column("workspace", ForeignKey("workspaces.id"), nullable=False)


jobs = Table(
    "jobs",
    metadata,
    *_owned(),
    Column("name", Text, nullable=False),
    Column("tasks", Integer, nullable=False),
    Column("head", String(32), nullable=False),
    # The ids of the undone revisions, separated by spaces, the next to redo first.
    Column("undone", Text, nullable=False),
    # Counts every change, undo included, so that a stale tab can never match by chance.
    Column("version", Integer, nullable=False),
    # Where it was opened from, so that opening the same thing again finds it.
    Column("origin", Text),
    # Its files as they were opened or last saved. Undo must not take that back, so it is in no revision.
    Column("base", LargeBinary),
    Column("updated", Float, nullable=False),
    Column("deleted", Float),
)

revisions = Table(
    "revisions",
    metadata,
    *_owned(),
    Column("job", ForeignKey("jobs.id"), nullable=False, index=True),
    Column("parent", String(32)),
    Column("label", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
    Column("created", Float, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    *_owned(),
    Column("job", ForeignKey("jobs.id"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("summary", LargeBinary, nullable=False),
    Column("record", LargeBinary, nullable=False),
    Column("repairs", Integer, nullable=False),
    Column("created", Float, nullable=False),
    UniqueConstraint("job", "number"),
)

answers = Table(
    "answers",
    metadata,
    *_owned(),
    Column("question", Text, nullable=False),
    Column("rule", Text, nullable=False),
    Column("right", Boolean, nullable=False),
    Column("misconception", Text, nullable=False),
    Column("checkpoint", Text, nullable=False),
    Column("at", Float, nullable=False),
    UniqueConstraint("workspace", "question"),
)

mock_tests = Table(
    "mock_tests",
    metadata,
    *_owned(),
    # Whole questions and not their ids, so that a later generator changes no test.
    Column("questions", LargeBinary, nullable=False),
    Column("sitting", LargeBinary, nullable=False),
    Column("created", Float, nullable=False),
)

questions = Table(
    "questions",
    metadata,
    *_owned(),
    Column("title", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
    Column("created", Float, nullable=False),
)


def new_id() -> str:
    return secrets.token_hex(10)


def packed(value: Any) -> bytes:
    """Each revision holds the whole source, and compression makes that cheap."""
    return zlib.compress(msgspec.json.encode(value), 1)


def unpacked(blob: bytes, kind: type[T]) -> T:
    return msgspec.json.decode(zlib.decompress(blob), type=kind)
