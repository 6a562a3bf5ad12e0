"""Practice matches. They go first, but get at most half of the time while rated ones wait."""

import asyncio
from collections.abc import Callable

from gwhist_server.model.errors import ArenaError
from gwhist_server.model.match import Match
from gwhist_server.model.record import Record
from gwhist_server.scheduling.queue import Capacity, Clock, PendingMatch


class PracticeQueue:
    def __init__(self, clock: Clock, must_share: Callable[[], bool]) -> None:
        self._clock, self._must_share = clock, must_share
        self._waiting: list[PendingMatch] = []
        self._results: dict[PendingMatch, asyncio.Future[int]] = {}
        self._began: dict[PendingMatch, float] = {}
        self._next_start = 0.0
        self._bots_next_start: dict[int, float] = {}

    @property
    def queued(self) -> int:
        return len(self._waiting)

    @property
    def matches(self) -> list[Match]:
        return [pending.match for pending in self._results]

    def add(self, match: Match) -> asyncio.Future[int]:
        """The future gives the match's id."""
        self._waiting.append(pending := PendingMatch(match))
        result = self._results[pending] = asyncio.get_running_loop().create_future()
        return result

    async def take(self, capacity: Capacity) -> PendingMatch | None:
        self._refuse_absent(capacity)
        startable = [pending for pending in self._waiting if capacity.allows(pending.match)]
        if startable and self._must_share():
            startable = [p for p in startable if self._is_its_turn(p, capacity)]
        for pending in startable:
            self._waiting.remove(pending)
            self._began[pending] = self._clock()
            return pending
        return None

    def put_back(self, pending: PendingMatch) -> None:
        self._charge(pending)
        self._waiting.append(pending)

    def finished(self, pending: PendingMatch, record: Record, match_id: int | None) -> None:
        assert match_id is not None
        self._charge(pending)
        if not (result := self._results.pop(pending)).cancelled():
            result.set_result(match_id)

    def _is_its_turn(self, pending: PendingMatch, capacity: Capacity) -> bool:
        slots, in_play = capacity.executor.slots, sum(not p.is_stalled for p in self._began)
        # One worker cannot be halved, nor can a remote bot, so their time is.
        starts = [self._bots_next_start.get(n, 0) for n in pending.match.remote_ids]
        starts.append(self._next_start if slots == 1 else 0)
        return in_play < max(1, slots // 2) and self._clock() >= max(starts)

    def _charge(self, pending: PendingMatch) -> None:
        """Practice waits as long as it just ran, so rated matches get half the time."""
        next_start = 2 * self._clock() - self._began.pop(pending)
        self._bots_next_start |= dict.fromkeys(pending.match.remote_ids, next_start)
        if not pending.is_stalled:
            self._next_start = next_start

    def _refuse_absent(self, capacity: Capacity) -> None:
        for pending in self._waiting.copy():
            versions = pending.match.versions
            if away := [v.name for v in versions if v.is_remote and v.id not in capacity.online]:
                self._waiting.remove(pending)
                if not (result := self._results.pop(pending)).cancelled():
                    problem = f"{away[0]} is a remote bot, and is not connected"
                    result.set_exception(ArenaError(problem))
