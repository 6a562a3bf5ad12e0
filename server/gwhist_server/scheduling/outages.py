"""Pauses play while the machine or the database fails, and holds results until it is back."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from gwhist_server.model.errors import DatabaseDamaged, Outage, outage_in
from gwhist_server.model.text import one_line
from gwhist_server.scheduling.queue import Clock

RETRY_S = 1.0
STALL_S = 10.0
_SHOWN_FOR_S = 5.0
_MAX_WAITING = 200
"""Workers that outrun the database wait for it, rather than fill the memory with results."""

_Result = TypeVar("_Result")

log = logging.getLogger(__name__)


class Outages:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._one_call = asyncio.Lock()  # Or a burst of results would take every thread.
        self._waiting = 0
        self._failing: dict[object, Outage] = {}
        """By the call to the store that keeps failing."""
        self._reported: Outage | None = None
        self._reported_at = -_SHOWN_FOR_S

    @property
    def is_paused(self) -> bool:
        is_recent = self._clock() < self._reported_at + RETRY_S
        return bool(self._failing) or is_recent or self._waiting >= _MAX_WAITING

    @property
    def current(self) -> Outage | None:
        """Safe from any thread."""
        recent = self._reported if self._clock() < self._reported_at + _SHOWN_FOR_S else None
        return next(iter(self._failing.copy().values()), recent)

    def report(self, outage: Outage) -> None:
        """A match could not be set up. Only trying again shows whether that has passed."""
        self._log(outage)
        self._reported, self._reported_at = outage, self._clock()

    async def retry(self, call: Callable[[], Awaitable[_Result]]) -> _Result:
        """Repeats a call to the store for as long as it meets an outage. Other errors pass."""
        key = object()
        self._waiting += 1
        try:
            while True:
                try:
                    result = await self._call(key, call)
                except Exception as error:
                    if not (outage := outage_in(error)):
                        raise
                    self._fail(key, outage)
                    await asyncio.sleep(RETRY_S)
                else:
                    if self._failing.keys() == {key}:
                        log.warning("Results can be stored again, so play goes on.")
                    return result
        finally:
            self._waiting -= 1
            self._failing.pop(key, None)

    async def _call(self, key: object, call: Callable[[], Awaitable[_Result]]) -> _Result:
        stalled = Outage("the database does not answer", f"a call has taken {STALL_S:g} s")
        async with self._one_call:
            alarm = asyncio.get_running_loop().call_later(STALL_S, self._fail, key, stalled)
            try:
                return await call()
            finally:
                alarm.cancel()

    def _fail(self, key: object, outage: Outage) -> None:
        self._log(outage)
        self._failing[key] = outage

    def _log(self, outage: Outage) -> None:
        if self.current is None:
            losses = "" if isinstance(outage, DatabaseDamaged) else " with nothing lost,"
            log.error("Paused,%s because %s", losses, one_line(outage.in_full, 500))
