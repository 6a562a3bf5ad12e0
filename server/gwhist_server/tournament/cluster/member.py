"""One Dask worker, as the arena sees it."""

import asyncio
import logging
import pickle
import time
import uuid
from collections import defaultdict
from pathlib import Path

from gwhist_server.errors import Outage
from gwhist_server.hosting.host import Host
from gwhist_server.model.limits import MB
from gwhist_server.model.program import Program
from gwhist_server.model.record import FaultKind, Record
from gwhist_server.text import one_line
from gwhist_server.tournament.cluster import outpost
from gwhist_server.tournament.cluster.dask_link import Dask
from gwhist_server.tournament.job import Job
from gwhist_server.tournament.pool import MatchFailed

_CHUNK_BYTES = 4 * MB
_REPORT_S = 90
_MAX_REST_S = 60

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


class Member:
    def __init__(self, dask: Dask, address: str, threads: int) -> None:
        self.address = address
        self.slots = outpost.slots_for(threads)
        self.busy = 0
        self.state = "joining"
        """Then `ready`, `no_sandbox` or `refused`."""
        self.gone = asyncio.get_running_loop().create_future()
        self.is_suspect = False
        """It must be examined afresh."""
        self._dask = dask
        self._failures = 0
        """In a row."""
        self._rests_until = 0.0
        self._has_started: set[Program] = set()
        self._sending: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._sent_at: dict[str, float] = {}

    def can_take(self, needs_sandbox: bool) -> bool:
        is_fit = self.state == "ready" or (self.state == "no_sandbox" and not needs_sandbox)
        return is_fit and self.busy < self.slots and time.monotonic() >= self._rests_until

    @property
    def load(self) -> tuple[int, float]:
        """The lowest is given the next match."""
        return self._failures, self.busy / self.slots

    async def examine(self, host: Host) -> None:
        """Find out what it may be given, and name it if that is not everything."""
        try:
            async with asyncio.timeout(_REPORT_S):
                paths = list(map(str, host.shared))
                release, problem = await self._dask.ask(self.address, outpost.report, paths)
        except ImportError:
            release, problem = "no gwhist", ""
        except Exception as error:
            log.warning("Worker %s does not answer (%s)", self.address, _describe(error))
            self.is_suspect = True
            return
        if release != outpost.release():
            self.state = "refused"
            has = release if release == "no gwhist" else f"gwhist {one_line(release)}"
            log.warning(
                "Worker %s gets no matches: it has %s, and the arena has gwhist %s",
                *(self.address, has, outpost.release()),
            )
        elif problem:
            self.state = "no_sandbox"
            log.warning("Worker %s gets no submitted bots: %s", self.address, one_line(problem))
        else:
            self.state = "ready"
            log.info("Worker %s has joined, for %s at once", self.address, self.slots)

    async def play(self, job: Job) -> Record:
        attempt = asyncio.create_task(self._play(job))
        try:
            # A task that is bound to a dead worker would wait for it for ever.
            await asyncio.wait([attempt, self.gone], return_when=asyncio.FIRST_COMPLETED)
            if not attempt.done():
                raise WorkerLost(f"worker {self.address} was lost")
            record = attempt.result()
            self._check_starts(job, record)
        except WorkerFailed:
            # Or one broken worker, being always free, would draw most of the matches.
            self._failures += 1
            self._rests_until = time.monotonic() + min(_MAX_REST_S, 2**self._failures)
            raise
        finally:
            attempt.cancel()
        self._failures = 0
        return record

    def _check_starts(self, job: Job, record: Record) -> None:
        absent = [fault for fault in record.faults if fault.kind == FaultKind.NO_SHOW]
        sides = {0, 1} - {fault.side for fault in absent}
        self._has_started |= {job.programs[side] for side in sides}
        for fault in absent:
            if (program := job.programs[fault.side]) not in self._has_started:
                reason = f"{program.name} did not start on worker {self.address}: {fault.detail}"
                raise DidNotStart(reason, record)

    async def _play(self, job: Job) -> Record:
        try:
            began, reply = time.monotonic(), await self._submit(job)
            if isinstance(reply, outpost.Missing):
                for digest in reply.digests:
                    await self._send(digest, job.host.archive(digest), missed_at=began)
                reply = await self._submit(job)
        except Exception as error:  # Dask has many ways to say that a worker is out of reach.
            reply = Outage("", _describe(error))
        if isinstance(reply, Record):
            return reply
        if isinstance(reply, MatchFailed):
            raise WorkerFailed(f"{reply} (on worker {self.address})")
        if isinstance(reply, Outage):
            log.warning("Worker %s cannot play: %s", self.address, reply.args[1])
        else:
            self.state, self.is_suspect = "joining", True
        raise WorkerLost(f"worker {self.address} could not be used")

    async def _submit(self, job: Job) -> outpost.Reply:
        order = outpost.order_for(job)
        reply: outpost.Reply = pickle.loads(
            await self._dask.run_task(self.address, outpost.play, order)
        )
        return reply

    async def _send(self, digest: str, archive: Path, *, missed_at: float) -> None:
        async with self._sending[digest]:
            if self._sent_at.get(digest, 0) > missed_at:
                return  # For another match, meanwhile.
            upload, size = uuid.uuid4().hex, archive.stat().st_size
            with archive.open("rb") as file:
                for offset in range(0, size, _CHUNK_BYTES):
                    chunk = await asyncio.to_thread(file.read, _CHUNK_BYTES)
                    piece = digest, upload, chunk, offset, size
                    await self._dask.ask(self.address, outpost.receive, *piece)
            self._sent_at[digest] = time.monotonic()


def _describe(error: Exception) -> str:
    return one_line(f"{type(error).__name__}: {error}".removesuffix(": "), 200)
