"""Starting a tournament."""

import asyncio
import math
import secrets
import time
from contextlib import suppress
from dataclasses import replace

from gwhist._internal.wire import Words
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.new_field import NewField
from gwhist_server.api.tournaments import jobs_of, make_guests_current, pack_tournament
from gwhist_server.api.use_case import rpc
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import check_seed
from gwhist_server.arena.schedule import schedule_each
from gwhist_server.model.errors import ArenaError, BadInput, Outage
from gwhist_server.model.format import Format, check_range
from gwhist_server.model.limits import MAX_MATCHES
from gwhist_server.model.record import TURNS_IN_A_HAND
from gwhist_server.model.text import check_line, listed
from gwhist_server.model.tournament import Tournament
from gwhist_server.pairing import pairing_of
from gwhist_server.pairing.podium import MIN_MATCHES
from gwhist_server.store import matches, tournaments

_MAX_NAME_CHARACTERS = 80
_TRIALS_WAIT_S = 60
_POLL_S = 0.2
_QUICK_MATCH_S, _QUICK_HAND_S = 0.3, 0.004
"""What a match and each of its hands cost the arena itself."""


@rpc(Role.ORGANISER)
async def start_tournament(
    arena: Arena, caller: Caller, request: pb.StartTournamentRequest
) -> pb.StartTournamentResponse:
    draft = Tournament(
        Format.unpack(request.format),
        pairing := _pairing_named(request),
        bots=0,
        matches_total=0,
        cycles=request.cycles if request.HasField("cycles") else 1,
        jobs=jobs_of(request),
        seed=request.seed if request.HasField("seed") else None,
        name=check_line(request.name, "name", _MAX_NAME_CHARACTERS),
        hidden=request.hidden,
        luck=arena.settings.luck and not request.no_luck,
        placed_by=_placed_by(request, pairing),
    )
    check_range("cycles", draft.cycles, 1, MAX_MATCHES)
    if draft.cycles > 1 and draft.pairing in ("podium", "knockout"):
        raise BadInput(f"does not go with a {draft.pairing}", "use more {hands}", field="cycles")
    await asyncio.to_thread(arena.play_lock.claim)
    await _wait_for_submissions(arena, request)  # On the loop, so that the caller can cancel it.

    def start() -> pb.StartTournamentResponse:
        with arena.rescheduling:
            tournament = _create(arena, caller, request, draft)
            arena.tasks.run_from_thread(schedule_each(arena, [tournament]))
        return with_estimate(arena, tournament)

    return await asyncio.get_running_loop().run_in_executor(arena.threads, start)


def with_estimate(arena: Arena, tournament: Tournament) -> pb.StartTournamentResponse:
    format, slots = tournament.format, max(1, arena.executor.slots)
    hands, pace_s = format.hands or 2 * (format.first_to or 0), 0.0
    with suppress(Outage), arena.database.read() as db:  # It has started, whatever happens now.
        ids = [version.id for version in tournaments.field_of(db, tournament.id)]
        pace_s = matches.seconds_a_hand(db, ids)
    in_a_row = math.ceil(tournament.matches_total / min(tournament.jobs or slots, slots))
    quick_s = _QUICK_MATCH_S + hands * _QUICK_HAND_S
    # With several tables, both bots think at once.
    thinkers = 2 if min(format.tables, hands) == 1 else 1
    clock_s = format.bank_s + hands * TURNS_IN_A_HAND * format.move_ms / 1000
    return pb.StartTournamentResponse(
        tournament=pack_tournament(arena, tournament),
        expected_s=in_a_row * (quick_s + thinkers * min(hands * pace_s, clock_s)),
        longest_s=in_a_row * (quick_s + thinkers * clock_s),
    )


