"""Visitors' workspaces, the secret key, and live classes."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def _create(name: str, *items: sa.schema.SchemaItem) -> None:
    workspace = sa.Column("workspace", sa.String(32), sa.ForeignKey("workspaces.id"), nullable=False, index=True)
    op.create_table(name, sa.Column("id", sa.String(32), primary_key=True), workspace, *items)


def _within(name: str, table: str) -> sa.Column[str]:
    return sa.Column(name, sa.String(32), sa.ForeignKey(f"{table}.id"), nullable=False)


def upgrade() -> None:
    op.add_column("workspaces", sa.Column("epoch", sa.Integer, nullable=False, server_default="0"))
    op.add_column("workspaces", sa.Column("report", sa.LargeBinary))
    for table in ("jobs", "revisions", "runs", "answers", "mock_tests", "questions"):
        op.create_index(f"ix_{table}_workspace", table, ["workspace"])
    op.create_table(
        "secrets", sa.Column("name", sa.String(32), primary_key=True), sa.Column("value", sa.Text, nullable=False)
    )
    _create(
        "classes",
        sa.Column("code", sa.String(8), unique=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("locked", sa.Boolean, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("scene", sa.LargeBinary),
        sa.Column("round", sa.String(32)),
        sa.Column("created", sa.Float, nullable=False),
    )
    _create(
        "participants",
        _within("classroom", "classes"),
        sa.Column("visitor", sa.String(32), nullable=False),
        sa.Column("nickname", sa.Text, nullable=False),
        sa.Column("folded", sa.Text, nullable=False),
        sa.Column("removed", sa.Boolean, nullable=False),
        sa.Column("created", sa.Float, nullable=False),
        sa.UniqueConstraint("classroom", "visitor"),
        sa.UniqueConstraint("classroom", "folded"),
    )
    _create(
        "rounds",
        _within("classroom", "classes"),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("question", sa.LargeBinary, nullable=False),
        sa.Column("phase", sa.String(16), nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("repeats", sa.String(32)),
        sa.UniqueConstraint("classroom", "number"),
    )
    _create(
        "votes",
        _within("round", "rounds"),
        _within("participant", "participants"),
        sa.Column("given", sa.Text, nullable=False),
        sa.UniqueConstraint("round", "participant"),
    )
