"""Browsers' sessions, and the reason for each forfeited hand."""

from alembic import op
from sqlalchemy import Column, Integer, LargeBinary, Text

revision = "v6"
down_revision = "v5"


def upgrade() -> None:
    op.add_column("records", Column("reasons", LargeBinary))
    op.create_table(
        "sessions",
        Column("id", Integer, primary_key=True),
        Column("session_hash", Text, nullable=False, unique=True),
        Column("token_hash", Text, nullable=False),
    )
