"""Resuming, stopping, revealing and following tournaments."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from gwhist._internal.wire import Words
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.arena.field import check_can_run
from gwhist_server.arena.settings import MAX_JOBS
from gwhist_server.model.errors import ArenaError, NotFound, Outage
from gwhist_server.model.format import check_range
from gwhist_server.model.text import counted
from gwhist_server.model.tournament import State, Tournament
from gwhist_server.model.version import Status, Version
from gwhist_server.pairing import pairing_of
from gwhist_server.pairing.tally import Tally
from gwhist_server.store import bots, counting, matches, tournaments

_MIN_WATCH_S = 0.1
_MAX_WATCH_S = 1.0
_STATES = Words(pb.TournamentState)
_PAIRINGS = Words(pb.Pairing)

log = logging.getLogger(__name__)


def tally_of(db: Connection, tournament_id: int) -> Tally:
    tally = Tally()
    tally.add(matches.tournament_results(db, tournament_id, 0))
    return tally


async def resume_tournament(
    arena: Arena, caller: Caller, request: pb.ResumeTournamentRequest
) -> pb.ResumeTournamentResponse:
    caller.require_organiser()

    def find() -> Tournament:
        with arena.database.read() as db:
            if request.id:
                return lookup.tournament(db, caller, request.id)
            for latest in tournaments.newest(db, State.UNFINISHED, limit=1):
                return latest
        raise NotFound("there is no unfinished tournament to resume")

    arena.play_lock.claim()
    async with arena.rescheduling:
        tournament = await asyncio.to_thread(find)
        if tournament.state != State.UNFINISHED:
            raise ArenaError(
                f"tournament {tournament.id} is {tournament.state}, so it cannot be resumed"
            )
        await resume(arena, replace(tournament, jobs=jobs_of(request) or tournament.jobs))
    return pb.ResumeTournamentResponse(tournament=pack_tournament(arena, tournament))


def jobs_of(request: pb.StartTournamentRequest | pb.ResumeTournamentRequest) -> int | None:
    if not request.HasField("jobs"):
        return None
    check_range("--jobs", request.jobs, 1, MAX_JOBS)
    return request.jobs


async def resume(arena: Arena, tournament: Tournament) -> None:
    def load() -> list[Version]:
        with arena.database.read() as db:
            field = tournaments.field_of(db, tournament.id)
        for version in field:
            check_can_run(arena, version)
        return field

    schedule(arena, tournament, await asyncio.to_thread(load))


def schedule(arena: Arena, tournament: Tournament, field: list[Version]) -> None:
    if not arena.scheduler.playing(tournament.id):
        arena.scheduler.add(tournament, field, pairing_of(tournament))
        left = counted(tournament.matches_total - tournament.matches_done, "match", "matches")
        if not tournament.hidden:
            log.info("Tournament %s: %s bots, %s to play", tournament.id, tournament.bots, left)


async def resume_all(arena: Arena) -> None:
    with arena.database.read() as db:
        unfinished = tournaments.newest(db, State.UNFINISHED)
    for tournament in reversed(unfinished):
        try:
            await resume(arena, tournament)
        except Outage:
            raise  # Better not to start than to leave it unplayed.
        except ArenaError as error:
            log.warning("Tournament %s cannot be resumed: %s", tournament.id, error)


async def cancel_tournament(
    arena: Arena, caller: Caller, request: pb.CancelTournamentRequest
) -> pb.CancelTournamentResponse:
    caller.require_organiser()

    def mark() -> Tournament:
        with arena.database.write() as db:
            tournament = lookup.given_tournament(db, caller, request.id)
            if tournament.state in (State.FINISHED, State.VOIDED):
                raise ArenaError(f"tournament {tournament.id} is already {tournament.state}")
            tournaments.set_state(db, tournament.id, State.CANCELLED)
            return replace(tournament, state=State.CANCELLED)

    async with arena.rescheduling:
        tournament = await asyncio.to_thread(mark)
        await arena.scheduler.drop(tournament.id)
    if not tournament.hidden:
        log.info("Tournament %s is cancelled", tournament.id)
    return pb.CancelTournamentResponse(tournament=pack_tournament(arena, tournament))


async def reveal_tournament(
    arena: Arena, caller: Caller, request: pb.RevealTournamentRequest
) -> pb.RevealTournamentResponse:
    caller.require_organiser()

    def mark() -> Tournament:
        with arena.database.write() as db:
            tournament = lookup.given_tournament(db, caller, request.id)
            if not tournament.hidden:
                raise ArenaError(f"tournament {tournament.id} is not hidden")
            for version in tournaments.field_of(db, tournament.id):
                if version.status == Status.GUEST and (version.current_id or 0) < version.id:
                    bots.make_current(db, version)
            tournaments.reveal(db, tournament.id)
            counting.recount_tournament(db, tournament.id)
            return replace(tournament, hidden=False)

    async with arena.rescheduling:
        tournament = await asyncio.to_thread(mark)
        if queue := arena.scheduler.playing(tournament.id):
            queue.is_hidden = False
    log.info("Tournament %s is revealed", tournament.id)
    return pb.RevealTournamentResponse(tournament=pack_tournament(arena, tournament))


def list_tournaments(
    arena: Arena, caller: Caller, request: pb.ListTournamentsRequest
) -> pb.ListTournamentsResponse:
    caller.require_results()
    with arena.database.read() as db:
        found = tournaments.newest(db, hidden=caller.reads_all)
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
        name=tournament.name,
        pairing=_PAIRINGS.name(tournament.pairing),
        hidden=tournament.hidden,
        luck=tournament.luck,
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
        is_in_hand = arena.play_lock.is_held_elsewhere() or arena.rescheduling.locked()
        with arena.database.read() as db:
            found = lookup.tournament(db, caller, tournament_id)
        return found, is_in_hand or arena.scheduler.playing(found.id) is not None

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
