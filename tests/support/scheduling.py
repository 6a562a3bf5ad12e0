"""A scheduler on fakes, and an event loop on which time passes only when all tasks wait."""

import asyncio
import selectors
from collections import Counter
from contextlib import asynccontextmanager
from itertools import count

from gwhist_server.concurrency.tasks import cancel_and_wait
from gwhist_server.model.format import Format
from gwhist_server.model.match import Match, Result
from gwhist_server.model.record import Hand, Outcome, Record
from gwhist_server.model.tournament import Tournament
from gwhist_server.model.version import Source, Version
from gwhist_server.pairing.round_robin import RoundRobin
from gwhist_server.pairing.tally import Tally
from gwhist_server.scheduling.attempts import RemoteLimits
from gwhist_server.scheduling.scheduler import Scheduler

MATCH_S, WAIT_S = 10, 120


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._now = 0.0
        selector = selectors.SelectSelector()
        selector.select = self._skip
        super().__init__(selector)

    def _skip(self, timeout):
        assert timeout is not None and self._now < 20_000, "it would wait for ever"
        self._now += timeout
        return []

    def time(self):
        return self._now

    def run_in_executor(self, executor, function, *arguments):
        async def at_once():
            return function(*arguments)

        return self.create_task(at_once())


def in_virtual_time(coroutine):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(coroutine)


def now():
    return asyncio.get_running_loop().time()


def bot(number, source=Source.SUBMITTED, team=""):
    return Version(f"bot{number}", source, id=number, bot_id=number, team=team)


def remote(number):
    return bot(number, Source.REMOTE)


def result_of(number, match, record):
    numbers = record.points, record.hands_won, record.rated_wins
    where = {"round": match.round, "tournament_id": match.tournament_id, "kind": match.kind}
    return Result(number, match.version_ids, record.outcome, *numbers, record.faults, **where)


class FakeExecutor:
    """The bot with the lower id wins. `during` may wait longer, or raise."""

    def __init__(self, slots):
        self.slots, self.in_play, self.started, self._keys = slots, [], [], count()

    async def during(self, match, remote):
        pass

    def can_start(self, match):
        busy = sum(len(one.remote_ids) < 2 for one in self.in_play)
        return len(match.remote_ids) == 2 or busy < self.slots

    async def play(self, match, remote=None):
        assert self.can_start(match)
        assert not any(set(match.remote_ids) & set(one.remote_ids) for one in self.in_play)
        self.in_play.append(match)
        self.started.append((now(), match))
        try:
            await self.during(match, remote)
            await asyncio.sleep(MATCH_S)
        finally:
            self.in_play.remove(match)
        winner = match.version_ids.index(min(match.version_ids))
        return Record(match.format, Outcome.PLAYED, b"%d" % next(self._keys), [Hand(b"", winner)])


class FakeStore:
    """`before` and `after` a write may raise.

    Unlike the real one, it stores a fixture again once the scheduler has been told of its result,
    so that a scheduler which plays one twice is caught.
    """

    def __init__(self):
        self.results, self.finished, self.withdrawn, self._unconfirmed = [], set(), set(), {}

    async def before(self, record):
        pass

    async def after(self, record):
        pass

    async def save(self, match, record):
        await self.before(record)
        fixture = match.tournament_id, match.round, match.version_ids
        if fixture not in self._unconfirmed:
            self._unconfirmed[fixture] = len(self.results) + 1
            self.results.append(result_of(self._unconfirmed[fixture], match, record))
        await self.after(record)
        return self._unconfirmed.pop(fixture)

    async def tally(self, tournament_id):
        await self.before(None)
        (tally := Tally()).add(self.of(tournament_id))
        self._unconfirmed = {k: n for k, n in self._unconfirmed.items() if k[0] != tournament_id}
        return tally

    async def finish(self, tournament_id):
        await self.before(None)
        self.finished.add(tournament_id)

    async def is_entered(self, version_id):
        return version_id not in self.withdrawn

    async def check(self):
        await self.before(None)

    def of(self, tournament_id):
        return [one for one in self.results if one.tournament_id == tournament_id]

    def outcomes(self):
        return Counter(one.outcome for one in self.results)


class World:
    def __init__(self, slots=1):
        self.executor, self.store = FakeExecutor(slots), FakeStore()

    @asynccontextmanager
    async def running(self):
        """Each time is a new start of the arena, on the same store."""
        limits = RemoteLimits(WAIT_S, startup_s=60, grace_s=0)
        self.scheduler = Scheduler(now, self.executor, self.store, limits)
        self.task = asyncio.create_task(self.scheduler.run())
        try:
            yield self
        finally:
            await cancel_and_wait([self.task])

    def begin(self, number, field, pairing=None, *, jobs=None, cycles=1):
        pairing = pairing or RoundRobin(cycles=cycles)
        total = pairing.expected_matches(len(field))
        tournament = Tournament(Format(), "", len(field), total, jobs=jobs, id=number)
        self.scheduler.add(tournament, field, pairing)

    def practise(self, *pair):
        return self.scheduler.practise(Match(pair, Format()))

    def connect(self, version):
        """Returns its link, whose `hang_up` disconnects it."""
        link = self.scheduler.lobby.link_for(version, None)
        link.connect(lambda _: None)
        return link

    async def until(self, condition):
        while not condition():
            if self.task.done():
                self.task.result()
            await asyncio.sleep(0.5)

    async def finish(self, *numbers):
        await self.until(lambda: set(numbers) <= self.store.finished)
