"""Setting, running and releasing an assignment, and regrading a team."""

import secrets
from dataclasses import replace

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.new_tournament import with_estimate
from gwhist_server.api.use_case import log_entry, message_from, rpc
from gwhist_server.arena import field, lookup
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.core import Arena
from gwhist_server.arena.schedule import schedule_each
from gwhist_server.grading.hand_ins import assignment_named, hand_ins
from gwhist_server.grading.people import people
from gwhist_server.grading.plan import plan
from gwhist_server.grading.results import Results, freeze
from gwhist_server.model.assignment import Assignment, Scale
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.format import MAX_HANDS, check_range
from gwhist_server.model.text import check_line, listed, quoted
from gwhist_server.model.times import parse_time, stored_time
from gwhist_server.model.tournament import State, Tournament
from gwhist_server.model.version import Source, Version
from gwhist_server.pairing import pairing_of
from gwhist_server.store import (
    assignments,
    bots,
    corrections,
    students,
    teams,
    tournaments,
)

_MAX_NAME_CHARACTERS, _MAX_BENCHMARKS, _MAX_ASSIGNMENTS = 80, 20, 200


@rpc(Role.ORGANISER)
def save_assignment(
    arena: Arena, caller: Caller, request: pb.SaveAssignmentRequest
) -> pb.SaveAssignmentResponse:
    with arena.database.write() as db:
        old = assignment_named(db, request.name) if request.is_change else _new(db, request.name)
        if old.is_released:
            raise ArenaError(f"{old.name} is released, so it cannot be changed")
        new = _changed(db, old, request)
        is_other_play = (new.benchmark_ids, new.hands) != (old.benchmark_ids, old.hands)
        if is_other_play and tournaments.of_assignment(db, old.id):
            raise ArenaError(f"{old.name} has been run, so its benchmarks and hands stand")
        if request.is_change:
            corrections.add(db, log_entry(caller, request.reason, "change", subject=old.name))
        return pb.SaveAssignmentResponse(assignment=_pack(db, assignments.save(db, new)))


def _new(db: Connection, written: str) -> Assignment:
    if not (name := check_line(written, "name", _MAX_NAME_CHARACTERS)):
        raise BadInput("an assignment needs a name")
    if len(known := assignments.every(db)) >= _MAX_ASSIGNMENTS:
        raise BadInput(f"an arena can have at most {_MAX_ASSIGNMENTS} assignments")
    if any(assignment.name.casefold() == name.casefold() for assignment in known):
        raise BadInput(f"there is already an assignment {quoted(name)}")
    return Assignment(name, seed=secrets.token_hex(32))


def _changed(db: Connection, old: Assignment, request: pb.SaveAssignmentRequest) -> Assignment:
    keys = "due", "late_until", "late_penalty", "hands", "scale"
    given = {key: getattr(request, key) for key in keys if request.HasField(key)}
    for key in ("due", "late_until"):
        if given.get(key):
            given[key] = stored_time(parse_time(given[key], key))
    if len(request.against) > _MAX_BENCHMARKS:
        raise BadInput(f"can have at most {_MAX_BENCHMARKS} benchmarks", field="against")
    for version in (chosen := [field.choose(db, choice) for choice in request.against]):
        if version.is_remote or version.team_id:
            raise BadInput(
                f"cannot have {version.name}, which is remote or a team's", field="against"
            )
        given["benchmark_ids"] = tuple(dict.fromkeys(bot.id for bot in chosen))
    new = replace(old, **given)
    check_range("late_penalty", new.late_penalty, 0, 100)
    check_range("hands", new.hands, 0, MAX_HANDS)
    if not new.due:
        raise BadInput("is needed, like '2030-01-31 23:59'", field="due")
    if new.late_until and new.late_until <= new.due:
        raise BadInput("must be after the due time", field="late_until")
    if new.late_penalty and not new.late_until:
        raise BadInput("needs a late period", "give {late_until} too", field="late_penalty")
    # Twice, because it is stored rounded.
    return replace(new, scale=str(Scale(str(Scale(new.scale)))))


@rpc(Role.ORGANISER)
def remove_assignment(
    arena: Arena, caller: Caller, request: pb.RemoveAssignmentRequest
) -> pb.RemoveAssignmentResponse:
    with arena.database.write() as db:
        old = assignment_named(db, request.name)
        if (
            old.is_released
            or tournaments.of_assignment(db, old.id)
            or assignments.grades_set(db, old.id)
        ):
            raise ArenaError(f"{old.name} has results or grades, so it cannot be removed")
        assignments.remove(db, old.id)
        corrections.add(db, log_entry(caller, request.reason, "remove", subject=old.name))
    return pb.RemoveAssignmentResponse()


def _pack(db: Connection, assignment: Assignment) -> pb.Assignment:
    against = [bots.version(db, n).name for n in assignment.benchmark_ids]
    return message_from(pb.Assignment, assignment, against=against, released=assignment.is_released)


