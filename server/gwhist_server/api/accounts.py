"""Tokens: whose they are, replacing them, staff's, and browsers' stand-ins for them."""

import logging
import secrets

from sqlalchemy import Connection

import gwhist
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api import tokens
from gwhist_server.api.use_case import log_entry, message_from, rpc
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller, Role, new_token, token_hash
from gwhist_server.arena.core import Arena
from gwhist_server.model.errors import BadInput, Forbidden, NotFound
from gwhist_server.model.release import wheels_in
from gwhist_server.model.text import check_line, quoted
from gwhist_server.model.times import stored_time
from gwhist_server.store import accounts, corrections, state, students, teams

_MAX_NAME_CHARACTERS = 64

log = logging.getLogger(__name__)


@rpc(Role.VISITOR)
def get_identity(
    arena: Arena, caller: Caller, request: pb.GetIdentityRequest
) -> pb.GetIdentityResponse:
    response = pb.GetIdentityResponse(
        organiser=caller.is_organiser,
        team=caller.team,
        staff=caller.staff,
        tutor=caller.is_tutor,
        student=caller.student,
        deadline=stored_time(caller.deadline) if caller.deadline else "",
        release=gwhist.__version__,
        unpacked_mb=arena.settings.unpacked_mb,
        files=arena.settings.files,
        can_join=bool(arena.settings.join_code.strip()),
    )
    if arena.site_urls and wheels_in(arena.folder.wheels):
        response.wheels = f"{arena.site_urls[0]}wheels/"
    if caller.team_id:
        with arena.database.read() as db:
            response.members.extend(m.member.pack() for m in students.of_team(db, caller.team_id))
    return response


@rpc(Role.TEAM | Role.STAFF)
def open_session(
    arena: Arena, caller: Caller, request: pb.OpenSessionRequest
) -> pb.OpenSessionResponse:
    if caller.is_local:
        raise Forbidden("that token is for this machine's commands", "make one with {RotateToken}")
    if caller.is_session:  # Or a copied cookie could outlast its signing out.
        raise Forbidden("sign in with the token itself")
    session = secrets.token_hex(16)
    with arena.database.write() as db:
        accounts.add_session(db, token_hash(session), caller.token_hash)
    return pb.OpenSessionResponse(token=session)


@rpc(Role.VISITOR)
def close_session(
    arena: Arena, caller: Caller, request: pb.CloseSessionRequest
) -> pb.CloseSessionResponse:
    with arena.database.write() as db:
        accounts.remove_session(db, token_hash(request.token))
    return pb.CloseSessionResponse()


@rpc(Role.TUTOR)
def rotate_token(
    arena: Arena, caller: Caller, request: pb.RotateTokenRequest
) -> pb.RotateTokenResponse:
    entry = log_entry(caller, request.reason, "rotate")
    if request.all or request.organiser:
        caller.require(Role.ORGANISER)
    with arena.database.write() as db:
        team_ids: list[int | None]
        if request.all:
            issued, entry = _issue_all(db), entry._replace(subject="every token")
            team_ids = [None, *(team.id for team in teams.every(db))]
        elif request.organiser:
            issued, entry = [_issue_to_organiser(db)], entry._replace(subject="organiser's token")
            team_ids = [None]
        elif request.HasField("student"):
            student = lookup.student(db, request.student)
            name = teams.get(db, student.team_id).name if student.team_id else ""
            issued = [tokens.issue_to_student(db, student, name)]
            entry = entry._replace(member_id=student.id)
            team_ids = [student.team_id] if student.team_id else []
        else:
            issued = tokens.issue_to_team(db, team := lookup.team(db, request.team))
            entry, team_ids = entry._replace(team_id=team.id), [team.id]
        corrections.add(db, entry)
    for team_id in team_ids:
        arena.tasks.call(arena.scheduler.lobby.disconnect_team, team_id, "a token was replaced")
    log.info("New tokens: %s", len(issued))
    first = message_from(pb.TeamToken, issued[0]) if issued else None
    return pb.RotateTokenResponse(team=first, tokens=issued)


def _issue_to_organiser(db: Connection) -> pb.IssuedToken:
    state.put(db, state.ORGANISER_TOKEN, token_hash(token := new_token()))
    return pb.IssuedToken(kind="organiser", name="organiser", token=token)


def _issue_all(db: Connection) -> list[pb.IssuedToken]:
    issued = [_issue_to_organiser(db)] if state.get(db, state.ORGANISER_TOKEN) else []
    for staff in accounts.all_staff(db):
        accounts.change_staff(db, staff.id, token_hash=token_hash(token := new_token()))
        issued.append(pb.IssuedToken(kind="staff", name=staff.name, token=token))
    live = {team.id: team for team in teams.every(db)}
    issued += (token for team in live.values() for token in tokens.issue_to_team(db, team))
    others = (s for s in students.every(db) if s.token_hash and s.team_id not in live)
    return issued + [tokens.issue_to_student(db, student, "") for student in others]


@rpc(Role.ORGANISER)
def add_staff(arena: Arena, caller: Caller, request: pb.AddStaffRequest) -> pb.AddStaffResponse:
    name, token = _checked(request.name), ""
    with arena.database.write() as db:
        if not (known := _staff_named(db, name)):
            accounts.add_staff(db, name, token_hash(token := new_token()), request.tutor)
        elif known[0].tutor != request.tutor:
            accounts.change_staff(db, known[0].id, tutor=request.tutor)
        else:
            raise BadInput(f"{quoted(name)} is staff already", "for a new token, remove them first")
    log.info("%s is now %s", name, "a tutor" if request.tutor else "staff")
    return pb.AddStaffResponse(name=name, token=token)


@rpc(Role.ORGANISER)
def list_staff(arena: Arena, caller: Caller, request: pb.ListStaffRequest) -> pb.ListStaffResponse:
    with arena.database.read() as db:
        return pb.ListStaffResponse(
            staff=[message_from(pb.Staff, s) for s in accounts.all_staff(db)]
        )


@rpc(Role.ORGANISER)
def remove_staff(
    arena: Arena, caller: Caller, request: pb.RemoveStaffRequest
) -> pb.RemoveStaffResponse:
    with arena.database.write() as db:
        if not (found := _staff_named(db, name := _checked(request.name))):
            raise NotFound(f"{quoted(name)} is not staff", "{ListStaff} shows who is")
        accounts.remove_staff(db, found[0].id)
    log.info("%s is no longer staff", name)
    return pb.RemoveStaffResponse()


def _checked(written: str) -> str:
    if not (name := check_line(written, "a staff member's name", _MAX_NAME_CHARACTERS)):
        raise BadInput("give the staff member's name")
    return name


def _staff_named(db: Connection, name: str) -> list[accounts.Staff]:
    return [staff for staff in accounts.all_staff(db) if staff.name.casefold() == name.casefold()]
