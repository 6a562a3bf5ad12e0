"""Teams and students. A removed team keeps its row, for its results, but cannot be looked up."""

import json
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, select, true

from gwhist_server.model.member import Member
from gwhist_server.model.times import now
from gwhist_server.store import state
from gwhist_server.store.database import insert_row, rows_as, update_row
from gwhist_server.store.schema import members, teams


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


class Membership(NamedTuple):
    id: int
    team_id: int | None
    """The team may have been removed."""
    member: Member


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


def add(db: Connection, name: str, token_hash: str) -> int:
    row = {"name": name, "name_key": name.casefold(), "token_hash": token_hash, "created_at": now()}
    return insert_row(db, teams, **row)


def change(db: Connection, team_id: int, **values: object) -> None:
    update_row(db, teams, team_id, **values)
    state.new_epoch(db, state.BOTS_EPOCH)


def memberships(db: Connection, team_id: int | None = None) -> list[Membership]:
    query = select(members).where(true() if team_id is None else members.c.team_id == team_id)
    return [
        Membership(r.id, r.team_id, Member(r.name, r.email, r.login, tuple(json.loads(r.ids))))
        for r in db.execute(query.order_by(members.c.id))
    ]


def save_member(db: Connection, member_id: int | None, team_id: int | None, member: Member) -> int:
    row = asdict(member) | {"team_id": team_id, "ids": json.dumps(member.ids)}
    if member_id is None:
        return insert_row(db, members, **row)
    update_row(db, members, member_id, **row)
    return member_id
