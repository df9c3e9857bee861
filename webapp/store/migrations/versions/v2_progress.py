"""Answers, mock tests, and questions made from replays."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def _create(name: str, *columns: sa.schema.SchemaItem) -> None:
    workspace = sa.Column("workspace", sa.String(32), sa.ForeignKey("workspaces.id"), nullable=False)
    op.create_table(name, sa.Column("id", sa.String(32), primary_key=True), workspace, *columns)


def upgrade() -> None:
    _create(
        "answers",
        *(sa.Column(name, sa.Text, nullable=False) for name in ("question", "rule", "misconception", "checkpoint")),
        sa.Column("right", sa.Boolean, nullable=False),
        sa.Column("at", sa.Float, nullable=False),
        sa.UniqueConstraint("workspace", "question"),
    )
    _create(
        "mock_tests",
        sa.Column("questions", sa.LargeBinary, nullable=False),
        sa.Column("sitting", sa.LargeBinary, nullable=False),
        sa.Column("created", sa.Float, nullable=False),
    )
    _create(
        "questions",
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Column("created", sa.Float, nullable=False),
    )
