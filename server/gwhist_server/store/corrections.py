"""The log of corrections, and of acts for a team. It holds ids, so a purge edits no text."""

import json
from collections.abc import Sequence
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
    member_id: int | None = None
    subject: str = ""
    """What the ids do not say. It names nobody, unless it is an old entry whose ids are lost."""
    matches: str = "[]"

    @property
    def match_ids(self) -> list[str]:
        """Those that it voided one by one."""
        return list(json.loads(self.matches))


def add(db: Connection, correction: Correction, match_ids: Sequence[int] = ()) -> Correction:
    correction = correction._replace(matches=json.dumps([*map(str, match_ids)]))
    insert_row(db, corrections, **correction._asdict())
    return correction


def every(db: Connection) -> list[Correction]:
    query = select(*corrections.c[Correction._fields]).order_by(corrections.c.id)
    return rows_as(Correction, db, query)
