"""Single named values."""

from sqlalchemy import Connection, delete, insert, select

from gwhist_server.store.schema import facts


def get(db: Connection, name: str) -> str:
    return db.scalar(select(facts.c.value).where(facts.c.name == name)) or ""


def put(db: Connection, name: str, value: str) -> None:
    db.execute(delete(facts).where(facts.c.name == name))
    db.execute(insert(facts).values(name=name, value=value))
