"""What teams have done to their bots, or tried to."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select, update

from gwhist_server.model.text import printable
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


def add(db: Connection, team_id: int | None, entry: Entry, log: str = "") -> None:
    db.execute(
        update(history).where(history.c.team_id == team_id, history.c.log != "").values(log="")
    )
    insert_row(db, history, team_id=team_id, log=printable(log), **entry._asdict())


def latest(db: Connection, team_id: int | None, limit: int) -> tuple[list[Entry], str]:
    """Newest first, and the log of the first."""
    query = select(*history.c[Entry._fields], history.c.log).where(history.c.team_id == team_id)
    rows = db.execute(query.order_by(history.c.id.desc()).limit(limit)).all()
    return [Entry._make(row[:-1]) for row in rows], rows[0].log if rows else ""


def summaries(db: Connection) -> dict[int, tuple[Entry, int]]:
    """By team: its last submission, and how many were refused."""
    refused = func.count().filter(history.c.problem != "").label("refused")
    by_team = select(func.max(history.c.id).label("last"), refused).group_by(history.c.team_id)
    last = by_team.where(history.c.action == "submission").subquery()
    query = select(history.c.team_id, last.c.refused, *history.c[Entry._fields])
    rows = db.execute(query.join_from(history, last, history.c.id == last.c.last))
    return {row[0]: (Entry._make(row[2:]), row[1]) for row in rows}


def every(db: Connection, team_id: int | None = None) -> list[tuple[str, Entry]]:
    """Each with its team's name, oldest first."""
    query = select(func.coalesce(teams.c.name, ""), *history.c[Entry._fields])
    query = query.outerjoin_from(history, teams).order_by(history.c.at, history.c.id)
    rows = db.execute(query if team_id is None else query.where(history.c.team_id == team_id))
    return [(row[0], Entry._make(row[1:])) for row in rows]
