"""Those who may read everything."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from gwhist_server.store.database import insert_row, now
from gwhist_server.store.schema import staff


class Staff(NamedTuple):
    id: int
    name: str
    created_at: str


def every(db: Connection) -> list[Staff]:
    return [*map(Staff._make, db.execute(select(*staff.c[Staff._fields]).order_by(staff.c.id)))]


def name_for(db: Connection, token_hash: str) -> str:
    return db.scalar(select(staff.c.name).where(staff.c.token_hash == token_hash)) or ""


def add(db: Connection, name: str, token_hash: str) -> None:
    insert_row(db, staff, name=name, token_hash=token_hash, created_at=now())


def remove(db: Connection, staff_id: int) -> None:
    db.execute(delete(staff).where(staff.c.id == staff_id))
