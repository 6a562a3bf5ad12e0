"""Starts a command from a bundle, in the sandbox or outside it."""

import asyncio
import errno
import os
import secrets
import shutil
import sys
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import psutil

from gwhist_server.concurrency.cpu_meter import CpuMeter
from gwhist_server.concurrency.tasks import finish_in_thread
from gwhist_server.hosting.process import LOG_BYTES, OnOutput, Process, describe_exit, running
from gwhist_server.hosting.sandbox import STARTED, Sandbox
from gwhist_server.model.limits import MB
from gwhist_server.model.text import quoted

IS_WINDOWS = os.name == "nt"
_WINDOWS_NAMES = {"cc": ["gcc", "clang"], "c++": ["g++", "clang++"]}
"""So that one bot.toml serves an author on Windows, and the arena."""
_MEMORY_POLL_S = 0.1
_PYTHON_SETTINGS = {
    "PYTHONUNBUFFERED": "1",  # Or the last lines before a kill would be lost.
    "PYTHONHASHSEED": "0",  # Or a seeded match would not repeat.
    "PYTHONIOENCODING": "utf-8:replace",
    "GRPC_VERBOSITY": "ERROR",
    "GRPC_ENABLE_FORK_SUPPORT": "0",  # Its fork handlers can hang a bot that uses multiprocessing.
}


class SandboxFailure(Exception):
    """The arena's fault, never the bot's."""


class CannotRun(Exception):
    """The command's program is missing, or is none. That is the bundle's fault."""


@dataclass(frozen=True)
class Priority:
    """How a process shares the machine."""

    core: int | None = None
    nice: int = 0

    def prefix(self) -> list[str]:
        words = []
        if self.core is not None and (taskset := shutil.which("taskset")):
            words += [taskset, "--cpu-list", str(self.core)]
        if self.nice and (nice := shutil.which("nice")):
            words += [nice, "-n", str(self.nice)]
        return words

    async def lower_session(self, pid: int) -> None:
        """Linux shares cores between sessions first, where a process's own nice counts nothing."""
        while self.nice:
            try:
                Path(f"/proc/{pid}/autogroup").write_text(str(self.nice))
            except BlockingIOError:  # It takes one such change from users in each 0.1 s.
                await asyncio.sleep(0.1)
                continue
            except OSError:
                pass  # It does not group by session.
            return


BACKGROUND = Priority(nice=10)
"""For builds, trials and the site, which must not take time from bots in rated matches."""


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    cwd: Path | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    priority: Priority = field(default_factory=Priority)
    stdout: IO[bytes] | None = None
    on_output: OnOutput | None = None
    sandbox: Sandbox | None = None
    mounts: Sequence[str] = ()
    largest_file_mb: int | None = None
    log_bytes: int = LOG_BYTES


class Launched:
    def __init__(self, process: Process, spec: Launch) -> None:
        self.process = process
        self.meter = CpuMeter(process.pid, spec.priority.core)
        self._sandboxed = spec.sandbox is not None
        self._limit_exceeded = ""

    async def ending(self) -> str:
        """Wait for the process to end, or pass a limit, and say which: `exited with status 1`."""
        await self.process.exited.wait()
        status = self.process.status
        # Bubblewrap reports a signal as a shell does.
        return self._limit_exceeded or describe_exit(
            128 - status if self._sandboxed and 128 < status < 160 else status
        )

    async def watch_memory(self, limit_mb: int) -> None:
        """A process's own limit misses its children and its shared mappings."""
        with suppress(psutil.NoSuchProcess):
            root = psutil.Process(self.process.pid)
            while True:
                await asyncio.sleep(_MEMORY_POLL_S)
                if await asyncio.to_thread(_exceeds, root, limit_mb * MB):
                    self._limit_exceeded = f"used more than {limit_mb} MB of memory"
                    self.process.kill()
                    return


def _exceeds(root: psutil.Process, limit: int) -> bool:
    family = root.children(recursive=True)
    # Forked children share most pages. PSS counts those once, but is slow to measure.
    return all(sum(_memory(p, use_pss) for p in family) > limit for use_pss in (False, True))


