"""The first tables."""

from alembic import op
from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Text,
    UniqueConstraint,
)

revision = "v1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "facts",
        Column("name", Text, primary_key=True),
        Column("value", Text, nullable=False),
    )
    op.create_table(
        "teams",
        Column("id", Integer, primary_key=True),
        Column("name", Text, nullable=False),
        Column("name_key", Text, unique=True),
        Column("token_hash", Text, unique=True),
        Column("created_at", Text, nullable=False),
    )
    op.create_table(
        "bots",
        Column("id", Integer, primary_key=True),
        Column("name", Text, nullable=False),
        Column("name_key", Text, nullable=False, unique=True),
        Column("team_id", Integer, ForeignKey("teams.id")),
        Column("status", Text, nullable=False),
        Column("current_version_id", Integer),
    )
    op.create_table(
        "versions",
        Column("id", Integer, primary_key=True),
        Column("bot_id", Integer, ForeignKey("bots.id"), nullable=False),
        Column("label", Text, nullable=False),
        Column("source", Text, nullable=False),
        Column("bundle", Text, nullable=False),
        Column("team_id", Integer, ForeignKey("teams.id")),
        Column("created_at", Text, nullable=False),
        UniqueConstraint("bot_id", "label"),
    )
    op.create_table(
        "bundle_chunks",
        Column("digest", Text, primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("data", LargeBinary, nullable=False),
    )
    op.create_table(
        "tournaments",
        Column("id", Integer, primary_key=True),
        Column("state", Text, nullable=False),
        Column("format", Text, nullable=False),
        Column("cycles", Integer, nullable=False),
        Column("jobs", Integer),
        Column("seed", Text),
        Column("created_at", Text, nullable=False),
        Column("bots", Integer, nullable=False),
        Column("matches_done", Integer, nullable=False),
    )
    op.create_table(
        "entries",
        Column("tournament_id", Integer, ForeignKey("tournaments.id"), primary_key=True),
        Column("position", Integer, primary_key=True),
        Column("version_id", Integer, ForeignKey("versions.id"), nullable=False),
        Column("sandboxed", Boolean, nullable=False),
        Column("origin", Text, nullable=False),
    )
    op.create_table(
        "matches",
        Column("id", Integer, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("tournament_id", Integer, ForeignKey("tournaments.id")),
        Column("cycle", Integer),
        Column("first_id", Integer, ForeignKey("versions.id"), nullable=False),
        Column("second_id", Integer, ForeignKey("versions.id"), nullable=False),
        Column("rules", Text, nullable=False),
        Column("outcome", Text, nullable=False),
        Column("first_points", Double, nullable=False),
        Column("second_points", Double, nullable=False),
        Column("first_won", Integer, nullable=False),
        Column("second_won", Integer, nullable=False),
        Column("first_rated_wins", Integer, nullable=False),
        Column("second_rated_wins", Integer, nullable=False),
        Column("first_faulted", Boolean, nullable=False),
        Column("second_faulted", Boolean, nullable=False),
        Column("official", Boolean, nullable=False),
        Column("rated", Boolean, nullable=False),
        Column("key_hash", LargeBinary, nullable=False),
        Column("faults", Text, nullable=False),
        Column("note", Text, nullable=False),
        Column("finished_at", Text, nullable=False),
        UniqueConstraint("tournament_id", "cycle", "first_id", "second_id"),
        Index("matches_by_tournament", "tournament_id", "id"),
        Index("matches_by_first", "first_id"),
        Index("matches_by_second", "second_id"),
        Index("matches_by_key_hash", "key_hash"),
    )
    op.create_table(
        "records",
        Column("match_id", Integer, ForeignKey("matches.id"), primary_key=True),
        Column("format", Text, nullable=False),
        Column("key", LargeBinary, nullable=False),
        Column("hands", LargeBinary, nullable=False),
        Column("first_log", LargeBinary, nullable=False),
        Column("second_log", LargeBinary, nullable=False),
    )
