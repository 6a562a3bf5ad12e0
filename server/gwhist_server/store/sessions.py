"""Stand-ins for tokens, which browsers keep."""

from sqlalchemy import Connection, delete, select

from gwhist_server.store.database import insert_row
from gwhist_server.store.schema import sessions

_FOR_EACH_TOKEN = 50


def add(db: Connection, session_hash: str, token_hash: str) -> None:
    """The token's oldest may give way."""
    insert_row(db, sessions, session_hash=session_hash, token_hash=token_hash)
    its = select(sessions.c.id).where(sessions.c.token_hash == token_hash)
    oldest = list(db.scalars(its.order_by(sessions.c.id)))[:-_FOR_EACH_TOKEN]
    db.execute(delete(sessions).where(sessions.c.id.in_(oldest)))


def token_hash_of(db: Connection, session_hash: str) -> str:
    query = select(sessions.c.token_hash).where(sessions.c.session_hash == session_hash)
    return db.scalar(query) or ""


def remove(db: Connection, session_hash: str) -> None:
    db.execute(delete(sessions).where(sessions.c.session_hash == session_hash))
