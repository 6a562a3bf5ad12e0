"""The folder of built bundles. Only BundleCache writes there, and all of it can be made again."""

import asyncio
import json
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Sequence, Set
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import IO

from filelock import AsyncFileLock

from gwhist_server.concurrency.tasks import finish_in_thread
from gwhist_server.hosting.build import Build, BuildFailed, build
from gwhist_server.hosting.bundle import unpack
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.manifest import Manifest
from gwhist_server.model.errors import DISK_FULL, Outage, outage_in
from gwhist_server.model.limits import MB
from gwhist_server.model.version import Source, Version

ReadBundle = Callable[[str], Iterable[bytes]]
"""Gives the zip file with that digest, in pieces. It is called on a thread."""


@dataclass(frozen=True)
class Lease:
    build: Build
    files: Sequence[str] = ()
    stamp: str = ""
    """Random, to tell this build from an earlier one in the same place."""

    async def check_intact(self) -> None:
        """Call this before blaming its bot for anything. Raises if files have been removed."""
        if not self.build.problem:
            await asyncio.to_thread(self._check_files)

    def _check_files(self) -> None:
        if _read_marker(folder := self.build.folder) != self:
            raise _removed(folder)
        for name in self.files:
            if not os.path.lexists(folder / name):
                folder.with_suffix(".ready").unlink(missing_ok=True)
                raise RuntimeError(f"{name} was removed from the cache during the match")


class BundleCache:
    """A build is the folder DIGEST-MODE, and is complete once DIGEST-MODE.ready describes it."""

    def __init__(self, folder: Path, read_bundle: ReadBundle) -> None:
        self._folder = folder
        self._read_bundle = read_bundle
        self._leases: Counter[str] = Counter()
        self._evicting = asyncio.Lock()
        """No lease begins while builds are being moved away."""

    @asynccontextmanager
    async def acquire(
        self, version: Version, host: Host, archive: IO[bytes] | None = None
    ) -> AsyncIterator[Lease]:
        """Builds it if need be: from `archive`, if it is not stored yet."""
        mode = "trusted" if not version.sandboxed else "open" if host.no_sandbox else "sandboxed"
        folder = self._folder / f"{version.bundle}-{mode}"
        async with self._evicting:
            self._leases[version.bundle] += 1
        try:
            lease = await asyncio.to_thread(_read_marker, folder)
            yield lease or await self._build(folder, version, host, archive)
        finally:
            self._leases -= Counter([version.bundle])

    async def evict(self, digests: Set[str]) -> None:
        """Removes their builds, except those that are leased."""
        async with self._evicting:
            trash = await finish_in_thread(self._move_away, digests - self._leases.keys())
        if trash:
            await asyncio.to_thread(_remove, trash)

    async def sweep(self) -> None:
        """Removes whatever is no part of a build, such as the leftovers of a killed arena."""
        for path in await asyncio.to_thread(list, self._folder.glob("*")):
            if not path.stem.endswith(("-trusted", "-open", "-sandboxed")):
                await asyncio.to_thread(_remove, path)

    def _move_away(self, digests: Set[str]) -> Path | None:
        found = [path for path in self._folder.glob("*") if path.name.partition("-")[0] in digests]
        if not found:
            return None
        trash = Path(tempfile.mkdtemp(dir=self._folder, prefix="trash-"))
        for path in found:
            path.rename(trash / path.name)
        return trash

    async def _build(
        self, folder: Path, version: Version, host: Host, archive: IO[bytes] | None
    ) -> Lease:
        async with AsyncExitStack() as stack:
            try:
                await asyncio.to_thread(self._folder.mkdir, mode=0o700, exist_ok=True)
                # Other processes may use this folder too.
                await stack.enter_async_context(AsyncFileLock(folder.with_suffix(".lock")))
            except OSError as error:
                raise outage_in(error) or Outage("the cache cannot be used", str(error)) from None
            if lease := await asyncio.to_thread(_read_marker, folder):
                return lease
            try:
                await finish_in_thread(self._unpack, folder, version.bundle, archive)
                manifest = await build(folder, version, host)
                return await finish_in_thread(_write_marker, folder, manifest)
            except Exception as error:
                return await finish_in_thread(_after_failure, folder, version, error)

    def _unpack(self, folder: Path, digest: str, archive: IO[bytes] | None) -> None:
        _remove(folder.with_suffix(".ready"))
        _remove(folder)
        with tempfile.TemporaryFile(dir=self._folder) as stored:
            if archive is None:
                stored.writelines(self._read_bundle(digest))
            unpack(archive or stored, folder)


def _after_failure(folder: Path, version: Version, error: Exception) -> Lease:
    """Raises unless the failure is the bot's."""
    if not folder.with_suffix(".lock").exists():
        raise _removed(folder)
    had_room = shutil.disk_usage(folder.parent).free > MB
    _remove(folder)
    if not isinstance(error, BuildFailed):
        raise error
    if not had_room:
        raise Outage(DISK_FULL, f"{folder.parent} had no room for a build")
    if version.source == Source.SUBMITTED:  # It passed a trial.
        raise RuntimeError(f"{version.name} could not be built again: {error}")
    return Lease(Build(folder, problem=str(error), log=error.log))


def _write_marker(folder: Path, manifest: Manifest) -> Lease:
    marker = folder.with_suffix(".ready")
    files = [str(path.relative_to(folder)) for path in folder.rglob("*")]
    marker.write_text(json.dumps(asdict(manifest) | {"files": files, "stamp": os.urandom(8).hex()}))
    # Without the lock's file, the cache was removed during the build, which may be incomplete.
    if folder.with_suffix(".lock").exists() and (lease := _read_marker(folder)):
        return lease
    _remove(marker)
    raise _removed(folder)


def _read_marker(folder: Path) -> Lease | None:
    """None if it is missing, half written or of an older release."""
    try:
        marker = json.loads(folder.with_suffix(".ready").read_text())
        manifest = Manifest(**{field.name: marker[field.name] for field in fields(Manifest)})
        lease = Lease(Build(folder, manifest), marker["files"], marker["stamp"])
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return lease if folder.exists() else None


def _removed(folder: Path) -> Outage:
    return Outage("the cache was removed while in use", str(folder.parent))


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
