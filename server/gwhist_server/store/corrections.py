"""The log of corrections. It holds ids, so that a purge has no text to edit."""

import json
from typing import NamedTuple

from sqlalchemy import Connection, select

from gwhist_server.store.database import insert_row, rows_as
from gwhist_server.store.schema import corrections


class Correction(NamedTuple):
    at: str
    by: str
    action: str
    reason: str
    tournament_id: int | None = None
    match_id: int | None = None
    version_id: int | None = None
    team_id: int | None = None
    subject: str = ""
    """Only in an old entry whose ids could not be found."""
    matches: str = "[]"

    @property
    def match_ids(self) -> list[str]:
        """Those that it voided one by one."""
        return list(json.loads(self.matches))


def add(db: Connection, correction: Correction, match_ids: list[int]) -> Correction:
    correction = correction._replace(matches=json.dumps([*map(str, match_ids)]))
    insert_row(db, corrections, **correction._asdict())
    return correction


def every(db: Connection) -> list[Correction]:
    query = select(*corrections.c[Correction._fields]).order_by(corrections.c.id)
    return rows_as(Correction, db, query)
