"""Teams. A removed team keeps its row, for its results, but cannot be looked up."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select, true

from gwhist_server.model.times import now
from gwhist_server.store import state
from gwhist_server.store.database import insert_row, rows_as, update_row
from gwhist_server.store.schema import teams


class Team(NamedTuple):
    id: int
    name: str
    name_key: str | None
    token_hash: str | None
    created_at: str
    disqualified: bool
    extension: str

    @property
    def is_removed(self) -> bool:
        return self.name_key is None


def _find(db: Connection, condition: ColumnElement[bool]) -> list[Team]:
    # Sorted here, because each database has its own alphabet.
    return sorted(
        rows_as(Team, db, select(teams).where(condition)), key=lambda t: t.name.casefold()
    )


def every(db: Connection, *, with_removed: bool = False) -> list[Team]:
    return _find(db, true() if with_removed else teams.c.name_key.is_not(None))


def get(db: Connection, team_id: int) -> Team:
    return _find(db, teams.c.id == team_id)[0]


def named(db: Connection, name: str) -> Team | None:
    return next(iter(_find(db, teams.c.name_key == name.casefold())), None)


def with_token(db: Connection, token_hash: str) -> Team | None:
    return next(iter(_find(db, teams.c.token_hash == token_hash)), None)


def add(db: Connection, name: str, token_hash: str | None) -> int:
    row = {"name": name, "name_key": name.casefold(), "token_hash": token_hash, "created_at": now()}
    return insert_row(db, teams, **row)


def change(db: Connection, team_id: int, **values: object) -> None:
    update_row(db, teams, team_id, **values)
    state.new_epoch(db, state.BOTS_EPOCH)
