"""A child process that leaves nothing behind, and whose output is always read."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO, cast

import psutil

from gwhist_server.concurrency.tasks import finish_in_thread
from gwhist_server.concurrency.waiting import wait_at_most
from gwhist_server.hosting.cleanup import on_death

LOG_BYTES = 64 * 1024
OWN_LOG_BYTES = 16 * 2**20
"""For an author's own bot on their own machine."""
_FULL_SPEED_BYTES = 64 * 2**20
_THROTTLE_S = 0.02
_DRAIN_S = 1.0
_SHELL_STATUSES = {126: "the command cannot be run", 127: "the command was not found"}
_POSIX = sys.platform != "win32"

_KILL_GROUP = 'read group; read _; [ -z "$group" ] || kill -s KILL -- "-$group"'
# The child itself gives its pid to that script, so that no kill can come in between.
# The shell adds PWD, which would name the arena's folder inside a sandbox.
_REPORT_PID = 'echo $$ >&0; unset PWD; exec "$@" </dev/null'
_KEEP_INPUT = 'unset PWD; exec "$@"'

OnOutput = Callable[[bytes], bool]
"""Takes what a child wrote to standard output, and returns whether to go on reading."""


class Process(asyncio.SubprocessProtocol):
    """Keeps the end of what the child prints."""

    def __init__(self, on_output: OnOutput | None, log_bytes: int) -> None:
        self._log_bytes = log_bytes
        self._on_output = on_output
        self.exited, self.status = asyncio.Event(), 0
        """The exit status is negative for a signal."""
        self.first_byte = b""
        self._drained = asyncio.Event()
        self._tail = bytearray()
        self._printed = 0

    @property
    def pid(self) -> int:
        return self._transport.get_pid()

    @property
    def log(self) -> str:
        text = self._tail[-self._log_bytes :].decode(errors="replace").replace("\0", "")
        if self._printed <= self._log_bytes:
            return text
        dropped = self._printed - self._log_bytes
        return f"[the first {dropped:,} bytes of output were dropped]\n{text}"

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.SubprocessTransport)
        self._transport = transport

    def write(self, data: bytes) -> None:
        """To its input, which no bytes close. It never waits."""
        pipe = self._transport.get_pipe_transport(0)
        if isinstance(pipe, asyncio.WriteTransport) and not pipe.is_closing():
            if data:
                pipe.write(data)
            else:
                pipe.close()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        pipe = cast(asyncio.ReadTransport, self._transport.get_pipe_transport(fd))
        if self._on_output and fd == 1:
            if not self._on_output(data):
                pipe.pause_reading()
            return
        self.first_byte = self.first_byte or data[:1]
        self._printed += len(data)
        self._tail += data
        if len(self._tail) > 2 * self._log_bytes:
            del self._tail[: -self._log_bytes]
        if self._printed > _FULL_SPEED_BYTES:
            # Reading slowly makes a bot that prints without end wait, and not the referee.
            pipe.pause_reading()
            asyncio.get_running_loop().call_later(_THROTTLE_S, pipe.resume_reading)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 2 or not self._on_output:
            self._drained.set()

    def process_exited(self) -> None:
        self.status = self._transport.get_returncode() or 0
        self.exited.set()

    def kill(self) -> None:
        # Some systems refuse to signal a group that holds only zombies.
        with suppress(ProcessLookupError, PermissionError):
            if _POSIX:
                os.killpg(self.pid, signal.SIGKILL)
            else:
                self._transport.kill()

    async def stop(self, marker: str, since: float) -> None:
        self.kill()
        try:
            if marker:
                await finish_in_thread(_kill_marked, marker, since)
            await self.exited.wait()
            await wait_at_most(self._drained, _DRAIN_S)
        finally:
            self._transport.close()


@asynccontextmanager
async def running(
    command: Sequence[str],
    *,
    cwd: Path | None,
    env: Mapping[str, str],
    marker: str = "",
    stdout: IO[bytes] | None = None,
    on_output: OnOutput | None = None,
    pass_fds: Sequence[int] = (),
    log_bytes: int = LOG_BYTES,
) -> AsyncIterator[Process]:
    """Run a command; afterwards kill it with its descendants.

    Descendants that left its process group are known by `marker`, the value of GWHIST_TOKEN that
    they inherited. With `stdout` or `on_output`, only standard error is logged. With `on_output`,
    the child can be written to.
    """
    since = time.time()
    process, script = Process(on_output, log_bytes), _KEEP_INPUT if on_output else _REPORT_PID
    with on_death(_KILL_GROUP) as killer:
        starting = asyncio.create_task(
            asyncio.get_running_loop().subprocess_exec(
                lambda: process,
                *(("/bin/sh", "-c", script, "sh") if killer else ()),
                *command,
                cwd=cwd,
                env=env,
                stdin=subprocess.PIPE if on_output else killer or subprocess.DEVNULL,
                stdout=stdout or subprocess.PIPE,
                stderr=subprocess.PIPE if stdout or on_output else subprocess.STDOUT,
                pass_fds=pass_fds,
                start_new_session=_POSIX,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        )
        try:
            # Cancelled half-way, asyncio kills the child alone and waits for its descendants.
            await asyncio.shield(starting)
            if killer and on_output:  # Until now, the end of its input would have stopped it.
                killer.write(b"%d\n" % process.pid)
            yield process
        finally:
            while not starting.done():
                with suppress(asyncio.CancelledError):  # One is being raised already.
                    await asyncio.wait([starting])
            starting.result()
            await process.stop(marker, since)


def _kill_marked(marker: str, since: float) -> None:
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            # Start times are only as exact as the boot time, which is in whole seconds.
            if (
                process.create_time() > since - 2
                and process.environ().get("GWHIST_TOKEN") == marker
            ):
                process.kill()


def describe_exit(status: int) -> str:
    if status in _SHELL_STATUSES:
        return f"exited with status {status} ({_SHELL_STATUSES[status]})"
    if status >= 0:
        return f"exited with status {status}"
    return f"was killed by signal {-status} ({signal.strsignal(-status)})"
