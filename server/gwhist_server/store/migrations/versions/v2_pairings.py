"""A tournament names its pairing, and keeps its number of matches."""

from alembic import op
from sqlalchemy import Column, Integer, Text

revision = "v2"
down_revision = "v1"


def upgrade() -> None:
    for column in (
        Column("pairing", Text, nullable=False, server_default="round_robin"),
        Column("matches_total", Integer, nullable=False, server_default="0"),
    ):
        op.add_column("tournaments", column)
    op.execute("UPDATE tournaments SET matches_total = cycles * bots * (bots - 1) / 2")
