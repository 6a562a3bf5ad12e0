"""Single values that belong to the whole arena."""

import secrets

from sqlalchemy import Connection, delete, insert, select

from gwhist_server.store.schema import state

ORGANISER_TOKEN = "organiser_token_hash"
RESULTS_EPOCH = "results_epoch"
"""Changes whenever an old result does. Until then, totals can be kept and added to."""
BOTS_EPOCH = "bots_epoch"
"""Changes whenever a bot or a version does."""


def get(db: Connection, name: str) -> str:
    return db.scalar(select(state.c.value).where(state.c.name == name)) or ""


def put(db: Connection, name: str, value: str) -> None:
    db.execute(delete(state).where(state.c.name == name))
    db.execute(insert(state).values(name=name, value=value))


def new_epoch(db: Connection, name: str) -> None:
    put(db, name, secrets.token_hex(8))
