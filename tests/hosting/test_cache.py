import asyncio
import shutil
import sys
import tempfile
import threading
import time

import pytest

from gwhist_server.hosting.cache import BundleCache
from gwhist_server.hosting.host import Host
from gwhist_server.model.errors import Outage
from gwhist_server.model.version import Source, Version
from support.arena import FIRST_LEGAL, zipped

BOT = Version("mine", Source.PATH, "abc")


def with_cache(tmp_path, work, **files):
    """Returns how often the bundle was read."""
    reads = []

    def read(digest):
        reads.append(digest)
        yield zipped({"bot.py": FIRST_LEGAL} | files)

    asyncio.run(work(BundleCache(tmp_path / "cache", read)))
    return len(reads)


def test_a_build_is_made_once_and_stays_while_anyone_has_it(tmp_path):
    async def work(cache):
        async def use():
            async with cache.acquire(BOT, Host()) as lease:
                await cache.evict({"abc"})
                await lease.check_intact()

        await asyncio.gather(use(), use(), use())
        (tmp_path / "cache/waste-1").mkdir()
        await cache.sweep()
        await use()
        await cache.evict({"abc"})

    assert with_cache(tmp_path, work) == 1 and not list(tmp_path.glob("cache/*"))


def test_a_lease_knows_when_its_files_have_gone_even_if_they_are_back(tmp_path):
    async def work(cache):
        async with cache.acquire(BOT, Host()) as first:
            shutil.rmtree(tmp_path / "cache")
            async with cache.acquire(BOT, Host()) as second:
                with pytest.raises(Outage, match="removed"):
                    await first.check_intact()
                (second.build.folder / "bot.py").unlink()
                with pytest.raises(RuntimeError, match="was removed"):
                    await second.check_intact()
        async with cache.acquire(BOT, Host()) as third:
            await third.check_intact()

    assert with_cache(tmp_path, work) == 3


@pytest.mark.parametrize("status", [0, 1])
def test_a_build_during_which_the_cache_is_removed_is_not_the_bots_failure(tmp_path, status):
    async def work(cache):
        with pytest.raises(Outage, match="removed"):
            async with cache.acquire(BOT, Host()):
                pass

    script = f"rm -r {tmp_path}/cache; exit {status}"
    assert with_cache(tmp_path, work, **{"bot.toml": f'build = ["sh", "-c", "{script}"]'}) == 1


@pytest.mark.parametrize("marker", ['{"python_file": "bot.py"}', '{"python_', "[]", ""])
def test_an_old_or_unreadable_marker_means_building_again(tmp_path, marker):
    async def work(cache):
        for _ in range(2):
            async with cache.acquire(BOT, Host()) as lease:
                await lease.check_intact()
            (tmp_path / "cache/abc-trusted.ready").write_text(marker)

    assert with_cache(tmp_path, work) == 2


def test_a_lease_that_begins_during_an_eviction_gets_a_new_build(tmp_path, monkeypatch):
    make_folder = tempfile.mkdtemp
    monkeypatch.setattr(tempfile, "mkdtemp", lambda **kw: time.sleep(0.2) or make_folder(**kw))

    async def work(cache):
        async with cache.acquire(BOT, Host()):
            pass
        eviction = asyncio.create_task(cache.evict({"abc"}))
        await asyncio.sleep(0.05)
        async with cache.acquire(BOT, Host()) as lease:
            await eviction
            await lease.check_intact()

    assert with_cache(tmp_path, work) == 2


def test_no_file_is_touched_on_the_loop(tmp_path):
    threads = set()

    def note(event, arguments):
        if event.startswith(("open", "os.", "shutil.")) and f"{tmp_path}/cache" in str(arguments):
            threads.add(threading.current_thread())

    async def work(cache):
        for _ in range(2):
            async with cache.acquire(BOT, Host()) as lease:
                await lease.check_intact()
        await cache.sweep()
        await cache.evict({"abc"})

    sys.addaudithook(note)
    with_cache(tmp_path, work)
    assert threads and threading.current_thread() not in threads
