"""What teams have done to their bots, or tried to."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select, true, update

from gwhist_server.model.text import printable
from gwhist_server.store.database import insert_row, rows_as
from gwhist_server.store.schema import assignments, history, teams


class Entry(NamedTuple):
    at: str
    action: str
    team_id: int | None
    by_organiser: bool
    late: bool
    bot: str
    version: str = ""
    problem: str = ""
    upload: str = ""
    by: str = ""
    assignment_id: int | None = None
    sent_at: str = ""
    is_named: bool = False
    """Its assignment was chosen, and is not only the default."""
    # These are not stored with it.
    team: str = ""
    assignment: str = ""

    @property
    def refused(self) -> bool:
        return bool(self.problem)

    @property
    def time(self) -> str:
        """When it counts as sent."""
        return self.sent_at or self.at


_COLUMNS = tuple(name for name in Entry._fields if name in history.c)
_ENTRIES = select(*history.c[_COLUMNS], func.coalesce(teams.c.name, "").label("team"))
_ENTRIES = (
    _ENTRIES.add_columns(func.coalesce(assignments.c.name, "").label("assignment"))
    .outerjoin_from(history, teams)
    .outerjoin(assignments, assignments.c.id == history.c.assignment_id)
)


def add(db: Connection, entry: Entry, log: str = "") -> None:
    has_log = history.c.team_id == entry.team_id, history.c.log != ""
    db.execute(update(history).where(*has_log).values(log=""))
    insert_row(db, history, log=printable(log), **{key: getattr(entry, key) for key in _COLUMNS})


def every(db: Connection, team_id: int | None = None) -> list[Entry]:
    """Oldest first."""
    query = _ENTRIES.where(true() if team_id is None else history.c.team_id == team_id)
    return rows_as(Entry, db, query.order_by(history.c.at, history.c.id))


def latest(db: Connection, team_id: int | None, limit: int) -> list[Entry]:
    query = _ENTRIES.where(history.c.team_id == team_id).order_by(history.c.id.desc())
    return rows_as(Entry, db, query.limit(limit))


def last_log(db: Connection, team_id: int | None) -> str:
    query = select(history.c.log).where(history.c.team_id == team_id, history.c.log != "")
    return db.scalar(query) or ""


def last_submissions(db: Connection, until: str = "") -> dict[int | None, Entry]:
    last = select(func.max(history.c.id)).filter_by(action="submission").group_by(history.c.team_id)
    last = last.where(history.c.at <= until) if until else last
    found = rows_as(Entry, db, _ENTRIES.where(history.c.id.in_(last.correlate(None))))
    return {entry.team_id: entry for entry in found}


def refused_submissions(db: Connection) -> dict[int | None, int]:
    query = select(history.c.team_id, func.count().label("refusals")).group_by(history.c.team_id)
    rows = db.execute(query.where(history.c.action == "submission", history.c.problem != ""))
    return {row.team_id: row.refusals for row in rows}


def has_upload(db: Connection, upload: str) -> bool:
    return db.scalar(select(history.c.id).filter_by(upload=upload).limit(1)) is not None
