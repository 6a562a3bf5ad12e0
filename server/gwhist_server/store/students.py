"""Students: their teams now, and in each tournament and assignment."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, select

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


def team_acted_for(db: Connection, token_hash: str) -> Team | None:
    if (student := with_token(db, token_hash)) and student.team_id:
        return None if (team := teams.get(db, student.team_id)).is_removed else team
    return teams.with_token(db, token_hash)


def save(db: Connection, student_id: int | None, team_id: int | None, member: Member) -> int:
    row = asdict(member) | {"team_id": team_id, "ids": json.dumps(member.ids), "dropped": False}
    if student_id is None:
        return insert_row(db, members, **row)
    update_row(db, members, student_id, **row)
    return student_id


def change(db: Connection, student_id: int, **values: object) -> None:
    update_row(db, members, student_id, **values)


def enrolled(db: Connection, **owner: int) -> list[Enrolment]:
    """Now, or as remembered for a `tournament_id` or an `assignment_id`. In the order of teams."""
    if owner:
        queries = [select(enrolments.c.team_id, enrolments.c.member_id).filter_by(**owner)]
    else:
        in_teams = select(schema.teams.c.id, members.c.id).outerjoin_from(schema.teams, members)
        alone = select(members.c.team_id, members.c.id).filter_by(team_id=None, dropped=False)
        queries = [in_teams.where(schema.teams.c.name_key.is_not(None)), alone]
    by_id = {team.id: team for team in teams.every(db, with_removed=True)}
    people = {student.id: student.member for student in _find(db)}
    return in_order(
        Enrolment(by_id.get(team_id), student_id, people.get(student_id, Member()))
        for query in queries
        for team_id, student_id in db.execute(query)
    )


def in_order(people: Iterable[Enrolment]) -> list[Enrolment]:
    def key(person: Enrolment) -> tuple[bool, str, int]:
        team = person.team
        return not team, team.name.casefold() if team else "", person.student_id or 0

    return sorted(people, key=key)


def remember(db: Connection, people: Iterable[Enrolment], **owner: int) -> None:
    db.execute(delete(enrolments).filter_by(**owner))
    if rows := [{"team_id": p.team and p.team.id, "member_id": p.student_id} for p in people]:
        db.execute(insert(enrolments).values(owner), rows)
