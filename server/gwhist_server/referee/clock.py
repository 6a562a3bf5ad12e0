"""A bot's bank of time, and waiting without charging it for the referee's own delays."""

import asyncio
import time
from typing import Any

from gwhist_server.model.format import Format

_SLICE_S = 0.1


class Clock:
    def __init__(self, format: Format, grace_s: float) -> None:
        self.bank = self._start = format.bank_s
        self._allowance_s = format.move_ms / 1000
        self._grace_s = grace_s

    def budget(self, turns: int) -> float:
        """The most that a batch may take."""
        return self.bank + turns * self._allowance_s + self._grace_s

    def charge(self, turns: int, elapsed: float) -> None:
        self.bank = min(self._start, self.budget(turns) - elapsed)


async def wait_fairly(future: asyncio.Future[Any], limit_s: float) -> float | None:
    """The seconds to charge for the wait, or None if the limit ran out first.

    Waiting in slices means that a stall of this process, however long, costs a bot one slice at
    most. In the last slice, the time for which this process was itself busy is left out, because
    the answer may have been waiting all along.
    """
    charged = 0.0
    while charged < limit_s:
        length = min(_SLICE_S, limit_s - charged)
        began, busy_before = time.perf_counter(), time.process_time()
        await asyncio.wait([future], timeout=length)
        elapsed = time.perf_counter() - began
        if future.done():
            busy = time.process_time() - busy_before
            return charged + min(length, max(0.0, elapsed - busy))
        charged += min(elapsed, 1.1 * length)
    return None
