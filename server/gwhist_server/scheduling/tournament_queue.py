"""The fixtures that a tournament has left, and the remote bots that it waits for."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence, Set

from gwhist_server.model.match import Match, MatchKind
from gwhist_server.model.record import Fault, FaultKind, Record
from gwhist_server.model.tournament import Tournament
from gwhist_server.model.version import Version
from gwhist_server.pairing.base import Pairing
from gwhist_server.pairing.tally import Fixture, Tally
from gwhist_server.scheduling.queue import Capacity, Clock, PendingMatch

_MAX_TICK_S = 2.0
"""A longer gap means that the arena was paused, which is not held against anyone."""


class TournamentQueue:
    def __init__(
        self,
        tournament: Tournament,
        field: Sequence[Version],
        pairing: Pairing,
        clock: Clock,
        wait_s: float,
    ) -> None:
        self.id = tournament.id
        self.is_over = False
        self.is_hidden = tournament.hidden
        self.awaited: list[str] = []
        """The absent bots, once there is nothing to do but wait for them."""
        self._tournament, self._pairing = tournament, pairing
        self._clock, self._wait_s = clock, wait_s
        self._field = {version.id: version for version in field}
        self._benchmark_ids = {version.id for version in pairing.benchmarks_in(field)}
        self._hosted: deque[Fixture] = deque()
        self._retries: list[Fixture] = []
        """Between hosted bots. Each may need a worker that the others do not."""
        # Fixtures with a remote bot, under each such bot, so that a busy or absent one's are
        # never looked through. The inner dicts are ordered sets.
        self._remote: defaultdict[int, dict[Fixture, None]] = defaultdict(dict)
        self._attempted: dict[Fixture, PendingMatch] = {}
        self._running: dict[PendingMatch, Fixture] = {}
        self._away_s: defaultdict[int, float] = defaultdict(float)
        self._began = self._ticked = clock()
        self._unfinished = self._played = 0
        self._done = tournament.matches_done

    @property
    def needs_fixtures(self) -> bool:
        return not self._unfinished and not self.is_over

    @property
    def queued(self) -> int:
        return self._unfinished - len(self._running)

    @property
    def seconds_left(self) -> float | None:
        left = max(self._unfinished, self._tournament.matches_total - self._done)
        return (self._clock() - self._began) / self._played * left if self._played else None

    @property
    def held_up(self) -> Match | None:
        """The next match between hosted bots, if none is in play. Safe from any thread."""
        try:
            return None if self._running else self._match((self._hosted or self._retries)[0])
        except IndexError:
            return None

    async def add_fixtures(self, results: Tally) -> None:
        """Asks the pairing for those that follow from `results`."""
        field = list(self._field.values())
        fixtures = await asyncio.to_thread(self._pairing.next_fixtures, field, results)
        for fixture in dict.fromkeys(fixtures):
            self._enqueue(fixture)
            self._unfinished += 1

    def count_absence(self, online: Set[int]) -> None:
        """Only finishing a match resets the count, so dropping in and out holds up nobody."""
        elapsed = self._clock() - self._ticked
        self._ticked += elapsed
        away = self._remote.keys() - online
        for version_id in away:
            self._away_s[version_id] += min(elapsed, _MAX_TICK_S)
        is_idle = away and not (self._running or self._hosted)
        self.awaited = [v.name for v in self._field.values() if v.id in away] if is_idle else []

    async def take(self, capacity: Capacity) -> PendingMatch | None:
        jobs = self._tournament.jobs
        if self.is_over or (jobs and sum(not p.is_stalled for p in self._running) >= jobs):
            return None
        # Remote bots first: they may not stay.
        for fixture in self._playable_remote(capacity):
            return self._start(fixture)
        for fixture in [self._hosted[0], *self._retries] if self._hosted else self._retries:
            if capacity.allows(self._match(fixture)):
                return self._start(fixture)
        if not (self._running or self._hosted or self._retries):
            for fixture, no_shows in self._walkovers(capacity.online):
                return self._start(fixture, no_shows)
        return None

    def put_back(self, pending: PendingMatch) -> None:
        fixture = self._running.pop(pending)
        self._attempted[fixture] = pending
        self._enqueue(fixture)

    def finished(self, pending: PendingMatch, record: Record, match_id: int | None) -> None:
        del self._running[pending]
        self._unfinished -= 1
        self._done += 1
        self.is_over |= match_id is None
        if not pending.no_shows:
            self._played += 1
            for version_id in pending.match.remote_ids:
                self._away_s[version_id] = 0

    def _match(self, fixture: Fixture) -> Match:
        if pending := self._attempted.get(fixture):
            return pending.match
        pair = self._field[fixture.first], self._field[fixture.second]
        tournament = self._tournament
        seed, side = tournament.seed, None
        if tournament.options.get("shares_deals"):
            side = int(fixture.second in self._benchmark_ids)
            is_hosted = not any(bot.is_remote for bot in pair)  # A remote one could remember them.
            seed = f"{seed} {pair[side].label} {fixture.round}" if is_hosted else None
        elif seed is not None:
            # By names, not positions: a pair's deals stay the same when the field changes.
            seed = " ".join([seed, *sorted(bot.name.lower() for bot in pair), str(fixture.round)])
        return Match(
            *(pair, tournament.format, MatchKind.TOURNAMENT, seed, self.id, fixture.round),
            measures_luck=tournament.luck,
            is_hidden=self.is_hidden,
            benchmark_side=side if tournament.assignment_id else None,
        )

    def _remote_ids(self, fixture: Fixture) -> list[int]:
        return [version_id for version_id in fixture[1:] if self._field[version_id].is_remote]

    def _enqueue(self, fixture: Fixture) -> None:
        for version_id in (remote_ids := self._remote_ids(fixture)):
            self._remote[version_id][fixture] = None
        if not remote_ids:
            (self._retries if fixture in self._attempted else self._hosted).append(fixture)

    def _start(self, fixture: Fixture, no_shows: tuple[Fault, ...] = ()) -> PendingMatch:
        for version_id in (remote_ids := self._remote_ids(fixture)):
            del self._remote[version_id][fixture]
            if not self._remote[version_id]:
                del self._remote[version_id]
        if not remote_ids:
            (self._retries if fixture in self._attempted else self._hosted).remove(fixture)
        pending = self._attempted.pop(fixture, None) or PendingMatch(self._match(fixture))
        pending.no_shows = no_shows
        self._running[pending] = fixture
        return pending

    def _playable_remote(self, capacity: Capacity) -> Iterator[Fixture]:
        free, has_worker = self._remote.keys() & capacity.free, None
        # Whoever has most left goes first, so that all finish at about the same time.
        for version_id in sorted(free, key=lambda n: -len(self._remote[n])):
            for fixture in self._remote[version_id]:
                other = fixture.second if fixture.first == version_id else fixture.first
                is_hosted = not self._field[other].is_remote
                if is_hosted and has_worker is None:  # They all need the same kind of worker.
                    has_worker = capacity.allows(self._match(fixture))
                if has_worker if is_hosted else other in free:
                    yield fixture

    def _walkovers(self, online: Set[int]) -> Iterator[tuple[Fixture, tuple[Fault, ...]]]:
        away = self._remote.keys() - online
        overdue = {version_id for version_id in away if self._away_s[version_id] >= self._wait_s}
        detail = f"its version in this tournament was not connected after {self._wait_s:g} s"
        for version_id in overdue:
            for fixture in self._remote[version_id]:
                if away.intersection(pair := fixture[1:]) <= overdue:
                    sides = [side for side in (0, 1) if pair[side] in away]
                    yield fixture, tuple(Fault(side, FaultKind.NO_SHOW, detail) for side in sides)
