"""Removing a team, and erasing it."""

import asyncio
import logging

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.model.errors import ArenaError
from gwhist_server.model.names import check_team_name
from gwhist_server.model.tournament import State
from gwhist_server.model.version import Version
from gwhist_server.store import bots, erasure, teams, tournaments
from gwhist_server.store.teams import Team

_POLL_S = 0.2

log = logging.getLogger(__name__)


async def remove_team(
    arena: Arena, caller: Caller, request: pb.RemoveTeamRequest
) -> pb.RemoveTeamResponse:
    caller.require_organiser()

    def remove() -> tuple[list[Team], list[Version]]:
        with arena.database.write() as db:
            found = (
                _to_purge(db, request.name) if request.purge else [lookup.team(db, request.name)]
            )
            for team in found:
                teams.remove(db, team)
                bots.withdraw_team(db, team.id)
            return found, [one for team in found for one in erasure.versions_to_erase(db, team)]

    if request.purge:
        arena.play_lock.claim()  # No other process may be about to store one of its logs.
    removed, versions = await asyncio.to_thread(remove)
    for team in removed:
        arena.scheduler.lobby.disconnect_team(team.id, "the organiser removed its team")
    if request.purge:
        await arena.tasks.run("a purge", _purge(arena, removed, versions))
    log.info("A team was purged" if request.purge else f"Team {removed[0].name} was removed")
    return pb.RemoveTeamResponse()


def _to_purge(db: Connection, name: str) -> list[Team]:
    """Removed teams of that name go first, so that a new one is never taken for them."""
    named = teams.ever_named(db, check_team_name(name))
    found = [one for one in named if one != teams.named(db, check_team_name(name))]
    for team in (found := found or [lookup.team(db, name)]):
        for one in tournaments.with_team(db, team.id):
            if one.state == State.UNFINISHED and not team.disqualified:
                raise ArenaError(
                    f"team {team.name} is in tournament {one.id}, which is unfinished: let it "
                    "finish, cancel it, or disqualify the team"
                )
        for copy in erasure.versions_to_erase(db, team):
            if copy.maker_id is None and copy.id in tournaments.awaited_versions(db, copy.bot_id):
                raise ArenaError(
                    f"{copy.name} would be erased too, as your copy of a bot of team {team.name}, "
                    "and is in an unfinished tournament: let that finish, or cancel it"
                )
    return found


async def _purge(arena: Arena, removed: list[Team], versions: list[Version]) -> None:
    def erase() -> None:
        with arena.database.write() as db:
            for team in removed:
                erasure.erase(db, team)
            is_name_reused = teams.named(db, removed[0].name) is not None
        arena.inbox.discard(team_ids, "" if is_name_reused else removed[0].name)
        arena.database.compact()

    # A match or a trial that is under way would leave a log or a build behind.
    ids, team_ids = {one.id for one in versions}, {team.id for team in removed}
    while arena.scheduler.is_playing_any(ids) or any(map(arena.inbox.count, team_ids)):
        await asyncio.sleep(_POLL_S)
    await arena.cache.evict({one.bundle for one in versions})
    await asyncio.to_thread(erase)
