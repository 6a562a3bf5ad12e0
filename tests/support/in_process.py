"""Spares a test the processes that it is not about: workers, and built-ins outside the sandbox."""

import asyncio
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from importlib import import_module
from unittest import mock

from gwhist._internal.driver import Driver
from gwhist._internal.loader import find_bot_class
from gwhist._internal.stream import Responder
from gwhist_bots import BUILT_INS
from gwhist_server.execution import local_pool, match_runner
from gwhist_server.execution.hosted_bot import HostedBot
from gwhist_server.referee.in_process import InProcessStream


class _Worker:
    def __init__(self, function):
        pass

    async def call(self, function, *arguments):
        if function is match_runner.run_in_worker:
            return await match_runner.run_match(*arguments)
        return function(*arguments)

    async def stop(self):
        pass


class _BuiltIn(HostedBot):
    @asynccontextmanager
    async def running(self, priority):
        module = import_module(BUILT_INS[self.entry.name.lower()])
        responder = Responder(partial(Driver, find_bot_class(module, "")))

        def receive(message):
            if request := responder.respond(message):
                stream.send(request)

        carrying = asyncio.create_task(self.entry.link.carry(stream := InProcessStream(receive)))
        try:
            yield
        finally:
            carrying.cancel()


def _hosted_bot(version, build, host):
    return (HostedBot if build or version.sandboxed else _BuiltIn)(version, build, host)


@contextmanager
def matches_in_process():
    with (
        mock.patch.object(local_pool, "Child", _Worker),
        mock.patch.object(match_runner, "HostedBot", _hosted_bot),
    ):
        yield
