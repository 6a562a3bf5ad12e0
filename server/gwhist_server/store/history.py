"""What teams have done to their bots, or tried to."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from gwhist_server.store.database import insert_row
from gwhist_server.store.schema import history, teams


class Entry(NamedTuple):
    at: str
    action: str
    by_organiser: bool
    late: bool
    bot: str = ""
    version: str = ""
    problem: str = ""


def add(db: Connection, team_id: int | None, entry: Entry) -> None:
    insert_row(db, history, team_id=team_id, **entry._asdict())


def every(db: Connection, team_id: int | None = None) -> list[tuple[str, Entry]]:
    """Each with its team's name, oldest first."""
    query = select(func.coalesce(teams.c.name, ""), *history.c[Entry._fields])
    query = query.outerjoin_from(history, teams).order_by(history.c.at, history.c.id)
    rows = db.execute(query if team_id is None else query.where(history.c.team_id == team_id))
    return [(row[0], Entry._make(row[1:])) for row in rows]
