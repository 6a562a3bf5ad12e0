"""An arena that lasts as long as one command, on a thread of that command's process."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future
from contextlib import contextmanager

import grpc

from gwhist_server.arena.core import open_arena
from gwhist_server.arena.folder import DataFolder, Endpoint
from gwhist_server.arena.settings import Settings
from gwhist_server.referee.service import SERVER_OPTIONS
from gwhist_server.rpc.arena_service import add_arena


@contextmanager
def private_arena(folder: DataFolder, settings: Settings) -> Iterator[Endpoint]:
    ready: Future[Endpoint] = Future()
    stop: Future[None] = Future()

    async def serve_until_stopped() -> None:
        serving = asyncio.create_task(serve())
        await asyncio.wait([serving, asyncio.wrap_future(stop)], return_when=FIRST_COMPLETED)
        if not ready.done():
            serving.cancel()  # It may be waiting for a cluster.
        await asyncio.wait([serving])

    async def serve() -> None:
        try:
            async with open_arena(folder, settings) as arena:
                arena.is_private = True
                server = grpc.aio.server(options=SERVER_OPTIONS)
                add_arena(server, arena)
                port = server.add_insecure_port("127.0.0.1:0")
                await server.start()
                ready.set_result(Endpoint(f"127.0.0.1:{port}", arena.local_token))
                await asyncio.wrap_future(stop)
                await server.stop(None)
        except Exception as error:
            if ready.done():
                raise
            ready.set_exception(error)

    # A daemon, so that a second Ctrl-C ends the command at once. Workers clean up by themselves.
    thread = threading.Thread(target=asyncio.run, args=(serve_until_stopped(),), daemon=True)
    thread.start()
    try:
        yield ready.result()
    finally:
        stop.set_result(None)
        thread.join()
