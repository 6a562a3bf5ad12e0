"""Students, each in one team or none."""

import json
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import Connection, select, true, update

from gwhist_server.model.member import Member
from gwhist_server.store.database import insert_row
from gwhist_server.store.schema import members


class Membership(NamedTuple):
    id: int
    team_id: int | None
    """The team may have been removed."""
    member: Member


def every(db: Connection, team_id: int | None = None) -> list[Membership]:
    query = select(members).where(true() if team_id is None else members.c.team_id == team_id)
    return [
        Membership(r.id, r.team_id, Member(r.name, r.email, r.login, tuple(json.loads(r.ids))))
        for r in db.execute(query.order_by(members.c.id))
    ]


def save(db: Connection, member_id: int | None, team_id: int | None, member: Member) -> int:
    row = asdict(member) | {"team_id": team_id, "ids": json.dumps(member.ids)}
    if member_id is None:
        return insert_row(db, members, **row)
    db.execute(update(members).where(members.c.id == member_id), row)
    return member_id
