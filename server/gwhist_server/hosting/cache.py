"""The folder of built bundles. Only BundleCache writes there, and all of it can be made again."""

import asyncio
import json
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Set
from contextlib import ExitStack, asynccontextmanager
from dataclasses import asdict
from pathlib import Path
from typing import IO

from gwhist_server.concurrency.locks import lock_when_free
from gwhist_server.concurrency.tasks import finish_in_thread
from gwhist_server.hosting.build import Build, BuildFailed, build
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.manifest import Manifest
from gwhist_server.model.errors import DISK_FULL, Outage, outage_in
from gwhist_server.model.limits import MB
from gwhist_server.model.version import Source, Version

ReadBundle = Callable[[str], Iterable[bytes]]
"""Gives the zip file with that digest, in pieces. It is called on a thread."""


class BundleCache:
    """A build is the folder DIGEST-MODE, and is complete once DIGEST-MODE.ready describes it."""

    def __init__(self, folder: Path, read_bundle: ReadBundle) -> None:
        self._folder = folder
        self._read_bundle = read_bundle
        self._loans: Counter[str] = Counter()

    @asynccontextmanager
    async def lend(
        self, version: Version, host: Host, archive: IO[bytes] | None = None
    ) -> AsyncIterator["Loan"]:
        """Builds it if need be: from `archive`, if it is not stored yet."""
        mode = "trusted" if not version.sandboxed else "open" if host.no_sandbox else "sandboxed"
        folder = self._folder / f"{version.bundle}-{mode}"
        self._loans[version.bundle] += 1
        try:
            yield _ready(folder) or await self._build_once(folder, version, host, archive)
        finally:
            self._loans -= Counter([version.bundle])

    async def evict(self, digests: Set[str]) -> None:
        """Removes their builds, except those on loan."""
        unused = digests - self._loans.keys()
        found = [path for path in self._folder.glob("*") if path.name.partition("-")[0] in unused]
        if found:
            # Moved with no await, so that no loan can begin meanwhile.
            waste = Path(tempfile.mkdtemp(dir=self._folder, prefix="waste-"))
            for path in found:
                path.rename(waste / path.name)
            await asyncio.to_thread(_remove, waste)

    def sweep(self) -> None:
        """Removes whatever is no part of a build, such as the leftovers of a killed arena."""
        for path in self._folder.glob("*"):
            if not path.stem.endswith(("-trusted", "-open", "-sandboxed")):
                _remove(path)

    async def _build_once(
        self, folder: Path, version: Version, host: Host, archive: IO[bytes] | None
    ) -> "Loan":
        lock = folder.with_suffix(".lock")  # Other processes may use this folder too.
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            lock.touch()
        except OSError as error:
            raise outage_in(error) or Outage("the cache cannot be used", str(error)) from None
        async with lock_when_free(lock):
            try:
                return _ready(folder) or await self._build(folder, version, host, archive)
            except Exception as error:
                if not lock.exists():
                    raise _removed(folder) from None
                had_room = shutil.disk_usage(self._folder).free > MB
                await finish_in_thread(_remove, folder)
                if not isinstance(error, BuildFailed):
                    raise
                if not had_room:
                    raise Outage(DISK_FULL, f"{self._folder} had no room for a build") from None
                # It passed a trial, so the failure is the arena's and not the bot's.
                if version.source == Source.SUBMITTED:
                    raise RuntimeError(
                        f"{version.name} could not be built again: {error}"
                    ) from None
                return Loan(Build(folder, problem=str(error), log=error.log))

    async def _build(
        self, folder: Path, version: Version, host: Host, archive: IO[bytes] | None
    ) -> "Loan":
        marker, draft = folder.with_suffix(".ready"), folder.with_suffix(".draft")
        marker.unlink(missing_ok=True)
        await finish_in_thread(_remove, folder)
        with ExitStack() as stack:
            if archive is None:
                archive = stack.enter_context(tempfile.TemporaryFile(dir=self._folder))
                await finish_in_thread(archive.writelines, self._read_bundle(version.bundle))
            manifest = await build(archive, folder, version, host)
        files = await asyncio.to_thread(_files_in, folder)
        # The random stamp tells this build from an earlier one in the same place.
        described = asdict(manifest) | {"files": files, "stamp": os.urandom(8).hex()}
        draft.write_text(text := json.dumps(described))
        draft.replace(marker)
        if not folder.with_suffix(".lock").exists():
            marker.unlink()
            raise _removed(folder)
        return Loan(Build(folder, manifest), text)


class Loan:
    def __init__(self, build: Build, marker_text: str = "") -> None:
        self.build = build
        self._marker_text = marker_text

    def check_intact(self) -> None:
        """Call this before blaming its bot for anything. Raises if files have been removed."""
        folder = self.build.folder
        if self.build.problem:
            return
        now = _ready(folder)
        if now is None or now._marker_text != self._marker_text:
            raise _removed(folder)
        for name in json.loads(self._marker_text).get("files", ()):
            if not os.path.lexists(folder / name):
                folder.with_suffix(".ready").unlink(missing_ok=True)
                raise RuntimeError(f"{name} was removed from the cache during the match")


def _ready(folder: Path) -> Loan | None:
    try:
        described = json.loads(text := folder.with_suffix(".ready").read_text())
    except (OSError, ValueError):
        return None
    manifest = Manifest(**{key: described[key] for key in asdict(Manifest()).keys() & described})
    return Loan(Build(folder, manifest), text) if folder.exists() else None


def _removed(folder: Path) -> Outage:
    return Outage("the cache was removed while in use", str(folder.parent))


def _files_in(folder: Path) -> list[str]:
    return [str(path.relative_to(folder)) for path in folder.rglob("*")]


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
