"""An arena that lasts as long as one command, on a thread of that command's process."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    asynccontextmanager,
    contextmanager,
)
from functools import partial
from typing import TypeVar

import grpc

from gwhist_server.arena.folder import DataFolder, Endpoint
from gwhist_server.arena.settings import Settings
from gwhist_server.arena.startup import open_arena
from gwhist_server.concurrency.tasks import cancel_and_wait
from gwhist_server.referee.service import SERVER_OPTIONS
from gwhist_server.rpc.arena_service import add_arena

_Value = TypeVar("_Value")


def private_arena(folder: DataFolder, settings: Settings) -> AbstractContextManager[Endpoint]:
    return on_a_thread(partial(_serving, folder, settings))


@asynccontextmanager
async def _serving(folder: DataFolder, settings: Settings) -> AsyncIterator[Endpoint]:
    async with open_arena(folder, settings, is_private=True) as arena:
        server = grpc.aio.server(options=SERVER_OPTIONS)
        add_arena(server, arena)
        port = server.add_insecure_port("127.0.0.1:0")
        await server.start()
        try:
            with arena.tasks.stopping_on_failure():
                yield Endpoint(f"127.0.0.1:{port}", arena.local_token)
        finally:
            await server.stop(None)


@contextmanager
def on_a_thread(make: Callable[[], AbstractAsyncContextManager[_Value]]) -> Iterator[_Value]:
    """Enters an async context on an event loop of its own, and raises whatever ends it."""
    ready: Future[_Value] = Future()
    stop: Future[None] = Future()
    ended: Future[None] = Future()

    async def hold() -> None:
        async with make() as value:
            ready.set_result(value)
            await asyncio.Future()

    async def hold_until_stopped() -> None:
        holding = asyncio.create_task(hold())
        await asyncio.wait([holding, asyncio.wrap_future(stop)], return_when=FIRST_COMPLETED)
        await cancel_and_wait([holding])
        if error := not holding.cancelled() and holding.exception():
            (ended if ready.done() else ready).set_exception(error)

    # A daemon, so that a second Ctrl-C ends the command at once. Workers clean up by themselves.
    thread = threading.Thread(target=asyncio.run, args=(hold_until_stopped(),), daemon=True)
    thread.start()
    try:
        yield ready.result()
    finally:
        stop.set_result(None)
        thread.join()
        if ended.done():
            ended.result()
