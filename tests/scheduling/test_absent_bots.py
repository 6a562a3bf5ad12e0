import asyncio

import pytest

from gwhist_server.model.errors import Outage
from gwhist_server.referee.link import Postponed
from support.scheduling import MATCH_S, WAIT_S, World, bot, now, remote


async def test_others_play_first_and_walkovers_wait():
    async with World().running() as world:
        world.begin(1, [bot(1), bot(2), remote(3), remote(4)])
        await asyncio.sleep(WAIT_S - 1)
        assert world.store.outcomes() == {"played": 1}
        assert world.scheduler.playing(1).awaited == ["bot3", "bot4"]
        await world.finish(1)
        assert now() < WAIT_S + 2
    assert world.store.outcomes() == {"played": 1, "walkover": 4, "no_result": 1}
    for result in (one for one in world.store.results if one.outcome == "walkover"):
        assert result.version_ids[result.points.index(1)] in (1, 2)


async def test_a_bot_that_comes_in_time_loses_nothing():
    async with World().running() as world:
        world.begin(1, [bot(1), bot(2), far := remote(3)])
        await asyncio.sleep(WAIT_S - 1)
        world.connect(far)
        await world.finish(1)
    assert world.store.outcomes() == {"played": 3}


async def test_finishing_a_match_gives_a_bot_its_whole_wait_again():
    async with World().running() as world:
        world.begin(1, [bot(1), far := remote(2)], cycles=2)
        await asyncio.sleep(WAIT_S - 10)
        link = world.connect(far)
        await asyncio.sleep(1)
        link.hang_up()
        await world.finish(1)
        assert now() == pytest.approx(2 * WAIT_S - 10 + MATCH_S, abs=2)
    assert world.store.outcomes() == {"played": 1, "walkover": 1}


async def test_an_outage_is_not_counted_as_absence():
    async def fail(record):
        if 1 < now() < 5 * WAIT_S:
            raise Outage("the database cannot be used", "")

    async with World().running() as world:
        world.store.before = fail
        world.begin(1, [bot(1), far := remote(2)])
        await asyncio.sleep(5.5 * WAIT_S)
        world.connect(far)
        await world.finish(1)
    assert world.store.outcomes() == {"played": 1}


async def test_a_match_is_postponed_three_times_at_most():
    allowed = []

    async def drop_before_ready(match, sides):
        (entry,) = sides.entries.values()
        allowed.append(entry.may_postpone)
        if entry.may_postpone:
            raise Postponed

    async with World().running() as world:
        world.executor.during = drop_before_ready
        world.connect(far := remote(2))
        world.begin(1, [bot(1), far])
        await world.finish(1)
    assert allowed == [True, True, True, False] and world.scheduler.counts.retries == 0


async def test_remote_bots_play_each_other_without_a_worker():
    async with World(slots=0).running() as world:
        field = [remote(n) for n in range(1, 5)]
        for version in field:
            world.connect(version)
        world.begin(1, field)
        await world.finish(1)
        assert now() == pytest.approx(3 * MATCH_S, abs=2)
