"""Staff, who may read everything, and the stand-ins for tokens that browsers keep."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from gwhist_server.model.times import now, stored_time
from gwhist_server.store.database import insert_row, rows_as, update_row
from gwhist_server.store.schema import sessions, staff

SESSION_LIFETIME = timedelta(days=30)
_SESSIONS_FOR_EACH_TOKEN = 50


class Staff(NamedTuple):
    id: int
    name: str
    token_hash: str
    created_at: str
    tutor: bool


def all_staff(db: Connection) -> list[Staff]:
    return rows_as(Staff, db, select(staff).order_by(staff.c.id))


def add_staff(db: Connection, name: str, token_hash: str, tutor: bool) -> None:
    insert_row(db, staff, name=name, token_hash=token_hash, tutor=tutor, created_at=now())


def change_staff(db: Connection, staff_id: int, **values: object) -> None:
    update_row(db, staff, staff_id, **values)


def remove_staff(db: Connection, staff_id: int) -> None:
    db.execute(delete(staff).where(staff.c.id == staff_id))


def add_session(db: Connection, session_hash: str, token_hash: str) -> None:
    """The token's oldest may give way."""
    insert_row(db, sessions, session_hash=session_hash, token_hash=token_hash, created_at=now())
    own = select(sessions.c.id).where(sessions.c.token_hash == token_hash)
    oldest = list(db.scalars(own.order_by(sessions.c.id)))[:-_SESSIONS_FOR_EACH_TOKEN]
    db.execute(delete(sessions).where(sessions.c.id.in_(oldest)))


def token_hash_of(db: Connection, session_hash: str) -> str:
    """Empty if there is no such session, or it has expired."""
    is_recent = sessions.c.created_at > stored_time(datetime.now(UTC) - SESSION_LIFETIME)
    query = select(sessions.c.token_hash).where(sessions.c.session_hash == session_hash, is_recent)
    return db.scalar(query) or ""


def remove_session(db: Connection, session_hash: str) -> None:
    db.execute(delete(sessions).where(sessions.c.session_hash == session_hash))
