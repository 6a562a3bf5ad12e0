"""Spares a test the processes that it is not about.

Those are workers, built-ins outside the sandbox, and the stand-in bot that plays its first card.
"""

import asyncio
import re
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from importlib import import_module
from unittest import mock

from gwhist import Bot
from gwhist._internal.driver import Driver
from gwhist._internal.loader import find_bot_class
from gwhist._internal.stream import Responder
from gwhist_bots import BUILT_INS
from gwhist_server.execution import local_pool, match_runner
from gwhist_server.execution.hosted_bot import HostedBot

# FIRST_LEGAL and Workplace.bot's default, with comments at most.
_STAND_IN = re.compile(
    rb"(#.*+|\s)*(import os, sys, time\s+)?from gwhist import Bot(, Card)?(#.*+|\s)+"
    rb"class \w+\(Bot\):\s+def play\(self, obs\):\s+return obs\.legal\[0\](#.*+|\s)*"
)


class _FirstLegal(Bot):
    def play(self, obs):
        return obs.legal[0]


class _Worker:
    def __init__(self, function):
        pass

    async def call(self, function, *arguments):
        if function is match_runner.run_in_worker:
            return await match_runner.run_match(*arguments)
        return function(*arguments)

    async def stop(self):
        pass


class _InProcess(HostedBot):
    def __init__(self, bot_class, *arguments):
        super().__init__(*arguments)
        self._bot_class = bot_class

    @asynccontextmanager
    async def running(self, priority):
        responder = Responder(partial(Driver, self._bot_class))

        def receive(message):
            if request := responder.respond(message):
                self.entry.link.receive(request)

        self.entry.link.connect(partial(asyncio.get_running_loop().call_soon, receive))
        try:
            yield
        finally:
            self.entry.link.hang_up()


def _is_stand_in(build):
    if build.problem or not build.folder.is_dir():
        return False
    files = list(build.folder.iterdir())
    return [file.name for file in files] == ["bot.py"] and _STAND_IN.fullmatch(
        files[0].read_bytes()
    )


def _hosted_bot(version, build, host):
    if build and _is_stand_in(build):
        return _InProcess(_FirstLegal, version, build, host)
    if build or version.sandboxed:
        return HostedBot(version, build, host)
    module = import_module(BUILT_INS[version.name.lower()])
    return _InProcess(find_bot_class(module, ""), version, build, host)


@contextmanager
def matches_in_process():
    with (
        mock.patch.object(local_pool, "Child", _Worker),
        mock.patch.object(match_runner, "HostedBot", _hosted_bot),
    ):
        yield
