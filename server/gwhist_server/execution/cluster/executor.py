"""Gives matches to a cluster's workers, and follows the workers as they join and die."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Self
from weakref import WeakKeyDictionary, WeakSet

from gwhist_server.concurrency.tasks import Supervisor
from gwhist_server.execution.cluster import dask_worker
from gwhist_server.execution.cluster.connection import Connection
from gwhist_server.execution.cluster.worker import (
    ClusterWorker,
    DidNotStart,
    WorkerFailed,
    WorkerLost,
)
from gwhist_server.execution.executor import Executor, MatchFailed, RemoteSides, TryAgain
from gwhist_server.hosting.cache import ReadBundle
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.sandbox import sandbox_problem
from gwhist_server.model.match import Match, MatchKind
from gwhist_server.model.record import Record
from gwhist_server.model.text import one_line

MAX_WORKERS_LOST = 10
"""Workers come and go, but one match that kills each of them must not do so for ever."""
_POLL_S = 0.5
_STATES = ("joining", "ready", "no_sandbox", "refused")

log = logging.getLogger(__name__)


class ClusterExecutor:
    """Matches with a remote bot, and those that failed on a worker, go to `local`."""

    def __init__(
        self, connection: Connection, local: Executor, host: Host, read_bundle: ReadBundle
    ) -> None:
        self._connection, self._local = connection, local
        self._host, self._read_bundle = host, read_bundle
        self._tasks = Supervisor()
        self._workers: dict[str, ClusterWorker] = {}
        self._checks: dict[str, asyncio.Task[None]] = {}
        self._is_lost = False
        self._workers_lost: WeakKeyDictionary[Match, int] = WeakKeyDictionary()
        self._failed_there: WeakSet[Match] = WeakSet()

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[Self]:
        """Raises if the cluster cannot be reached now. Later, it is waited for."""
        await asyncio.to_thread(dask_worker.release)
        async with self._connection.connected():
            self._tasks.keep_running("following the cluster", self._follow)
            try:
                yield self
            finally:
                await self._tasks.cancel_all()

    @property
    def slots(self) -> int:
        return sum(w.slots for w in self._workers.values() if w.state in ("ready", "no_sandbox"))

    def can_start(self, match: Match) -> bool:
        return self._local.can_start(match) if self._run_locally(match) else bool(self._able(match))

    def waiting_for(self, match: Match) -> str:
        return "" if self._run_locally(match) else self._lacking(match)

    def worker_states(self) -> Mapping[str, int]:
        states = [worker.state for worker in self._workers.copy().values()]
        return {state: states.count(state) for state in _STATES}

    async def play(self, match: Match, remote: RemoteSides | None = None) -> Record:
        if self._run_locally(match):
            return await self._local.play(match, remote)
        if not (able := self._able(match)):
            raise TryAgain
        worker = min(able, key=lambda worker: worker.load)
        worker.busy += 1
        try:
            return await worker.play(match)
        except WorkerFailed as failure:
            return await self._after_failure(match, failure)
        finally:
            worker.busy -= 1

    async def _after_failure(self, match: Match, failure: WorkerFailed) -> Record:
        if isinstance(failure, WorkerLost):
            self._workers_lost[match] = self._workers_lost.get(match, 0) + 1
            if self._workers_lost[match] < MAX_WORKERS_LOST:
                raise TryAgain
        # The worker may lack what a bot needs. Trials are played here, so this machine does not.
        problem = await asyncio.to_thread(sandbox_problem)
        if not (problem and any(map(self._host.confines, match.versions))):
            reason = one_line(str(failure))
            log.warning("%s will be played on the arena's machine: %s", match, reason)
            self._failed_there.add(match)
            raise TryAgain
        if isinstance(failure, DidNotStart):
            return failure.record
        raise MatchFailed(str(failure))

    def _run_locally(self, match: Match) -> bool:
        is_awaited = match.kind in (MatchKind.PRACTICE, MatchKind.DUEL)
        return bool(
            match.remote_ids or match in self._failed_there or (is_awaited and self._lacking(match))
        )

    def _able(self, match: Match) -> list[ClusterWorker]:
        needs_sandbox = match.needs_sandbox
        return [worker for worker in self._workers.values() if worker.can_take(needs_sandbox)]

    def _lacking(self, match: Match) -> str:
        if self._is_lost:
            return "the cluster's scheduler to come back"
        states = self.worker_states()
        if states["ready"] or states["joining"]:
            return ""
        if states["no_sandbox"]:
            return "a Dask worker with a working sandbox" if match.needs_sandbox else ""
        version = " with the arena's version of gwhist" if states["refused"] else ""
        return f"a Dask worker{version}"

    async def _follow(self) -> None:
        while True:
            try:
                threads = await self._connection.workers()
            except Exception:  # Dask has many ways to say that its scheduler is out of reach.
                await self._reconnect()
            else:
                self._update(threads)
            await asyncio.sleep(_POLL_S)

    async def _reconnect(self) -> None:
        log.warning("The cluster at %s was lost: waiting for it", self._connection.address)
        self._is_lost = True
        self._update({})
        while self._is_lost:
            await asyncio.sleep(_POLL_S)
            with suppress(Exception):
                await self._connection.connect()
                self._is_lost = False
        log.warning("The cluster is back.")

    def _update(self, threads: dict[str, int]) -> None:
        for address in self._workers.keys() - threads:
            worker = self._workers.pop(address)
            self._checks.pop(address).cancel()
            worker.gone.set_result(None)
            if not self._is_lost:
                ending = ": its matches will be played again" if worker.busy else ""
                log.warning("Worker %s has gone%s", address, ending)
        for address, count in threads.items():
            if is_new := address not in self._workers:
                self._workers[address] = ClusterWorker(
                    self._connection, address, count, self._host, self._read_bundle
                )
            worker = self._workers[address]
            if is_new or (worker.needs_check and self._checks[address].done()):
                worker.needs_check = False
                self._checks[address] = self._tasks.start("joining", worker.check())
