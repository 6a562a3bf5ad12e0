"""Starts matches as workers and bots come free, and has each result stored exactly once."""

import asyncio
import logging
from collections.abc import Coroutine, Mapping, Sequence, Set
from contextlib import suppress
from functools import partial
from typing import Any

from gwhist_server.concurrency.tasks import cancel_and_wait
from gwhist_server.execution.executor import Executor
from gwhist_server.model.errors import Outage
from gwhist_server.model.match import Match
from gwhist_server.model.record import Outcome
from gwhist_server.model.tournament import Tournament
from gwhist_server.model.version import Version
from gwhist_server.pairing.base import Pairing
from gwhist_server.referee.link import Link
from gwhist_server.scheduling.attempts import Attempts, RemoteLimits
from gwhist_server.scheduling.ladder_queue import LadderQueue
from gwhist_server.scheduling.lobby import Lobby
from gwhist_server.scheduling.outages import Outages
from gwhist_server.scheduling.practice_queue import PracticeQueue
from gwhist_server.scheduling.queue import Capacity, Clock, MatchQueue, PendingMatch
from gwhist_server.scheduling.store import Store
from gwhist_server.scheduling.tournament_queue import TournamentQueue

_TICK_S = 0.25
_CHECK_STORE_S = 2.0

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, clock: Clock, executor: Executor, store: Store, limits: RemoteLimits):
        self._clock, self._executor, self._store, self._limits = clock, executor, store, limits
        self._wake, self._progress = asyncio.Event(), asyncio.Event()
        self.lobby = Lobby(self._wake.set)
        self.outages = Outages(clock)
        self.ladder = LadderQueue(store)
        self._attempts = Attempts(executor, store, self.outages, limits)
        self.counts = self._attempts.counts
        self._practice = PracticeQueue(clock, self._has_rated_work)
        self._tournaments: dict[int, TournamentQueue] = {}
        """The one that has waited longest for a turn comes first."""
        self._being_paired: set[TournamentQueue] = set()
        self._tasks: dict[asyncio.Task[None], MatchQueue | None] = {}
        self._crash: BaseException | None = None
        self._in_play: list[Match] = []

    @property
    def running(self) -> int:
        return len(self._in_play)

    def is_playing_any(self, version_ids: Set[int]) -> bool:
        """Or about to, in practice."""
        matches = *self._in_play, *self._practice.matches
        return any(not version_ids.isdisjoint(match.version_ids) for match in matches)

    @property
    def queued(self) -> int:
        return self._practice.queued + sum(
            queue.queued for queue in self._tournaments.values() if not queue.is_hidden
        )

    @property
    def has_tournaments(self) -> bool:
        return bool(self._tournaments)

    def playing(self, tournament_id: int) -> TournamentQueue | None:
        """Safe from any thread."""
        return self._tournaments.get(tournament_id)

    def add(self, tournament: Tournament, field: Sequence[Version], pairing: Pairing) -> None:
        queue = TournamentQueue(tournament, field, pairing, self._clock, self._limits.wait_s)
        self._tournaments = {tournament.id: queue} | self._tournaments
        self._wake.set()

    async def drop(self, tournament_id: int) -> None:
        """Stops its matches in progress too."""
        if queue := self._tournaments.pop(tournament_id, None):
            await cancel_and_wait(task for task, of in self._tasks.items() if of is queue)
            self._announce_progress()

    def practise(self, match: Match) -> asyncio.Future[int]:
        """The future gives the match's id."""
        self._wake.set()
        return self._practice.add(match)

    async def wait_for_progress(self, timeout_s: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_s):
                await self._progress.wait()

    async def run(self) -> None:
        """Until cancelled. Matches in progress are then dropped, to be played again."""
        self._spawn(self._keep_checking_store())
        try:
            while not self._crash:
                self._wake.clear()
                await self._update_tournaments()
                while not self.outages.is_paused and await self._start_one():
                    await asyncio.sleep(0)  # So that the new task takes its worker.
                with suppress(TimeoutError):
                    async with asyncio.timeout(_TICK_S):
                        await self._wake.wait()
            raise self._crash
        finally:
            await cancel_and_wait(self._tasks)

    async def _update_tournaments(self) -> None:
        for queue in list(self._tournaments.values()):
            if queue.is_over:
                await self.drop(queue.id)
            elif queue.needs_fixtures and queue not in self._being_paired:
                self._being_paired.add(queue)
                self._spawn(self._pair(queue), queue)
            elif not self.outages.is_paused:
                queue.count_absence(self.lobby.online)

    async def _pair(self, queue: TournamentQueue) -> None:
        """Once all its fixtures have results, it gets more or is finished."""
        try:
            await queue.add_fixtures(await self.outages.retry(partial(self._store.tally, queue.id)))
            if queue.needs_fixtures:
                await self.outages.retry(partial(self._store.finish, queue.id))
                queue.is_over = True
        except Exception:
            log.exception("Tournament %s has stopped, because pairing it failed", queue.id)
            queue.is_over = True
        finally:
            self._being_paired.remove(queue)

    async def _start_one(self) -> bool:
        capacity = Capacity(self._executor, self.lobby.online, self.lobby.free)
        rated: list[MatchQueue] = [*self._tournaments.values()] or [self.ladder]
        for queue in (self._practice, *rated):
            try:
                pending = await queue.take(capacity)
            except Outage as outage:
                self.outages.report(outage)
                return False
            if pending:
                if isinstance(queue, TournamentQueue):
                    others = {n: q for n, q in self._tournaments.items() if q is not queue}
                    self._tournaments = others | {queue.id: queue}
                self._start(queue, pending)
                return True
        return False

    def _start(self, queue: MatchQueue, pending: PendingMatch) -> None:
        versions = () if pending.no_shows else pending.match.versions
        bots = {side: self.lobby.reserve(v) for side, v in enumerate(versions) if v.is_remote}

        def release(_task: object) -> None:
            self._in_play.remove(pending.match)
            for bot in bots.values():
                self.lobby.release(bot)

        self._in_play.append(pending.match)
        links = {side: bot.link for side, bot in bots.items()}
        self._spawn(self._play_and_record(queue, pending, links), queue).add_done_callback(release)

    async def _play_and_record(
        self, queue: MatchQueue, pending: PendingMatch, links: Mapping[int, Link]
    ) -> None:
        record = await self._attempts.play(pending, links)
        self._wake.set()  # Its worker is free while the result is stored.
        while record:
            try:
                match_id = await self._attempts.save(pending, record)
            except Exception as error:
                if record.outcome == Outcome.NOT_PLAYED:
                    raise  # Nothing at all can be stored, so the arena stops.
                record = await self._attempts.fail(pending, error)
                continue
            queue.finished(pending, record, match_id)
            for link in links.values() if match_id else ():
                link.notify(f"That was match {match_id}.")
            self._announce_progress()
            return
        queue.put_back(pending)

    async def _keep_checking_store(self) -> None:
        """So that a lost database is noticed while no result is waiting."""
        while True:
            await asyncio.sleep(_CHECK_STORE_S)
            await self.outages.retry(self._store.check)

    def _spawn(
        self, work: Coroutine[Any, Any, None], queue: MatchQueue | None = None
    ) -> asyncio.Task[None]:
        """If it raises, so does `run`."""

        def finished(task: asyncio.Task[None]) -> None:
            del self._tasks[task]
            self._crash = self._crash or (None if task.cancelled() else task.exception())
            self._wake.set()

        task = asyncio.create_task(work)
        self._tasks[task] = queue
        task.add_done_callback(finished)
        return task

    def _has_rated_work(self) -> bool:
        return self.has_tournaments or self.ladder.has_work(self.lobby.online)

    def _announce_progress(self) -> None:
        self._progress.set()
        self._progress = asyncio.Event()
