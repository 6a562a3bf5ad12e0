"""The log of corrections."""

import json
from typing import NamedTuple

from sqlalchemy import Connection, select

from gwhist_server.store.database import insert_row
from gwhist_server.store.schema import corrections


class Correction(NamedTuple):
    at: str
    by: str
    action: str
    subject: str
    reason: str
    matches: list[str]


def add(db: Connection, correction: Correction) -> None:
    row = correction._asdict() | {"matches": json.dumps(correction.matches)}
    insert_row(db, corrections, **row)


def every(db: Connection) -> list[Correction]:
    rows = db.execute(select(*corrections.c[Correction._fields]).order_by(corrections.c.id))
    return [Correction._make([*row[:-1], json.loads(row[-1])]) for row in rows]
