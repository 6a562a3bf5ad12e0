"""A tournament's standings, crosstable and ratings, and what its pairing adds to them."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, repeat

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.tournaments import pack_tournament
from gwhist_server.api.use_case import message_from, rpc
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.core import Arena
from gwhist_server.model.version import Version
from gwhist_server.pairing import pairing_of
from gwhist_server.pairing.base import Pairing
from gwhist_server.pairing.knockout import Knockout
from gwhist_server.pairing.podium import SURE, Podium, may_place, ratings_in
from gwhist_server.pairing.tally import Tally
from gwhist_server.rating.luck import interval_of
from gwhist_server.store import tournaments

_MAX_SURPRISES = 20


@rpc(Role.SPECTATOR)
def get_tournament(
    arena: Arena, caller: Caller, request: pb.GetTournamentRequest
) -> pb.GetTournamentResponse:
    with arena.database.read() as db:
        tournament = lookup.tournament_or_latest(db, caller, request.id)
    response = pb.GetTournamentResponse(tournament=pack_tournament(arena, tournament))
    with arena.boards.of_tournament(tournament.id) as board:
        with arena.database.read() as db:
            field = tournaments.field_of(db, tournament.id)
        board.standings = board.standings or _results(pairing_of(tournament), field, board.tally)
        response.MergeFrom(board.standings)
        if not caller.reads_all:
            response.ClearField("surprises")
        if not request.without_ratings:
            response.ratings.extend(board.ranking(field))
    return response


def _results(pairing: Pairing, field: list[Version], tally: Tally) -> pb.GetTournamentResponse:
    response = pb.GetTournamentResponse(matches_struck=tally.excluded)
    scores = pairing.scores(field, tally)
    places = pairing.standings(field, tally, scores)
    ranked = [version for _, version in places]
    order, chances = [version.id for version in ranked], _chances(field, ranked, tally)
    benchmarks = [bot for bot in pairing.benchmarks_in(field) if not bot.disqualified]
    ratings = ratings_in(tally) if isinstance(pairing, Podium) else {}
    for place, version in places:
        (chance, best, worst), given = chances[version.id], tally.walkovers[version.id]
        response.standings.add(
            place=place,
            name=version.name,
            team=version.team,
            team_removed=version.team_removed,
            version=version.label,
            chance_first=round(chance, 6),
            place_range=[min(best, place), max(worst, place)],
            versus=map(
                partial(_versus, version, tally), benchmarks, scores.shares(version, benchmarks)
            ),
            score=scores.of(version),
            score_interval=scores.interval(version),
            rating=ratings.get(version.id),
            remote=version.is_remote,
            marked=version.marked and version.team_id is not None,
            **vars(tally.totals[version.id]),
        )
        response.crosstable.add(
            hands_won=map(tally.hands_won[version.id].get, order, repeat(0)),
            matches=map(tally.matches[version.id].get, order, repeat(0)),
            walkovers=map(given.get, order, repeat(0)) if given else (),
            shares=() if benchmarks else scores.shares(version, ranked),
        )
    for found in islice(scores.surprises(), _MAX_SURPRISES):
        names = {"bot": found.bot.name, "opponent": found.opponent.name}
        response.surprises.append(message_from(pb.Surprise, found, **names))
    if isinstance(pairing, Knockout):
        response.bracket.extend(_bracket(pairing, field, tally))
    if isinstance(pairing, Podium):
        chance = pairing.chance(field, tally)
        response.podium.places, response.podium.max_matches = pairing.places, pairing.max_matches
        response.podium.chance, response.podium.sure = chance, chance >= SURE
    return response


def _chances(
    field: Sequence[Version], ranked: Sequence[Version], tally: Tally
) -> dict[int, tuple[float, int, int]]:
    """Each one's chance of being the best, and its range of places."""
    from gwhist_server.rating.places import Places  # Late, as numpy is 22% of `gwhist matches`.

    rivals = [bot.id for bot in ranked if may_place(bot, tally)] or [bot.id for bot in ranked]
    if not rivals:
        return {}
    ids = [bot.id for bot in field]
    found = Places(ids, tally.adjusted_wins).chances_and_ranges([*map(ids.index, rivals)])
    absent = {bot.id: (0.0, len(rivals) + 1, len(ranked)) for bot in ranked}
    return absent | dict(zip(rivals, found, strict=True))


def _versus(bot: Version, tally: Tally, benchmark: Version, share: float) -> pb.Versus:
    pair = bot.id, benchmark.id
    won, lost = tally.hands_won[bot.id][benchmark.id], tally.hands_won[benchmark.id][bot.id]
    versus = pb.Versus(opponent=benchmark.name, hands=won + lost, hands_won=won, share=share)
    if won + lost:
        versus.win_rate = won / (won + lost)
        versus.interval.extend(interval_of(won, lost))
    if (sums := tally.luck.get((min(pair), max(pair)))) and sums.hands:
        adjusted = tally.adjusted_wins[pair], tally.adjusted_wins[pair[::-1]]
        versus.adjusted.win_rate = adjusted[0] / sum(adjusted)
        versus.adjusted.interval.extend(interval_of(*adjusted))
    return versus


def _bracket(pairing: Knockout, field: Sequence[Version], tally: Tally) -> Iterator[pb.Tie]:
    seeds = {version.id: seed for seed, version in enumerate(field, 1)}
    for tie in pairing.bracket(field, tally):
        results, gap = [tally.results[key] for key in tie.played], 2 - len(tie.pair)
        won = [sum(r.hands_won[r.version_ids.index(bot.id)] for r in results) for bot in tie.pair]
        yield pb.Tie(
            round=tie.round + 1,
            bots=[bot.name for bot in tie.pair] + [""] * gap,
            seeds=[seeds[bot.id] for bot in tie.pair] + [0] * gap,
            hands_won=won + [0] * gap,
            matches=[str(result.id) for result in results],
            disqualified=[bot.disqualified for bot in tie.pair] + [False] * gap,
            winner=tie.winner.name if tie.winner else "",
        )
