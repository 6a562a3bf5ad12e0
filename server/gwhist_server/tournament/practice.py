"""Practice matches. They go first, but get at most half of the time while rated ones wait."""

import asyncio
import time

from gwhist_server.errors import ArenaError
from gwhist_server.model.record import Record
from gwhist_server.tournament.booking import Booking, Openings, Source


class Practice(Source):
    def __init__(self, workers: int) -> None:
        self.must_share = False
        self.workers = workers
        self._waiting: list[Booking] = []
        self._results: dict[Booking, asyncio.Future[int]] = {}
        self._began: dict[Booking, float] = {}
        self._resting_until = 0.0
        self._bot_rests_until: dict[int, float] = {}

    @property
    def queued(self) -> int:
        return len(self._waiting)

    def add(self, booking: Booking) -> asyncio.Future[int]:
        """The future gives the match's id."""
        self._waiting.append(booking)
        result = self._results[booking] = asyncio.get_running_loop().create_future()
        return result

    def take(self, openings: Openings) -> Booking | None:
        for booking in self._waiting.copy():
            for version in (one.version for one in booking.contestants if one.is_remote):
                if version.id not in openings.online and booking in self._waiting:
                    self._waiting.remove(booking)
                    away = ArenaError(f"{version.name} is a remote bot, and is not connected")
                    self._results.pop(booking).set_exception(away)
        has_its_share = len(self._began) >= max(1, self.workers // 2)
        if self.must_share and (has_its_share or time.monotonic() < self._resting_until):
            return None
        for booking in filter(openings.suit, self._waiting):
            rests = (self._bot_rests_until.get(one, 0) for one in booking.remote_ids)
            if self.must_share and time.monotonic() < max(rests, default=0):
                continue
            self._waiting.remove(booking)
            self._began[booking] = time.monotonic()
            return booking
        return None

    def put_back(self, booking: Booking) -> None:
        del self._began[booking]
        self._waiting.append(booking)

    def finished(self, booking: Booking, record: Record, match_id: int | None) -> None:
        assert match_id is not None
        took = time.monotonic() - self._began.pop(booking)
        if self.workers == 1:  # Half of one worker is every other stretch of time.
            self._resting_until = time.monotonic() + took
        # A remote bot plays one match at a time, so it is shared by time too.
        self._bot_rests_until |= dict.fromkeys(booking.remote_ids, time.monotonic() + took)
        self._results.pop(booking).set_result(match_id)
