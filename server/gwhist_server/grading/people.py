"""Who gets an assignment's grades: the students of each team when it was due."""

from dataclasses import replace

from sqlalchemy import Connection

from gwhist_server.model.assignment import Assignment
from gwhist_server.model.times import now
from gwhist_server.store import assignments, students
from gwhist_server.store.students import Enrolment


def people(db: Connection, assignment: Assignment) -> list[Enrolment]:
    """Those remembered for it, and until the release any newcomers."""
    kept = students.enrolled(db, assignment_id=assignment.id)
    if assignment.is_released:
        return kept
    if assignment.teams_kept_at <= assignment.due:  # They are from before it was due.
        kept = [person for person in kept if not person.team]
    today = students.enrolled(db)
    placed = {person.student_id for person in kept if person.team}
    merged = {p.student_id: p for p in kept} | {
        p.student_id: p for p in today if p.student_id not in placed
    }
    merged.pop(None, None)
    teams = {p.team.id: p for p in (*kept, *today) if p.team and not p.student_id}
    with_members = {person.team.id for person in merged.values() if person.team}
    bare = (person for team_id, person in teams.items() if team_id not in with_members)
    return students.in_order([*merged.values(), *bare])


def before_teams_change(db: Connection) -> None:
    """An assignment that is due stays with the teams that it had."""
    for assignment in assignments.every(db):
        if now() > assignment.due and not assignment.is_released:
            students.remember(db, people(db, assignment), assignment_id=assignment.id)
            if assignment.teams_kept_at <= assignment.due:
                assignments.save(db, replace(assignment, teams_kept_at=now()))


def has_team(db: Connection, assignment: Assignment, team_id: int) -> bool:
    """Not one that was formed, after the due time, of students who had teams then."""
    if now() <= assignment.due and not assignment.is_released:
        return True
    return any(person.team and person.team.id == team_id for person in people(db, assignment))


def team_of(
    db: Connection, assignment: Assignment, student_id: int | None, team_id: int | None
) -> int | None:
    """The team whose result a student gets, or else that team itself."""
    if not student_id:
        return team_id
    own = (p.team.id for p in people(db, assignment) if p.team and p.student_id == student_id)
    return next(own, None)
