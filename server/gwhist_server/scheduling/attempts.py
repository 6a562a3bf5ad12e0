"""One attempt at a match: playing it, storing its result, and what a failure leads to."""

import asyncio
import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from gwhist_server.execution.executor import Executor, MatchFailed, RemoteSides, TryAgain
from gwhist_server.model.errors import Outage
from gwhist_server.model.record import FAULT_WORDS, ONE_HAND_FAULTS, Outcome, Record, unplayed
from gwhist_server.model.text import one_line
from gwhist_server.referee.link import Link, Postponed
from gwhist_server.referee.player import Entry
from gwhist_server.scheduling.outages import RETRY_S, Outages
from gwhist_server.scheduling.queue import PendingMatch
from gwhist_server.scheduling.store import Store

MAX_FAILURES = 3
MAX_POSTPONEMENTS = 3
_CROWDED_S, _CROWDED_SHARE = 3, 0.25

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RemoteLimits:
    """The seconds that a remote bot is given."""

    wait_s: float
    """To connect, in all."""
    startup_s: float
    """To be ready for a match."""
    grace_s: float
    """For the network, with each batch."""


@dataclass
class Counts:
    """Since the arena started. They are public, so hidden matches are left out."""

    matches: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By kind and outcome."""
    faults: Counter[str] = field(default_factory=Counter)
    hands: int = 0
    retries: int = 0


@dataclass(frozen=True)
class Attempts:
    executor: Executor
    store: Store
    outages: Outages
    limits: RemoteLimits
    counts: Counts = field(default_factory=Counts)

    async def play(self, pending: PendingMatch, links: Mapping[int, Link]) -> Record | None:
        """`links` are the remote bots', by side. None if the match is to be tried again."""
        if pending.no_shows:
            return unplayed(pending.match.format, list(pending.no_shows))
        pending.is_stalled = False
        try:
            record = await self.executor.play(pending.match, self._remote_sides(pending, links))
            for fault in record.faults:
                if fault.side == pending.match.benchmark_side and fault.kind not in ONE_HAND_FAULTS:
                    raise MatchFailed(f"the benchmark {FAULT_WORDS[fault.kind]}")
            return record
        except Postponed:
            pending.postponements += 1
        except Outage as outage:
            self.outages.report(outage)
        except TryAgain:
            self.counts.retries += 1
        except Exception as error:
            return await self.fail(pending, error)
        return None

    async def fail(self, pending: PendingMatch, error: Exception) -> Record | None:
        """Counts a failure of the arena. After the last, the match is recorded as not played."""
        self.counts.retries += 1
        pending.failures += 1
        reason = one_line(str(error) or type(error).__name__)
        trace = None if isinstance(error, MatchFailed) else error
        log.warning("The arena could not play %s: %s", pending.match, reason, exc_info=trace)
        if pending.failures >= MAX_FAILURES:
            return Record(pending.match.format, Outcome.NOT_PLAYED, note=reason)
        await asyncio.sleep(pending.failures * RETRY_S)
        return None

    async def save(self, pending: PendingMatch, record: Record) -> int | None:
        """Waits out any outage. An error of another kind is raised if it repeats."""
        match = pending.match
        for tries_left in reversed(range(MAX_FAILURES)):
            try:
                match_id = await self.outages.retry(partial(self.store.save, match, record))
                break
            except Exception:
                if not tries_left:
                    raise
                log.exception("The result of %s could not be stored, and is tried again", match)
                await asyncio.sleep(RETRY_S)
        _warn_if_crowded(match_id, record)
        if match_id is not None and match.is_hidden:
            log.info("Match %s: in a hidden tournament", match_id)
        elif match_id is not None:
            self.counts.matches[match.kind, record.outcome] += 1
            self.counts.faults.update(fault.kind for fault in record.faults)
            self.counts.hands += len(record.hands)
            score = "{}-{}".format(*record.hands_won) if record.hands else record.outcome
            faults = "".join(f"; {match.versions[f.side].name}: {f.kind}" for f in record.faults)
            log.info("Match %s: %s, %s (%s%s)", match_id, match, score, match.kind, faults)
        return match_id

    def _remote_sides(self, pending: PendingMatch, links: Mapping[int, Link]) -> RemoteSides | None:
        times = self.limits.startup_s, self.limits.grace_s
        may_postpone = pending.postponements < MAX_POSTPONEMENTS
        entries = {
            side: Entry(pending.match.versions[side].name, link, *times, may_postpone)
            for side, link in links.items()
        }
        return RemoteSides(entries, partial(setattr, pending, "is_stalled")) if links else None


def _warn_if_crowded(match_id: int | None, record: Record) -> None:
    worst = max(record.timings, key=lambda timing: timing.refunded_s)
    if match_id and worst.refunded_s > max(_CROWDED_S, _CROWDED_SHARE * worst.wall_s):
        log.warning(
            "This machine is too busy for fair play: in match %s a bot waited for a core for %.0f "
            "of its %.0f s. That was not charged, but a bot that watches the time thinks less. "
            "Stop other work, or lower the setting `jobs`.",
            *(match_id, worst.refunded_s, worst.wall_s),
        )
