"""Students have their own tokens, tutors act for teams, and a tournament remembers its teams."""

from alembic import op
from sqlalchemy import Boolean, Column, ForeignKey, Integer, Text, false

revision = "v9"
down_revision = "v8"


def upgrade() -> None:
    op.add_column("members", Column("token_hash", Text))
    op.add_column("members", Column("dropped", Boolean, nullable=False, server_default=false()))
    op.create_index("members_by_token", "members", ["token_hash"], unique=True)
    op.add_column("staff", Column("tutor", Boolean, nullable=False, server_default=false()))
    op.add_column("history", Column("by", Text, nullable=False, server_default=""))
    op.add_column("corrections", Column("member_id", Integer))
    op.create_table(
        "enrolments",
        Column("tournament_id", Integer, ForeignKey("tournaments.id")),
        Column("team_id", Integer, ForeignKey("teams.id")),
        Column("member_id", Integer, ForeignKey("members.id")),
    )
    op.create_index("enrolments_by_tournament", "enrolments", ["tournament_id"])
    # Today's members are the best that is known.
    op.execute(
        "INSERT INTO enrolments SELECT t.id, teams.id, members.id FROM tournaments t CROSS JOIN "
        "teams LEFT JOIN members ON team_id = teams.id WHERE name_key IS NOT NULL "
        "UNION ALL SELECT t.id, NULL, members.id FROM tournaments t, members WHERE team_id IS NULL"
    )
