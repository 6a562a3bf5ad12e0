"""Resuming, stopping, revealing and following tournaments."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.api.use_case import message_from, rpc
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller, Role
from gwhist_server.arena.core import Arena
from gwhist_server.arena.schedule import schedule
from gwhist_server.model.errors import ArenaError, NotFound, Outage
from gwhist_server.model.format import check_range
from gwhist_server.model.limits import MAX_JOBS
from gwhist_server.model.text import listed
from gwhist_server.model.tournament import State, Tournament
from gwhist_server.model.version import Source, Version
from gwhist_server.store import bots, counting, tournaments

_MIN_WATCH_S = 0.1
_MAX_WATCH_S = 1.0

log = logging.getLogger(__name__)


def pack_tournament(arena: Arena, tournament: Tournament) -> pb.Tournament:
    format = tournament.format.pack()
    packed = message_from(pb.Tournament, tournament, id=str(tournament.id), format=format)
    packed.opponents = tournament.options.get("opponents", 0)
    if tournament.state == State.UNFINISHED and (live := arena.scheduler.playing(tournament.id)):
        if live.seconds_left is not None:
            packed.seconds_left = live.seconds_left
        if outage := arena.scheduler.outages.current:
            packed.waiting_for = f"the organiser: {outage.plain}"
        elif (match := live.held_up) and (lacking := arena.executor.waiting_for(match)):
            packed.waiting_for = lacking
        elif live.awaited:
            packed.waiting_for = f"{listed(live.awaited, 5)} to connect"
    return packed


def make_guests_current(db: Connection, field: Iterable[Version]) -> None:
    """The leaderboard shows a built-in, or a bot named by path, in the version last played."""
    for version in field:
        if version.source in (Source.BUILT_IN, Source.PATH):
            bots.change(db, version.bot_id, current_version_id=version.id)


def jobs_of(request: pb.StartTournamentRequest | pb.ResumeTournamentRequest) -> int | None:
    if not request.HasField("jobs"):
        return None
    check_range("jobs", request.jobs, 1, MAX_JOBS)
    return request.jobs


@rpc(Role.ORGANISER)
def resume_tournament(
    arena: Arena, caller: Caller, request: pb.ResumeTournamentRequest
) -> pb.ResumeTournamentResponse:
    arena.play_lock.claim()
    with arena.rescheduling:
        with arena.database.read() as db:
            latest = tournaments.newest(db, State.UNFINISHED, limit=1)
            if not (request.id or latest):
                raise NotFound("there is no unfinished tournament to resume")
            found = lookup.tournament(db, caller, request.id) if request.id else latest[0]
        if found.state != State.UNFINISHED:
            raise ArenaError(f"tournament {found.id} is {found.state}, so it cannot be resumed")
        jobs = jobs_of(request) or found.jobs
        arena.tasks.run_from_thread(schedule(arena, replace(found, jobs=jobs)))
    return pb.ResumeTournamentResponse(tournament=pack_tournament(arena, found))


@rpc(Role.ORGANISER)
def cancel_tournament(
    arena: Arena, caller: Caller, request: pb.CancelTournamentRequest
) -> pb.CancelTournamentResponse:
    with arena.rescheduling:
        with arena.database.write() as db:
            tournament = lookup.tournament(db, caller, request.id)
            if tournament.state in (State.FINISHED, State.VOIDED):
                raise ArenaError(f"tournament {tournament.id} is already {tournament.state}")
            tournament = tournaments.change(db, tournament, state=State.CANCELLED)
        arena.tasks.run_from_thread(arena.scheduler.drop(tournament.id))
    if not tournament.hidden:
        log.info("Tournament %s is cancelled", tournament.id)
    return pb.CancelTournamentResponse(tournament=pack_tournament(arena, tournament))


@rpc(Role.ORGANISER)
def reveal_tournament(
    arena: Arena, caller: Caller, request: pb.RevealTournamentRequest
) -> pb.RevealTournamentResponse:
    with arena.rescheduling:
        with arena.database.write() as db:
            tournament = lookup.tournament(db, caller, request.id)
            if not tournament.hidden:
                raise ArenaError(f"tournament {tournament.id} is not hidden")
            if tournament.assignment_id:
                problem = f"tournament {tournament.id} is an assignment's, and stays hidden"
                raise ArenaError(problem, "{ReleaseAssignment} shows each team its own matches")
            field = tournaments.field_of(db, tournament.id)
            newer = (v for v in field if (bots.get(db, v.bot_id).current_version_id or 0) < v.id)
            make_guests_current(db, newer)
            tournament = tournaments.change(db, tournament, hidden=False)
            counting.recount_tournament(db, tournament.id)
        if queue := arena.scheduler.playing(tournament.id):
            queue.is_hidden = False
    log.info("Tournament %s is revealed", tournament.id)
    return pb.RevealTournamentResponse(tournament=pack_tournament(arena, tournament))


@rpc(Role.SPECTATOR)
def list_tournaments(
    arena: Arena, caller: Caller, request: pb.ListTournamentsRequest
) -> pb.ListTournamentsResponse:
    with arena.database.read() as db:
        found = tournaments.newest(db, hidden=caller.reads_all)
    return pb.ListTournamentsResponse(tournaments=[pack_tournament(arena, t) for t in found])


@rpc(Role.SPECTATOR)
async def watch_tournament(
    arena: Arena, caller: Caller, request: pb.WatchTournamentRequest
) -> AsyncIterator[pb.WatchTournamentResponse]:
    def read(tournament_id: str) -> tuple[Tournament, bool]:
        """From the store, not from memory: another process may be the one that plays."""
        is_pending = arena.play_lock.is_held_elsewhere() or arena.rescheduling.locked()
        with arena.database.read() as db:
            found = lookup.tournament_or_latest(db, caller, tournament_id)
        return found, is_pending or arena.scheduler.playing(found.id) is not None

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
                f"{tournament.matches_total:,} matches, and nothing is playing it",
                "go on with {ResumeTournament}, or see {GetTournament}",
            )
        was_played = is_played
        await asyncio.gather(
            asyncio.sleep(_MIN_WATCH_S), arena.scheduler.wait_for_progress(_MAX_WATCH_S)
        )
        with suppress(Outage):  # `waiting_for` tells of it.
            tournament, is_played = await asyncio.to_thread(read, str(tournament.id))
