import asyncio
import shutil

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
        async def borrow():
            async with cache.lend(BOT, Host()) as loan:
                await cache.evict({"abc"})
                loan.check_intact()

        await asyncio.gather(borrow(), borrow(), borrow())
        (tmp_path / "cache/waste-1").mkdir()
        cache.sweep()
        await borrow()
        await cache.evict({"abc"})

    assert with_cache(tmp_path, work) == 1 and not list(tmp_path.glob("cache/*"))


def test_a_loan_knows_when_its_files_have_gone_even_if_they_are_back(tmp_path):
    async def work(cache):
        async with cache.lend(BOT, Host()) as first:
            shutil.rmtree(tmp_path / "cache")
            async with cache.lend(BOT, Host()) as second:
                with pytest.raises(Outage, match="removed"):
                    first.check_intact()
                (second.build.folder / "bot.py").unlink()
                with pytest.raises(RuntimeError, match="was removed"):
                    second.check_intact()
        async with cache.lend(BOT, Host()) as third:
            third.check_intact()

    assert with_cache(tmp_path, work) == 3


@pytest.mark.parametrize("status", [0, 1])
def test_a_build_during_which_the_cache_is_removed_is_not_the_bots_failure(tmp_path, status):
    async def work(cache):
        with pytest.raises(Outage, match="removed"):
            async with cache.lend(BOT, Host()):
                pass

    script = f"rm -r {tmp_path}/cache; exit {status}"
    assert with_cache(tmp_path, work, **{"bot.toml": f'build = ["sh", "-c", "{script}"]'}) == 1
