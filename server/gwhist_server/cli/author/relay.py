"""Plays a remote match through a local process, so that a bot in any language gets TLS,
reconnection and a polite Ctrl-C from `gwhist connect`."""

import asyncio
from contextlib import AsyncExitStack

from gwhist.v1.referee_pb2 import Answer, Batch, Failure, MatchEnd, MatchStart, PlayResponse, Ready
from gwhist_server.cli.output.console import print_note
from gwhist_server.execution.hosted_bot import HostedBot
from gwhist_server.hosting.build import Build
from gwhist_server.hosting.cache import BundleCache
from gwhist_server.hosting.host import Host
from gwhist_server.hosting.launch import Priority
from gwhist_server.model.errors import ArenaError
from gwhist_server.model.format import Format
from gwhist_server.model.version import Version
from gwhist_server.referee.link import Forfeit


def build_now(version: Version, cache: BundleCache) -> Build:
    async def build() -> Build:
        async with cache.acquire(version, Host()) as lease:
            return lease.build

    if (built := asyncio.run(build())).problem:
        print_note(built.log.rstrip())
        raise ArenaError(f"{version.name} cannot play: {built.problem}")
    return built


class Relay:
    def __init__(self, version: Version, build: Build, start: MatchStart) -> None:
        self._format, self._grace_s = Format.unpack(start.format), start.grace_s
        self._runner, self._stack = asyncio.Runner(), AsyncExitStack()
        self._bot = HostedBot(version, build, Host())
        self._runner.run(self._stack.enter_async_context(self._bot.running(Priority())))
        self._link = self._bot.entry.link
        try:
            asking = self._link.start_match(start, self._bot.entry.startup_s, may_postpone=False)
            self.ready = self._runner.run(asking)
        except Forfeit as forfeit:
            self.ready = Ready(key_hash=start.key_hash, failure=Failure(summary=self._why(forfeit)))

    def answer(self, batch: Batch) -> Answer:
        # A little longer than the arena waits, so that the arena's clock is the one that counts.
        allowance = len(batch.turns) * self._format.move_ms / 1000
        limit_s = self._format.bank_s + 2 * allowance + self._grace_s + 1
        try:
            answer, _ = self._runner.run(self._link.ask(PlayResponse(batch=batch), limit_s))
        except Forfeit as forfeit:
            self._link.fail(forfeit)
            answer = Answer(batch_failure=Failure(summary=self._why(forfeit), crashed=True))
        answer.batch_id = batch.id
        return answer

    def _why(self, forfeit: Forfeit) -> str:
        return self._bot.explained(forfeit.kind, forfeit.detail)

    def finish(self, end: MatchEnd) -> None:
        with self._runner:
            self._link.end_match(end)
            try:
                self._runner.run(self._bot.let_finish())
            finally:
                self._runner.run(self._stack.aclose())
        if self._bot.output:
            print_note(self._bot.output.rstrip())
