"""How often something may happen."""

import time

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from gwhist_server.model.errors import OverLimit
from gwhist_server.model.times import duration


class RateLimit:
    """The key None has no limit."""

    def __init__(self, who: str, amount: int, what: str, period: str) -> None:
        self._rule = f"{who} may make {amount:,} {what} per {period}"
        self._limit = parse(f"{amount} per {period}")
        # The library's moving window never forgets a key.
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def left(self, key: int | str | None) -> int:
        return self._limiter.get_window_stats(self._limit, str(key)).remaining

    def spend(self, key: int | str | None) -> None:
        if key is not None and not self._limiter.hit(self._limit, str(key)):
            wait_s = self._limiter.get_window_stats(self._limit, str(key)).reset_time - time.time()
            raise OverLimit(self._rule, f"try again in {duration(wait_s)}")
