"""Question sets, hand-outs, their students and their answers."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def _owned() -> list[sa.schema.SchemaItem]:
    return [
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("workspace", sa.String(32), sa.ForeignKey("workspaces.id"), nullable=False, index=True),
    ]


def upgrade() -> None:
    op.create_table(
        "question_sets",
        *_owned(),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Column("created", sa.Float, nullable=False),
    )
    op.create_table(
        "handouts",
        *_owned(),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("marks_at_end", "closed")),
        sa.Column("created", sa.Float, nullable=False),
    )
    op.create_table(
        "handout_students",
        *_owned(),
        sa.Column("handout", sa.String(32), sa.ForeignKey("handouts.id", ondelete="CASCADE"), nullable=False),
        sa.Column("visitor", sa.String(32), nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("nickname", "folded")),
        sa.Column("joined", sa.Float, nullable=False),
        sa.UniqueConstraint("handout", "visitor"),
        sa.UniqueConstraint("handout", "folded"),
    )
    op.create_table(
        "handout_answers",
        *_owned(),
        sa.Column("student", sa.String(32), sa.ForeignKey("handout_students.id", ondelete="CASCADE"), nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("question", sa.LargeBinary, nullable=False),
        sa.Column("given", sa.LargeBinary),
        sa.UniqueConstraint("student", "number"),
    )
