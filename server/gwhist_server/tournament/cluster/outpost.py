"""What a Dask worker does for the arena.

The arena calls these by name, so `report` must keep its shape in every release. Orders and
replies travel pickled, so that the scheduler, which only passes them on, never opens one.
"""

import asyncio
import hashlib
import pickle
import uuid
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import gwhist
import gwhist_bots
import gwhist_server
from gwhist_server.errors import Outage
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.sandbox import sandbox_problem
from gwhist_server.model.record import Record
from gwhist_server.tournament.job import Job
from gwhist_server.tournament.pool import MatchFailed, Pool

_WATCH_S = 0.5


@dataclass(frozen=True)
class Missing:
    """The bundles that the worker needs before it can play."""

    digests: list[str]


@dataclass(frozen=True)
class Unfit:
    """The worker is not as it was reported to be: it may have restarted at the same address."""


Reply = Record | Missing | Unfit | Outage | MatchFailed


def is_installed() -> None:
    """Calling this fails where gwhist is not."""


def slots_for(threads: int) -> int:
    """Both bots of a match think at once."""
    return max(1, threads // 2)


def release() -> str:
    """The version, and a hash of the code, since two checkouts may differ under one number."""
    return f"{gwhist.__version__} ({_code_hash()})"


@cache
def _code_hash() -> str:
    digest = hashlib.sha256()
    for package in (gwhist, gwhist_bots, gwhist_server):
        files = Path(package.__path__[0]).rglob("*")
        for file in sorted(files, key=Path.as_posix):
            if file.suffix in (".py", ".npz"):
                digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]


async def report(shared_paths: list[str]) -> tuple[str, str]:
    """The release, and why there is no sandbox, if there is none."""
    problem = await asyncio.to_thread(sandbox_problem)
    for path in shared_paths:
        if not problem and not Path(path).exists():
            problem = f"{path}, from sandbox_paths, is not there"
    return await asyncio.to_thread(release), problem or ""


async def receive(
    digest: str, upload: str, chunk: bytes, offset: int, size: int, dask_worker: Any
) -> None:
    """One piece of a bundle. It joins the cache when it is whole."""
    host = _outpost_of(dask_worker).host

    def append() -> None:
        host.cache.mkdir(mode=0o700, exist_ok=True)
        part = host.cache / f"upload-{uuid.UUID(upload).hex}"
        try:
            with part.open("ab") as file:
                if file.tell() != offset:
                    raise OSError("an earlier piece of the bundle was lost")
                file.write(chunk)
        except OSError:
            part.unlink(missing_ok=True)
            raise
        if offset + len(chunk) == size:
            part.replace(host.archive(digest))

    await asyncio.to_thread(append)


def order_for(job: Job) -> bytes:
    """Paths on the arena's machine mean nothing on a worker."""
    first, second = (replace(program, origin="") for program in job.programs)
    return pickle.dumps((release(), pickle.dumps(replace(job, programs=(first, second)))))


async def play(order: bytes, task_key: bytes) -> bytes:
    from distributed import get_worker

    worker = get_worker()
    wanted, job = pickle.loads(order)
    if wanted != await asyncio.to_thread(release):
        return pickle.dumps(Unfit())
    match = asyncio.create_task(_outpost_of(worker).play(pickle.loads(job)))
    try:
        # Dask only marks a running task as cancelled, when the arena drops it or dies.
        while not match.done() and worker.state.tasks[task_key.decode()].state != "cancelled":
            await asyncio.wait([match], timeout=_WATCH_S)
    finally:
        match.cancel()
        await asyncio.wait([match])
    return pickle.dumps(MatchFailed("it was called off") if match.cancelled() else match.result())


class _Outpost:
    """Lasts as long as its Dask worker, which closes it."""

    def __init__(self, worker: Any) -> None:
        key = worker.security.tls_worker_key
        hidden = (Path(key),) if key and "\n" not in key else ()
        self.host = Host(Path(worker.local_directory, "gwhist").absolute(), hidden=hidden)
        self._pool = Pool(slots_for(worker.state.nthreads))
        self._vacancy = asyncio.Semaphore(self._pool.size)  # Several arenas may share a worker.

    async def play(self, job: Job) -> Reply:
        # An arena's --no-sandbox is for its own machine.
        host = replace(job.host, cache=self.host.cache, hidden=self.host.hidden, no_sandbox=False)
        problem = await asyncio.to_thread(sandbox_problem)
        if problem and any(map(host.confines, job.programs)):
            return Unfit()
        digests = {program.bundle for program in job.programs if program.bundle}
        if missing := [digest for digest in digests if not host.archive(digest).exists()]:
            return Missing(missing)
        async with self._vacancy:
            worker = self._pool.take()
            try:
                return await worker.play(replace(job, host=host))
            except (MatchFailed, Outage) as failure:
                return failure
            finally:
                self._pool.give_back(worker)

    async def close(self) -> None:
        await self._pool.close()


def _outpost_of(worker: Any) -> _Outpost:
    outpost: _Outpost = worker.extensions.get("gwhist") or _Outpost(worker)
    # A new dict, because Dask may be looping over the old one.
    worker.extensions = worker.extensions | {"gwhist": outpost}
    return outpost