def _memory(process: psutil.Process, use_pss: bool) -> int:
    try:
        return process.memory_full_info().pss if use_pss else process.memory_info().rss
    except psutil.Error:
        return _memory(process, False) if use_pss else 0


@asynccontextmanager
async def launch(spec: Launch) -> AsyncIterator[Launched]:
    async with AsyncExitStack() as stack:
        command, marker = list(spec.command), ""
        inherited: list[int] = []
        if sandbox := spec.sandbox:
            largest = spec.largest_file_mb or sandbox.limits.disk_mb
            confined = sandbox.command(command, spec.mounts, largest_file_mb=largest)
            command, inherited = await finish_in_thread(stack.enter_context, confined)
            env = sandbox.environment()
        else:
            env = _trusted_environment()
            marker = env["GWHIST_TOKEN"] = spec.env.get("GWHIST_TOKEN") or secrets.token_hex()
        search_path = [spec.env.get("PYTHONPATH"), env.get("PYTHONPATH")]
        env |= {**_PYTHON_SETTINGS, **spec.env}
        env["PYTHONPATH"] = os.pathsep.join(filter(None, search_path))
        starting = running(
            spec.priority.prefix() + command,
            cwd=spec.cwd,
            env=env,
            marker=marker,
            stdout=spec.stdout,
            on_output=spec.on_output,
            pass_fds=inherited,
            log_bytes=spec.log_bytes,
        )
        try:
            process = await stack.enter_async_context(starting)
        except OSError as error:
            # Elsewhere a shell comes first, and reports these as an exit status.
            if IS_WINDOWS and error.errno in (errno.ENOEXEC, errno.EACCES):
                raise CannotRun(f"{quoted(command[0])} is not a program on Windows") from None
            raise
        launched = Launched(process, spec)
        stack.callback(asyncio.create_task(spec.priority.lower_session(process.pid)).cancel)
        if sandbox:
            watcher = asyncio.create_task(launched.watch_memory(sandbox.limits.memory_mb))
            stack.callback(watcher.cancel)
        yield launched
        ended_by_itself = process.exited.is_set()
    if sandbox and ended_by_itself and process.first_byte != STARTED:
        raise SandboxFailure(f"the sandbox did not start: {process.log.strip()}")


def _trusted_environment() -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if not name.startswith("GWHIST_")}
    # So that `python` in a bot's own script has the SDK, and no proxy captures the referee's port.
    env["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), env.get("PATH", os.defpath)])
    env["no_grpc_proxy"] = "127.0.0.1"
    return env


def resolve_command(words: Sequence[str], folder: Path, sandbox: Sandbox | None) -> list[str]:
    """A command from bot.toml, as its author means it. Raises CannotRun."""
    program, arguments = words[0], words[1:]
    if program in ("python", "python3", "py"):
        return [sys.executable, *arguments]
    for name in _WINDOWS_NAMES.get(program, [f"{program}.exe"]) if IS_WINDOWS else ():
        if (folder / name).is_file() or shutil.which(name):
            program = name
            break
    if not os.path.isabs(program) and os.path.isfile(folder / program):
        return [f"./{program}" if sandbox else str(folder / program), *arguments]
    path = (sandbox.environment() if sandbox else _trusted_environment())["PATH"]
    # On Windows this also finds `npm.cmd` for `npm`.
    if found := shutil.which(folder / program if os.path.dirname(program) else program, path=path):
        return list(words) if sandbox else [str(found), *arguments]
    if sandbox and os.path.isabs(program):
        return list(words)  # It may be in /bot.
    if os.path.dirname(program) and not os.path.isabs(program):
        remedy = "include that file, or have `build` make it"
    elif sandbox:
        remedy = "the organiser must install it under /usr, or name its folder in sandbox_paths"
    else:
        remedy = "install it, or put its folder on PATH"
    raise CannotRun(f"the program {quoted(program)} was not found: {remedy}")