async def _wait_for_submissions(arena: Arena, request: pb.StartTournamentRequest) -> None:
    """The field is fixed from the start, so an upload that has arrived must be decided first."""
    named = (bot.name for bot in (*request.bots, *request.against) if not bot.bundle)
    names = {name.lower().partition(".")[0] for name in named}
    takes_any = not request.bots or request.from_tournament
    arrived = await asyncio.to_thread(arena.inbox.waiting)
    waiting = {s for s in arrived if takes_any or (s.name or s.file.stem).lower() in names}
    give_up_at = time.monotonic() + (0 if arena.is_private else _TRIALS_WAIT_S)
    while waiting and (waiting := waiting & {*await asyncio.to_thread(arena.inbox.waiting)}):
        if time.monotonic() >= give_up_at:
            senders = listed(sorted({s.team or s.caller.team or "the organiser" for s in waiting}))
            raise ArenaError(
                f"submissions of {senders} have arrived but are untried, and would be left out",
                "run {Serve}, which tries them" if arena.is_private else "try again",
            )
        await asyncio.sleep(_POLL_S)


def _pairing_named(request: pb.StartTournamentRequest) -> str:
    is_podium = request.HasField("podium")
    asked = {"gauntlet": request.against, "podium": is_podium, "knockout": request.knockout}
    names = [name for name, is_asked in asked.items() if is_asked]
    if len(names) > 1:
        remedy = "give only one of {against}, {podium} and {knockout}"
        raise BadInput("a tournament has one pairing", remedy)
    if request.HasField("max_matches") and not is_podium:
        raise BadInput("is for a podium", "give {podium} too", field="max_matches")
    if request.HasField("opponents") and names:
        raise BadInput(f"is for a round robin, and not a {names[0]}", field="opponents")
    return names[0] if names else "round_robin"


def _placed_by(request: pb.StartTournamentRequest, pairing: str) -> str:
    fixed = {"podium": "rating", "knockout": "round"}.get(pairing)
    allowed = [fixed] if fixed else ["score", "points"]
    if (asked := Words(pb.PlacedBy).word(request.place_by) or allowed[0]) not in allowed:
        problem = f"must be {' or '.join(allowed)} in a {pairing.replace('_', ' ')}"
        raise BadInput(problem, field="place_by")
    return asked


def _create(
    arena: Arena, caller: Caller, request: pb.StartTournamentRequest, draft: Tournament
) -> Tournament:
    ratings = _ratings_by_bot(arena, draft.format.rules) if request.knockout else {}
    with arena.database.write() as db:
        field, benchmarks = NewField(arena, db, caller, request).choose()
        field.sort(key=lambda version: -ratings.get(version.bot_id, -math.inf))
        field += benchmarks
        check_seed(draft.seed, field)
        options = {"benchmarks": len(benchmarks)} if benchmarks else _options(request, len(field))
        new = replace(draft, bots=len(field), options=options)
        if benchmarks:
            seed = secrets.token_hex(32) if draft.seed is None else draft.seed
            new = replace(new, seed=seed, options=options | {"shares_deals": True})
        if (total := pairing_of(new).expected_matches(len(field))) > MAX_MATCHES:
            problem = f"that makes {total:,} matches, and the limit is {MAX_MATCHES:,}"
            raise BadInput(problem, "use fewer {cycles}")
        make_guests_current(db, () if new.hidden else field)
        return tournaments.add(db, replace(new, matches_total=total), field)


def _ratings_by_bot(arena: Arena, rules: str) -> dict[int, float]:
    """That of its current version, or else of its newest that has one."""
    with arena.boards.of_rules(rules) as board:
        skills = {n: skill for group in board.groups for n, skill in group.items()}
        order = sorted(skills, key=lambda n: (board.versions[n].is_current, n))
        return {board.versions[n].bot_id: round(skills[n].rating, 9) for n in order}


def _options(request: pb.StartTournamentRequest, size: int) -> dict[str, int]:
    if request.HasField("opponents") and request.opponents < size - 1:
        if request.opponents < 2:
            raise BadInput("must be at least 2, to link all the bots", field="opponents")
        return {"opponents": request.opponents}
    if not request.HasField("podium"):
        return {}
    check_range("podium", request.podium, 1, size)
    default = min(MAX_MATCHES, max(math.comb(size, 2), MIN_MATCHES))
    max_matches = request.max_matches if request.HasField("max_matches") else default
    # The opening round has as many matches as there are bots.
    check_range("max_matches", max_matches, size, MAX_MATCHES)
    return {"places": request.podium, "max_matches": max_matches}
