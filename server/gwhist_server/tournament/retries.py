"""What becomes of a match when an attempt at it fails through no fault of its bots."""

import asyncio
import logging

from gwhist_server.hosting.host import Host
from gwhist_server.hosting.sandbox import sandbox_problem
from gwhist_server.model.record import Outcome, Record
from gwhist_server.text import one_line
from gwhist_server.tournament.booking import Booking
from gwhist_server.tournament.cluster.member import DidNotStart, WorkerFailed, WorkerLost
from gwhist_server.tournament.recorder import RETRY_S

MAX_FAILURES = 3
MAX_WORKERS_LOST = 10
"""Workers come and go, but one match that kills each of them must not do so for ever."""

log = logging.getLogger(__name__)


async def after_failure(booking: Booking, error: Exception, host: Host) -> Record | None:
    """None if the match is to be tried again."""
    if isinstance(error, WorkerLost):
        booking.workers_lost += 1
        if booking.workers_lost < MAX_WORKERS_LOST:
            return None
    reason = one_line(str(error) or type(error).__name__)
    names = [contestant.version.name for contestant in booking.contestants]
    # The worker may lack what a bot needs. Trials are played here, so this machine does not.
    if isinstance(error, WorkerFailed) and await _can_play_here(booking, host):
        log.warning("%s against %s will be played on the arena's machine: %s", *names, reason)
        booking.stays_home = True
        return None
    if isinstance(error, DidNotStart):
        return error.record
    booking.failures += 1
    log.warning("The arena could not play %s against %s: %s", *names, reason)
    if booking.failures >= MAX_FAILURES:
        return Record(booking.format, Outcome.NOT_PLAYED, note=reason)
    # With the worker in hand, so that a brief shortage cannot use up every match's tries.
    await asyncio.sleep(booking.failures * RETRY_S)
    return None


async def _can_play_here(booking: Booking, host: Host) -> bool:
    needs_sandbox = booking.needs_sandbox and not host.no_sandbox
    problem = await asyncio.to_thread(sandbox_problem)
    return not (needs_sandbox and problem)
