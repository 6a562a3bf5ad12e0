"""Gets one booked match played: on a worker, or here if a remote bot takes part."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field

from gwhist_server.hosting.host import Host
from gwhist_server.model.program import Program
from gwhist_server.model.record import Record, unplayed
from gwhist_server.referee.link import Link
from gwhist_server.referee.player import Entry
from gwhist_server.store.database import Database
from gwhist_server.store.tournaments import Contestant
from gwhist_server.tournament import cache
from gwhist_server.tournament.booking import Booking
from gwhist_server.tournament.cluster.member import Member
from gwhist_server.tournament.job import Job, play
from gwhist_server.tournament.pool import Worker

MAX_POSTPONEMENTS = 3


@dataclass(frozen=True)
class Conductor:
    database: Database
    host: Host
    grace_s: float
    round_lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def play(
        self, booking: Booking, worker: Worker | Member | None, links: Mapping[int, Link]
    ) -> Record:
        """`links` has each remote bot's, by version id."""
        if booking.no_shows:
            return unplayed(booking.format, list(booking.no_shows))
        first, second = [await self._side(one, booking, links) for one in booking.contestants]
        if isinstance(first, Program) and isinstance(second, Program):
            assert worker is not None
            return await worker.play(Job((first, second), booking.format, self.host, booking.seed))
        assert not isinstance(worker, Member)
        with (worker or Worker()).priorities() as priorities:
            return await play(
                (first, second), booking.format, self.host, priorities, None, self.round_lock
            )

    async def _side(
        self, contestant: Contestant, booking: Booking, links: Mapping[int, Link]
    ) -> Program | Entry:
        if program := contestant.program:
            if not cache.is_fetched(self.host, program):
                await asyncio.to_thread(cache.fetch, self.database, self.host, program)
            return program
        return Entry(
            contestant.version.name,
            links[contestant.version.id],
            self.host.limits.startup_s,
            self.grace_s,
            may_postpone=booking.postponements < MAX_POSTPONEMENTS,
        )
