"""Plays matches on this machine.

Hosted bots are refereed in worker processes, each of which can be stopped or killed alone. A match
with a remote bot is refereed in this process, which holds the bot's connection.
"""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import Any

from gwhist_server.execution.cores import default_jobs
from gwhist_server.execution.executor import MatchFailed, RemoteSides
from gwhist_server.execution.match_runner import luck_in_worker, run_in_worker, run_match
from gwhist_server.hosting.build import Build
from gwhist_server.hosting.cache import BundleCache
from gwhist_server.hosting.child import Child, ChildFailed
from gwhist_server.hosting.host import Host
from gwhist_server.model.errors import Outage, outage_in
from gwhist_server.model.format import Format
from gwhist_server.model.match import Match
from gwhist_server.model.record import Record
from gwhist_server.model.version import Source, Version
from gwhist_server.referee.link import Postponed

WORKER = "operator:call"
_HOLD_SLOT_S = 1.0
"""How long a remote bot that is not ready may keep other matches from a worker."""

log = logging.getLogger(__name__)


class LocalPool:
    def __init__(self, slots: int, host: Host, cache: BundleCache) -> None:
        self.slots = slots
        self._host = replace(host, pin_cores=slots <= default_jobs() and not host.nice)
        self._cache = cache
        self._free = asyncio.Semaphore(slots)
        # Not `_free`: a match between remote bots must not wait for a hosted one to end.
        self._measuring = asyncio.Semaphore(slots)
        self._idle: list[Child] = []
        self._round_lock = asyncio.Lock()

    def can_start(self, match: Match) -> bool:
        return len(match.remote_ids) == 2 or not self._free.locked()

    def waiting_for(self, match: Match) -> str:
        return ""

    def worker_states(self) -> Mapping[str, int]:
        return {}

    async def close(self) -> None:
        await asyncio.gather(*(worker.stop() for worker in self._idle))

    async def play(
        self, match: Match, remote: RemoteSides | None = None, host: Host | None = None
    ) -> Record:
        """`host` is for a pool that serves several arenas."""
        host = replace(host, pin_cores=self._host.pin_cores) if host else self._host
        slot = _Slot(self._free if len(match.remote_ids) < 2 else asyncio.Semaphore())
        try:
            await slot.acquire()
            record = await self._build_and_play(match, host, remote, slot)
            if match.measures_luck and record.hands:
                await self._measure_luck(match, record)
            return record
        except Postponed:
            raise
        except Exception as error:
            if outage := outage_in(error):
                raise outage from None
            await self._check_machine(match, host)
            raise MatchFailed(str(error) or type(error).__name__) from error
        finally:
            slot.release()

    async def _build_and_play(
        self, match: Match, host: Host, remote: RemoteSides | None, slot: "_Slot"
    ) -> Record:
        async with AsyncExitStack() as stack:
            leases = {
                side: await stack.enter_async_context(self._cache.acquire(version, host))
                for side, version in enumerate(match.versions)
                if version.bundle
            }
            builds = {side: lease.build for side, lease in leases.items()}
            try:
                if remote:
                    record = await self._play_here(match, builds, remote, slot)
                else:
                    record = await self._in_worker(run_in_worker, match, builds, host)
            except Exception:
                for lease in leases.values():
                    await lease.check_intact()
                raise
            for side in leases.keys() & {fault.side for fault in record.faults}:
                await leases[side].check_intact()
            return record

    async def _in_worker(self, function: Callable[..., Any], *arguments: object) -> Any:
        worker = self._idle.pop() if self._idle else Child(WORKER)
        try:
            return await worker.call(function, *arguments)
        finally:
            self._idle.append(worker)

    async def _measure_luck(self, match: Match, record: Record) -> None:
        """A failure must not undo a match that the bots have played."""
        try:
            async with self._measuring:
                cards = record.key, record.format.rules, record.hands
                record.luck = await self._in_worker(luck_in_worker, *cards)
        except (ChildFailed, Outage) as error:
            log.warning("%s counts as played, as its luck could not be measured: %s", match, error)

    async def _play_here(
        self, match: Match, builds: dict[int, Build], remote: RemoteSides, slot: "_Slot"
    ) -> Record:
        def stall() -> None:
            slot.release()
            remote.on_stall(True)

        async def go_on() -> None:
            timer.cancel()
            remote.on_stall(False)
            await slot.acquire()

        timer = asyncio.get_running_loop().call_later(_HOLD_SLOT_S, stall)
        try:
            entries, lock = remote.entries, self._round_lock
            return await run_match(match, builds, self._host, entries, lock, go_on)
        finally:
            timer.cancel()

    async def _check_machine(self, failed: Match, host: Host) -> None:
        """Raises Outage if the simplest match fails too, so that no match is given up for that."""
        bot = Version("random", Source.BUILT_IN, sandboxed=failed.needs_sandbox)
        match = Match((bot, bot), Format(hands=1))
        try:
            record = await self._in_worker(run_in_worker, match, {}, host)
            problem = record.faults[0].detail if record.faults else ""
        except Exception as error:
            problem = repr(error)
        if problem:
            raise Outage("the arena cannot start bots", problem)


class _Slot:
    """One unit of a semaphore, which can be released and acquired again."""

    def __init__(self, semaphore: asyncio.Semaphore) -> None:
        self._semaphore, self._is_held = semaphore, False

    async def acquire(self) -> None:
        self._is_held = self._is_held or await self._semaphore.acquire()

    def release(self) -> None:
        if self._is_held:
            self._is_held = False
            self._semaphore.release()
