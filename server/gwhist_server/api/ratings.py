"""The leaderboard, and one bot's place on it."""

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.use_case import rpc
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.boards import Board
from gwhist_server.arena.core import Arena
from gwhist_server.model.format import rules_named
from gwhist_server.model.version import Status, Version
from gwhist_server.rating.model import Skill


@rpc(Role.SPECTATOR)
def get_ratings(
    arena: Arena, caller: Caller, request: pb.GetRatingsRequest
) -> pb.GetRatingsResponse:
    with arena.boards.of_rules(rules_named(request.rules), raw=request.raw) as board:
        return pb.GetRatingsResponse(ratings=_leaderboard(board))


def _leaderboard(board: Board) -> list[pb.Rating]:
    current = [v for v in board.versions.values() if v.is_current and v.status != Status.WITHDRAWN]
    rows = board.ranking(current)
    # A bot that has had a rating does not vanish while its new version waits for a match.
    rated = {version_id for group in board.groups for version_id in group}
    seen_before = {board.versions[version_id].bot_id for version_id in rated}
    waiting = [v for v in current if v.id not in rated and v.bot_id in seen_before]
    return rows + [board.rating(version, Skill(), len(rows)) for version in waiting]


@rpc(Role.SPECTATOR)
def get_bot(arena: Arena, caller: Caller, request: pb.GetBotRequest) -> pb.GetBotResponse:
    with arena.database.read() as db:
        current = lookup.current(lookup.versions(db, caller, request.name))
        versions = lookup.bot(db, caller, current.name)
    response = pb.GetBotResponse(
        name=current.name,
        team=current.team,
        version=current.label,
        status="disqualified" if current.disqualified else current.status,
    )
    with arena.boards.of_rules(rules_named(request.rules), raw=request.raw) as board:
        ranked = {(row.name, row.version): row for row in _leaderboard(board) if row.rank}
        for version in versions:
            rating = ranked.get((version.name, version.label))
            if rating is None and (skill := board.skill(version.id)):
                rating = board.rating(version, skill, len(ranked))
            response.versions.add(
                version=version.label,
                created_at=version.created_at,
                current=version.is_current,
                rating=rating,
                group=next((n for n, ids in enumerate(board.groups, 1) if version.id in ids), 0),
            )
        response.head_to_head.extend(_head_to_head(board, current))
    return response


def _head_to_head(board: Board, version: Version) -> list[pb.HeadToHead]:
    tally, rows = board.tally, []
    for other_id, meetings in tally.matches[version.id].items():
        mine, theirs = board.skill(version.id), board.skill(other_id)
        won, lost = tally.hands_won[version.id][other_id], tally.hands_won[other_id][version.id]
        rows.append(
            pb.HeadToHead(
                opponent=board.versions[other_id].name,
                version=board.versions[other_id].label,
                matches=meetings,
                hands=won + lost,
                hands_won=won,
                predicted=mine.chance_against(theirs) if mine and theirs else 0.5,
            )
        )
    return sorted(rows, key=lambda row: row.predicted)
