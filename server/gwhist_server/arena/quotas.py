"""How often, and how much at once, a team may ask. The organiser, team None, has no quota."""

import asyncio
from collections import defaultdict

from gwhist_server.arena.settings import Settings
from gwhist_server.concurrency.rate_limit import RateLimit

TRIALS_AT_ONCE = 4
CALLS_A_MINUTE = 6_000


class Quotas:
    def __init__(self, settings: Settings) -> None:
        self.calls = RateLimit("a team, or an address,", CALLS_A_MINUTE, "calls", "minute")
        self.uploads = RateLimit("a team", settings.uploads_per_hour, "uploads", "hour")
        self.connections = RateLimit("a team", 30 * settings.bots_per_team, "connections", "minute")
        self.remote_versions = RateLimit("a team", 2_000, "remote versions", "hour")
        self.joins = RateLimit("visitors", settings.joins_per_hour, "teams", "hour")
        self.join_attempts = RateLimit("visitors", 300, "attempts", "minute")
        self.refusals = RateLimit("a team", 500, "refusals", "hour")
        """For the history."""
        self.trials = asyncio.Semaphore(TRIALS_AT_ONCE)
        self.submitting: defaultdict[int | None, asyncio.Lock] = defaultdict(asyncio.Lock)
        """A team's submissions take turns, so that one team cannot hold every trial."""
        self.practising: set[int] = set()
