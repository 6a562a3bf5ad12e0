"""Unrated matches on request: a challenge, and a duel of the same deals from both sides."""

import asyncio
import io
import secrets
from collections import Counter
from dataclasses import replace

from sqlalchemy import Connection

from gwhist import Game
from gwhist._cards import cards_of
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.matches import pack_match
from gwhist_server.api.use_case import log_entry, rpc
from gwhist_server.arena import field, lookup, submissions
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.core import Arena
from gwhist_server.hosting import bundle
from gwhist_server.model.errors import BadInput, Forbidden, OverLimit
from gwhist_server.model.format import MAX_PRACTICE_HANDS, Format, check_range, rules_named
from gwhist_server.model.match import Match, MatchKind
from gwhist_server.model.names import check_guest_name
from gwhist_server.model.record import seat_of
from gwhist_server.model.text import listed
from gwhist_server.model.version import LABEL_LENGTH, Source, Version
from gwhist_server.referee.deals import deal, draw_key
from gwhist_server.store import bots, bundles, corrections, matches, teams


@rpc(Role.TEAM | Role.TUTOR)
async def challenge(
    arena: Arena, caller: Caller, request: pb.ChallengeRequest
) -> pb.ChallengeResponse:
    if request.file:
        arena.quotas.uploads.spend(caller.team_id)
    limits, file = arena.host.limits, io.BytesIO(request.file)
    digest = (await asyncio.to_thread(bundle.inspect, file, limits)).digest if request.file else ""
    match = await arena.database.run(_practice_match, arena, caller, request, digest, write=True)
    await asyncio.to_thread(arena.play_lock.claim)
    practising, team_id = arena.quotas.practising, caller.team_id
    if team_id in practising:
        raise OverLimit("your team has a practice match under way", "wait for it to end")
    result = arena.scheduler.practise(match)
    if team_id is not None:
        practising.add(team_id)
        result.add_done_callback(lambda _: practising.discard(team_id))
    # The match goes on if the caller leaves, and until it ends the team gets no other.
    played = await arena.database.run(_describe, caller, await asyncio.shield(result))
    return pb.ChallengeResponse(match=played)


def _practice_match(
    db: Connection, arena: Arena, caller: Caller, request: pb.ChallengeRequest, digest: str
) -> Match:
    format = arena.settings.format
    if request.HasField("hands"):
        check_range("hands", request.hands, 1, MAX_PRACTICE_HANDS)
        format = replace(format, hands=request.hands)
    if request.rules:
        format = replace(format, rules=rules_named(request.rules))
    if caller.team_id and teams.get(db, caller.team_id).disqualified:
        raise Forbidden("your team is disqualified, so it cannot play", "ask the organiser")
    own = (
        _guest(db, arena, caller, request, digest)
        if digest
        else _challenger(db, caller, request.bot)
    )
    other = field.named(db, request.opponent)
    if own.id == other.id:
        raise BadInput(f"{own.name} cannot play itself", "name another opponent")
    if not caller.sees_results and other.team_id not in (None, caller.team_id):
        raise Forbidden("results are closed, so practise against built-ins or your own bots")
    if caller.acts_for_teams and (team_id := own.team_id or other.team_id):
        corrections.add(db, log_entry(caller, request.reason, "practice", team_id=team_id))
    return Match((field.runnable(arena, own), field.runnable(arena, other)), format)


def _guest(
    db: Connection, arena: Arena, caller: Caller, request: pb.ChallengeRequest, digest: str
) -> Version:
    """The team's, so that it can read the log and a purge erases it, but no entrant."""
    bundles.save(db, digest, io.BytesIO(request.file))
    name, label, team_id = check_guest_name(request.bot), digest[:LABEL_LENGTH], caller.team_id
    sees = submissions.sees_built_ins(arena, team_id)
    version = bots.add_version(db, name, label, Source.PATH, team_id, digest, sees_built_ins=sees)
    submissions.check_storage(db, arena, team_id)
    return version


def _challenger(db: Connection, caller: Caller, name: str) -> Version:
    if name:
        own = bots.entrant_named(db, caller.team_id, name) if caller.team_id else []
        version = field.named(db, own[0].name if own else name)
        if not (caller.owns(version.team_id) or caller.is_tutor):
            raise Forbidden(f"{version.name} is not your team's bot", "name yours first")
        return version
    own = [version for version in bots.entrants(db) if version.team_id == caller.team_id]
    if not own:
        raise BadInput("you have no bot here yet", "enter one with {SubmitBot} or {Play}")
    if len(own) > 1:
        raise BadInput(f"you have several bots, so name one first: {listed([v.name for v in own])}")
    return own[0]


def _describe(db: Connection, caller: Caller, match_id: int) -> pb.Match:
    match = lookup.match(db, caller, str(match_id))
    return pack_match(caller, match, bots.by_id(db, set(match.version_ids)))


@rpc(Role.ORGANISER)
async def play_duel(
    arena: Arena, caller: Caller, request: pb.PlayDuelRequest
) -> pb.PlayDuelResponse:
    format = Format.unpack(request.format)
    await asyncio.to_thread(arena.play_lock.claim)
    first, second = await arena.database.run(_duellists, arena, caller, request, write=True)
    seed = f"duel {request.seed if request.HasField('seed') else secrets.token_hex(32)}"

    def play(pair: tuple[Version, Version], format: Format) -> asyncio.Future[int]:
        luck = arena.settings.luck and not request.no_luck
        match = Match(pair, format, MatchKind.DUEL, seed, measures_luck=luck)
        return arena.scheduler.practise(match)

    async def play_both(format: Format) -> tuple[int, int]:
        keys_in_use, key = arena.keys_in_use, Counter([draw_key(seed)])
        keys_in_use += key
        try:
            there = play((first, second), format)
            if format.first_to:
                hands = sum((await arena.database.run(_describe, caller, await there)).hands_won)
                format = replace(format, first_to=None, hands=hands or 1)
            back = play((second, first), format)
            return await there, await back
        finally:
            keys_in_use -= key

    # The legs go on if the caller leaves.
    legs = await arena.tasks.run(play_both(format))
    return await arena.database.run(_compare, caller, legs)


def _duellists(
    db: Connection, arena: Arena, caller: Caller, request: pb.PlayDuelRequest
) -> list[Version]:
    if len(request.bots) != 2:
        raise BadInput("a duel takes two bots")
    pair = [field.choose(db, bot) for bot in request.bots]
    field.check_seed(request.seed if request.HasField("seed") else None, pair)
    for version in pair:
        if version.is_remote:
            problem = f"{version.name} is a remote bot, which could remember the first leg's cards"
            raise BadInput(problem, "use {Challenge} or a tournament")
    return [field.as_run_for(arena, caller, version, sandbox=request.sandbox) for version in pair]


def _compare(db: Connection, caller: Caller, leg_ids: tuple[int, int]) -> pb.PlayDuelResponse:
    legs = [_describe(db, caller, leg_id) for leg_id in leg_ids]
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
