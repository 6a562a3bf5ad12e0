"""Receives files, and keeps the bundles that the organiser names by path."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from typing import IO

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.hosting import bundle
from gwhist_server.model.errors import BadInput, OverLimit
from gwhist_server.model.limits import MAX_UPLOAD_S, MB
from gwhist_server.store import bundles


async def receive(chunks: AsyncIterator[bytes], file: IO[bytes], max_mb: int) -> None:
    try:
        async with asyncio.timeout(MAX_UPLOAD_S):
            async for chunk in chunks:
                if file.tell() + len(chunk) > max_mb * MB:
                    raise BadInput(f"the upload is over {max_mb} MB, which is the limit")
                await asyncio.to_thread(file.write, chunk)
    except TimeoutError:
        raise OverLimit("the upload took over an hour, which is the limit") from None


async def upload_bundle(
    arena: Arena, caller: Caller, requests: AsyncIterator[pb.UploadBundleRequest]
) -> pb.UploadBundleResponse:
    caller.require_organiser()

    def store(file: IO[bytes]) -> pb.UploadBundleResponse:
        received = bundle.inspect(file, arena.host.limits)
        with arena.database.write() as db:
            bundles.save(db, received.digest, file)
        return pb.UploadBundleResponse(bundle=received.digest, name=received.manifest.name)

    with tempfile.TemporaryFile(dir=arena.folder.path) as file:
        await receive((request.chunk async for request in requests), file, arena.settings.upload_mb)
        return await asyncio.to_thread(store, file)
