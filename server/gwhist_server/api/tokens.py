"""Teams' and students' tokens: making them, and ending them."""

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import new_token, token_hash
from gwhist_server.store import students, teams
from gwhist_server.store.students import Student
from gwhist_server.store.teams import Team


def issue_to_student(db: Connection, student: Student, team: str) -> pb.IssuedToken:
    students.change(db, student.id, token_hash=token_hash(token := new_token()))
    name, email = str(student.member), student.member.email
    return pb.IssuedToken(kind="student", name=name, email=email, team=team, token=token)


def issue_to_team(db: Connection, team: Team) -> list[pb.IssuedToken]:
    """Each token that it has is replaced. With none, its members get one each, or else it does."""
    members, issued = students.of_team(db, team.id), []
    if team.token_hash or not members:
        teams.change(db, team.id, token_hash=token_hash(token := new_token()))
        issued.append(pb.IssuedToken(kind="team", name=team.name, team=team.name, token=token))
    holders = (student for student in members if student.token_hash or not team.token_hash)
    return issued + [issue_to_student(db, student, team.name) for student in holders]


def end_shared_token(db: Connection, team: Team) -> list[pb.IssuedToken]:
    """For when a member leaves, who knows it. Those who had no other get their own."""
    teams.change(db, team.id, token_hash=None)
    without = (student for student in students.of_team(db, team.id) if not student.token_hash)
    return [issue_to_student(db, student, team.name) for student in without]
