"""Students: their teams now, and at the start of each tournament."""

import json
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, insert, select

from gwhist_server.model.member import Member
from gwhist_server.store import schema, teams
from gwhist_server.store.database import insert_row, update_row
from gwhist_server.store.schema import enrolments, members
from gwhist_server.store.teams import Team


class Student(NamedTuple):
    id: int
    team_id: int | None
    """The team may have been removed."""
    member: Member
    token_hash: str | None = None
    dropped: bool = False


class Enrolment(NamedTuple):
    """A student and their team. Either may be missing."""

    team: Team | None
    student_id: int | None
    member: Member


def _find(db: Connection, *conditions: ColumnElement[bool]) -> list[Student]:
    found = []
    for row in db.execute(select(members).where(*conditions).order_by(members.c.id)):
        member = Member(row.name, row.email, row.login, tuple(json.loads(row.ids)))
        found.append(Student(row.id, row.team_id, member, row.token_hash, row.dropped))
    return found


def every(db: Connection, *, with_dropped: bool = False) -> list[Student]:
    return _find(db) if with_dropped else _find(db, ~members.c.dropped)


def of_team(db: Connection, team_id: int) -> list[Student]:
    return _find(db, members.c.team_id == team_id)


def get(db: Connection, student_id: int) -> Student | None:
    return next(iter(_find(db, members.c.id == student_id)), None)


def with_token(db: Connection, token_hash: str) -> Student | None:
    return next(iter(_find(db, members.c.token_hash == token_hash)), None)


def save(db: Connection, student_id: int | None, team_id: int | None, member: Member) -> int:
    row = asdict(member) | {"team_id": team_id, "ids": json.dumps(member.ids), "dropped": False}
    if student_id is None:
        return insert_row(db, members, **row)
    update_row(db, members, student_id, **row)
    return student_id


def change(db: Connection, student_id: int, **values: object) -> None:
    update_row(db, members, student_id, **values)


def enrolled(db: Connection, tournament_id: int | None = None) -> list[Enrolment]:
    """Now, or when that tournament began. By team, and last those who have none."""
    if tournament_id is None:
        in_teams = select(schema.teams.c.id, members.c.id).outerjoin_from(schema.teams, members)
        alone = select(members.c.team_id, members.c.id).filter_by(team_id=None, dropped=False)
        queries = [in_teams.where(schema.teams.c.name_key.is_not(None)), alone]
    else:
        then = select(enrolments.c.team_id, enrolments.c.member_id)
        queries = [then.where(enrolments.c.tournament_id == tournament_id)]
    by_id = {team.id: team for team in teams.every(db, with_removed=True)}
    people = {student.id: student.member for student in _find(db)}
    found = [
        Enrolment(by_id.get(team_id), student_id, people.get(student_id, Member()))
        for query in queries
        for team_id, student_id in db.execute(query)
    ]
    return sorted(
        found,
        key=lambda e: (not e.team, e.team.name.casefold() if e.team else "", e.student_id or 0),
    )


def remember(db: Connection, tournament_id: int) -> None:
    rows = [{"team_id": e.team and e.team.id, "member_id": e.student_id} for e in enrolled(db)]
    if rows:
        db.execute(insert(enrolments).values(tournament_id=tournament_id), rows)
