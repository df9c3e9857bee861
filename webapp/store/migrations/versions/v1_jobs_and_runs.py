"""Workspaces, jobs, their revisions, and runs."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _owned() -> tuple[sa.Column[str], sa.Column[str]]:
    workspace = sa.Column("workspace", sa.String(32), sa.ForeignKey("workspaces.id"), nullable=False)
    return sa.Column("id", sa.String(32), primary_key=True), workspace


def upgrade() -> None:
    op.create_table(
        "workspaces", sa.Column("id", sa.String(32), primary_key=True), sa.Column("role", sa.String(16), unique=True)
    )
    op.create_table(
        "jobs",
        *_owned(),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("tasks", sa.Integer, nullable=False),
        sa.Column("head", sa.String(32), nullable=False),
        sa.Column("undone", sa.Text, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("origin", sa.Text),
        sa.Column("updated", sa.Float, nullable=False),
        sa.Column("deleted", sa.Float),
    )
    op.create_table(
        "revisions",
        *_owned(),
        sa.Column("job", sa.String(32), sa.ForeignKey("jobs.id"), nullable=False, index=True),
        sa.Column("parent", sa.String(32)),
        sa.Column("label", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Column("created", sa.Float, nullable=False),
    )
    op.create_table(
        "runs",
        *_owned(),
        sa.Column("job", sa.String(32), sa.ForeignKey("jobs.id"), nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("summary", sa.LargeBinary, nullable=False),
        sa.Column("record", sa.LargeBinary, nullable=False),
        sa.Column("repairs", sa.Integer, nullable=False),
        sa.Column("created", sa.Float, nullable=False),
        sa.UniqueConstraint("job", "number"),
    )
