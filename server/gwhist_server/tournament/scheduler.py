"""Starts matches as workers and bots come free, and sees each result stored exactly once."""

import asyncio
import logging
from collections import deque
from contextlib import suppress

from gwhist_server.errors import outage_in
from gwhist_server.model.record import Record
from gwhist_server.referee.link import Postponed
from gwhist_server.tournament.booking import Booking, Openings, Source
from gwhist_server.tournament.cluster.member import Member
from gwhist_server.tournament.cluster.members import Cluster
from gwhist_server.tournament.conduct import Conductor
from gwhist_server.tournament.ladder import Ladder
from gwhist_server.tournament.lobby import Lobby, Presence
from gwhist_server.tournament.pool import Pool, Worker
from gwhist_server.tournament.practice import Practice
from gwhist_server.tournament.recorder import RETRY_S, Recorder
from gwhist_server.tournament.retries import after_failure
from gwhist_server.tournament.round_robin import RoundRobin

_IDLE_S = 0.25

_Worker = Worker | Member | None

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, conductor: Conductor, pool: Pool) -> None:
        self.lobby = Lobby(self.wake)
        self.tournaments: deque[RoundRobin] = deque()
        self.practice = Practice(pool.size)
        self.ladder: Ladder | None = None
        self.cluster: Cluster | None = None
        self.recorder = Recorder(conductor.database)
        self.retries = 0
        self._conductor = conductor
        self._pool = pool
        self._matches: dict[asyncio.Task[None], tuple[Source, Booking]] = {}
        self._wake = asyncio.Event()
        self._progress = asyncio.Event()

    @property
    def slots(self) -> int:
        """How many matches between hosted bots can run at once."""
        return self.cluster.slots if self.cluster else self._pool.size

    @property
    def queued(self) -> int:
        return self.practice.queued + sum(one.queued for one in self.tournaments)

    @property
    def is_playing(self) -> bool:
        return bool(self._matches)

    @property
    def in_play(self) -> list[Booking]:
        return [booking for _, booking in self._matches.values()]

    def wake(self) -> None:
        self._wake.set()

    def openings(self) -> Openings:
        vacancies = self.cluster.vacancies() if self.cluster else None
        return Openings(self._pool.idle > 0, self.lobby.online, self.lobby.free, vacancies)

    def playing(self, tournament_id: int) -> RoundRobin | None:
        """Safe from any thread."""
        return next((one for one in self.tournaments.copy() if one.id == tournament_id), None)

    def practise(self, booking: Booking) -> asyncio.Future[int]:
        """Someone is waiting for it, so it does not wait for a cluster that has no fit worker."""
        booking.stays_home = bool(self.cluster and self.cluster.awaited)
        self.wake()
        return self.practice.add(booking)

    def add(self, tournament: RoundRobin) -> None:
        if not self.playing(tournament.id):
            self.tournaments.append(tournament)
            self.wake()

    async def wait_for_progress(self, timeout_s: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._progress.wait(), timeout_s)

    async def run(self) -> None:
        """Until cancelled. Matches in progress are then dropped, to be played again."""
        checking = asyncio.create_task(self.recorder.keep_checking())
        try:
            while True:
                self._wake.clear()
                for tournament in [one for one in self.tournaments if one.is_over]:
                    await self.drop(tournament)
                try:
                    while self.recorder.can_store and self._start_one():
                        await asyncio.sleep(0)
                except Exception:
                    log.exception("A match could not be started")
                    await asyncio.sleep(RETRY_S)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_IDLE_S):
                        await self._wake.wait()
        finally:
            checking.cancel()
            await self._call_off(list(self._matches))
            await self._pool.close()

    async def drop(self, tournament: RoundRobin) -> None:
        if tournament in self.tournaments:
            self.tournaments.remove(tournament)
            await self._call_off(
                [task for task, (of, _) in self._matches.items() if of is tournament]
            )
            self._announce_progress()

    async def _call_off(self, tasks: list[asyncio.Task[None]]) -> None:
        await asyncio.sleep(0)  # A task that is cancelled before it begins would free nothing.
        for task in tasks:
            if not task.cancelling():
                task.cancel()
        if tasks:
            await asyncio.wait(tasks)

    def _start_one(self) -> bool:
        self.practice.workers = self.slots
        self.practice.must_share = bool(self.tournaments) or bool(
            self.ladder and self.ladder.has_work(self.lobby.online)
        )
        rated = self.tournaments or filter(None, [self.ladder])
        openings = self.openings()
        for source in (self.practice, *rated):
            if booking := source.take(openings):
                self.tournaments.rotate(-1)  # They take turns.
                self._start(source, booking)
                return True
        return False

    def _start(self, source: Source, booking: Booking) -> None:
        worker: _Worker = None
        if booking.needs_worker:
            on_cluster = None if booking.remote_ids or booking.stays_home else self.cluster
            worker = on_cluster.take(booking.needs_sandbox) if on_cluster else self._pool.take()
        remote = [one.version for one in booking.contestants if one.is_remote]
        present = [] if booking.no_shows else [self.lobby.reserve(one) for one in remote]
        task = asyncio.create_task(self._see_through(source, booking, worker, present))
        self._matches[task] = source, booking
        task.add_done_callback(self._matches.pop)

    async def _see_through(
        self, source: Source, booking: Booking, worker: _Worker, present: list[Presence]
    ) -> None:
        try:
            try:
                record = await self._attempt(booking, worker, present)
            finally:
                if isinstance(worker, Member):
                    worker.busy -= 1
                elif worker:
                    self._pool.give_back(worker)
                self.wake()
            if record is None:
                source.put_back(booking)
                return
            match_id = await self.recorder.save(source, booking, record)
            source.finished(booking, record, match_id)
            if match_id is not None:
                log.info("Match %s: %s", match_id, _describe(booking, record))
                for presence in present:
                    presence.link.notify(f"That was match {match_id}.")
            self._announce_progress()
        finally:
            for presence in present:
                self.lobby.release(presence)
            self.wake()

    async def _attempt(
        self, booking: Booking, worker: _Worker, present: list[Presence]
    ) -> Record | None:
        """None if the match is to be tried again."""
        links = {presence.version.id: presence.link for presence in present}
        try:
            return await self._conductor.play(booking, worker, links)
        except Postponed:
            booking.postponements += 1
            return None
        except Exception as error:
            if outage := outage_in(error):
                self.recorder.note_setback(outage)
                await asyncio.sleep(RETRY_S)
                return None
            self.retries += 1
            return await after_failure(booking, error, self._conductor.host)

    def _announce_progress(self) -> None:
        self._progress.set()
        self._progress = asyncio.Event()


def _describe(booking: Booking, record: Record) -> str:
    names = [contestant.version.name for contestant in booking.contestants]
    score = "{}-{}".format(*record.hands_won) if record.hands else record.outcome
    faults = "".join(f"; {names[fault.side]}: {fault.kind}" for fault in record.faults)
    return f"{names[0]} v {names[1]}, {score} ({booking.kind}{faults})"
