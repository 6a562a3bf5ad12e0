"""Entered bots: listing, withdrawing, rolling back and downloading them, and their history."""

import logging
from collections.abc import Iterator

from gwhist.v1 import arena_pb2 as pb
from gwhist_bots import BUILT_INS
from gwhist_server.api.use_case import message_from, rpc
from gwhist_server.arena import entrants, field, lookup
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.core import Arena
from gwhist_server.grading.hand_ins import days_late, with_assignment
from gwhist_server.model.errors import ArenaError, BadInput, Forbidden, NotFound
from gwhist_server.model.limits import MB
from gwhist_server.model.text import quoted
from gwhist_server.model.version import Source, Status, Version
from gwhist_server.store import bots, bundles, history, matches, teams

_LATEST = 20
_PAGE = 1_000

log = logging.getLogger(__name__)


def pack_entrant(arena: Arena, version: Version) -> pb.Entrant:
    return pb.Entrant(
        name=version.name,
        team=version.team,
        version=version.label,
        kind=pb.BOT_KIND_REMOTE if version.is_remote else pb.BOT_KIND_HOSTED,
        online=not version.is_remote or version.id in arena.scheduler.lobby.online,
        marked=version.marked and version.team_id is not None,
    )


@rpc(Role.SPECTATOR | Role.TEAM)
def list_bots(arena: Arena, caller: Caller, request: pb.ListBotsRequest) -> pb.ListBotsResponse:
    with arena.database.read() as db:
        entered = bots.with_marked(db, bots.entrants(db))
    shown = (bot for bot in entered if caller.sees_results or caller.owns(bot.team_id))
    return pb.ListBotsResponse(bots=[pack_entrant(arena, version) for version in shown])


@rpc(Role.ORGANISER)
def enter_built_in(
    arena: Arena, caller: Caller, request: pb.EnterBuiltInRequest
) -> pb.EnterBuiltInResponse:
    if request.name.lower() not in BUILT_INS:
        problem = f"there is no file, folder or built-in {quoted(request.name)}"
        raise NotFound(problem, f"the built-ins are {', '.join(BUILT_INS)}")
    with arena.database.write() as db:
        version = bots.enter(db, field.built_in(db, request.name))
    return pb.EnterBuiltInResponse(bot=pack_entrant(arena, version))


@rpc(Role.TEAM)
def withdraw_bot(
    arena: Arena, caller: Caller, request: pb.WithdrawBotRequest
) -> pb.WithdrawBotResponse:
    entry = entrants.new_entry(caller, "withdrawal", request.name)
    with entrants.changing_bot(arena, caller, entry) as db:
        version = lookup.current(lookup.own_bot(db, caller, request.name))
        if version.status == Status.WITHDRAWN:
            raise ArenaError(f"{version.name} is withdrawn already")
        bots.withdraw(db, version.bot_id)
        entrants.note_done(db, caller, entry, version)
    arena.tasks.call(arena.scheduler.lobby.dismiss, version.bot_id, "it was withdrawn")
    log.info("%s was withdrawn", version.name)
    return pb.WithdrawBotResponse()


@rpc(Role.TEAM)
def roll_back_bot(
    arena: Arena, caller: Caller, request: pb.RollBackBotRequest
) -> pb.RollBackBotResponse:
    entry = entrants.new_entry(caller, "rollback", request.name)
    with entrants.changing_bot(arena, caller, entry) as db:
        versions = lookup.own_bot(db, caller, request.name)
        current = lookup.current(versions)
        earlier = [v for v in versions if v.source == Source.SUBMITTED and v.id < current.id]
        if not request.version and not earlier:
            raise BadInput(f"{current.name} has no submitted version before its current one")
        version = _submitted(versions, request.version or earlier[-1].label)
        name = bots.get(db, version.bot_id).name
        entrants.check_name(arena, db, caller, name, version.team_id)
        entry = with_assignment(db, entry._replace(team_id=version.team_id))
        entrants.note_done(db, caller, entry, version)
        version, days = entrants.enter(db, version), days_late(db, entry, version)
    log.info("%s is back at version %s", version.name, version.label)
    return pb.RollBackBotResponse(
        bot=pack_entrant(arena, version), assignment=entry.assignment, days_late=days
    )


@rpc(Role.TEAM | Role.STAFF)
def download_bot(
    arena: Arena, caller: Caller, request: pb.DownloadBotRequest
) -> Iterator[pb.DownloadBotResponse]:
    with arena.database.read() as db:
        versions = lookup.own_bot(db, caller, request.name)
    version = _submitted(versions, request.version or lookup.current(versions).label)
    for chunk in bundles.chunks(arena.database, version.bundle):
        yield pb.DownloadBotResponse(chunk=chunk)


def _submitted(versions: list[Version], label: str) -> Version:
    if (version := lookup.labelled(versions, label)).source != Source.SUBMITTED:
        raise NotFound(f"version {version.label} of {version.name} was not submitted")
    return version


@rpc(Role.TEAM | Role.STAFF)
def list_history(
    arena: Arena, caller: Caller, request: pb.ListHistoryRequest
) -> Iterator[pb.ListHistoryResponse]:
    if not caller.reads_all and request.team.casefold() not in ("", caller.team.casefold()):
        raise Forbidden("a team may read only its own history")
    with arena.database.read() as db:
        team_id = lookup.team(db, request.team).id if request.team else caller.team_id
        found = [message_from(pb.HistoryEntry, entry) for entry in history.every(db, team_id)]
    for first in range(0, len(found), _PAGE):
        yield pb.ListHistoryResponse(entries=found[first : first + _PAGE])


@rpc(Role.TEAM)
def get_my_team(arena: Arena, caller: Caller, request: pb.GetMyTeamRequest) -> pb.GetMyTeamResponse:
    team_id = caller.team_id
    with arena.database.read() as db:
        own = {version.id: version for version in bots.made_by(db, team_id)}
        entered = bots.with_marked(db, [version for version in own.values() if version.is_entered])
        played = matches.newest(db, limit=_LATEST, among=[list(own)], hidden=False)
        response = pb.GetMyTeamResponse(
            pending=arena.inbox.pending[team_id],
            history=[
                message_from(pb.HistoryEntry, e) for e in history.latest(db, team_id, _LATEST)
            ],
            last_log=history.last_log(db, team_id),
            is_late=caller.is_late,
            disqualified=team_id is not None and teams.get(db, team_id).disqualified,
            uploads_left=arena.quotas.uploads.left(team_id),
            uploads_per_hour=arena.settings.uploads_per_hour,
            bots_per_team=arena.settings.bots_per_team,
            format=arena.settings.format.pack(),
            storage_mb=arena.settings.storage_mb,
            stored_mb=bundles.bytes_of_team(db, team_id) / MB if team_id else 0,
        )
    withdrawn = [v for v in own.values() if v.is_current and v.status == Status.WITHDRAWN]
    for bot in sorted(entered + withdrawn, key=lambda v: v.name.lower()):
        others = (v for v in reversed(own.values()) if v.bot_id == bot.bot_id and not v.is_entered)
        labels = [version.label for version in others if version.source == Source.SUBMITTED]
        shown = response.bots if bot.is_entered else response.withdrawn
        shown.add(bot=pack_entrant(arena, bot), other_versions=labels[:_LATEST])
    for match in played:
        name = next(own[key].name for key in match.version_ids if key in own)
        response.matches.add(id=str(match.id), bot=name, finished_at=match.finished_at)
    return response
