"""Assignments, and what holds for one team or one student in them."""

import json
from collections import defaultdict
from dataclasses import asdict, replace
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from gwhist_server.model.assignment import Assignment
from gwhist_server.store.database import insert_row, rows_as, update_row
from gwhist_server.store.schema import (
    assignment_teams,
    assignments,
    enrolments,
    history,
    set_grades,
    versions,
)


class Terms(NamedTuple):
    """One team's."""

    extension: str = ""
    version_id: int | None = None
    """Chosen in a regrade, in place of its hand-in."""
    is_regrading: bool = False
    frozen: str = ""
    """Its result at the release, or at its last regrade since, as JSON."""


class SetGrade(NamedTuple):
    team_id: int | None
    member_id: int | None
    grade: float
    reason: str


def every(db: Connection) -> list[Assignment]:
    rows = [
        r._asdict() for r in db.execute(select(assignments).order_by(*assignments.c["due", "id"]))
    ]
    for row in rows:
        row["benchmark_ids"] = tuple(json.loads(row["benchmark_ids"]))
    return [Assignment(**row) for row in rows]


def get(db: Connection, assignment_id: int) -> Assignment:
    return next(found for found in every(db) if found.id == assignment_id)


def save(db: Connection, assignment: Assignment) -> Assignment:
    row = asdict(assignment) | {"benchmark_ids": json.dumps(assignment.benchmark_ids)}
    if row.pop("id"):
        update_row(db, assignments, assignment.id, **row)
    return replace(assignment, id=assignment.id or insert_row(db, assignments, **row))


def remove(db: Connection, assignment_id: int) -> None:
    uploads = update(history).filter_by(assignment_id=assignment_id)
    db.execute(uploads.values(assignment_id=None, is_named=False))
    for table in (assignment_teams, enrolments):
        db.execute(delete(table).filter_by(assignment_id=assignment_id))
    db.execute(delete(assignments).filter_by(id=assignment_id))


def release(db: Connection, assignment: Assignment) -> None:
    newest = db.scalar(select(func.max(versions.c.id))) or 0
    save(db, replace(assignment, last_unseen_version_id=newest))


def terms(
    db: Connection, assignment_id: int, team_id: int | None = None
) -> defaultdict[int, Terms]:
    """By team: of all, or only of that one."""
    query = select(*assignment_teams.c[("team_id", *Terms._fields)])
    query = query.filter_by(team_id=team_id) if team_id else query
    rows = db.execute(query.filter_by(assignment_id=assignment_id)).mappings()
    found = {row["team_id"]: Terms(**{key: row[key] for key in Terms._fields}) for row in rows}
    return defaultdict(Terms, found)


def set_terms(db: Connection, assignment_id: int, team_id: int, **values: object) -> None:
    key = {"assignment_id": assignment_id, "team_id": team_id}
    if not db.execute(update(assignment_teams).filter_by(**key).values(values)).rowcount:
        db.execute(insert(assignment_teams).values(key | values))


def grades_set(db: Connection, assignment_id: int) -> list[SetGrade]:
    query = select(*set_grades.c[SetGrade._fields]).filter_by(assignment_id=assignment_id)
    return rows_as(SetGrade, db, query)


def set_grade(
    db: Connection, assignment_id: int, grade: float | None, reason: str, **whose: int
) -> None:
    """None takes it back."""
    key = {"assignment_id": assignment_id, **whose}
    db.execute(delete(set_grades).filter_by(**key))
    if grade is not None:
        db.execute(insert(set_grades).values(grade=grade, reason=reason, **key))
