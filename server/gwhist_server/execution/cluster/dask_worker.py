"""What a Dask worker does for the arena.

The arena calls these by name, so `report` must keep its shape in every release. Orders and
replies travel pickled, so that the scheduler, which only passes them on, never opens one.
"""

import asyncio
import hashlib
import pickle
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import gwhist
import gwhist_bots
import gwhist_server
from gwhist_server.concurrency.tasks import cancel_and_wait
from gwhist_server.execution.executor import MatchFailed
from gwhist_server.execution.local_pool import LocalPool
from gwhist_server.hosting.bundle import chunks_of
from gwhist_server.hosting.cache import BundleCache
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.sandbox import sandbox_problem
from gwhist_server.model.errors import Outage
from gwhist_server.model.match import Match
from gwhist_server.model.record import Record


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


def release() -> str:
    """The version, and a hash of the code, since two checkouts may differ under one number."""
    return f"{gwhist.__version__} ({_code_hash()})"


@cache
def _code_hash() -> str:
    digest = hashlib.sha256()
    for package in (gwhist, gwhist_bots, gwhist_server):
        files = Path(package.__path__[0]).rglob("*")
        for file in sorted(files, key=Path.as_posix):
            if file.suffix in (".py", ".c", ".npz"):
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
    digest: str, upload: str, piece: bytes, is_first: bool, is_last: bool, dask_worker: Any
) -> None:
    """One piece of a bundle. It gets its name when it is whole."""
    folder = _folder_of(dask_worker)
    part = folder / f"upload-{uuid.UUID(upload).hex}"

    def append() -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with part.open("wb" if is_first else "r+b") as file:
                file.seek(0, 2)
                file.write(piece)
        except OSError:
            part.unlink(missing_ok=True)
            raise
        if is_last:
            part.replace(folder / f"{digest}.zip")

    await asyncio.to_thread(append)


def order_for(match: Match, host: Host, slots: int) -> bytes:
    """Paths on the arena's machine mean nothing on a worker, and nor does its `no_sandbox`."""
    first, second = (replace(version, origin="") for version in match.versions)
    there = replace(match, versions=(first, second)), replace(host, no_sandbox=False), slots
    return pickle.dumps((release(), pickle.dumps(there)))


async def play(order: bytes, task_key: bytes) -> bytes:
    distributed = import_module("distributed")  # An optional dependency, which a worker has.
    wanted, details = pickle.loads(order)
    if wanted != release():
        return pickle.dumps(Unfit())
    match, host, slots = pickle.loads(details)
    worker = distributed.get_worker()
    if "gwhist" not in worker.plugins:
        kind = type("gwhist", (_Plugin, distributed.WorkerPlugin), {})
        await worker.plugin_add(kind(worker, slots), name="gwhist")
    return pickle.dumps(await worker.plugins["gwhist"].play(task_key.decode(), match, host))


def _folder_of(worker: Any) -> Path:
    return Path(worker.local_directory, "gwhist").absolute()


class _Plugin:
    """Holds the worker's pool. Dask calls `transition` and `teardown`."""

    def __init__(self, worker: Any, slots: int) -> None:
        self._folder, key = _folder_of(worker), worker.security.tls_worker_key
        self._hidden = (self._folder, *([Path(key)] if key and "\n" not in key else []))
        self._pool = LocalPool(slots, Host(), BundleCache(self._folder / "cache", self._read))
        self._matches: dict[str, asyncio.Task[Reply]] = {}

    def transition(self, key: object, start: str, finish: str, **details: object) -> None:
        # When the arena drops a running task or dies, Dask lets the task run on.
        if finish in ("released", "cancelled") and (match := self._matches.pop(str(key), None)):
            match.cancel()

    async def teardown(self, worker: object) -> None:
        await cancel_and_wait(self._matches.values())
        await self._pool.close()

    async def play(self, key: str, match: Match, host: Host) -> Reply:
        playing = self._matches[key] = asyncio.create_task(self._play(match, host))
        try:
            await asyncio.wait([playing])
        finally:
            self._matches.pop(key, None)
            await cancel_and_wait([playing])
        return MatchFailed("it was cancelled") if playing.cancelled() else playing.result()

    async def _play(self, match: Match, host: Host) -> Reply:
        problem = await asyncio.to_thread(sandbox_problem)
        if problem and match.needs_sandbox:
            return Unfit()
        digests = {version.bundle for version in match.versions if version.bundle}
        if missing := [d for d in digests if not (self._folder / f"{d}.zip").exists()]:
            return Missing(missing)
        try:
            return await self._pool.play(match, host=replace(host, hidden=self._hidden))
        except (MatchFailed, Outage) as failure:
            return failure

    def _read(self, digest: str) -> Iterator[bytes]:
        with (self._folder / f"{digest}.zip").open("rb") as file:
            yield from chunks_of(file)
