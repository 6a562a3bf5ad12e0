"""The deadline, and teams' extensions."""

import logging
from datetime import datetime

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.times import parse_time, utc
from gwhist_server.store import teams
from gwhist_server.store.database import stored_time

log = logging.getLogger(__name__)


def deadline_with(arena: Arena, extension: str) -> datetime | None:
    """An extension never leaves a team with less time than the others."""
    closes_at = arena.settings.closes_at
    if closes_at and extension:
        return max(closes_at, datetime.fromisoformat(extension).astimezone())
    return closes_at


def is_late(arena: Arena, caller: Caller) -> bool:
    closes_at = deadline_with(arena, caller.extension)
    return bool(closes_at and not caller.is_organiser and caller.called_at > closes_at.timestamp())


def check_deadline(arena: Arena, caller: Caller) -> None:
    if is_late(arena, caller) and (closes_at := deadline_with(arena, caller.extension)):
        raise ArenaError(
            f"the deadline passed at {utc(stored_time(closes_at))} UTC, so bots can no longer be "
            "entered or changed: ask the organiser"
        )


def extend_deadline(
    arena: Arena, caller: Caller, request: pb.ExtendDeadlineRequest
) -> pb.ExtendDeadlineResponse:
    caller.require_organiser()
    extension = request.time and stored_time(parse_time(request.time, "the extension"))
    general = deadline_with(arena, "")
    if extension and general and deadline_with(arena, extension) == general:
        raise BadInput(f"that is no extension: everyone has until {utc(stored_time(general))} UTC")
    with arena.database.write() as db:
        team = lookup.team(db, request.team)
        teams.set_extension(db, team, extension)
    log.info("Team %s has %s", team.name, f"until {extension}" if extension else "no extension")
    closes_at = deadline_with(arena, extension)
    return pb.ExtendDeadlineResponse(deadline=stored_time(closes_at) if closes_at else "")
