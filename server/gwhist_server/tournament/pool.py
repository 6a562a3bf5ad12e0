"""Worker processes on this machine, one for each match that may run at once.

Each stands alone, so that one can be stopped or killed and the others' matches go on.
"""

import asyncio
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from gwhist_server.errors import Outage
from gwhist_server.hosting.helper import start_helper, stop_helper
from gwhist_server.hosting.launch import Priority
from gwhist_server.model.record import Record
from gwhist_server.tournament.cores import default_jobs, two_free_cores
from gwhist_server.tournament.job import Job, Priorities
from gwhist_server.tournament.worker import LENGTH_BYTES


class MatchFailed(Exception):
    """The arena could not play a match. That is never a bot's result."""


class Worker:
    """Starts its process when it is first needed, and again after a failure."""

    def __init__(self, *, has_room: bool = False, priority: Priority | None = None) -> None:
        self._has_room = has_room
        """The machine has two cores for each worker."""
        self._priority = priority or Priority()
        self._process: asyncio.subprocess.Process | None = None

    @contextmanager
    def priorities(self) -> Iterator[Priorities]:
        """For the bots of one match. They are pinned only if each can have a core to itself."""
        with two_free_cores() if self._has_room else nullcontext() as cores:
            if cores:
                yield Priority(cores[0]), Priority(cores[1])
            else:
                yield self._priority, self._priority

    async def play(self, job: Job) -> Record:
        try:
            with self.priorities() as priorities:
                result = await self._exchange(pickle.dumps((job, priorities)))
        except (asyncio.IncompleteReadError, OSError) as error:
            await self.stop()
            raise MatchFailed("the process that was playing it died") from error
        except asyncio.CancelledError:
            await self.stop()
            raise
        if isinstance(result, Record):
            return result
        raise result if isinstance(result, Outage) else MatchFailed(result)

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            await stop_helper(process)

    async def _exchange(self, order: bytes) -> object:
        if self._process is None or self._process.returncode is not None:
            self._process = await start_helper("gwhist_server.tournament.worker")
            if self._has_room:
                _let_threads_finish(self._process.pid)
        orders, results = self._process.stdin, self._process.stdout
        assert orders is not None and results is not None
        orders.write(order)
        length = int.from_bytes(await results.readexactly(LENGTH_BYTES))
        return pickle.loads(await results.readexactly(length))


def _let_threads_finish(pid: int) -> None:
    """Stop a thread that wakes from interrupting the one that woke it, here and in the bots.

    gRPC passes each message through several threads, so this more than halves the context
    switches. On a crowded machine it would instead make every message wait its turn.
    """
    if hasattr(os, "SCHED_BATCH"):
        with suppress(OSError):
            os.sched_setscheduler(pid, os.SCHED_BATCH, os.sched_param(0))


class Pool:
    def __init__(self, size: int) -> None:
        self.size = size
        self._workers = [Worker(has_room=size <= default_jobs()) for _ in range(size)]
        self._idle = self._workers.copy()

    @property
    def idle(self) -> int:
        return len(self._idle)

    def take(self) -> Worker:
        return self._idle.pop()

    def give_back(self, worker: Worker) -> None:
        self._idle.append(worker)

    async def close(self) -> None:
        await asyncio.gather(*(worker.stop() for worker in self._workers))
