"""Finished matches: lists, records and logs."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace

from sqlalchemy import Connection

from gwhist._internal.wire import FAULT_KINDS, RULES, Words
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.use_case import message_from, rpc
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.core import Arena
from gwhist_server.model.errors import ArenaError, BadInput, Forbidden, NotFound
from gwhist_server.model.luck import UNITS_IN_A_HAND
from gwhist_server.model.match import Match, MatchKind, Result
from gwhist_server.model.names import positions_named
from gwhist_server.model.record import dealer_of, opponent_label
from gwhist_server.model.text import quoted
from gwhist_server.model.tournament import State
from gwhist_server.model.version import Version, with_distinct_names
from gwhist_server.referee.deals import deal
from gwhist_server.store import bots, matches, tournaments

_PAGE = 500
_OUTCOMES = Words(pb.Outcome)
_KINDS = Words(pb.MatchKind)


def pack_match(caller: Caller, match: Result, versions: Mapping[int, Version]) -> pb.Match:
    pair = with_distinct_names([versions[version_id] for version_id in match.version_ids])
    faults = [
        fault if caller.can_read(pair[fault.side].team_id) else replace(fault, detail="")
        for fault in match.faults
    ]
    return pb.Match(
        id=str(match.id),
        bots=[version.name for version in pair],
        versions=[version.label for version in pair],
        hands_won=match.hands_won,
        points=match.points,
        faults=[message_from(pb.Fault, fault, bot=pair[fault.side].name) for fault in faults],
        outcome=_OUTCOMES.name(match.outcome),
        kind=_KINDS.name(match.kind),
        rules=RULES.name(match.rules),
        rated=match.rated,
        tournament=str(match.tournament_id or ""),
        finished_at=match.finished_at,
        note=match.note,
        luck=None if match.luck is None else match.luck / UNITS_IN_A_HAND,
        voided=match.voided or match.tournament_voided,
        disqualified=any(version.disqualified for version in pair),
        hidden=match.is_hidden,
        cpu_s=[math.nan if s is None else round(s, 3) for s in match.cpu_s],
        wall_s=[math.nan if s is None else round(s, 3) for s in match.wall_s],
    )


@rpc(Role.SPECTATOR)
def list_matches(
    arena: Arena, caller: Caller, request: pb.ListMatchesRequest
) -> Iterator[pb.ListMatchesResponse]:
    with arena.database.read() as db:
        tournament = request.tournament and lookup.tournament(db, caller, request.tournament)
        names = filter(None, (request.bot, request.opponent))
        among = [[version.id for version in lookup.versions(db, caller, name)] for name in names]
    before_id = lookup.number(request.before) if request.before else None
    if request.before and not request.before.strip().removeprefix("#").isdecimal():
        raise BadInput(f"must be a match's id, not {quoted(request.before)}", field="before")
    wanted = request.limit or 2**32
    while wanted:
        with arena.database.read() as db:
            page = matches.newest(
                db,
                limit=min(wanted, _PAGE),
                before_id=before_id,
                tournament_id=tournament.id if tournament else None,
                among=among,
                hidden=caller.reads_all,
                rated_under=RULES.word(request.rated_under),
            )
            versions = bots.by_id(db, {key for match in page for key in match.version_ids})
        if not page:
            return
        yield pb.ListMatchesResponse(
            matches=[pack_match(caller, match, versions) for match in page]
        )
        before_id, wanted = page[-1].id, wanted - len(page)


@rpc(Role.SPECTATOR | Role.TEAM | Role.STUDENT)
def get_record(
    arena: Arena, caller: Caller, request: pb.GetRecordRequest
) -> Iterator[pb.GetRecordResponse]:
    with arena.database.read() as db:
        match = lookup.match(db, caller, request.match)
        if not (caller.sees_results or lookup.is_released_to(db, caller, match)):
            caller.require(Role.SPECTATOR)
        _check_deals_are_over(db, caller, match)
        end = request.first_hand + request.limit if request.HasField("limit") else None
        format, key, hands = matches.cards_of(db, match.id, None if match.faults and end else end)
        luck = matches.luck_of(db, match.id) if hands else None
        if key in arena.keys_in_use:
            raise ArenaError(f"match {match.id} is a leg of a duel that is not over", "ask later")
        versions = bots.by_id(db, set(match.version_ids))
    packed = pack_match(caller, match, versions)
    page = pb.GetRecordResponse(
        match=packed, format=format.pack(), key=key, key_hash=match.key_hash
    )
    first, second = (versions[key] for key in match.version_ids)
    if Match((first, second), format, MatchKind(match.kind)).is_anonymous:
        page.opponent_label = opponent_label(key)
    for fault in match.faults:
        cost = (
            n for n, h in enumerate(hands) if (h.forfeit, 1 - h.winner) == (fault.kind, fault.side)
        )
        page.first_forfeits.append(next(cost, 0))
    can_read = [caller.can_read(versions[key].team_id) for key in match.version_ids]
    for number, hand in enumerate(hands[request.first_hand : end], request.first_hand):
        if len(page.hands) == _PAGE:
            yield page
            page = pb.GetRecordResponse()
        if len(hands) > _PAGE:
            time.sleep(0)  # Or every other call would wait 5 ms for the GIL, again and again.
        dealt = deal(key, number)
        page.hands.add(
            dealer=dealer_of(number),
            winner=hand.winner,
            forfeit=FAULT_KINDS.name(hand.forfeit),
            leader_hand=bytes(dealt.leader_hand),
            dealer_hand=bytes(dealt.dealer_hand),
            stock=bytes(dealt.stock),
            plays=hand.plays,
            reason=hand.reason if can_read[1 - hand.winner] else "",
            luck=luck[number] if luck else None,
        )
    yield page


def _check_deals_are_over(db: Connection, caller: Caller, match: Result) -> None:
    played_in = tournaments.get(db, match.tournament_id or 0)
    is_in_play = played_in and played_in.state == State.UNFINISHED
    if played_in and is_in_play and played_in.options.get("shares_deals") and not caller.reads_all:
        problem = f"match {match.id} shares its deals with others of a gauntlet that is not over"
        raise ArenaError(problem, "ask later")


@rpc(Role.TEAM | Role.STAFF)
def get_logs(arena: Arena, caller: Caller, request: pb.GetLogsRequest) -> pb.GetLogsResponse:
    with arena.database.read() as db:
        match = lookup.match(db, caller, request.match)
        pair = with_distinct_names([bots.version(db, key) for key in match.version_ids])
        _check_deals_are_over(db, caller, match)  # A bot may print its key.
        texts = matches.logs_of(db, match.id)
    names = [(bot.name, bot.label) for bot in pair]
    if not (sides := positions_named(request.bot, names) if request.bot else [0, 1]):
        raise NotFound(f"{quoted(request.bot)} did not play in match {match.id}")
    if not (sides := [side for side in sides if caller.can_read(pair[side].team_id)]):
        raise Forbidden("a team may read only its own bots' logs")
    return pb.GetLogsResponse(logs=[pb.Log(bot=pair[n].name, text=texts[n]) for n in sides])
