"""The same deals, played from both sides."""

import asyncio
import secrets
from collections import Counter
from dataclasses import replace

from gwhist import Game
from gwhist._cards import cards_of
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import field, lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.arena.results import describe_match
from gwhist_server.model.errors import BadInput
from gwhist_server.model.format import Format
from gwhist_server.model.match import Match, MatchKind
from gwhist_server.model.record import seat_of
from gwhist_server.model.version import Version
from gwhist_server.referee.deals import deal, draw_key
from gwhist_server.store import matches


async def play_duel(
    arena: Arena, caller: Caller, request: pb.PlayDuelRequest
) -> pb.PlayDuelResponse:
    caller.require_organiser()
    format = Format.unpack(request.format)
    arena.play_lock.claim()
    first, second = await asyncio.to_thread(_choose, arena, caller, request)
    seed = f"duel {request.seed if request.HasField('seed') else secrets.token_hex(32)}"

    def play(pair: tuple[Version, Version], format: Format) -> asyncio.Future[int]:
        luck = arena.settings.luck and not request.no_luck
        match = Match(pair, format, MatchKind.DUEL, seed, measures_luck=luck)
        return arena.scheduler.practise(match)

    def hands_in(match_id: int) -> int:
        with arena.database.read() as db:
            return sum(lookup.match(db, caller, str(match_id)).hands_won)

    async def play_both(format: Format) -> tuple[int, int]:
        keys_in_use, key = arena.keys_in_use, Counter([draw_key(seed)])
        keys_in_use += key
        try:
            there = play((first, second), format)
            if format.first_to:
                hands = await asyncio.to_thread(hands_in, await there)
                format = replace(format, first_to=None, hands=hands or 1)
            back = play((second, first), format)
            return await there, await back
        finally:
            keys_in_use -= key

    # The legs go on if the caller leaves.
    legs = await arena.tasks.run("a duel", play_both(format))
    return await asyncio.to_thread(_compare, arena, caller, *legs)


def _choose(arena: Arena, caller: Caller, request: pb.PlayDuelRequest) -> list[Version]:
    if len(request.bots) != 2:
        raise BadInput("a duel takes two bots")
    with arena.database.write() as db:
        pair = [
            field.choose(arena, db, caller, bot, sandbox=request.sandbox) for bot in request.bots
        ]
        field.check_seed(request.seed if request.HasField("seed") else None, pair)
        for version in pair:
            if version.is_remote:
                raise BadInput(
                    f"{version.name} is a remote bot, which could remember the first "
                    "leg's cards: use `gwhist challenge` or a tournament"
                )
    return pair


def _compare(arena: Arena, caller: Caller, *leg_ids: int) -> pb.PlayDuelResponse:
    with arena.database.read() as db:
        legs = [describe_match(db, lookup.match(db, caller, str(leg_id))) for leg_id in leg_ids]
        (format, key, there), (_, _, back) = (matches.cards_of(db, leg_id) for leg_id in leg_ids)
        luck_there, luck_back = (matches.luck_of(db, leg_id) for leg_id in leg_ids)
    response = pb.PlayDuelResponse(legs=legs)
    if any(leg.outcome != pb.OUTCOME_PLAYED for leg in legs):
        return response
    for number, hands in enumerate(zip(there, back, strict=True)):
        # The first bot is side 0 of the first leg, and side 1 of the second.
        result = response.deals.add(hands_won=sum(hand.winner == n for n, hand in enumerate(hands)))
        if luck_there and luck_back:
            result.luck = luck_there[number] - luck_back[number]
        if not any(hand.forfeit for hand in hands):
            for side, hand in enumerate(hands):
                game = Game(*deal(key, number), format.rules)
                for card in cards_of(hand.plays):
                    game.play(card)
                result.trick_margin += 2 * game.tricks_won[seat_of(side, number)] - 13
    return response
