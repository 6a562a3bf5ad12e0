"""The ladder's choices, against simulated results and the real ratings."""

import asyncio
import random
from collections import Counter, defaultdict
from dataclasses import replace

from gwhist_server.model.format import Format
from gwhist_server.model.record import Fault, Outcome, Record, unplayed
from gwhist_server.rating.model import Skill
from gwhist_server.rating.solve import rate
from gwhist_server.scheduling.ladder_queue import LadderQueue
from gwhist_server.scheduling.queue import Capacity
from support.scheduling import MATCH_S, FakeExecutor, FakeStore, World, bot, remote

ONE_WORKER = Capacity(FakeExecutor(1), set(), set())


class Simulation:
    def __init__(self, skills):
        self.skills, self.ladder, self.rng = skills, LadderQueue(FakeStore()), random.Random(1)
        self.wins, self.meetings = Counter(), defaultdict(Counter)
        self.earlier = []

    async def play_until_it_rests(self):
        played = []
        while True:
            field = [bot(n) for n in range(len(self.skills))]
            self.ladder.update(
                Format(), field, rate(self.wins), self.meetings, field + self.earlier
            )
            if not (pending := await self.ladder.take(ONE_WORKER)):
                return played
            a, b = pending.match.version_ids
            played.append((a, b))
            absent = [
                Fault(side, "no_show", "")
                for side, n in enumerate((a, b))
                if self.skills[n] is None
            ]
            record = unplayed(Format(), absent) if absent else Record(Format(), Outcome.PLAYED)
            self.ladder.finished(pending, record, len(played))
            if not absent:
                chance = Skill(self.skills[a], 0).chance_against(Skill(self.skills[b], 0))
                self.wins.update(
                    (a, b) if self.rng.random() < chance else (b, a) for _ in range(100)
                )
                self.meetings[a][b] = self.meetings[b][a] = self.meetings[a][b] + 1
            assert len(played) < 500


async def test_it_favours_close_pairs_and_new_versions_starves_nobody_and_rests():
    hopeless, never_starts = -30, None
    simulation = Simulation([*range(10, 34, 2), hopeless, never_starts])
    played = await simulation.play_until_it_rests()
    counts = Counter(bot for pair in played for bot in pair)
    assert len(rate(simulation.wins)) == 1 and min(counts[n] for n in range(13)) >= 5
    assert max(counts[12], counts[13]) <= len(played) / 4
    gaps = [abs(a - b) for a, b in played if max(a, b) < 12]
    assert sum(gaps) / len(gaps) < 13 / 3, "the mean gap of pairs drawn at random"

    simulation.skills.append(21)
    later = await simulation.play_until_it_rests()
    assert len(later) >= 5 and all(14 in pair for pair in later[:5])


async def test_bots_that_never_start_do_not_use_up_an_honest_bots_matches():
    simulation = Simulation([25, *[None] * 12])
    await simulation.play_until_it_rests()
    simulation.skills.append(25)
    assert any(0 in pair for pair in await simulation.play_until_it_rests()) and simulation.wins


async def test_one_teams_stream_of_new_versions_starves_no_other():
    ladder, pairs = LadderQueue(FakeStore()), []
    for number in range(10, 20):
        field = [bot(number, team="busy"), bot(-number, team="busy"), bot(1), bot(2)]
        ladder.update(Format(), field, [], {})
        pairs.append((await ladder.take(ONE_WORKER)).match.version_ids)
    assert all(sum(n in pair for pair in pairs) >= 3 for n in (1, 2))


async def test_it_waits_for_tournaments_and_then_leaves_out_bots_withdrawn_meanwhile():
    async with World().running() as world:
        field = [bot(n) for n in range(1, 5)]
        world.begin(1, field)
        world.scheduler.ladder.update(Format(), field, [], {})
        await asyncio.sleep(MATCH_S)
        world.store.withdrawn |= {1, 2}
        await world.until(lambda: len(world.store.results) >= 9)
    assert [one.kind for one in world.store.results] == ["tournament"] * 6 + ["ladder"] * 3
    assert {n for one in world.store.results[6:] for n in one.version_ids} == {3, 4}


async def test_remote_bots_take_part_while_they_are_connected_and_need_no_worker():
    async with World(slots=0).running() as world:
        field = [bot(1), remote(2), remote(3), remote(4)]
        world.connect(field[1]), world.connect(field[2])
        world.scheduler.ladder.update(Format(), field, [], {})
        await world.until(lambda: len(world.store.results) >= 2)
    assert sorted(one.version_ids for one in world.store.results) == [(2, 3), (3, 2)]


async def test_it_never_pairs_two_bots_of_one_team():
    ladder, pairs = LadderQueue(FakeStore()), []
    field = [bot(1, team="a"), bot(2, team="a"), bot(3, team="b")]
    for entrants in (field[:2], *[field] * 10):
        ladder.update(Format(), entrants, [], defaultdict(Counter))
        pending = await ladder.take(ONE_WORKER)
        assert bool(pending) == (len(entrants) == 3)
        if pending:
            pairs.append({*pending.match.version_ids})
            ladder.finished(pending, Record(Format(), Outcome.PLAYED), len(pairs))
    assert {1, 2} not in pairs and {1, 3} in pairs and {2, 3} in pairs


async def test_the_luckiest_of_many_versions_plays_on_and_nobody_ranks_low_for_want_of_hands():
    simulation = Simulation([25, 25.4, 24, 26, 23, 27])
    before = len(await simulation.play_until_it_rests())
    simulation.earlier = [replace(bot(0), id=-n) for n in range(1, 5)]
    later = await simulation.play_until_it_rests()
    assert sum(0 in pair for pair in later) > before / 2
    (skills,) = rate(simulation.wins)
    assert skills[0].sigma < 0.3 / 2
    assert sorted(skills, key=lambda n: skills[n].rating) == sorted(
        skills, key=lambda n: skills[n].mu
    )
