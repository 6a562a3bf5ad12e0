"""Receives bundles into the cache. One is stored for good only when it becomes a version."""

import asyncio
import os
import re
import shutil
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import IO

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.errors import BadInput, NotFound, OverLimit
from gwhist_server.hosting import bundle
from gwhist_server.hosting.bundle import Bundle
from gwhist_server.model.limits import MB
from gwhist_server.model.program import Program
from gwhist_server.store import bots, bundles, tournaments
from gwhist_server.store.bots import Version

LABEL_LENGTH = 12
_DIGEST_LENGTH = 64
_MAX_UPLOAD_S = 3600


async def receive(arena: Arena, chunks: AsyncIterator[bytes]) -> Bundle:
    host = arena.host
    host.cache.mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=host.cache, prefix="upload-") as folder:
        with open(f"{folder}/upload.zip", "w+b") as file:
            try:
                await asyncio.wait_for(_copy(chunks, file, host.limits.upload_mb), _MAX_UPLOAD_S)
            except TimeoutError:
                raise OverLimit("the upload took over an hour, which is the limit") from None
            received = await asyncio.to_thread(bundle.inspect, file, host.limits)
        if not host.archive(received.digest).exists():
            os.replace(file.name, host.archive(received.digest))
    return received


async def _copy(chunks: AsyncIterator[bytes], file: IO[bytes], max_mb: int) -> None:
    async for chunk in chunks:
        if file.tell() + len(chunk) > max_mb * MB:
            raise BadInput(f"the upload is over {max_mb} MB, which is the limit")
        await asyncio.to_thread(file.write, chunk)


async def evict_old_versions(arena: Arena, newest: Version) -> None:
    """Clear the cache of a bot's other versions. They are made again if they are needed."""

    def unneeded() -> set[str]:
        with arena.database.read() as db:
            awaited = tournaments.awaited_versions(db, newest.bot_id).values()
            old = {one.bundle for one in bots.versions_of(db, newest.name) if one.id not in awaited}
            return old - {entrant.bundle for entrant in bots.entrants(db)} - {""}

    digests = await asyncio.to_thread(unneeded)
    # Nothing is awaited from here until the files have moved, so no match can start with them.
    for booking in arena.scheduler.in_play:
        digests -= {one.version.bundle for one in booking.contestants}
    waste = Path(tempfile.mkdtemp(dir=arena.host.cache, prefix="waste-"))
    for path in arena.host.cache.iterdir():
        if path.name[:_DIGEST_LENGTH] in digests:
            path.rename(waste / path.name)
    await asyncio.to_thread(shutil.rmtree, waste, ignore_errors=True)


def discard(arena: Arena, program: Program) -> None:
    """Clear the cache of an upload that was refused."""
    with arena.database.read() as db:
        if bundles.exists(db, program.bundle):
            return
    folder = arena.host.folder(program)
    shutil.rmtree(folder, ignore_errors=True)
    for file in arena.host.cache.glob(f"{program.bundle}*"):
        if file.suffix == ".zip" or file.stem == folder.name:
            file.unlink(missing_ok=True)


def keep(arena: Arena, db: Connection, digest: str) -> None:
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise BadInput("`bundle` must be a value that UploadBundle returned")
    if not bundles.exists(db, digest):
        try:
            with arena.host.archive(digest).open("rb") as file:
                bundles.save(db, digest, file)
        except FileNotFoundError:
            raise NotFound("that bundle is not here: upload it again") from None


async def upload_bundle(
    arena: Arena, caller: Caller, requests: AsyncIterator[pb.UploadBundleRequest]
) -> pb.UploadBundleResponse:
    caller.require_organiser()
    received = await receive(arena, (request.chunk async for request in requests))
    return pb.UploadBundleResponse(bundle=received.digest, name=received.manifest.name)
