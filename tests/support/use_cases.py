"""An arena whose use cases are called as functions, with no gRPC, sandbox or other process."""

import inspect
import io
import logging
import re
import time
from contextlib import ExitStack, asynccontextmanager
from functools import partial
from unittest import mock

from google.protobuf.message_factory import GetMessageClass

from gwhist_server.arena.folder import DataFolder
from gwhist_server.arena.rating_process import RatingProcess, rate_here
from gwhist_server.arena.settings import load_settings
from gwhist_server.arena.startup import open_arena
from gwhist_server.arena.submissions import resume_submissions
from gwhist_server.rpc.arena_service import use_case_for
from gwhist_server.rpc.client import SERVICE
from gwhist_server.rpc.private import on_a_thread
from support.arena import FIRST_LEGAL, zipped
from support.processes import captured_log

_METHODS = {re.sub("(?<=.)(?=[A-Z])", "_", m.name).lower(): m for m in SERVICE.methods}


class UseCases:
    """`use_cases.add_teams(names=["a"])` calls as the organiser, or else with the token `by`."""

    def __init__(self, workplace, settings=""):
        self.workplace, self.data = workplace, workplace.path / "gwhist-data"
        self._settings = workplace.write("gwhist-data/settings.toml", settings)
        self.start()

    def start(self):
        @asynccontextmanager
        async def opened():
            folder, file = DataFolder(self.data), self._settings
            options = {"is_private": False, "no_sandbox": True, "settings_file": file}
            async with open_arena(folder, load_settings(file), **options) as arena:
                await resume_submissions(arena)
                yield arena

        with ExitStack() as stack:
            stack.enter_context(self.workplace.entered())
            stack.enter_context(captured_log(log := io.StringIO(), logging.INFO))
            stack.enter_context(mock.patch.object(RatingProcess, "rate", staticmethod(rate_here)))
            self.arena = stack.enter_context(on_a_thread(opened))
            self.printed, self._running = log.getvalue, stack.pop_all()
        self.workplace.servers.append(self)

    def stop(self):
        self.workplace.servers.remove(self)
        self._running.close()
        assert "Traceback" not in self.printed(), self.printed()

    def __getattr__(self, name):
        return partial(self._call, _METHODS[name])

    def _call(self, method, /, by=None, **fields):
        """A stream of answers is merged into one."""
        caller = self.arena.identify(self.arena.local_token if by is None else by, time.time())
        request = GetMessageClass(method.input_type)(**fields)
        request = _stream_of(request) if method.client_streaming else request
        result = use_case_for(method.name)(self.arena, caller, request)
        if inspect.isasyncgen(result):
            result = _collected(result)
        if inspect.iscoroutine(result):
            result = self.arena.tasks.run_from_thread(result)
        if not method.server_streaming:
            return result
        whole = GetMessageClass(method.output_type)()
        for page in result:
            whole.MergeFrom(page)
        return whole

    def team(self, name):
        """Returns its token."""
        return self.add_teams(names=[name]).teams[0].token

    def submit(self, token, name, code=FIRST_LEGAL, **fields):
        return self.submit_bot(by=token, name=name, chunk=zipped({"bot.py": code}), **fields)

    def by_path(self, name, code=FIRST_LEGAL):
        return {"name": name, "bundle": self.upload_bundle(chunk=zipped({"bot.py": code})).bundle}

    def begin(self, *bots, hands=4, **fields):
        choices = [{"name": bot} if isinstance(bot, str) else bot for bot in bots]
        return self.start_tournament(bots=choices, format={"hands": hands}, **fields).tournament.id

    def finish(self, tournament_id):
        self.watch_tournament(id=tournament_id)
        return self.get_tournament(id=tournament_id)

    def play(self, *bots, **fields):
        return self.finish(self.begin(*bots, **fields))

    def rated(self):
        return sorted(row.name for row in self.get_ratings().ratings)


async def _stream_of(request):
    yield request


async def _collected(pages):
    return [page async for page in pages]
