"""Tokens: whose they are, replacing them, staff's, and browsers' stand-ins for them."""

import logging
import secrets

from sqlalchemy import Connection

import gwhist
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.use_case import message_from, rpc
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller, Role, new_token, token_hash
from gwhist_server.arena.core import Arena
from gwhist_server.model.errors import BadInput, Forbidden, NotFound
from gwhist_server.model.text import check_line, quoted
from gwhist_server.model.times import stored_time
from gwhist_server.store import accounts, state, teams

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
        deadline=stored_time(caller.deadline) if caller.deadline else "",
        release=gwhist.__version__,
        unpacked_mb=arena.settings.unpacked_mb,
        files=arena.settings.files,
        can_join=bool(arena.settings.join_code.strip()),
    )
    if caller.team_id:
        with arena.database.read() as db:
            response.members.extend(m.member.pack() for m in teams.memberships(db, caller.team_id))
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


@rpc(Role.ORGANISER)
def rotate_token(
    arena: Arena, caller: Caller, request: pb.RotateTokenRequest
) -> pb.RotateTokenResponse:
    new, team = pb.TeamToken(name="organiser", token=new_token()), None
    with arena.database.write() as db:
        if request.organiser:
            state.put(db, state.ORGANISER_TOKEN, token_hash(new.token))
        else:
            team = lookup.team(db, request.team)
            teams.change(db, team.id, token_hash=token_hash(new.token))
            new.name = team.name
    disconnect = arena.scheduler.lobby.disconnect_team
    arena.tasks.call(disconnect, team.id if team else None, "the organiser replaced its token")
    log.info("New token for %s", new.name)
    return pb.RotateTokenResponse(team=new)


@rpc(Role.ORGANISER)
def add_staff(arena: Arena, caller: Caller, request: pb.AddStaffRequest) -> pb.AddStaffResponse:
    name, token = _checked(request.name), new_token()
    with arena.database.write() as db:
        if _staff_named(db, name):
            raise BadInput(f"{quoted(name)} is staff already", "for a new token, remove them first")
        accounts.add_staff(db, name, token_hash(token))
    log.info("%s is now staff", name)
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
