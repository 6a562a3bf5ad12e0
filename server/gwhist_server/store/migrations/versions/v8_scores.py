"""What places a tournament, which bot a team is marked on, and who may import the built-ins.

The defaults are what held until now.
"""

from alembic import op
from sqlalchemy import Boolean, Column, Text, true

revision = "v8"
down_revision = "v7"


def upgrade() -> None:
    op.add_column("tournaments", Column("placed_by", Text, nullable=False, server_default="points"))
    op.execute("UPDATE tournaments SET placed_by = 'rating' WHERE pairing = 'podium'")
    op.execute("UPDATE tournaments SET placed_by = 'round' WHERE pairing = 'knockout'")
    op.add_column("entries", Column("marked", Boolean, nullable=False, server_default=true()))
    op.add_column(
        "versions", Column("sees_built_ins", Boolean, nullable=False, server_default=true())
    )