@rpc(Role.TEAM | Role.STUDENT | Role.STAFF)
def list_assignments(
    arena: Arena, caller: Caller, request: pb.ListAssignmentsRequest
) -> pb.ListAssignmentsResponse:
    response, own_id = pb.ListAssignmentsResponse(), caller.team_id
    with arena.database.read() as db:
        for assignment in (
            [assignment_named(db, request.name)] if request.name else assignments.every(db)
        ):
            terms, shown = assignments.terms(db, assignment.id), []
            if own_id:
                shown = [teams.get(db, own_id)]
            elif caller.reads_all and request.name:
                shown = list(dict.fromkeys(p.team for p in people(db, assignment) if p.team))
            packed = _pack(db, assignment.extended(terms[own_id or 0].extension))
            found = hand_ins(db, assignment, own_id) if shown else {}
            for team in shown:
                its = assignment.extended(terms[team.id].extension)
                version, at, note = found[team.id]
                row = packed.hand_ins.add(team=team.name, due=its.due, note=note)
                if version:
                    row.bot, row.version = version.name, version.label
                    row.at, row.days_late = at or version.created_at, its.days_late(at)
            response.assignments.append(packed)
    return response


@rpc(Role.ORGANISER)
def run_assignment(
    arena: Arena, caller: Caller, request: pb.RunAssignmentRequest
) -> pb.RunAssignmentResponse:
    arena.play_lock.claim()
    with arena.rescheduling:
        with arena.database.write() as db:
            assignment = assignment_named(db, request.name)
            results, terms = Results(db, assignment), assignments.terms(db, assignment.id)
            is_open = (
                v
                for v in results.unplayed()
                if terms[v.team_id or 0].is_regrading or not assignment.is_released
            )
            runs = _add_runs(arena, db, assignment, results, list(is_open))
        return pb.RunAssignmentResponse(runs=_started(arena, runs))


def _add_runs(
    arena: Arena, db: Connection, assignment: Assignment, results: Results, new: list[Version]
) -> list[Tournament]:
    """Returns all that are unfinished. Every run is played as the first was."""
    draft = Tournament(arena.settings.format, "round_robin", 0, 0, luck=arena.settings.luck)
    for first in results.runs[:1]:
        draft = replace(draft, format=first.format, luck=first.luck)
    draft = replace(draft, name=assignment.name, hidden=True, assignment_id=assignment.id)
    new_ids = {version.id for version in new}
    others = [version for version in results.field.values() if version.id not in new_ids]
    benchmarks = [bots.version(db, n) for n in assignment.benchmark_ids]
    runs = [run for run in results.runs if run.state == State.UNFINISHED]
    for run, entered in plan(assignment, draft, new, others, benchmarks) if new else ():
        run = replace(
            run, bots=len(entered), matches_total=pairing_of(run).expected_matches(len(entered))
        )
        runs.append(
            tournaments.add(db, run, [field.runnable(arena, version) for version in entered])
        )
    return runs


def _started(arena: Arena, runs: list[Tournament]) -> list[pb.StartTournamentResponse]:
    arena.tasks.run_from_thread(schedule_each(arena, runs))
    return [with_estimate(arena, run) for run in runs]


@rpc(Role.ORGANISER)
def release_assignment(
    arena: Arena, caller: Caller, request: pb.ReleaseAssignmentRequest
) -> pb.ReleaseAssignmentResponse:
    if arena.inbox.waiting():
        raise ArenaError("some uploads are still untried, and may be for it", "try again")
    with arena.database.write() as db:
        if (assignment := assignment_named(db, request.name)).is_released:
            raise ArenaError(f"{assignment.name} is released already")
        results = Results(db, assignment).by_team()
        by_hand = {given.team_id for given in assignments.grades_set(db, assignment.id)}
        if due := [n for n, result in results.items() if result.is_pending and n not in by_hand]:
            names = listed([teams.get(db, team_id).name for team_id in due])
            raise ArenaError(f"the hand-ins of {names} are not played yet", "use {RunAssignment}")
        students.remember(db, people(db, assignment), assignment_id=assignment.id)
        for team_id, result in results.items():
            freeze(db, assignment, team_id, result)
        assignments.release(db, assignment)
        corrections.add(db, log_entry(caller, request.reason, "release", subject=assignment.name))
    return pb.ReleaseAssignmentResponse()


@rpc(Role.ORGANISER)
def regrade_team(
    arena: Arena, caller: Caller, request: pb.RegradeTeamRequest
) -> pb.RegradeTeamResponse:
    arena.play_lock.claim()
    with arena.rescheduling:
        with arena.database.write() as db:
            assignment = assignment_named(db, request.assignment)
            team = lookup.team(db, request.team)
            if request.version:
                chosen = _version_of(db, team.id, request.version)
                assignments.set_terms(db, assignment.id, team.id, version_id=chosen.id)
            if not (version := (results := Results(db, assignment)).field.get(team.id)):
                why = "is disqualified" if team.disqualified else "has nothing handed in"
                raise ArenaError(f"team {team.name} {why} for {assignment.name}")
            if results.is_playing(version):
                raise ArenaError(f"team {team.name} is being played already", "use {RunAssignment}")
            assignments.set_terms(db, assignment.id, team.id, is_regrading=assignment.is_released)
            if not assignment.is_released:  # A released grade stands until the new one is played.
                assignments.set_grade(db, assignment.id, None, "", team_id=team.id)
            subject = f"{assignment.name}, version {version.label}"
            corrections.add(
                db, log_entry(caller, request.reason, "regrade", team_id=team.id, subject=subject)
            )
            runs = _add_runs(arena, db, assignment, results, [version])
        return pb.RegradeTeamResponse(runs=_started(arena, runs))


def _version_of(db: Connection, team_id: int, typed: str) -> Version:
    """By its label, or as NAME@VERSION."""
    if not (own := [v for v in bots.made_by(db, team_id) if v.source == Source.SUBMITTED]):
        raise NotFound("that team has submitted nothing")
    return lookup.labelled(own, typed.rpartition("@")[2])
