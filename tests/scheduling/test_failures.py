"""Retries and outages. Whatever fails, every fixture counts exactly once."""

import asyncio
import errno
import random
from collections import Counter
from itertools import combinations

import pytest

from gwhist_server.execution.executor import MatchFailed, TryAgain
from gwhist_server.model.errors import DatabaseDamaged, Outage
from gwhist_server.pairing.knockout import Knockout
from gwhist_server.pairing.tally import Tally
from gwhist_server.referee.link import Postponed
from support.scheduling import MATCH_S, World, bot, now, remote

PAIR, TRIO = [bot(1), bot(2)], [bot(1), bot(2), bot(3)]
LOST = Outage("the database cannot be used", "")


def raising(error, times=10**9, *, when=lambda *_: True):
    left = [times]

    async def hook(*arguments):
        if left[0] and when(*arguments):
            left[0] -= 1
            raise error

    return hook


@pytest.mark.parametrize(
    ("error", "times", "outcome", "retries"),
    [
        (MatchFailed("died"), 2, "played", 2),
        (MatchFailed("died"), 3, "not_played", 3),
        (KeyError("a bug"), 3, "not_played", 3),
        (TryAgain(), 50, "played", 50),
        (Outage("the arena cannot start bots", ""), 50, "played", 0),
    ],
)
async def test_only_a_matchs_own_failures_use_up_its_tries(caplog, error, times, outcome, retries):
    async with World().running() as world:
        world.executor.during = raising(error, times)
        world.begin(1, PAIR)
        await world.finish(1)
    assert world.store.outcomes() == {outcome: 1} and world.scheduler.counts.retries == retries
    assert ("Traceback" in caplog.text) == isinstance(error, KeyError)


@pytest.mark.parametrize("error", [LOST, OSError(errno.ENOSPC, "full")])
async def test_results_wait_out_an_outage_and_no_match_starts_meanwhile(caplog, error):
    async with World().running() as world:
        world.store.before = raising(error, when=lambda _: 1 < now() < 500)
        world.begin(1, TRIO)
        await asyncio.sleep(400)
        assert len(world.executor.started) == 1 and world.scheduler.outages.current
        await world.finish(1)
        assert world.scheduler.outages.current is None
    assert len(world.executor.started) == len(world.store.results) == 3
    assert caplog.text.count("Paused, with nothing lost") == 1 and "Traceback" not in caplog.text


async def test_a_database_that_does_not_answer_is_an_outage():
    async with World().running() as world:
        world.store.before = lambda record: asyncio.sleep(100 if record else 0)
        world.begin(1, PAIR)
        await asyncio.sleep(MATCH_S + 11)
        assert "does not answer" in str(world.scheduler.outages.current)
        await world.finish(1)


async def test_damage_is_not_said_to_lose_nothing(caplog):
    async with World().running() as world:
        world.store.before = raising(DatabaseDamaged("gwhist.db is damaged", "malformed"))
        await world.until(lambda: world.scheduler.outages.current)
    assert "gwhist.db is damaged" in caplog.text and "nothing lost" not in caplog.text


@pytest.mark.parametrize(("times", "attempts"), [(2, 3), (3, 4)])
async def test_a_bug_in_saving_is_logged_and_pauses_nothing(caplog, times, attempts):
    async with World().running() as world:
        world.store.before = raising(KeyError("a bug"), times, when=bool)
        world.begin(1, TRIO)
        await world.finish(1)
    assert world.store.outcomes() == {"played": 3} and len(world.executor.started) == attempts
    assert "Traceback" in caplog.text and "Paused" not in caplog.text


async def test_a_result_that_can_never_be_saved_becomes_a_match_not_played():
    async with World().running() as world:
        world.store.before = raising(KeyError("a bug"), when=lambda record: record and record.hands)
        world.begin(1, PAIR)
        await world.finish(1)
    assert world.store.outcomes() == {"not_played": 1}


async def test_the_scheduler_stops_if_nothing_can_be_saved():
    async with World().running() as world:
        world.store.before = raising(KeyError("a bug"), when=bool)
        world.begin(1, PAIR)
        with pytest.raises(KeyError, match="a bug"):
            await world.finish(1)


async def test_a_pairing_that_raises_stops_only_its_own_tournament(caplog):
    class Broken(Knockout):
        def fixtures(self, field, results):
            raise KeyError("a bug")

    async with World().running() as world:
        world.begin(1, PAIR, Broken())
        world.begin(2, PAIR)
        await world.finish(2)
        assert world.store.finished == {2} and not world.scheduler.playing(1)
    assert "Tournament 1 has stopped" in caplog.text and "Traceback" in caplog.text


@pytest.mark.parametrize("seed", range(25))
async def test_every_fixture_counts_once_under_any_order_of_failures(seed):
    rng = random.Random(seed)
    field = [rng.choice([bot, bot, remote])(n) for n in range(1, 9)]
    world, league = World(slots=rng.randint(1, 4)), field[: rng.randint(2, 6)]

    async def disturb_play(match, sides):
        await asyncio.sleep(rng.uniform(0, MATCH_S))
        if rng.random() < 0.3:
            errors = [MatchFailed("died"), TryAgain(), LOST] + [Postponed()] * bool(sides)
            raise rng.choice(errors)

    async def disturb_store(record):
        await asyncio.sleep(rng.choice([0, 0, 0.5]))
        if rng.random() < 0.2:
            raise LOST

    async def disturb_saving(record):
        await disturb_store(record)
        if record and record.hands and rng.random() < 0.2:
            raise KeyError("a bug")

    world.executor.during = disturb_play
    world.store.before, world.store.after = disturb_saving, disturb_store
    while world.store.finished != {1, 2}:
        async with world.running():
            world.begin(1, league, cycles=2, jobs=rng.choice([None, 1, 2]))
            world.begin(2, field, Knockout())
            for _ in range(rng.randint(1, 12)):
                for version in (one for one in field if one.is_remote):
                    link = world.connect(version)
                    await asyncio.sleep(rng.uniform(0, 3))
                    if rng.random() < 0.3:
                        link.hang_up()
                await asyncio.sleep(rng.uniform(0, 2 * MATCH_S))
            assert not world.task.done()
        assert not world.executor.in_play and not world.scheduler.running

    met = Counter((one.round, *sorted(one.version_ids)) for one in world.store.of(1))
    pairs = combinations([version.id for version in league], 2)
    assert met == {(cycle, *pair): 1 for pair in pairs for cycle in range(2)}
    (tally := Tally()).add(world.store.of(2))
    bracket = Knockout().bracket(field, tally)
    assert sum(len(tie.played) for tie in bracket) == len(world.store.of(2)) >= 4
    assert bracket[-1].winner or "not_played" in {one.outcome for one in world.store.of(2)}
    assert not any(tie.next for tie in bracket)
