"""Each bot's CPU and wall time in a match, and the name that a one-file bot was saved under."""

from alembic import op
from sqlalchemy import Column, Double, Text

revision = "v4"
down_revision = "v3"


def upgrade() -> None:
    for name in ("first_cpu_s", "second_cpu_s", "first_wall_s", "second_wall_s"):
        op.add_column("matches", Column(name, Double))
    op.add_column("versions", Column("file_name", Text, nullable=False, server_default=""))
