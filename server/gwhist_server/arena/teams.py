"""Teams and tokens."""

import asyncio
import logging
from datetime import UTC

from sqlalchemy import Connection

import gwhist
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import lookup
from gwhist_server.arena.access import ORGANISER_TOKEN, Caller, new_token, token_hash
from gwhist_server.arena.core import Arena
from gwhist_server.errors import BadInput, NotFound
from gwhist_server.store import bots, facts, teams
from gwhist_server.store.teams import Team
from gwhist_server.text import check_team_name, quoted

MAX_TEAMS_AT_ONCE = 10_000

log = logging.getLogger(__name__)


def find_team(db: Connection, name: str) -> Team:
    if team := teams.named(db, check_team_name(name)):
        return team
    hint = lookup.suggestion(name, (team.name for team in teams.every(db)))
    raise NotFound(f"there is no team {quoted(name)}{hint}: `gwhist team list` shows them")


def get_identity(
    arena: Arena, caller: Caller, request: pb.GetIdentityRequest
) -> pb.GetIdentityResponse:
    closes_at = arena.settings.closes_at
    return pb.GetIdentityResponse(
        organiser=caller.is_organiser,
        team=caller.team,
        deadline=closes_at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ") if closes_at else "",
        release=gwhist.__version__,
        unpacked_mb=arena.settings.unpacked_mb,
        files=arena.settings.files,
    )


def add_teams(arena: Arena, caller: Caller, request: pb.AddTeamsRequest) -> pb.AddTeamsResponse:
    caller.require_organiser()
    if len(request.names) > MAX_TEAMS_AT_ONCE:
        raise BadInput(f"at most {MAX_TEAMS_AT_ONCE:,} teams can be added at once")
    response = pb.AddTeamsResponse()
    with arena.database.write() as db:
        for name in map(check_team_name, request.names):
            if existing := teams.named(db, name):
                if not request.skip_existing:
                    raise BadInput(
                        f"there is already a team {quoted(existing.name)}: "
                        "`gwhist team rotate` gives it a new token"
                    )
                response.teams.add(name=existing.name)
            else:
                added = response.teams.add(name=name, token=new_token())
                teams.add(db, name, token_hash(added.token))
    return response


def list_teams(arena: Arena, caller: Caller, request: pb.ListTeamsRequest) -> pb.ListTeamsResponse:
    caller.require_organiser()
    with arena.database.read() as db:
        found = {
            team.id: pb.Team(
                name=team.name, created_at=team.created_at, disqualified=team.disqualified
            )
            for team in teams.every(db)
        }
        for entrant in bots.entrants(db):
            if entrant.team_id is not None:
                found[entrant.team_id].bots.append(entrant.name)
    return pb.ListTeamsResponse(teams=found.values())


async def rotate_token(
    arena: Arena, caller: Caller, request: pb.RotateTokenRequest
) -> pb.RotateTokenResponse:
    caller.require_organiser()
    token = new_token()

    def store() -> Team | None:
        with arena.database.write() as db:
            if request.organiser:
                facts.put(db, ORGANISER_TOKEN, token_hash(token))
                return None
            team = find_team(db, request.team)
            teams.set_token(db, team, token_hash(token))
            return team

    team = await asyncio.to_thread(store)
    arena.scheduler.lobby.disconnect_team(
        team.id if team else None, "the organiser replaced its token"
    )
    name = team.name if team else "organiser"
    log.info("New token for %s", name)
    return pb.RotateTokenResponse(team=pb.TeamToken(name=name, token=token))


async def remove_team(
    arena: Arena, caller: Caller, request: pb.RemoveTeamRequest
) -> pb.RemoveTeamResponse:
    caller.require_organiser()

    def store() -> Team:
        with arena.database.write() as db:
            team = find_team(db, request.name)
            teams.remove(db, team)
            bots.withdraw_team(db, team.id)
            return team

    team = await asyncio.to_thread(store)
    arena.scheduler.lobby.disconnect_team(team.id, "the organiser removed its team")
    log.info("Team %s was removed", team.name)
    return pb.RemoveTeamResponse()
