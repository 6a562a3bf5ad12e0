"""What a team may always know of itself."""

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.arena.deadlines import is_late
from gwhist_server.arena.entrants import pack_entrant
from gwhist_server.arena.history import pack_entry
from gwhist_server.model.version import Source
from gwhist_server.store import bots, history, matches, teams

_LATEST = 20


def get_my_team(arena: Arena, caller: Caller, request: pb.GetMyTeamRequest) -> pb.GetMyTeamResponse:
    caller.require_team()
    response = pb.GetMyTeamResponse(
        pending=arena.inbox.count(caller.team_id),
        is_late=is_late(arena, caller),
        uploads_left=arena.quotas.uploads.left(caller.team_id),
        uploads_per_hour=arena.settings.uploads_per_hour,
        bots_per_team=arena.settings.bots_per_team,
    )
    with arena.database.read() as db:
        own = {one.id: one for one in bots.made_by(db, caller.team_id)}
        entries, response.last_log = history.latest(db, caller.team_id, _LATEST)
        played = matches.newest(db, limit=_LATEST, among=[list(own)], hidden=False)
        response.disqualified = teams.is_disqualified(db, caller.team_id or 0)
    response.history.extend(pack_entry(caller.team, one) for one in entries)
    for current in sorted(
        (one for one in own.values() if one.is_entered), key=lambda v: v.name.lower()
    ):
        others = (one for one in reversed(own.values()) if one.bot_id == current.bot_id)
        labels = [one.label for one in others if one.source == Source.SUBMITTED and one != current]
        response.bots.add(bot=pack_entrant(arena, current), other_versions=labels[:_LATEST])
    for match in played:
        name = next(own[one].name for one in match.version_ids if one in own)
        response.matches.add(id=str(match.id), bot=name, finished_at=match.finished_at)
    return response
