"""Luck, tournaments' names and options, corrections, and the history of current versions."""

from typing import Any

from alembic import op
from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, Text, false

revision = "v3"
down_revision = "v2"


def upgrade() -> None:
    columns: list[tuple[str, Column[Any]]] = [
        ("teams", Column("disqualified", Boolean, nullable=False, server_default=false())),
        ("tournaments", Column("options", Text, nullable=False, server_default="{}")),
        ("tournaments", Column("name", Text, nullable=False, server_default="")),
        ("tournaments", Column("hidden", Boolean, nullable=False, server_default=false())),
        ("tournaments", Column("luck", Boolean, nullable=False, server_default=false())),
        ("matches", Column("voided", Boolean, nullable=False, server_default=false())),
        ("matches", Column("replayed_cycle", Integer)),
        ("matches", Column("luck", Integer)),
        ("matches", Column("luck_sums", Text)),
        ("matches", Column("luck_version", Integer)),
        ("records", Column("luck", LargeBinary)),
    ]
    for table, column in columns:
        op.add_column(table, column)
    texts = "at", "by", "action", "subject", "reason", "matches"
    op.create_table(
        "corrections",
        Column("id", Integer, primary_key=True),
        *(Column(name, Text, nullable=False) for name in texts),
    )
    op.create_table(
        "entry_changes",
        Column("id", Integer, primary_key=True),
        Column("bot_id", Integer, ForeignKey("bots.id"), nullable=False),
        Column("version_id", Integer, ForeignKey("versions.id")),
        Column("at", Text, nullable=False),
    )
    # When a version came is known. When a bot was rolled back or withdrawn is not, so that is put
    # at the time of its newest version.
    op.execute(
        "INSERT INTO entry_changes (bot_id, version_id, at) SELECT bot_id, versions.id, created_at "
        "FROM versions JOIN bots ON bots.id = bot_id "
        "WHERE status != 'guest' AND source != 'path' ORDER BY versions.id"
    )
    op.execute(
        "INSERT INTO entry_changes (bot_id, version_id, at) SELECT id, "
        "CASE WHEN status = 'entrant' THEN current_version_id END, "
        "(SELECT max(created_at) FROM versions WHERE bot_id = bots.id) "
        "FROM bots WHERE status != 'guest' ORDER BY id"
    )
