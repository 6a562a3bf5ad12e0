"""Starting a tournament."""

import asyncio
import math
import time
from dataclasses import replace

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import check_seed
from gwhist_server.arena.new_field import NewField
from gwhist_server.arena.settings import MAX_MATCHES
from gwhist_server.arena.tournaments import jobs_of, pack_tournament, schedule
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.format import Format, check_range
from gwhist_server.model.text import check_line, listed
from gwhist_server.model.tournament import Tournament
from gwhist_server.model.version import Status, Version, with_distinct_names
from gwhist_server.pairing import pairing_of
from gwhist_server.pairing.podium import MIN_MATCHES
from gwhist_server.store import bots, tournaments

_MAX_NAME_CHARACTERS = 80
_TRIALS_WAIT_S = 60
_POLL_S = 0.2


async def start_tournament(
    arena: Arena, caller: Caller, request: pb.StartTournamentRequest
) -> pb.StartTournamentResponse:
    caller.require_organiser()
    draft = Tournament(
        Format.unpack(request.format),
        _pairing_named(request),
        bots=0,
        matches_total=0,
        cycles=request.cycles if request.HasField("cycles") else 1,
        jobs=jobs_of(request),
        seed=request.seed if request.HasField("seed") else None,
        name=check_line(request.name, "--name", _MAX_NAME_CHARACTERS),
        hidden=request.hidden,
        luck=arena.settings.luck and not request.no_luck,
    )
    check_range("--cycles", draft.cycles, 1, MAX_MATCHES)
    if draft.cycles > 1 and draft.pairing in ("podium", "knockout"):
        raise BadInput(f"--cycles does not go with --{draft.pairing}: use more --hands")
    arena.play_lock.claim()
    await _wait_for_submissions(arena, request)

    async def create_and_schedule() -> Tournament:
        async with arena.rescheduling:
            tournament, field = await asyncio.to_thread(_create, arena, caller, request, draft)
            schedule(arena, tournament, field)
        return tournament

    # Once it is stored it must be played, even if the caller has gone.
    tournament = await arena.tasks.run("a new tournament", create_and_schedule())
    return pb.StartTournamentResponse(tournament=pack_tournament(arena, tournament))


async def _wait_for_submissions(arena: Arena, request: pb.StartTournamentRequest) -> None:
    """The field is fixed from the start, so an upload that has arrived must be decided first."""
    names = {one.name.lower() for one in (*request.bots, *request.against) if not one.bundle}
    takes_any = not request.bots or request.from_tournament
    waiting = [
        one
        for one in await asyncio.to_thread(arena.inbox.waiting)
        if takes_any or (one.name or one.file.stem).lower() in names
    ]
    give_up_at = time.monotonic() + (0 if arena.is_private else _TRIALS_WAIT_S)
    while waiting := [one for one in waiting if one.folder.exists()]:
        if time.monotonic() >= give_up_at:
            senders = sorted({one.team or one.caller.team or "the organiser" for one in waiting})
            remedy = "run `gwhist serve`, which tries them" if arena.is_private else "try again"
            raise ArenaError(
                f"submissions of {listed(senders)} have arrived but are not tried yet, and would "
                f"be left out: {remedy}"
            )
        await asyncio.sleep(_POLL_S)


def _pairing_named(request: pb.StartTournamentRequest) -> str:
    is_podium = request.HasField("podium")
    asked = {"gauntlet": request.against, "podium": is_podium, "knockout": request.knockout}
    names = [name for name, is_asked in asked.items() if is_asked]
    if len(names) > 1:
        raise BadInput("give only one of --against, --podium and --knockout")
    if request.HasField("max_matches") and not is_podium:
        raise BadInput("--max-matches needs --podium")
    return names[0] if names else "round_robin"


def _create(
    arena: Arena, caller: Caller, request: pb.StartTournamentRequest, draft: Tournament
) -> tuple[Tournament, list[Version]]:
    ratings = _ratings_by_bot(arena, draft.format.rules) if request.knockout else {}
    with arena.database.write() as db:
        field, benchmarks = NewField(arena, db, caller, request).choose()
        field.sort(key=lambda one: -ratings.get(one.bot_id, -math.inf))
        field += benchmarks
        check_seed(draft.seed, field)
        options = {"benchmarks": len(benchmarks)} if benchmarks else _podium(request, len(field))
        new = replace(draft, bots=len(field), options=options)
        total = pairing_of(new).expected_matches(len(field))
        if total > MAX_MATCHES:
            raise BadInput(
                f"that makes {total:,} matches, and the limit is {MAX_MATCHES:,}: "
                "use fewer --cycles"
            )
        for version in field:
            if version.status == Status.GUEST and not new.hidden:
                bots.make_current(db, version)
        stored = tournaments.add(db, replace(new, matches_total=total), field)
    return stored, with_distinct_names(field)


def _ratings_by_bot(arena: Arena, rules: str) -> dict[int, float]:
    """That of its current version, or else of its newest that has one."""
    with arena.boards.of_rules(rules) as board:
        skills = {n: skill for group in board.groups for n, skill in group.items()}
        order = sorted(skills, key=lambda n: (board.versions[n].is_current, n))
        return {board.versions[n].bot_id: round(skills[n].rating, 9) for n in order}


def _podium(request: pb.StartTournamentRequest, size: int) -> dict[str, int]:
    if not request.HasField("podium"):
        return {}
    check_range("--podium", request.podium, 1, size)
    default = min(MAX_MATCHES, max(math.comb(size, 2), MIN_MATCHES))
    max_matches = request.max_matches if request.HasField("max_matches") else default
    # The opening round has as many matches as there are bots.
    check_range(f"--max-matches for {size} bots", max_matches, size, MAX_MATCHES)
    return {"places": request.podium, "max_matches": max_matches}
