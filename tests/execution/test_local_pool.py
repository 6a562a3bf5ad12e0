"""The machine's trouble, and a remote bot that is slow to start, with real workers."""

import asyncio
import shutil
import tempfile
from pathlib import Path

import pytest

from gwhist.v1.referee_pb2 import PlayRequest, Ready
from gwhist_server.execution import local_pool
from gwhist_server.execution.executor import RemoteSides
from gwhist_server.execution.local_pool import LocalPool
from gwhist_server.hosting.cache import BundleCache
from gwhist_server.hosting.host import Host
from gwhist_server.model.errors import Outage
from gwhist_server.model.format import Format
from gwhist_server.model.match import Match
from gwhist_server.model.version import Source, Version
from gwhist_server.referee.link import Link
from gwhist_server.referee.player import Entry
from support.arena import FIRST_LEGAL, zipped
from support.system import need_sandbox
from support.wire import answer

RANDOM = Version("random", Source.BUILT_IN)
CONFINED = Version("random", Source.BUILT_IN, sandboxed=True)


def match_of(version):
    return Match((version, RANDOM), Format(hands=1))


def with_pool(tmp_path, work, source=""):
    async def run():
        cache = BundleCache(tmp_path / "cache", lambda _: [zipped({"bot.py": source})])
        pool = LocalPool(1, Host(), cache)
        try:
            await work(pool)
        finally:
            await pool.close()

    asyncio.run(run())


def test_a_removed_temporary_folder_is_made_again_and_an_unusable_one_is_an_outage(monkeypatch):
    need_sandbox()

    async def work(pool):
        for spoil in (lambda: None, lambda: shutil.rmtree(scratch)):
            spoil()
            assert not (await pool.play(match_of(CONFINED))).faults
        scratch.rmdir()
        scratch.touch()
        with pytest.raises(Outage, match="cannot start bots"):
            await pool.play(match_of(CONFINED))

    with tempfile.TemporaryDirectory() as short:  # A long path is not used for sockets.
        (scratch := Path(short, "t")).mkdir()
        monkeypatch.setenv("TMPDIR", str(scratch))
        with_pool(Path(short), work)


def test_a_bot_whose_files_are_removed_as_it_starts_is_not_blamed(tmp_path):
    async def work(pool):
        with pytest.raises(Outage, match="cache was removed"):
            await pool.play(match := match_of(Version("mine", Source.PATH, "abc")))
        assert not (await pool.play(match)).faults

    once = f"""import os, shutil
if not os.path.exists({str(tmp_path)!r} + "/done"):
    open({str(tmp_path)!r} + "/done", "w")
    shutil.rmtree({str(tmp_path)!r} + "/cache")
open(__file__)
"""
    with_pool(tmp_path, work, once + FIRST_LEGAL)


def test_a_remote_bot_that_is_not_ready_gives_up_the_worker_and_gets_it_back(tmp_path, monkeypatch):
    monkeypatch.setattr(local_pool, "_HOLD_SLOT_S", 0.01)

    async def work(pool):
        link, starts, stalls = Link("far"), [], asyncio.Queue()

        def receive(message):
            if message.HasField("match_start"):
                starts.append(message.match_start)
            elif message.HasField("batch"):
                assert not pool.can_start(match_of(RANDOM))
                link.receive(answer(message.batch))

        link.connect(receive)
        remote = RemoteSides({0: Entry("far", link)}, stalls.put_nowait)
        slow = asyncio.create_task(pool.play(match_of(Version("far", Source.REMOTE)), remote))
        assert await stalls.get() is True
        assert not (await pool.play(match_of(RANDOM))).faults and not slow.done()
        link.receive(PlayRequest(ready=Ready(key_hash=starts[0].key_hash)))
        record = await slow
        assert (len(record.hands), record.faults, stalls.get_nowait()) == (1, [], False)
        assert pool.can_start(match_of(RANDOM))

    with_pool(tmp_path, work)
