"""How often, and how much at once, a team may ask. The organiser, team None, has no quota."""

import asyncio
import time
from collections import defaultdict, deque

from gwhist_server.arena.settings import Settings
from gwhist_server.model.errors import OverLimit
from gwhist_server.model.times import duration

TRIALS_AT_ONCE = 4
_CONNECTIONS_A_MINUTE_FOR_EACH_BOT = 30
_REMOTE_VERSIONS_AN_HOUR = 2_000
_JOIN_ATTEMPTS_A_MINUTE = 300
_REFUSALS_KEPT_AN_HOUR = 500
VISITORS = 0
"""Stands for a team's id: those without a token share one quota."""


class RateLimit:
    def __init__(
        self, what: str, limit: int, period: str, period_s: float, who: str = "a team"
    ) -> None:
        self._rule = f"{who} may make {limit:,} {what} {period}"
        self._limit, self._period_s = limit, period_s
        self._times: defaultdict[int, deque[float]] = defaultdict(deque)

    def left(self, team_id: int | None) -> int:
        since, times = time.monotonic() - self._period_s, self._times.get(team_id or -1, deque())
        return self._limit - sum(one >= since for one in times.copy())

    def spend(self, team_id: int | None) -> None:
        if team_id is None:
            return
        times, now = self._times[team_id], time.monotonic()
        while times and times[0] < now - self._period_s:
            times.popleft()
        if len(times) >= self._limit:
            wait = duration(times[0] + self._period_s - now)
            raise OverLimit(f"{self._rule}: try again in {wait}")
        times.append(now)


class Quotas:
    def __init__(self, settings: Settings) -> None:
        self.uploads = RateLimit("uploads", settings.uploads_per_hour, "an hour", 3600)
        connections = _CONNECTIONS_A_MINUTE_FOR_EACH_BOT * settings.bots_per_team
        self.connections = RateLimit("connections", connections, "a minute", 60)
        self.remote_versions = RateLimit(
            "remote versions", _REMOTE_VERSIONS_AN_HOUR, "an hour", 3600
        )
        self.joins = RateLimit("teams", settings.joins_per_hour, "an hour", 3600, "visitors")
        self.join_attempts = RateLimit(
            "attempts", _JOIN_ATTEMPTS_A_MINUTE, "a minute", 60, "visitors"
        )
        self.refusals = RateLimit("refusals", _REFUSALS_KEPT_AN_HOUR, "an hour", 3600)
        """For the history."""
        self.trials = asyncio.Semaphore(TRIALS_AT_ONCE)
        self.submitting: defaultdict[int | None, asyncio.Lock] = defaultdict(asyncio.Lock)
        """A team's submissions take turns, so that one team cannot hold every trial."""
        self.practising: set[int] = set()
