"""Assignments, what is handed in for them, and their grades."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, ForeignKey, Integer, Text, false

revision = "v10"
down_revision = "v9"


def upgrade() -> None:
    op.create_table(
        "assignments",
        Column("id", Integer, primary_key=True),
        *(Column(n, Text, nullable=False) for n in ("name", "due", "late_until", "scale", "seed")),
        Column("late_penalty", Double, nullable=False),
        Column("benchmark_ids", Text, nullable=False),
        Column("hands", Integer, nullable=False),
        Column("last_unseen_version_id", Integer),
        Column("teams_kept_at", Text, nullable=False),
    )
    op.create_table(
        "assignment_teams",
        Column("assignment_id", Integer, ForeignKey("assignments.id"), primary_key=True),
        Column("team_id", Integer, ForeignKey("teams.id"), primary_key=True),
        Column("extension", Text, nullable=False, server_default=""),
        Column("version_id", Integer, ForeignKey("versions.id")),
        Column("is_regrading", Boolean, nullable=False, server_default=false()),
        Column("frozen", Text, nullable=False, server_default=""),
    )
    op.create_table(
        "set_grades",
        Column("assignment_id", Integer, ForeignKey("assignments.id"), nullable=False),
        Column("team_id", Integer, ForeignKey("teams.id")),
        Column("member_id", Integer, ForeignKey("members.id")),
        Column("grade", Double, nullable=False),
        Column("reason", Text, nullable=False),
    )
    for table in ("history", "tournaments", "enrolments"):
        op.add_column(table, Column("assignment_id", Integer))
    op.add_column("history", Column("sent_at", Text, nullable=False, server_default=""))
    op.add_column("history", Column("is_named", Boolean, nullable=False, server_default=false()))
