"""A tournament's standings, crosstable and ratings."""

from itertools import repeat

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.arena.tournaments import pack_tournament
from gwhist_server.pairing import pairing_of
from gwhist_server.store import tournaments


def get_tournament(
    arena: Arena, caller: Caller, request: pb.GetTournamentRequest
) -> pb.GetTournamentResponse:
    caller.require_results()
    with arena.database.read() as db:
        tournament = lookup.tournament(db, request.id)
        field = tournaments.field_of(db, tournament.id)
    response = pb.GetTournamentResponse(tournament=pack_tournament(arena, tournament))
    with arena.boards.of_tournament(tournament.id) as board:
        tally = board.tally
        places = pairing_of(tournament).standings(field, tally)
        order = [version.id for _, version in places]
        for place, version in places:
            response.standings.add(
                place=place,
                name=version.name,
                team=version.team,
                version=version.label,
                **vars(tally.totals[version.id]),
            )
            response.crosstable.add(
                hands_won=map(tally.hands_won[version.id].get, order, repeat(0)),
                matches=map(tally.matches[version.id].get, order, repeat(0)),
            )
        if not request.without_ratings:
            response.ratings.extend(board.ranking(field))
    return response
