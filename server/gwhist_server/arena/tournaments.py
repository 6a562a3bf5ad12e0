"""Starting, stopping and following tournaments."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace

from gwhist._internal.wire import Words
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import check_can_run, choose_field
from gwhist_server.arena.settings import MAX_JOBS, MAX_MATCHES
from gwhist_server.errors import ArenaError, BadInput, NotFound, Outage
from gwhist_server.model.format import Format, check_range
from gwhist_server.model.tournament import State, Tournament
from gwhist_server.model.version import Source, Status, Version, with_distinct_names
from gwhist_server.pairing import PAIRINGS, pairing_of
from gwhist_server.store import bots, matches, tournaments
from gwhist_server.text import counted

_MAX_SEED_CHARACTERS = 200
_MIN_WATCH_S = 0.1
_MAX_WATCH_S = 1.0
_STATES = Words(pb.TournamentState)

log = logging.getLogger(__name__)


async def start_tournament(
    arena: Arena, caller: Caller, request: pb.StartTournamentRequest
) -> pb.StartTournamentResponse:
    caller.require_organiser()
    format = Format.unpack(request.format)
    cycles = request.cycles if request.HasField("cycles") else 1
    check_range("--cycles", cycles, 1, MAX_MATCHES)
    jobs = _jobs_of(request)
    seed = request.seed if request.HasField("seed") else None
    arena.play_lock.claim()

    def create() -> tuple[Tournament, list[Version]]:
        pairing = "round_robin"
        with arena.database.write() as db:
            field = choose_field(arena, db, caller, request.bots, sandbox=request.sandbox)
            check_seed(seed, field)
            total = PAIRINGS[pairing](cycles=cycles).expected_matches(len(field))
            if total > MAX_MATCHES:
                raise BadInput(
                    f"that makes {total:,} matches, and the limit is {MAX_MATCHES:,}: "
                    "use fewer --cycles"
                )
            for version in field:
                if version.status == Status.GUEST:
                    bots.make_current(db, version)
            new = Tournament(format, pairing, len(field), total, cycles, jobs, seed)
            return tournaments.add(db, new, field), with_distinct_names(field)

    async def create_and_schedule() -> Tournament:
        tournament, field = await asyncio.to_thread(create)
        _schedule(arena, tournament, field)
        return tournament

    # Once it is stored it must be played, even if the caller has gone.
    tournament = await arena.tasks.run("a new tournament", create_and_schedule())
    return pb.StartTournamentResponse(tournament=pack_tournament(arena, tournament))


def check_seed(seed: str | None, field: list[Version]) -> None:
    if seed is None:
        return
    if len(seed) > _MAX_SEED_CHARACTERS:
        raise BadInput(f"--seed can be at most {_MAX_SEED_CHARACTERS} characters")
    for version in field:
        if version.source in (Source.SUBMITTED, Source.REMOTE):
            raise BadInput(
                f"--seed cannot be used with {version.name}, a {version.source} bot: it could "
                "search for the seed, and so learn every hidden card"
            )


async def resume_tournament(
    arena: Arena, caller: Caller, request: pb.ResumeTournamentRequest
) -> pb.ResumeTournamentResponse:
    caller.require_organiser()

    def find() -> Tournament:
        with arena.database.read() as db:
            if request.id:
                return lookup.tournament(db, request.id)
            for latest in tournaments.newest(db, State.UNFINISHED, limit=1):
                return latest
        raise NotFound("there is no unfinished tournament to resume")

    arena.play_lock.claim()
    tournament = await asyncio.to_thread(find)
    if tournament.state != State.UNFINISHED:
        raise ArenaError(
            f"tournament {tournament.id} is {tournament.state}, so it cannot be resumed"
        )
    await _resume(arena, replace(tournament, jobs=_jobs_of(request) or tournament.jobs))
    return pb.ResumeTournamentResponse(tournament=pack_tournament(arena, tournament))


def _jobs_of(request: pb.StartTournamentRequest | pb.ResumeTournamentRequest) -> int | None:
    if not request.HasField("jobs"):
        return None
    check_range("--jobs", request.jobs, 1, MAX_JOBS)
    return request.jobs


async def _resume(arena: Arena, tournament: Tournament) -> None:
    def load() -> list[Version]:
        with arena.database.read() as db:
            field = tournaments.field_of(db, tournament.id)
        for version in field:
            check_can_run(arena, version)
        return field

    _schedule(arena, tournament, await asyncio.to_thread(load))


def _schedule(arena: Arena, tournament: Tournament, field: list[Version]) -> None:
    if not arena.scheduler.playing(tournament.id):
        arena.scheduler.add(tournament, field, pairing_of(tournament))
        left = counted(tournament.matches_total - tournament.matches_done, "match", "matches")
        log.info("Tournament %s: %s bots, %s to play", tournament.id, tournament.bots, left)


async def resume_all(arena: Arena) -> None:
    with arena.database.read() as db:
        unfinished = tournaments.newest(db, State.UNFINISHED)
    for tournament in reversed(unfinished):
        try:
            await _resume(arena, tournament)
        except Outage:
            raise  # Better not to start than to leave it unplayed.
        except ArenaError as error:
            log.warning("Tournament %s cannot be resumed: %s", tournament.id, error)


async def cancel_tournament(
    arena: Arena, caller: Caller, request: pb.CancelTournamentRequest
) -> pb.CancelTournamentResponse:
    caller.require_organiser()
    return pb.CancelTournamentResponse(tournament=await _stop(arena, request.id, State.CANCELLED))


async def void_tournament(
    arena: Arena, caller: Caller, request: pb.VoidTournamentRequest
) -> pb.VoidTournamentResponse:
    caller.require_organiser()
    return pb.VoidTournamentResponse(tournament=await _stop(arena, request.id, State.VOIDED))


async def _stop(arena: Arena, tournament_id: str, state: State) -> pb.Tournament:
    def mark() -> Tournament:
        with arena.database.write() as db:
            tournament = lookup.tournament(db, tournament_id)
            if state == State.CANCELLED and tournament.state in (State.FINISHED, State.VOIDED):
                raise ArenaError(f"tournament {tournament.id} is already {tournament.state}")
            tournaments.set_state(db, tournament.id, state)
            if state == State.VOIDED:
                matches.void(db, tournament.id)
            return replace(tournament, state=state)

    if not tournament_id:
        raise BadInput("give the tournament's id: `gwhist tournaments` lists them")
    tournament = await asyncio.to_thread(mark)
    log.info("Tournament %s is %s", tournament.id, state)
    await arena.scheduler.drop(tournament.id)
    return pack_tournament(arena, tournament)


def list_tournaments(
    arena: Arena, caller: Caller, request: pb.ListTournamentsRequest
) -> pb.ListTournamentsResponse:
    caller.require_results()
    with arena.database.read() as db:
        found = tournaments.newest(db)
    return pb.ListTournamentsResponse(tournaments=[pack_tournament(arena, one) for one in found])


def pack_tournament(arena: Arena, tournament: Tournament) -> pb.Tournament:
    packed = pb.Tournament(
        id=str(tournament.id),
        state=_STATES.name(tournament.state),
        format=tournament.format.pack(),
        cycles=tournament.cycles,
        bots=tournament.bots,
        matches_total=tournament.matches_total,
        matches_done=tournament.matches_done,
        created_at=tournament.created_at,
    )
    if tournament.state == State.UNFINISHED and (live := arena.scheduler.playing(tournament.id)):
        if live.seconds_left is not None:
            packed.seconds_left = live.seconds_left
        if outage := arena.scheduler.outages.current:
            packed.waiting_for = f"the organiser: {outage}"
        elif (match := live.held_up) and (lacking := arena.executor.waiting_for(match)):
            packed.waiting_for = lacking
        elif live.awaited:
            more = f" and {len(live.awaited) - 5} more" if len(live.awaited) > 5 else ""
            packed.waiting_for = f"{', '.join(live.awaited[:5])}{more} to connect"
    return packed


async def watch_tournament(
    arena: Arena, caller: Caller, request: pb.WatchTournamentRequest
) -> AsyncIterator[pb.WatchTournamentResponse]:
    caller.require_results()

    def read(tournament_id: str) -> tuple[Tournament, bool]:
        """From the store, not from memory: another process may be the one that plays."""
        is_played_elsewhere = arena.play_lock.is_held_elsewhere()
        with arena.database.read() as db:
            found = lookup.tournament(db, tournament_id)
        return found, is_played_elsewhere or arena.scheduler.playing(found.id) is not None

    tournament, is_played = await asyncio.to_thread(read, request.id)
    reported, was_played = None, True
    while True:
        packed = pack_tournament(arena, tournament)
        if reported != (progress := (packed.state, packed.matches_done, packed.waiting_for)):
            reported = progress
            yield pb.WatchTournamentResponse(tournament=packed)
        if tournament.state != State.UNFINISHED:
            return
        # Two looks, because it is stored a moment before it is scheduled.
        if not (is_played or was_played):
            raise ArenaError(
                f"tournament {tournament.id} was interrupted after {tournament.matches_done:,} of "
                f"{tournament.matches_total:,} matches, and nothing is playing it: go on with "
                f"`gwhist tournament --resume {tournament.id}`, or see `gwhist standings`"
            )
        was_played = is_played
        await asyncio.gather(
            asyncio.sleep(_MIN_WATCH_S), arena.scheduler.wait_for_progress(_MAX_WATCH_S)
        )
        with suppress(Outage):  # `waiting_for` tells of it.
            tournament, is_played = await asyncio.to_thread(read, str(tournament.id))
