"""A bot's process and its private way to the referee, for the length of one match."""

import asyncio
import os
import re
import secrets
import signal
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace

import grpc
import psutil

from gwhist.v1.referee_pb2 import Hello
from gwhist_server.concurrency.waiting import wait_at_most
from gwhist_server.hosting.bot_process import RUN_PYTHON_BOT, bot_launch
from gwhist_server.hosting.build import Build
from gwhist_server.hosting.cleanup import scratch_folder
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.launch import CannotRun, Launched, Priority, launch
from gwhist_server.hosting.remedies import remedy_for
from gwhist_server.hosting.sandbox import BOT_FOLDER
from gwhist_server.model.errors import Unauthenticated
from gwhist_server.model.record import FaultKind
from gwhist_server.model.version import Version
from gwhist_server.referee.lines import LineAdapter
from gwhist_server.referee.link import Forfeit, Link
from gwhist_server.referee.player import Entry
from gwhist_server.referee.service import SERVER_OPTIONS, add_referee

_LAST_HOOK_S = 5.0
_LAST_WORDS_S = 1.0
_MAX_STREAMS = 100
_MAX_SOCKET_FOLDER = 70
_OPTIONS = [*SERVER_OPTIONS, ("grpc.max_allowed_incoming_connections", 8)]


class HostedBot:
    def __init__(self, version: Version, build: Build | None, host: Host) -> None:
        """A built-in has no build."""
        link = Link(version.name)
        self.entry = Entry(version.name, link, host.limits.startup_s, is_launched_later=True)
        self._version, self._build, self._host = version, build, host
        self._token = secrets.token_urlsafe()
        self._streams = 0
        self._launched: Launched | None = None
        self._lines = LineAdapter(link) if build and build.manifest.speaks_lines else None
        self._is_over = self._has_ended = False
        """The match is over; the process ended before that."""

    @property
    def output(self) -> str:
        if self._launched:
            return self.for_its_author(self._launched.process.log)
        return self._build.log if self._build else ""

    def for_its_author(self, text: str) -> str:
        """Without the token, and with files named as the author knows them."""
        text = text.replace(self._token, "[token]")
        if self._build:
            text = text.replace(f"{self._build.folder}{os.sep}", "")
        if (name := self._version.file_name) and not self._version.origin:
            text = re.sub(rf'(?:{BOT_FOLDER}/|(?<=[ ("]))bot\.py\b', lambda _: name, text)
        return text

    def explained(self, kind: str, detail: str) -> str:
        """A fault's detail, with its remedy if one is known."""
        is_silent = kind in (FaultKind.TIMEOUT, FaultKind.NO_SHOW) and not self._has_ended
        if self._lines and self._launched and is_silent and self._lines.is_answer_due:
            remedy = self._lines.remedy_for_silence
        elif self._launched:
            limits = self._host.limits if self._host.confines(self._version) else None
            remedy = remedy_for(self.output + detail if self._has_ended else detail, limits)
        else:
            remedy = ""
        if kind == FaultKind.TIMEOUT:
            where = re.findall(r"\nStopped in (hand \d+, trick \d+)", self.output)[-1:]
            where = [self._lines.turn_due] if self._lines else where
            detail = ": ".join(filter(None, (*where, detail)))
        return ". ".join(filter(None, (self.for_its_author(detail), remedy)))

    async def let_finish(self) -> None:
        """After MatchEnd, give the process a moment to run its hook and leave."""
        was_online, self._is_over = self.entry.link.online, True
        self.entry.link.say_goodbye("the match is over")
        if self._launched and was_online:
            await wait_at_most(self._launched.process.exited, _LAST_HOOK_S)

    async def ask_where(self) -> None:
        """After a timeout. A bot on the SDK then prints its turn and its stack, and ends."""
        self._is_over = True
        if self._launched and not (self._build and self._build.manifest.command):
            await asyncio.to_thread(_interrupt, self._launched.process.pid)
            await wait_at_most(self._launched.process.exited, _LAST_WORDS_S)

    async def _admit(self, token: str, _hello: Hello) -> Link:
        self._streams += 1
        if self._streams > _MAX_STREAMS:
            detail = f"it opened more than {_MAX_STREAMS} streams"
            self.entry.link.fail(Forfeit(FaultKind.PROTOCOL, detail))
        if not secrets.compare_digest(token.encode(), self._token.encode()):
            raise Unauthenticated("send the metadata 'authorization: Bearer ' + GWHIST_TOKEN")
        return self.entry.link

    async def _report_ending(self, launched: Launched) -> None:
        detail = f"its process {await launched.ending()}"
        if self._lines and not launched.process.status:
            detail += " before its input ended: keep reading lines until it does"
        self._has_ended = not self._is_over
        self.entry.link.fail(Forfeit(FaultKind.CRASH, detail))

    @asynccontextmanager
    async def running(self, priority: Priority) -> AsyncIterator[None]:
        """A bot that cannot be built or started fails to show."""
        async with AsyncExitStack() as stack:
            try:
                if self._build and self._build.problem:
                    raise CannotRun(self._build.problem)
                await self._launch(stack, priority)
            except CannotRun as error:
                self.entry.link.fail(Forfeit(FaultKind.NO_SHOW, str(error)))
            yield

    async def _launch(self, stack: AsyncExitStack, priority: Priority) -> None:
        link, lines = self.entry.link, self._lines
        address = "" if lines else await self._serve(stack)
        spec = bot_launch(self._version, self._build, self._host, priority, address, self._token)
        spec = replace(spec, on_output=lines.receive) if lines else spec
        launched = self._launched = await stack.enter_async_context(launch(spec))
        link.meter = launched.meter
        stack.callback(asyncio.create_task(self._report_ending(launched)).cancel)
        if lines:
            lines.write = launched.process.write
            link.connect(lines.tell)
            stack.callback(link.hang_up)

    async def _serve(self, stack: AsyncExitStack) -> str:
        """A server for each bot, so that neither can use up the other's connections."""
        server = grpc.aio.server(options=_OPTIONS)
        add_referee(server, self._admit)
        address = _listen(server, stack, on_a_socket=self._host.confines(self._version))
        await server.start()
        stack.push_async_callback(server.stop, None)
        return address


def _interrupt(pid: int) -> None:
    with suppress(psutil.Error, OSError):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            if process.cmdline()[1:4] == list(RUN_PYTHON_BOT[1:]):  # Not the sandbox around it.
                process.send_signal(getattr(signal, "CTRL_BREAK_EVENT", None) or signal.SIGUSR2)
                return


def _listen(server: grpc.aio.Server, stack: AsyncExitStack, *, on_a_socket: bool) -> str:
    if not on_a_socket:
        return f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    # A socket's path ends at 107 bytes.
    fits = len(os.fsencode(tempfile.gettempdir())) <= _MAX_SOCKET_FOLDER
    folder = stack.enter_context(scratch_folder(None if fits else "/tmp"))
    server.add_insecure_port(f"unix:{folder}/referee")
    (folder / "referee").chmod(0o666)
    return f"unix:{folder}/referee"
