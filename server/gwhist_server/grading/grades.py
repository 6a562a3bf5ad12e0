"""Each student's grade, and how it was worked out."""

from collections.abc import Iterable

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.grading.results import TeamResult, team_results
from gwhist_server.model.assignment import Assignment, Scale
from gwhist_server.model.text import counted
from gwhist_server.store import assignments, bots
from gwhist_server.store.students import Enrolment


def grades(
    db: Connection, assignment: Assignment, whose: Iterable[Enrolment]
) -> dict[Enrolment, pb.Grade]:
    results, terms = team_results(db, assignment), assignments.terms(db, assignment.id)
    by_hand = {(s.team_id, s.member_id): s for s in assignments.grades_set(db, assignment.id)}
    versions = bots.by_id(db, {result.version_id or 0 for result in results.values()})
    found = {}
    for person in whose:
        team, member = person.team, person.member
        result = results[team.id] if team else TeamResult(note="no team")
        grade = _from_result(assignment.extended(terms[team.id].extension if team else ""), result)
        grade.name, grade.email, grade.login = member.name, member.email, member.login
        grade.team = team.name if team else ""
        if version := versions.get(result.version_id or 0):
            grade.bot, grade.version = version.name, version.label
        if given := by_hand.get((None, person.student_id)) or by_hand.get((team and team.id, None)):
            grade.grade, grade.margin = given.grade, 0
            grade.note = "; ".join(filter(None, (grade.note, f"set by hand: {given.reason}")))
            grade.working = f"{grade.working} It was set to {given.grade:g} by hand.".lstrip()
        found[person] = grade
    return found


def _from_result(assignment: Assignment, result: TeamResult) -> pb.Grade:
    days = assignment.days_late(result.sent_at)
    grade = pb.Grade(note=result.note, days_late=days)
    if result.score is None:
        if not result.is_pending:
            grade.grade, grade.margin, grade.working = 0, 0, "With no bot to play, the grade is 0."
        return grade
    scale, (low, high) = Scale(assignment.scale), result.interval
    full, cut = scale.grade(result.score), min(100, days * assignment.late_penalty)
    grade.score, grade.grade = result.score, round(full * (1 - cut / 100), 2)
    grade.margin = round(scale.margin(result.score, low, high) * (1 - cut / 100), 2)
    grade.working = (
        f"In {counted(result.hands, 'hand')} it scored {result.score:.2%} (95% interval {low:.1%} "
        f"to {high:.1%}). The scale {scale} makes that {full:.2f} of {scale.top:g}."
    )
    if cut:
        grade.working += (
            f" {counted(days, 'day')} late takes off {cut:g}%, leaving {grade.grade:g}."
        )
    return grade
