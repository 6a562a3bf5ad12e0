"""Members, staff, extensions, and the history of submissions."""

from alembic import op
from sqlalchemy import Boolean, Column, ForeignKey, Integer, Text

revision = "v5"
down_revision = "v4"


def upgrade() -> None:
    op.add_column("teams", Column("extension", Text, nullable=False, server_default=""))
    op.create_table(
        "members",
        Column("id", Integer, primary_key=True),
        Column("team_id", Integer, ForeignKey("teams.id")),
        *(Column(name, Text, nullable=False) for name in ("name", "email", "login", "ids")),
    )
    op.create_table(
        "staff",
        Column("id", Integer, primary_key=True),
        Column("name", Text, nullable=False),
        Column("token_hash", Text, nullable=False, unique=True),
        Column("created_at", Text, nullable=False),
    )
    texts = "at", "action", "bot", "version", "problem", "log"
    op.create_table(
        "history",
        Column("id", Integer, primary_key=True),
        Column("team_id", Integer, ForeignKey("teams.id")),
        *(Column(name, Text, nullable=False) for name in texts),
        *(Column(name, Boolean, nullable=False) for name in ("late", "by_organiser")),
    )
    # Of earlier times, only the submissions that made a new version are known.
    op.execute(
        "INSERT INTO history (team_id, at, action, bot, version, problem, log, late, "
        "by_organiser) "
        "SELECT versions.team_id, created_at, 'submission', name, label, '', '', 1 = 0, "
        "versions.team_id IS NULL FROM versions JOIN bots ON bots.id = bot_id "
        "WHERE source = 'submitted' ORDER BY versions.id"
    )
