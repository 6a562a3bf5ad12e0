"""Adding, listing, extending, removing and erasing teams."""

import asyncio
import logging
import secrets

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.use_case import log_entry, message_from, rpc
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller, Role, new_token, token_hash
from gwhist_server.arena.core import Arena
from gwhist_server.grading.hand_ins import assignment_named
from gwhist_server.grading.people import before_teams_change, has_team
from gwhist_server.model.errors import ArenaError, BadInput, Forbidden, NotFound
from gwhist_server.model.names import SimilarNames, check_team_name
from gwhist_server.model.text import quoted
from gwhist_server.model.times import parse_time, stored_time, utc
from gwhist_server.model.version import Version
from gwhist_server.store import (
    assignments,
    bots,
    corrections,
    erasure,
    history,
    students,
    teams,
    tournaments,
)
from gwhist_server.store.teams import Team

MAX_TEAMS_AT_ONCE = 10_000
_POLL_S = 0.2

log = logging.getLogger(__name__)


@rpc(Role.ORGANISER)
def add_teams(arena: Arena, caller: Caller, request: pb.AddTeamsRequest) -> pb.AddTeamsResponse:
    if len(request.names) > MAX_TEAMS_AT_ONCE:
        raise BadInput(f"at most {MAX_TEAMS_AT_ONCE:,} teams can be added at once")
    with arena.database.write() as db:
        remedy = "{RotateToken} gives it a new token"
        known = None if request.allow_similar else SimilarNames(t.name for t in teams.every(db))
        added = [_add(db, name, remedy, known) for name in request.names]
    return pb.AddTeamsResponse(teams=added)


@rpc(Role.VISITOR)
def join_arena(arena: Arena, caller: Caller, request: pb.JoinArenaRequest) -> pb.JoinArenaResponse:
    code, typed = (c.strip().casefold().encode() for c in (arena.settings.join_code, request.code))
    if not code:
        raise Forbidden("this arena has no join code", "ask the organiser for a token")
    arena.quotas.join_attempts.spend("everyone")
    if not secrets.compare_digest(code, typed):
        raise Forbidden("that is not the join code", "ask the organiser")
    with arena.database.write() as db:
        team = _add(
            db, request.team, "choose another name", SimilarNames(t.name for t in teams.every(db))
        )
        arena.quotas.joins.spend("everyone")
    log.info("Team %s has joined", team.name)
    return pb.JoinArenaResponse(team=team)


def _add(db: Connection, name: str, if_taken: str, known: SimilarNames | None) -> pb.TeamToken:
    team = pb.TeamToken(name=check_team_name(name), token=new_token())
    if existing := teams.named(db, team.name):
        raise BadInput(f"there is already a team {quoted(existing.name)}", if_taken)
    if known:
        known.add(team.name)
    teams.add(db, team.name, token_hash(team.token))
    return team


@rpc(Role.STAFF)
def list_teams(arena: Arena, caller: Caller, request: pb.ListTeamsRequest) -> pb.ListTeamsResponse:
    with arena.database.read() as db:
        found: dict[int | None, pb.Team] = {t.id: message_from(pb.Team, t) for t in teams.every(db)}
        for bot in bots.entrants(db):
            if team := found.get(bot.team_id):
                team.bots.append(bot.name)
        refusals = history.refused_submissions(db)
        for team_id, entry in history.last_submissions(db).items():
            if team := found.get(team_id):
                team.last_submission.CopyFrom(message_from(pb.HistoryEntry, entry))
                team.refusals = refusals.get(team_id, 0)
        without_team = []
        for student in students.every(db):
            if team := found.get(student.team_id):
                team.members.append(student.member.pack())
            elif student.team_id is None:
                without_team.append(student.member.pack())
    return pb.ListTeamsResponse(teams=found.values(), without_team=without_team)


