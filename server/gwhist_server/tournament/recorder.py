"""Stores results, holding on to them for as long as the disk or the database fails."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from gwhist_server.errors import Outage, outage_in
from gwhist_server.model.record import Record
from gwhist_server.store.database import Database
from gwhist_server.text import one_line
from gwhist_server.tournament.booking import Booking, Source

RETRY_S = 1.0
_CHECK_EVERY_S = 2.0
_SETBACK_LASTS_S = 5.0
_STALL_S = 10.0
_MAX_UNSAVED = 200
"""Workers that outrun the database wait for it, rather than fill the memory with results."""

_Result = TypeVar("_Result")

log = logging.getLogger(__name__)


@dataclass
class Counts:
    """What has been stored since the arena started."""

    matches: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By kind and outcome."""
    faults: Counter[str] = field(default_factory=Counter)
    hands: int = 0


class Recorder:
    def __init__(self, database: Database) -> None:
        self.counts = Counts()
        self._database = database
        self._saving = asyncio.Lock()  # Or a burst of results would take every thread.
        self._failing: dict[Booking | None, Outage] = {}
        """By the result that cannot be stored; None is the regular check."""
        self._unsaved = 0
        self._setback: Outage | None = None
        self._setback_until = 0.0

    @property
    def can_store(self) -> bool:
        """While it cannot, no match starts."""
        return not self._failing and self._unsaved < _MAX_UNSAVED

    @property
    def outage(self) -> Outage | None:
        """Safe from any thread."""
        setback = self._setback if time.monotonic() < self._setback_until else None
        return next(iter(self._failing.copy().values()), setback)

    def note_setback(self, outage: Outage) -> None:
        """A match could not be set up. Only trying again shows whether that has passed."""
        self._announce(outage)
        self._setback, self._setback_until = outage, time.monotonic() + _SETBACK_LASTS_S

    async def save(self, source: Source, booking: Booking, record: Record) -> int | None:
        def write() -> int | None:
            with self._database.write() as db:
                return source.save(db, booking, record)

        match_id = await self._persist(booking, write)
        if match_id is not None:
            self.counts.matches[booking.kind, record.outcome] += 1
            self.counts.faults.update(fault.kind for fault in record.faults)
            self.counts.hands += len(record.hands)
        return match_id

    async def keep_checking(self) -> None:
        """Until cancelled. It notices a lost database while no result is waiting."""
        while True:
            await asyncio.sleep(_CHECK_EVERY_S)
            await self._persist(None, self._database.check)

    async def _persist(self, key: Booking | None, write: Callable[[], _Result]) -> _Result:
        self._unsaved += 1
        try:
            while True:
                try:
                    result = await self._in_turn(key, write)
                except Exception as error:
                    outage = outage_in(error) or Outage("results cannot be stored", repr(error))
                    self._fail(key, outage)
                    await asyncio.sleep(RETRY_S)
                else:
                    if self._failing.keys() == {key}:
                        log.warning("Results can be stored again, so play goes on.")
                    return result
        finally:
            self._unsaved -= 1
            self._failing.pop(key, None)

    async def _in_turn(self, key: Booking | None, write: Callable[[], _Result]) -> _Result:
        stalled = Outage("the database does not answer", self._database.label)
        async with self._saving:
            alarm = asyncio.get_running_loop().call_later(_STALL_S, self._fail, key, stalled)
            try:
                return await asyncio.to_thread(write)
            finally:
                alarm.cancel()

    def _fail(self, key: Booking | None, outage: Outage) -> None:
        self._announce(outage)
        self._failing[key] = outage

    def _announce(self, outage: Outage) -> None:
        if self.outage is None:
            log.error("Paused, with nothing lost, because %s", one_line(outage.in_full, 500))
