"""Who gets the workers and the remote bots, when several want them."""

import asyncio
from collections import Counter

import pytest

from gwhist_server.model.errors import ArenaError
from support.scheduling import MATCH_S, World, bot, now, remote

FIELD = [bot(n) for n in range(1, 5)]


def turns(world):
    """Each start's tournament, or None for practice."""
    return [match.tournament_id for _, match in world.executor.started]


@pytest.mark.parametrize("tournaments", [2, 3])
@pytest.mark.parametrize("practices", [0, 40])
async def test_tournaments_take_equal_turns_on_one_worker(tournaments, practices):
    async with World(slots=1).running() as world:
        for number in range(1, tournaments + 1):
            world.begin(number, FIELD, cycles=10)
        for _ in range(practices):
            world.practise(*FIELD[:2])
        await world.until(lambda: len(turns(world)) >= 40)
    shares = [turns(world).count(number) for number in range(1, tournaments + 1)]
    assert max(shares) - min(shares) <= 1 and sum(shares) >= 20


@pytest.mark.parametrize("slots", [1, 2, 8])
async def test_practice_goes_first_but_gets_only_half(slots):
    async with World(slots).running() as world:
        world.begin(1, FIELD, cycles=100)
        await asyncio.sleep(1)
        for _ in range(200):
            world.practise(*FIELD[:2])
        await asyncio.sleep(20 * MATCH_S)
    assert turns(world)[slots] is None
    assert Counter(turns(world)[slots:]) == {None: 10 * slots, 1: 10 * slots}


async def test_practice_has_every_worker_while_nothing_rated_waits():
    async with World(slots=4).running() as world:
        assert await asyncio.gather(*(world.practise(*FIELD[:2]) for _ in range(8)))
        assert now() == pytest.approx(2 * MATCH_S)


async def test_a_remote_bot_gets_as_long_for_the_tournament_as_its_practice_took():
    async with World(slots=8).running() as world:
        world.connect(far := remote(9))
        world.begin(1, [far, FIELD[0]], cycles=100)
        await asyncio.sleep(1)
        await asyncio.gather(*(world.practise(far, FIELD[1]) for _ in range(3)))
    assert turns(world)[:6] == [1, None, 1, None, 1, None]


async def test_practice_with_an_absent_bot_is_refused():
    async with World().running() as world:
        with pytest.raises(ArenaError, match="bot9 is a remote bot, and is not connected"):
            await world.practise(remote(9), FIELD[0])


async def test_jobs_caps_a_tournament_and_another_has_the_rest():
    async with World(slots=5).running() as world:
        world.begin(1, FIELD, jobs=2)
        world.begin(2, FIELD)
        await asyncio.sleep(1)
        assert Counter(turns(world)) == {1: 2, 2: 3}
        assert (world.scheduler.running, world.scheduler.queued) == (5, 7)


async def test_a_match_that_waits_for_a_remote_bot_does_not_count_against_jobs():
    async def never_ready(match, sides):
        if sides:
            sides.on_stall(True)
            await asyncio.sleep(60)

    async with World(slots=2).running() as world:
        world.executor.during = never_ready
        world.connect(far := remote(9))
        world.begin(1, [far, *FIELD[:3]], jobs=1)
        await asyncio.sleep(40)
    assert len(world.store.results) == 3


async def test_a_dropped_tournament_stops_its_matches_and_no_others():
    async with World(slots=2).running() as world:
        world.begin(1, FIELD)
        world.begin(2, FIELD)
        await asyncio.sleep(1)
        await world.scheduler.drop(1)
        assert {match.tournament_id for match in world.executor.in_play} == {2}
        await world.finish(2)
    assert (len(world.store.of(1)), len(world.store.of(2))) == (0, 6)
