"""Staff tokens."""

import logging

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import Caller, new_token, token_hash
from gwhist_server.arena.core import Arena
from gwhist_server.model.errors import BadInput, NotFound
from gwhist_server.model.text import check_line, quoted
from gwhist_server.store import staff

_MAX_NAME_CHARACTERS = 64

log = logging.getLogger(__name__)


def _checked(written: str) -> str:
    if not (name := check_line(written, "a staff member's name", _MAX_NAME_CHARACTERS)):
        raise BadInput("give the staff member's name")
    return name


def add_staff(arena: Arena, caller: Caller, request: pb.AddStaffRequest) -> pb.AddStaffResponse:
    caller.require_organiser()
    name, token = _checked(request.name), new_token()
    with arena.database.write() as db:
        if any(one.name.casefold() == name.casefold() for one in staff.every(db)):
            raise BadInput(f"{quoted(name)} is staff already: for a new token, remove them first")
        staff.add(db, name, token_hash(token))
    log.info("%s is now staff", name)
    return pb.AddStaffResponse(name=name, token=token)


def list_staff(arena: Arena, caller: Caller, request: pb.ListStaffRequest) -> pb.ListStaffResponse:
    caller.require_organiser()
    with arena.database.read() as db:
        found = [pb.Staff(name=one.name, created_at=one.created_at) for one in staff.every(db)]
    return pb.ListStaffResponse(staff=found)


def remove_staff(
    arena: Arena, caller: Caller, request: pb.RemoveStaffRequest
) -> pb.RemoveStaffResponse:
    caller.require_organiser()
    name = _checked(request.name)
    with arena.database.write() as db:
        found = [one for one in staff.every(db) if one.name.casefold() == name.casefold()]
        if not found:
            raise NotFound(f"{quoted(name)} is not staff: `gwhist staff list` shows who is")
        staff.remove(db, found[0].id)
    log.info("%s is no longer staff", name)
    return pb.RemoveStaffResponse()
