"""Who may enter a bot under which name, and the list of those entered."""

import asyncio
import logging

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_bots import BUILT_INS
from gwhist_server.arena import field, lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.arena.deadlines import check_deadline
from gwhist_server.arena.history import note_done, noting_refusal
from gwhist_server.model.errors import ArenaError, BadInput, Forbidden, NotFound
from gwhist_server.model.names import check_bot_name, slug
from gwhist_server.model.text import quoted
from gwhist_server.model.version import Source, Status, Version
from gwhist_server.store import bots, teams

_NAMES_FOR_EACH_BOT = 10
"""Withdrawn bots keep their names, so those need a limit too."""

log = logging.getLogger(__name__)


def claim_name(
    arena: Arena, db: Connection, caller: Caller, name: str, team_id: int | None
) -> int | None:
    """Check that the caller may enter a bot of this name for that team, and return its owner.

    Without a team the bot is the organiser's own.
    """
    if field.is_built_in(db, check_bot_name(name)):
        raise BadInput(f"{name} is a built-in's name: choose another with --name")
    known = None if bots.is_abandoned(db, name) else bots.current(db, name)
    holder = known.team_id if known else None
    is_entered = known is not None and known.status == Status.ENTRANT
    if known and team_id is None and holder is not None:
        team = known.team
        raise Forbidden(
            f"the name {name} belongs to team {team}, which would get this bot's files: "
            f"submit it with --team {quoted(team)} if that is meant, or choose another name"
        )
    if team_id is None:
        return None
    if teams.is_disqualified(db, team_id):
        raise Forbidden("the team is disqualified, so it cannot enter a bot: ask the organiser")
    if not known and not caller.is_organiser:
        namesakes = {team.id for team in teams.every(db) if slug(team.name).lower() == name.lower()}
        if namesakes and team_id not in namesakes:
            raise Forbidden(
                f"the name {name} is kept for the team so named: choose another with --name"
            )
    if holder != team_id and (holder is not None or (is_entered and not caller.is_organiser)):
        raise Forbidden(f"the name {name} belongs to another team: choose another with --name")
    entered, held = bots.count_names(db, team_id)
    limit = arena.settings.bots_per_team
    if not is_entered and entered >= limit:
        raise ArenaError(f"a team may have {limit} bots, and this one has: withdraw one first")
    if holder is None and held >= _NAMES_FOR_EACH_BOT * limit:
        raise ArenaError(f"a team may use {_NAMES_FOR_EACH_BOT * limit} names: reuse an old one")
    return team_id


def owned_versions(db: Connection, caller: Caller, name: str) -> list[Version]:
    """Those of the bot's versions that are the caller's. A name may have had other owners."""
    current = lookup.bot(db, caller, name)
    if not caller.may_read(current.team_id):
        raise Forbidden(f"{current.name} is not your team's bot")
    return [version for version in bots.versions_of(db, name) if caller.may_read(version.maker_id)]


def pack_entrant(arena: Arena, version: Version) -> pb.Entrant:
    return pb.Entrant(
        name=version.name,
        team=version.team,
        version=version.label,
        kind=pb.BOT_KIND_REMOTE if version.is_remote else pb.BOT_KIND_HOSTED,
        online=not version.is_remote or version.id in arena.scheduler.lobby.online,
    )


def list_bots(arena: Arena, caller: Caller, request: pb.ListBotsRequest) -> pb.ListBotsResponse:
    if caller.team_id is None:
        caller.require_results()
    with arena.database.read() as db:
        shown = [one for one in bots.entrants(db) if caller.may_look or caller.owns(one.team_id)]
    return pb.ListBotsResponse(bots=[pack_entrant(arena, version) for version in shown])


def enter_built_in(
    arena: Arena, caller: Caller, request: pb.EnterBuiltInRequest
) -> pb.EnterBuiltInResponse:
    caller.require_organiser()
    if request.name.lower() not in BUILT_INS:
        raise NotFound(
            f"there is no file, folder or built-in {quoted(request.name)}: "
            f"the built-ins are {', '.join(BUILT_INS)}"
        )
    with arena.database.write() as db:
        if not field.is_built_in(db, request.name):
            raise BadInput(f"an entrant had the name {request.name} before the built-in did")
        version = bots.enter(db, field.named(db, request.name), Source.BUILT_IN, None)
    return pb.EnterBuiltInResponse(bot=pack_entrant(arena, version))


async def withdraw_bot(
    arena: Arena, caller: Caller, request: pb.WithdrawBotRequest
) -> pb.WithdrawBotResponse:
    def store() -> Version:
        with (
            noting_refusal(arena, caller, "withdrawal", request.name),
            arena.database.write() as db,
        ):
            caller.require_team()
            check_deadline(arena, caller)
            version = owned_versions(db, caller, request.name)[-1]
            bots.withdraw(db, version)
            note_done(db, caller, "withdrawal", version)
            return version

    version = await asyncio.to_thread(store)
    arena.scheduler.lobby.dismiss(version.bot_id, "it was withdrawn")
    log.info("%s was withdrawn", version.name)
    return pb.WithdrawBotResponse()
