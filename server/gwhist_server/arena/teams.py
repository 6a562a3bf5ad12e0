"""Teams and tokens."""

import asyncio
import logging
import secrets

import gwhist
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import lookup
from gwhist_server.arena.access import ORGANISER_TOKEN, Caller, new_token, token_hash
from gwhist_server.arena.core import Arena
from gwhist_server.arena.deadlines import deadline_with
from gwhist_server.arena.history import pack_entry
from gwhist_server.arena.quotas import VISITORS
from gwhist_server.model.errors import BadInput, Forbidden
from gwhist_server.model.names import check_team_name
from gwhist_server.model.text import quoted
from gwhist_server.store import bots, facts, history, members, teams
from gwhist_server.store.database import stored_time
from gwhist_server.store.teams import Team

MAX_TEAMS_AT_ONCE = 10_000

log = logging.getLogger(__name__)


def get_identity(
    arena: Arena, caller: Caller, request: pb.GetIdentityRequest
) -> pb.GetIdentityResponse:
    closes_at, own = deadline_with(arena, caller.extension), []
    if caller.team_id is not None:
        with arena.database.read() as db:
            own = [one.member.pack() for one in members.every(db, caller.team_id)]
    return pb.GetIdentityResponse(
        organiser=caller.is_organiser,
        team=caller.team,
        deadline=stored_time(closes_at) if closes_at else "",
        release=gwhist.__version__,
        unpacked_mb=arena.settings.unpacked_mb,
        files=arena.settings.files,
        staff=caller.staff,
        members=own,
        can_join=bool(arena.settings.join_code.strip()),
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
    caller.require_staff()
    with arena.database.read() as db:
        found = {
            team.id: pb.Team(
                name=team.name,
                created_at=team.created_at,
                disqualified=team.disqualified,
                extension=team.extension,
            )
            for team in teams.every(db)
        }
        for entrant in bots.entrants(db):
            if entrant.team_id is not None:
                found[entrant.team_id].bots.append(entrant.name)
        for team_id, (entry, refusals) in history.summaries(db).items():
            if team := found.get(team_id):
                team.last_submission.CopyFrom(pack_entry(team.name, entry))
                team.refusals = refusals
        without_team: list[pb.Member] = []
        for _, owner, member in members.every(db):
            if owner is None:
                without_team.append(member.pack())
            elif owner in found:
                found[owner].members.append(member.pack())
    return pb.ListTeamsResponse(teams=found.values(), without_team=without_team)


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
            team = lookup.team(db, request.team)
            teams.set_token(db, team, token_hash(token))
            return team

    team = await asyncio.to_thread(store)
    arena.scheduler.lobby.disconnect_team(
        team.id if team else None, "the organiser replaced its token"
    )
    name = team.name if team else "organiser"
    log.info("New token for %s", name)
    return pb.RotateTokenResponse(team=pb.TeamToken(name=name, token=token))


def join_arena(arena: Arena, caller: Caller, request: pb.JoinArenaRequest) -> pb.JoinArenaResponse:
    code, typed = (
        one.strip().casefold().encode() for one in (arena.settings.join_code, request.code)
    )
    if not code:
        raise Forbidden("this arena has no join code: ask the organiser for a token")
    arena.quotas.join_attempts.spend(VISITORS)
    if not secrets.compare_digest(code, typed):
        raise Forbidden("that is not the join code: ask the organiser")
    name, token = check_team_name(request.team), new_token()
    with arena.database.write() as db:
        if teams.named(db, name):
            raise BadInput(f"there is already a team {quoted(name)}: choose another name")
        arena.quotas.joins.spend(VISITORS)
        teams.add(db, name, token_hash(token))
    log.info("Team %s has joined", name)
    return pb.JoinArenaResponse(team=pb.TeamToken(name=name, token=token))
