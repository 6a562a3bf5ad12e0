"""Waits for a bot without charging it for delays that are not its own."""

import asyncio
import random
import time
from contextlib import suppress
from typing import Protocol

MAX_SLOWDOWN = 20
"""However busy the machine, a wait ends after this many times its limit."""
_SLICE_S = 0.1


class Meter(Protocol):
    """Knows how a process on this machine has fared."""

    refunded_s: float

    async def restart(self) -> None: ...

    async def cpu_s(self) -> float: ...

    async def refund(
        self, waited_s: float, *, is_answered: bool, is_last_chance: bool
    ) -> float: ...


async def wait_at_most(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


async def wait_fairly(
    done: asyncio.Event, limit_s: float, meter: Meter | None = None
) -> float | None:
    """The seconds to charge for the wait, or None if the limit ran out first.

    Waiting in slices means that a stall of this process, however long, costs a bot one slice at
    most. In the last slice, the time for which this process was itself busy is left out, because
    the answer may have been waiting all along. The meter may refund earlier waits too, so the
    result can be below zero.
    """
    charged = waited = 0.0
    while charged < limit_s and waited < MAX_SLOWDOWN * limit_s:
        # At random, so that a bot cannot know when the meter looks.
        length = min(random.uniform(0.2, 1) * _SLICE_S, limit_s - charged)
        began, busy_before = time.perf_counter(), time.process_time()
        await wait_at_most(done, length)
        spent = time.perf_counter() - began
        if is_done := done.is_set():
            spent = min(length, max(0.0, spent - (time.process_time() - busy_before)))
        else:
            spent = min(spent, 1.1 * length)
        charged, waited = charged + spent, waited + spent
        if meter:
            is_last = charged >= limit_s
            charged -= await meter.refund(spent, is_answered=is_done, is_last_chance=is_last)
        if is_done:
            return charged
    return None
