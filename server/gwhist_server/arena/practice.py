"""Unrated matches on request."""

import asyncio
from dataclasses import replace

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import field, lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.arena.results import describe_match
from gwhist_server.model.errors import BadInput, Forbidden, OverLimit
from gwhist_server.model.format import MAX_PRACTICE_HANDS, check_range, rules_named
from gwhist_server.model.match import Match, MatchKind
from gwhist_server.model.version import Version
from gwhist_server.store import bots, teams


async def challenge(
    arena: Arena, caller: Caller, request: pb.ChallengeRequest
) -> pb.ChallengeResponse:
    caller.require_team()
    format = arena.settings.format
    if request.HasField("hands"):
        check_range("--hands", request.hands, 1, MAX_PRACTICE_HANDS)
        format = replace(format, hands=request.hands)
    if request.rules:
        format = replace(format, rules=rules_named(request.rules))

    def choose() -> Match:
        with arena.database.write() as db:
            own, other = _challenger(db, caller, request.bot), field.named(db, request.opponent)
        if own.id == other.id:
            raise BadInput(f"{own.name} cannot play itself: name another opponent")
        if not caller.may_look and other.team_id not in (None, caller.team_id):
            raise Forbidden("results are closed, so practise against built-ins or your own bots")
        pair = field.runnable(arena, own), field.runnable(arena, other)
        return Match(pair, format, MatchKind.PRACTICE)

    def describe(match_id: int) -> pb.Match:
        with arena.database.read() as db:
            return describe_match(db, lookup.match(db, caller, str(match_id)))

    match = await asyncio.to_thread(choose)
    arena.play_lock.claim()
    practising, team_id = arena.quotas.practising, caller.team_id
    if team_id in practising:
        raise OverLimit("your team has a practice match under way: wait for it to end")
    result = arena.scheduler.practise(match)
    if team_id is not None:
        practising.add(team_id)
        result.add_done_callback(lambda _: practising.discard(team_id))
    # The match goes on if the caller leaves, and until it ends the team gets no other.
    match_id = await asyncio.shield(result)
    return pb.ChallengeResponse(match=await asyncio.to_thread(describe, match_id))


def _challenger(db: Connection, caller: Caller, name: str) -> Version:
    if caller.team_id is not None and teams.is_disqualified(db, caller.team_id):
        raise Forbidden("your team is disqualified, so it cannot play: ask the organiser")
    if name:
        version = field.named(db, name)
        if not caller.owns(version.team_id):
            raise Forbidden(f"{version.name} is not your team's bot: name yours first")
        return version
    own = [version for version in bots.entrants(db) if version.team_id == caller.team_id]
    if not own:
        raise BadInput(
            "you have no bot here yet: enter one with `gwhist submit` or `gwhist connect`"
        )
    if len(own) > 1:
        raise BadInput(
            f"you have several bots, so name one first: {', '.join(v.name for v in own[:20])}"
        )
    return own[0]