@rpc(Role.TUTOR)
def extend_deadline(
    arena: Arena, caller: Caller, request: pb.ExtendDeadlineRequest
) -> pb.ExtendDeadlineResponse:
    extension = request.time and stored_time(parse_time(request.time, "the extension"))
    with arena.database.write() as db:
        team = lookup.team(db, request.team)
        subject = f"until {utc(extension)} UTC" if extension else "no extension"
        if request.assignment:
            assignment = assignment_named(db, request.assignment)
            if not has_team(db, assignment, team.id):
                raise ArenaError(f"{assignment.name} was due before team {team.name} was formed")
            common, subject = assignment.due, f"{assignment.name}: {subject}"
            assignments.set_terms(db, assignment.id, team.id, extension=extension)
        else:
            deadline = arena.settings.deadline_with("")
            common = stored_time(deadline) if deadline else ""
            teams.change(db, team.id, extension=extension)
        if extension and extension <= common:
            raise BadInput(f"that is no extension: everyone has until {utc(common)} UTC")
        entry = log_entry(caller, request.reason, "extend", team_id=team.id, subject=subject)
        corrections.add(db, entry)
    log.info("Team %s has %s", team.name, subject)
    return pb.ExtendDeadlineResponse(deadline=common and (extension or common))


@rpc(Role.ORGANISER)
def remove_team(
    arena: Arena, caller: Caller, request: pb.RemoveTeamRequest
) -> pb.RemoveTeamResponse:
    if request.purge:
        arena.play_lock.claim()  # No other process may be about to store one of its logs.
    elif request.removed_only:
        raise BadInput("is for a purge", "give {purge} too", field="removed_only")
    with arena.database.write() as db:
        found = _to_purge(db, request) if request.purge else [lookup.team(db, request.name)]
        before_teams_change(db)
        for team in found:
            teams.change(db, team.id, name_key=None, token_hash=None)
            for student in students.of_team(db, team.id):
                students.change(db, student.id, token_hash=None)
            for bot in bots.owned_by(db, team.id):
                bots.withdraw(db, bot.id)
        versions = [version for team in found for version in erasure.versions_to_erase(db, team.id)]
    for team in found:
        disconnect = arena.scheduler.lobby.disconnect_team
        arena.tasks.call(disconnect, team.id, "the organiser removed its team")
    if request.purge:
        _purge(arena, found, versions)
    log.info("%s", "A team was purged" if request.purge else f"Team {found[0].name} was removed")
    return pb.RemoveTeamResponse()


def _to_purge(db: Connection, request: pb.RemoveTeamRequest) -> list[Team]:
    key = check_team_name(request.name).casefold()
    found = [team for team in teams.every(db, with_removed=True) if team.name.casefold() == key]
    if request.removed_only and not (found := [team for team in found if team.is_removed]):
        raise NotFound(f"no team {quoted(request.name)} has been removed")
    awaited = tournaments.awaited_versions(db)
    for team in (found := found or [lookup.team(db, request.name)]):
        for version in erasure.versions_to_erase(db, team.id):
            if version in awaited and not version.disqualified:
                whose = "a bot" if version.team_id else "your copy of a bot"
                raise ArenaError(
                    f"{version.name}, {whose} of team {team.name}, is in an unfinished tournament",
                    "let that finish, cancel it, or disqualify the team",
                )
    return found


def _purge(arena: Arena, removed: list[Team], versions: list[Version]) -> None:
    ids, team_ids = {version.id for version in versions}, {team.id for team in removed}

    async def remove_builds() -> None:
        # A match or a trial that is under way would leave a log or a build behind.
        while arena.scheduler.is_playing_any(ids) or any(map(arena.inbox.pending.get, team_ids)):
            await asyncio.sleep(_POLL_S)
        await arena.cache.evict({version.bundle for version in versions})

    arena.tasks.run_from_thread(remove_builds())
    with arena.database.write() as db:
        for team in removed:
            erasure.erase(db, team.id)
        former_name = None if teams.named(db, removed[0].name) else removed[0].name.casefold()
    for submission in arena.inbox.waiting():
        if submission.caller.team_id in team_ids or submission.team.casefold() == former_name:
            submission.delete()
    arena.database.compact()
