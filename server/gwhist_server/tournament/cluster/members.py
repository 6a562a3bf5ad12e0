"""Keeps up with a cluster's workers as they join and die."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Self

from gwhist_server.hosting.host import Host
from gwhist_server.tournament.booking import Vacancies
from gwhist_server.tournament.cluster import outpost
from gwhist_server.tournament.cluster.dask_link import Dask
from gwhist_server.tournament.cluster.member import Member

_POLL_S = 0.5
_STATES = ("joining", "ready", "no_sandbox", "refused")

log = logging.getLogger(__name__)


class Cluster:
    def __init__(self, dask: Dask, host: Host, on_change: Callable[[], None]) -> None:
        self._dask, self._host, self._on_change = dask, host, on_change
        self._members: dict[str, Member] = {}
        self._examinations: dict[str, asyncio.Task[None]] = {}
        self._is_lost = False

    @asynccontextmanager
    async def attached(self) -> AsyncIterator[Self]:
        """Raises if it cannot be reached now. Later, it is waited for."""
        await asyncio.to_thread(outpost.release)
        async with self._dask.connected():
            following = asyncio.create_task(self._follow())
            try:
                yield self
            finally:
                for task in (following, *self._examinations.values()):
                    task.cancel()
                await asyncio.wait([following])

    @property
    def slots(self) -> int:
        return sum(m.slots for m in self._members.values() if m.state in ("ready", "no_sandbox"))

    @property
    def awaited(self) -> str:
        """What a match that finds no worker may be waiting for. Safe from any thread."""
        if self._is_lost:
            return "the cluster's scheduler to come back"
        census = self.census()
        if census["ready"] or census["joining"]:
            return ""
        if census["no_sandbox"]:
            return "a Dask worker with a working sandbox"
        return "a Dask worker" + " with the arena's version of gwhist" * bool(census["refused"])

    def census(self) -> dict[str, int]:
        states = [member.state for member in self._members.copy().values()]
        return {state: states.count(state) for state in _STATES}

    def vacancies(self) -> Vacancies:
        members = self._members.values()
        return Vacancies(
            any(member.can_take(needs_sandbox=False) for member in members),
            any(member.can_take(needs_sandbox=True) for member in members),
        )

    def take(self, needs_sandbox: bool) -> Member:
        able = (member for member in self._members.values() if member.can_take(needs_sandbox))
        member = min(able, key=lambda one: one.load)
        member.busy += 1
        return member

    async def _follow(self) -> None:
        while True:
            try:
                self._update(await self._dask.workers())
            except Exception:
                log.warning("The cluster at %s was lost: waiting for it", self._dask.address)
                self._is_lost = True
                self._update({})
                await self._reconnect()
                log.warning("The cluster is back.")
            await asyncio.sleep(_POLL_S)

    async def _reconnect(self) -> None:
        while self._is_lost:
            await asyncio.sleep(_POLL_S)
            with suppress(Exception):
                await self._dask.connect()
                self._is_lost = False

    def _update(self, threads: dict[str, int]) -> None:
        for address in self._members.keys() - threads:
            member = self._members.pop(address)
            self._examinations.pop(address).cancel()
            member.gone.set_result(None)
            if not self._is_lost:
                ending = ": its matches will be played again" if member.busy else ""
                log.warning("Worker %s has gone%s", address, ending)
        for address, count in threads.items():
            if is_new := address not in self._members:
                self._members[address] = Member(self._dask, address, count)
            member = self._members[address]
            if is_new or (member.is_suspect and self._examinations[address].done()):
                member.is_suspect = False
                task = self._examinations[address] = asyncio.create_task(member.examine(self._host))
                task.add_done_callback(lambda _: self._on_change())
