"""A bot's process and a private referee port for it, for the length of one match."""

import asyncio
import os
import secrets
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import grpc

from gwhist.v1.referee_pb2 import Hello
from gwhist_server.errors import Unauthenticated
from gwhist_server.hosting.bot_process import bot_launch
from gwhist_server.hosting.build import Build
from gwhist_server.hosting.cleanup import scratch_folder
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.launch import Launched, Priority, launch
from gwhist_server.model.record import FaultKind
from gwhist_server.model.version import Version
from gwhist_server.referee.link import Forfeit, Link
from gwhist_server.referee.player import Entry
from gwhist_server.referee.service import SERVER_OPTIONS, add_referee

_LAST_HOOK_S = 5.0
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

    @property
    def output(self) -> str:
        if self._launched:
            return self.without_token(self._launched.process.log)
        return self._build.log if self._build else ""

    def without_token(self, text: str) -> str:
        return text.replace(self._token, "[token]")

    async def let_finish(self) -> None:
        """After MatchEnd, give the process a moment to run its hook and leave."""
        was_online = self.entry.link.online
        self.entry.link.say_goodbye("the match is over")
        if self._launched and was_online:
            await asyncio.wait([self._launched.process.exited], timeout=_LAST_HOOK_S)

    async def _admit(self, token: str, _hello: Hello) -> Link:
        self._streams += 1
        if self._streams > _MAX_STREAMS:
            detail = f"it opened more than {_MAX_STREAMS} streams"
            self.entry.link.fail(Forfeit(FaultKind.PROTOCOL, detail))
        if not secrets.compare_digest(token.encode(), self._token.encode()):
            raise Unauthenticated("send the metadata 'authorization: Bearer ' + GWHIST_TOKEN")
        return self.entry.link

    async def _report_ending(self, launched: Launched) -> None:
        self.entry.link.fail(Forfeit(FaultKind.CRASH, f"its process {await launched.ending()}"))

    @asynccontextmanager
    async def running(self, priority: Priority) -> AsyncIterator[None]:
        """A bot that could not be built fails to show."""
        async with AsyncExitStack() as stack:
            if self._build and self._build.problem:
                self.entry.link.fail(Forfeit(FaultKind.NO_SHOW, self._build.problem))
                yield
                return
            # A server for each bot, so that neither can use up the other's connections.
            server = grpc.aio.server(options=_OPTIONS)
            add_referee(server, self._admit)
            address = _listen(server, stack, on_a_socket=self._host.confines(self._version))
            await server.start()
            stack.push_async_callback(server.stop, None)
            spec = bot_launch(
                self._version, self._build, self._host, priority, address, self._token
            )
            self._launched = await stack.enter_async_context(launch(spec))
            stack.callback(asyncio.create_task(self._report_ending(self._launched)).cancel)
            yield


def _listen(server: grpc.aio.Server, stack: AsyncExitStack, *, on_a_socket: bool) -> str:
    if not on_a_socket:
        return f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    # A socket's path ends at 107 bytes.
    fits = len(os.fsencode(tempfile.gettempdir())) <= _MAX_SOCKET_FOLDER
    folder = stack.enter_context(scratch_folder(None if fits else "/tmp"))
    server.add_insecure_port(f"unix:{folder}/referee")
    (folder / "referee").chmod(0o666)
    return f"unix:{folder}/referee"
