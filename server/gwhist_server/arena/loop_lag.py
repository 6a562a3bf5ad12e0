"""How late the arena's event loop runs what is due, which remote bots' matches also wait for."""

import asyncio
import math
import time

_EVERY_S = 0.1
_BOUNDS_S = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, math.inf)


class LoopLag:
    def __init__(self) -> None:
        self.at_most = dict.fromkeys(_BOUNDS_S, 0)
        """For each bound, how many samples were no longer."""
        self.total_s = 0.0

    async def measure(self) -> None:
        """Until cancelled."""
        while True:
            due = time.monotonic() + _EVERY_S
            await asyncio.sleep(_EVERY_S)
            lag = max(0.0, time.monotonic() - due)
            self.total_s += lag
            for bound in self.at_most:
                self.at_most[bound] += lag <= bound
