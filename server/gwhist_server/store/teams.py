"""Teams. A removed team keeps its row, for its history, but no name to be found by."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select, true, update

from gwhist_server.store.database import insert_row, now
from gwhist_server.store.schema import teams


class Team(NamedTuple):
    id: int
    name: str
    created_at: str
    disqualified: bool
    extension: str


def _find(db: Connection, condition: ColumnElement[bool]) -> list[Team]:
    query = select(*teams.c[Team._fields]).where(condition)
    # Sorted here, because each database has its own alphabet.
    return sorted(map(Team._make, db.execute(query)), key=lambda team: team.name.casefold())


def every(db: Connection) -> list[Team]:
    return _find(db, teams.c.name_key.is_not(None))


def named(db: Connection, name: str) -> Team | None:
    return next(iter(_find(db, teams.c.name_key == name.casefold())), None)


def with_token(db: Connection, token_hash: str) -> Team | None:
    return next(iter(_find(db, teams.c.token_hash == token_hash)), None)


def ever_named(db: Connection, name: str) -> list[Team]:
    """Removed ones too."""
    return [one for one in _find(db, true()) if one.name.casefold() == name.casefold()]


def add(db: Connection, name: str, token_hash: str) -> int:
    row = {"name": name, "name_key": name.casefold(), "token_hash": token_hash, "created_at": now()}
    return insert_row(db, teams, **row)


def set_token(db: Connection, team: Team, token_hash: str) -> None:
    db.execute(update(teams).where(teams.c.id == team.id).values(token_hash=token_hash))


def set_disqualified(db: Connection, team: Team, disqualified: bool) -> None:
    db.execute(update(teams).where(teams.c.id == team.id).values(disqualified=disqualified))


def set_extension(db: Connection, team: Team, time: str) -> None:
    db.execute(update(teams).where(teams.c.id == team.id).values(extension=time))


def is_disqualified(db: Connection, team_id: int) -> bool:
    return bool(db.scalar(select(teams.c.disqualified).where(teams.c.id == team_id)))


def remove(db: Connection, team: Team) -> None:
    db.execute(update(teams).where(teams.c.id == team.id).values(name_key=None, token_hash=None))
