"""One Dask worker, as the arena sees it."""

import asyncio
import logging
import pickle
import time
import uuid
from collections import defaultdict
from itertools import count, islice

from gwhist_server.execution.cluster import dask_worker
from gwhist_server.execution.cluster.connection import Connection
from gwhist_server.execution.executor import MatchFailed
from gwhist_server.hosting.cache import ReadBundle
from gwhist_server.hosting.host import Host
from gwhist_server.model.errors import Outage
from gwhist_server.model.match import Match
from gwhist_server.model.record import FaultKind, Record
from gwhist_server.model.text import one_line

_CHUNKS_AT_ONCE = 8
_REPORT_S = 90
_MAX_BACKOFF_S = 60

log = logging.getLogger(__name__)


class WorkerFailed(Exception):
    """A worker could not play a match."""


class WorkerLost(WorkerFailed):
    """The worker has gone or cannot work, which says nothing about the match."""


class DidNotStart(WorkerFailed):
    """A bot that has never started on this worker did not, which may be the worker's fault."""

    def __init__(self, reason: str, record: Record) -> None:
        super().__init__(reason)
        self.record = record


class ClusterWorker:
    def __init__(
        self,
        connection: Connection,
        address: str,
        threads: int,
        host: Host,
        read_bundle: ReadBundle,
    ) -> None:
        self.address = address
        self.slots = max(1, threads // 2)  # Both bots of a match think at once.
        self.busy = 0
        self.state = "joining"
        """Then `ready`, `no_sandbox` or `refused`."""
        self.gone = asyncio.get_running_loop().create_future()
        self.needs_check = False
        self._connection, self._host, self._read_bundle = connection, host, read_bundle
        self._failures = 0
        """In a row."""
        self._unused_until = 0.0
        self._has_started: set[tuple[str, str]] = set()
        self._sending: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._sent_at: dict[str, float] = {}

    def can_take(self, needs_sandbox: bool) -> bool:
        is_fit = self.state == "ready" or (self.state == "no_sandbox" and not needs_sandbox)
        return is_fit and self.busy < self.slots and time.monotonic() >= self._unused_until

    @property
    def load(self) -> tuple[int, float]:
        """The lowest is given the next match."""
        return self._failures, self.busy / self.slots

    async def check(self) -> None:
        """Find out what it may be given, and name it if that is not everything."""
        try:
            async with asyncio.timeout(_REPORT_S):
                paths = list(map(str, self._host.shared))
                release, problem = await self._connection.ask(
                    self.address, dask_worker.report, paths
                )
        except ImportError:
            release, problem = "", ""
        except Exception as error:
            log.warning("Worker %s does not answer (%s)", self.address, _describe(error))
            self.needs_check = True
            return
        if release != dask_worker.release():
            self.state = "refused"
            has = f"gwhist {one_line(release)}" if release else "no gwhist, or an older one"
            log.warning(
                "Worker %s gets no matches: it has %s, and the arena has gwhist %s",
                *(self.address, has, dask_worker.release()),
            )
        elif problem:
            self.state = "no_sandbox"
            log.warning("Worker %s gets no submitted bots: %s", self.address, one_line(problem))
        else:
            self.state = "ready"
            log.info("Worker %s has joined, for %s at once", self.address, self.slots)

    async def play(self, match: Match) -> Record:
        attempt = asyncio.create_task(self._play(match))
        try:
            # A task that is bound to a dead worker would wait for it for ever.
            await asyncio.wait([attempt, self.gone], return_when=asyncio.FIRST_COMPLETED)
            if not attempt.done():
                raise WorkerLost(f"worker {self.address} was lost")
            record = attempt.result()
            self._check_starts(match, record)
        except WorkerFailed:
            # A broken worker is always free, so without a pause it would get most matches.
            self._failures += 1
            self._unused_until = time.monotonic() + min(_MAX_BACKOFF_S, 2**self._failures)
            raise
        finally:
            attempt.cancel()
        self._failures = 0
        return record

    def _check_starts(self, match: Match, record: Record) -> None:
        absent = [fault for fault in record.faults if fault.kind == FaultKind.NO_SHOW]
        sides = {0, 1} - {fault.side for fault in absent}
        bots = [(version.name, version.bundle) for version in match.versions]
        self._has_started |= {bots[side] for side in sides}
        for fault in absent:
            if (bot := bots[fault.side]) not in self._has_started:
                reason = f"{bot[0]} did not start on worker {self.address}: {fault.detail}"
                raise DidNotStart(reason, record)

    async def _play(self, match: Match) -> Record:
        try:
            began, reply = time.monotonic(), await self._submit(match)
            if isinstance(reply, dask_worker.Missing):
                for digest in reply.digests:
                    await self._send(digest, missed_at=began)
                reply = await self._submit(match)
        except Outage:
            raise  # The arena's own database.
        except Exception as error:  # Dask has many ways to say that a worker is out of reach.
            reply = Outage("", _describe(error))
        if isinstance(reply, Record):
            return reply
        if isinstance(reply, MatchFailed):
            raise WorkerFailed(f"{reply} (on worker {self.address})")
        if isinstance(reply, Outage):
            log.warning("Worker %s cannot play: %s", self.address, reply.detail)
        else:
            self.state, self.needs_check = "joining", True
        raise WorkerLost(f"worker {self.address} could not be used")

    async def _submit(self, match: Match) -> dask_worker.Reply:
        order = dask_worker.order_for(match, self._host, self.slots)
        reply: dask_worker.Reply = pickle.loads(
            await self._connection.run_task(self.address, dask_worker.play, order)
        )
        return reply

    async def _send(self, digest: str, *, missed_at: float) -> None:
        async with self._sending[digest]:
            if self._sent_at.get(digest, 0) > missed_at:
                return  # For another match, meanwhile.
            upload, chunks = uuid.uuid4().hex, iter(self._read_bundle(digest))
            for number in count():
                batch = await asyncio.to_thread(list, islice(chunks, _CHUNKS_AT_ONCE))
                is_last = len(batch) < _CHUNKS_AT_ONCE
                piece = digest, upload, b"".join(batch), number == 0, is_last
                await self._connection.ask(self.address, dask_worker.receive, *piece)
                if is_last:
                    break
            self._sent_at[digest] = time.monotonic()


def _describe(error: Exception) -> str:
    return one_line(f"{type(error).__name__}: {error}".removesuffix(": "), 200)
