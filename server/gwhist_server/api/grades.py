"""Reading grades and feedback, and setting a grade by hand."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.matches import pack_match
from gwhist_server.api.use_case import log_entry, merged, rpc
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.core import Arena
from gwhist_server.course.roster import read_roster
from gwhist_server.grading import feedback, gradebook
from gwhist_server.grading.grades import grades
from gwhist_server.grading.hand_ins import assignment_named, hand_ins
from gwhist_server.grading.people import people
from gwhist_server.grading.results import team_results
from gwhist_server.model.assignment import MAX_MARGIN, Assignment, Scale
from gwhist_server.model.errors import ArenaError, BadInput, Forbidden, NotFound
from gwhist_server.model.format import check_range
from gwhist_server.model.member import Member
from gwhist_server.model.text import listed, quoted
from gwhist_server.model.times import now
from gwhist_server.store import assignments, bots, corrections, matches, students, teams
from gwhist_server.store.students import Enrolment

_READERS = Role.TEAM | Role.STUDENT | Role.STAFF


def _readable(db: Connection, caller: Caller, assignment: Assignment) -> dict[Enrolment, pb.Grade]:
    if not (caller.reads_all or assignment.is_released):
        raise Forbidden(f"the grades of {assignment.name} are not released yet")
    whose = people(db, assignment)
    if caller.student_id:
        whose = [person for person in whose if person.student_id == caller.student_id]
    elif caller.team_id:  # A shared token gets the team's, and none that is one student's.
        own = {person.team for person in whose if person.team and person.team.id == caller.team_id}
        whose = [Enrolment(team, None, Member()) for team in own]
    return grades(db, assignment, whose)


def _unsettled(db: Connection, assignment: Assignment) -> Iterator[str]:
    """Warnings of released grades that may not be the last."""
    results, sent = team_results(db, assignment), hand_ins(db, assignment)
    found = defaultdict(list)
    for team_id, terms in assignments.terms(db, assignment.id).items():
        team, version = teams.get(db, team_id), sent[team_id].version
        if terms.is_regrading:
            found["the regrade of {} is not played yet"].append(team.name)
        elif version and version.id != results[team_id].version_id and not team.disqualified:
            found["new hand-ins have come, and need a regrade: {}"].append(team.name)
        elif terms.extension > now():
            found["these may still hand in, which would need a regrade: {}"].append(team.name)
    return (text.format(listed(names)) for text, names in found.items())


@rpc(_READERS)
async def get_grades(
    arena: Arena, caller: Caller, requests: AsyncIterator[pb.GetGradesRequest]
) -> pb.GetGradesResponse:
    request = await merged(pb.GetGradesRequest(), requests)
    return await asyncio.to_thread(_grades, arena, caller, request)


def _grades(arena: Arena, caller: Caller, request: pb.GetGradesRequest) -> pb.GetGradesResponse:
    with arena.database.read() as db:
        found = _readable(db, caller, assignment := assignment_named(db, request.assignment))
        is_frozen = caller.reads_all and assignment.is_released
        unsettled = _unsettled(db, assignment) if is_frozen else ()
    response = pb.GetGradesResponse(grades=found.values(), warnings=unsettled)
    top = Scale(assignment.scale).top
    pending = listed(sorted({row.team for row in found.values() if not row.HasField("grade")}))
    unsure = listed(sorted({row.team for row in found.values() if row.margin > MAX_MARGIN * top}))
    doubts = {
        "these grades are not released, and can still change": not assignment.is_released,
        f"these teams are not played yet: {pending}": pending,
        f"the margin is over {MAX_MARGIN:.0%} of the top grade for {unsure}": unsure,
    }
    response.warnings.extend(text for text, holds in doubts.items() if holds and caller.reads_all)
    if request.file_name:
        caller.require(Role.STAFF)
        if pending:
            raise ArenaError(f"the hand-ins of {pending} are not played yet", "use {RunAssignment}")
        roster = read_roster(
            data := b"".join(request.file), request.file_name, "", request.headings
        )
        response.file, warnings = gradebook.filled(data, roster, request.into, found, top)
        response.warnings.extend(warnings)
    return response


@rpc(_READERS)
def get_feedback(
    arena: Arena, caller: Caller, request: pb.GetFeedbackRequest
) -> pb.GetFeedbackResponse:
    with arena.database.read() as db:
        found = _readable(db, caller, assignment := assignment_named(db, request.assignment))
        if caller.reads_all and not request.team:
            raise BadInput("say whose feedback", "name the team with {team}")
        wanted = request.team.casefold()
        own = (person for person in found if wanted in ("", found[person].team.casefold()))
        if not (person := next(own, None)):
            raise NotFound(
                f"{assignment.name} has no grade for {quoted(request.team) if wanted else 'you'}"
            )
        result = team_results(db, assignment)[person.team.id if person.team else 0]
        played = list(filter(None, (matches.get(db, n) for n in result.match_ids)))
        versions = bots.by_id(db, {n for match in played for n in match.version_ids})
        faults = feedback.fault_reports(db, result.version_id or 0, played)
        lost = feedback.lost_hands(db, result.version_id or 0, played)
    packed = [pack_match(caller, match, versions) for match in played]
    mistakes = feedback.costliest_mistakes(packed, lost)
    return pb.GetFeedbackResponse(
        grade=found[person], matches=packed, faults=faults, mistakes=mistakes
    )


@rpc(Role.ORGANISER)
def set_grade(arena: Arena, caller: Caller, request: pb.SetGradeRequest) -> pb.SetGradeResponse:
    if not (entry := log_entry(caller, request.reason, "set_grade")).reason:
        raise BadInput("must say why", field="reason")
    grade = request.grade if request.HasField("grade") else None
    with arena.database.write() as db:
        assignment = assignment_named(db, request.assignment)
        # Room for a bonus, and none for a slip of a digit.
        check_range("the grade", request.grade, 0, 2 * Scale(assignment.scale).top)
        known = people(db, assignment)
        if request.HasField("student"):
            student = lookup.student(db, request.student, with_dropped=True)
            whose, entry = {"member_id": student.id}, entry._replace(member_id=student.id)
            if all(person.student_id != student.id for person in known):  # They joined since.
                known.append(Enrolment(None, student.id, student.member))
                students.remember(db, known, assignment_id=assignment.id)
        else:
            team = lookup.team(db, request.team)
            whose, entry = {"team_id": team.id}, entry._replace(team_id=team.id)
            if all(person.team != team for person in known):
                raise NotFound(f"team {team.name} has no student in {assignment.name}")
            if grade is not None:  # Or a regrade's end would take it back.
                assignments.set_terms(db, assignment.id, team.id, is_regrading=False)
        assignments.set_grade(db, assignment.id, grade, entry.reason, **whose)
        outcome = "as played" if grade is None else f"{grade:g}"
        corrections.add(db, entry._replace(subject=f"{assignment.name}: {outcome}"))
    return pb.SetGradeResponse()
