"""The matches that a tournament has left."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator

from sqlalchemy import Connection

from gwhist_server.model.record import Fault, FaultKind, MatchKind, Record
from gwhist_server.store import matches, tournaments
from gwhist_server.store.tournaments import Contestant, State, Tournament
from gwhist_server.tournament.booking import Booking, Openings, Source
from gwhist_server.tournament.pairings import Fixture, round_robin

_TICK_S = 0.2
_MAX_TICK_S = 2.0
"""A longer gap means that the arena was paused, which is not held against anyone."""


class RoundRobin(Source):
    def __init__(self, db: Connection, tournament: Tournament, jobs: int | None, wait_s: float):
        self.id = tournament.id
        self._tournament = tournament
        self._jobs = jobs or tournament.jobs or tournament.matches_total
        self._wait_s = wait_s
        self._field = tournaments.field_of(db, tournament.id)
        self._ids = [contestant.version.id for contestant in self._field]
        self._hosted: deque[Fixture] = deque()
        self._at_home: deque[tuple[Booking, Fixture]] = deque()
        """Those that failed on the cluster."""
        # Matches with a remote bot, under each such bot, so that a busy or absent one's are
        # never looked through. The inner dicts are ordered sets.
        self._remote: defaultdict[int, dict[Fixture, None]] = defaultdict(dict)
        self._retries: dict[Fixture, Booking] = {}
        self._running: dict[Booking, Fixture] = {}
        self._away_s: defaultdict[int, float] = defaultdict(float)
        self._began = self._ticked = time.monotonic()
        self._played = self._left = 0
        self._stopped = False
        self.awaited: list[str] = []
        """The absent bots, once there is nothing to do but wait for them."""
        played = matches.fixtures_played(db, tournament.id)
        for fixture in round_robin(len(self._field), tournament.cycles):
            pair = frozenset((self._ids[fixture.first], self._ids[fixture.second]))
            if (fixture.cycle, pair) not in played:
                self._enqueue(fixture)
                self._left += 1

    @property
    def is_over(self) -> bool:
        return self._stopped or not self._left

    @property
    def queued(self) -> int:
        return self._left - len(self._running)

    @property
    def wants_worker(self) -> bool:
        """Nothing is in play, though matches between hosted bots remain."""
        return bool(self._hosted) and not self._running

    @property
    def seconds_left(self) -> float | None:
        if not self._played:
            return None
        return (time.monotonic() - self._began) / self._played * self._left

    def take(self, openings: Openings) -> Booking | None:
        self._count_absence(openings)
        if self._stopped or len(self._running) >= self._jobs:
            return None
        # Remote bots first: they may not stay.
        for fixture in self._playable_remote(openings):
            return self._book(fixture)
        if self._at_home and openings.worker:
            booking, fixture = self._at_home.popleft()
            self._running[booking] = fixture
            return booking
        if self._hosted:
            can_start = openings.has_worker_for(self._pair(self._hosted[0]))
            return self._book(self._hosted[0]) if can_start else None
        if not (self._running or self._at_home):
            for fixture, no_shows in self._walkovers(openings):
                return self._book(fixture, no_shows)
        return None

    def put_back(self, booking: Booking) -> None:
        fixture = self._running.pop(booking)
        if booking.stays_home:
            self._at_home.append((booking, fixture))
        else:
            self._retries[fixture] = booking
            self._enqueue(fixture)

    def save(self, db: Connection, booking: Booking, record: Record) -> int | None:
        # A commit can succeed though its connection is lost, and another arena may have stood in.
        if match_id := matches.of_fixture(db, self.id, booking.cycle, booking.version_ids):
            return match_id
        # Another process may have cancelled it.
        if tournaments.state_of(db, self.id) != State.UNFINISHED:
            return None
        match_id = matches.add(
            db, record, booking.version_ids, booking.kind, self.id, booking.cycle
        )
        tournaments.count_match(db, self._tournament)
        return match_id

    def finished(self, booking: Booking, record: Record, match_id: int | None) -> None:
        del self._running[booking]
        self._left -= 1
        self._stopped |= match_id is None
        if not booking.no_shows:
            self._played += 1
            for version_id in booking.remote_ids:
                self._away_s[version_id] = 0

    def _pair(self, fixture: Fixture) -> tuple[Contestant, Contestant]:
        return self._field[fixture.first], self._field[fixture.second]

    def _remote_ids(self, fixture: Fixture) -> list[int]:
        return [self._ids[n] for n in (fixture.first, fixture.second) if self._field[n].is_remote]

    def _enqueue(self, fixture: Fixture) -> None:
        remote_ids = self._remote_ids(fixture)
        for version_id in remote_ids:
            self._remote[version_id][fixture] = None
        if not remote_ids:
            self._hosted.append(fixture)

    def _playable_remote(self, openings: Openings) -> Iterator[Fixture]:
        free = self._remote.keys() & openings.free
        # Whoever has most left goes first, so that all finish at about the same time.
        for version_id in sorted(free, key=lambda one: -len(self._remote[one])):
            for fixture in self._remote[version_id]:
                other = fixture.second if self._ids[fixture.first] == version_id else fixture.first
                if self._ids[other] in free or (
                    openings.worker and not self._field[other].is_remote
                ):
                    yield fixture

    def _count_absence(self, openings: Openings) -> None:
        """Only finishing a match resets the count, so dropping in and out holds up nobody."""
        elapsed = time.monotonic() - self._ticked
        if elapsed >= _TICK_S:
            self._ticked += elapsed
            away = self._remote.keys() - openings.online
            for version_id in away:
                self._away_s[version_id] += min(elapsed, _MAX_TICK_S)
            holding_up = set() if self._running or self._hosted else away
            self.awaited = [one.version.name for one in self._field if one.version.id in holding_up]

    def _walkovers(self, openings: Openings) -> Iterator[tuple[Fixture, tuple[Fault, ...]]]:
        away = self._remote.keys() - openings.online
        overdue = {version_id for version_id in away if self._away_s[version_id] >= self._wait_s}
        detail = f"its version in this tournament was not connected after {self._wait_s:g} s"
        for version_id in overdue:
            for fixture in self._remote[version_id]:
                pair = self._ids[fixture.first], self._ids[fixture.second]
                if away.intersection(pair) <= overdue:
                    sides = [side for side in (0, 1) if pair[side] in away]
                    yield fixture, tuple(Fault(side, FaultKind.NO_SHOW, detail) for side in sides)

    def _book(self, fixture: Fixture, no_shows: tuple[Fault, ...] = ()) -> Booking:
        remote_ids = self._remote_ids(fixture)
        for version_id in remote_ids:
            del self._remote[version_id][fixture]
            if not self._remote[version_id]:
                del self._remote[version_id]
        if not remote_ids:
            self._hosted.popleft()
        pair = self._pair(fixture)
        seed = self._tournament.seed
        if seed is not None:
            # By names, not positions: a pair's deals stay the same when the field changes.
            names = sorted(contestant.version.name.lower() for contestant in pair)
            seed = f"{seed} {names[0]} {names[1]} {fixture.cycle}"
        booking = self._retries.pop(fixture, None) or Booking(
            pair, self._tournament.format, MatchKind.TOURNAMENT, seed, fixture.cycle
        )
        booking.no_shows = no_shows
        self._running[booking] = fixture
        return booking
