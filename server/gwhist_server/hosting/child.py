"""Calls one of gwhist's own functions in a child process.

Arguments and results travel pickled over its standard streams. It ends when its input closes,
which happens however the parent dies.
"""

import asyncio
import inspect
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pkgutil import resolve_name
from typing import IO, Any

from gwhist_server.model.errors import ArenaError, outage_in

STOP_S = 5
IDLE_S = 30
_LENGTH_BYTES = 8
_MAIN = f"import sys, {__name__} as child; child.main(sys.argv[1])"


class ChildFailed(Exception):
    """The process died, or its function raised something other than an ArenaError."""


class Child:
    """Its process starts at a call. It ends at a failure, a cancelled call, or after `idle_s`."""

    def __init__(self, function: str, prefix: Sequence[str] = (), idle_s: float = IDLE_S) -> None:
        """`function` is `module:name`, so that the parent need not import it."""
        self._command = [*prefix, sys.executable, "-P", "-c", _MAIN, function]
        self._process: asyncio.subprocess.Process | None = None
        self._one_call, self._idle_s = asyncio.Lock(), idle_s
        self._idling: asyncio.Task[None] | None = None

    async def call(self, *arguments: object) -> Any:
        async with self._one_call:
            if self._idling:
                self._idling.cancel()
            try:
                result, error = await self._exchange(pickle.dumps(arguments))
            except (asyncio.IncompleteReadError, OSError) as cause:
                await self.stop()
                raise ChildFailed("its process died") from cause
            except asyncio.CancelledError:
                await self.stop()
                raise
            self._idling = asyncio.create_task(self._stop_when_idle())
        if error:
            raise error
        return result

    async def _stop_when_idle(self) -> None:
        await asyncio.sleep(self._idle_s)
        self._idling = None
        await self.stop()

    async def wait(self) -> int | None:
        """For the process to end. Returns its exit status."""
        return await self._process.wait() if self._process else None

    async def stop(self) -> None:
        process, self._process = self._process, None
        if self._idling:
            self._idling.cancel()
        if process and process.stdin:
            process.stdin.close()
            try:
                await asyncio.wait_for(process.communicate(), STOP_S)
            except TimeoutError:
                with suppress(ProcessLookupError):
                    process.kill()
                await process.wait()

    async def _exchange(self, request: bytes) -> Any:
        if self._process is None or self._process.returncode is not None:
            self._process = await asyncio.create_subprocess_exec(
                *self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # Ctrl-C is for the parent to handle, not for each process in the terminal.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None and replies is not None
        requests.write(request)
        length = int.from_bytes(await replies.readexactly(_LENGTH_BYTES))
        return pickle.loads(await replies.readexactly(length))


async def _answer_calls(
    function: Callable[..., Any], source: IO[bytes], replies: IO[bytes]
) -> None:
    loop, answering = asyncio.get_running_loop(), asyncio.current_task()
    assert answering is not None
    requests: asyncio.Queue[tuple[object, ...]] = asyncio.Queue()

    def read_requests() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                loop.call_soon_threadsafe(requests.put_nowait, pickle.load(source))
        # The parent may be dead, and so unable to kill a child that is stuck.
        deadline = threading.Timer(STOP_S, os._exit, [1])
        deadline.daemon = True
        deadline.start()
        with suppress(RuntimeError):  # The loop has ended already.
            loop.call_soon_threadsafe(answering.cancel)

    threading.Thread(target=read_requests).start()
    while True:
        arguments = await requests.get()
        reply: tuple[object, Exception | None]
        try:
            result = function(*arguments)
            reply = await result if inspect.isawaitable(result) else result, None
        except Exception as error:
            reply = None, _sendable(error)
        data = pickle.dumps(reply)
        replies.write(len(data).to_bytes(_LENGTH_BYTES) + data)
        replies.flush()


def _sendable(error: Exception) -> Exception:
    if isinstance(error, ArenaError):
        return error
    failure = ChildFailed(f"{type(error).__name__}: {error}")
    failure.add_note("".join(traceback.format_exception(error)))
    return outage_in(error) or failure


def main(function: str) -> None:
    with suppress(asyncio.CancelledError, BrokenPipeError), open(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # Whatever the function prints must not pass for a reply.
        # On Windows, a thread that waits on standard input hangs another's import of numpy.
        source = open(os.dup(0), "rb")  # noqa: SIM115
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        asyncio.run(_answer_calls(resolve_name(function), source, replies))
