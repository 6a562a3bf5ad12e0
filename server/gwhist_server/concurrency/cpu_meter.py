"""The CPU time of a process and its descendants, and how long the machine kept them waiting."""

import asyncio
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

from gwhist_server.concurrency import cgroup

_SAMPLE_EVERY_S = 0.25
_CARRIED_S = 2.0
"""A wait for a core shows only once it is over, so what is unmatched is kept for a while."""
_MAX_RELAY_S = 0.05
"""How much of the referee's own waiting for a core may have delayed one answer."""
_SAMPLERS = ThreadPoolExecutor(thread_name_prefix="cpu-meter")
"""Not the loop's own threads: a bot would think for free while a slow database held them all."""


class CpuMeter:
    """Time is refunded if the bot neither ran in it nor slept, but waited for a core.

    Threads that wait for each other gain nothing, because one of them is running meanwhile.
    """

    def __init__(self, pid: int, core: int | None) -> None:
        self.refunded_s = 0.0
        self._pid, self._core = pid, core
        self._cpu_s = self._cpu_at_start_s = self._waited_s = self._idle_s = self._delay_s = 0.0
        self._stolen_s = 0.0
        self._answers = 0
        self._own, self._referees = _Delays(), _Delays()
        self._throttled_s: float | None = None
        self._steal: list[float] = []
        self._pids: set[int] = set()
        self._offset_s: float | None = None

    async def restart(self) -> None:
        self._pids, self._offset_s, self._cpu_s = set(), None, 0
        await self._sample()
        self._cpu_at_start_s = self._cpu_s
        self.refunded_s = self._idle_s = self._delay_s = self._stolen_s = 0

    async def cpu_s(self) -> float:
        """Since the last restart."""
        await self._sample()
        return self._cpu_s - self._cpu_at_start_s

    async def refund(self, waited_s: float, *, is_answered: bool, is_last_chance: bool) -> float:
        """Notes a wait for the bot. Now and then it returns how much of such waits to refund."""
        self._waited_s += waited_s
        self._answers += is_answered
        if self._waited_s < _SAMPLE_EVERY_S and not is_last_chance:
            return 0
        await self._sample()
        refunded = max(0, min(self._idle_s, self._delay_s))
        self._idle_s = max(-_CARRIED_S, min(self._idle_s - refunded, _CARRIED_S))
        self._delay_s = min(self._delay_s - refunded, _CARRIED_S)
        refunded, self._stolen_s = refunded + self._stolen_s, 0
        self.refunded_s += refunded
        return refunded

    async def _sample(self) -> None:
        await asyncio.get_running_loop().run_in_executor(_SAMPLERS, self._read_proc)

    def _read_proc(self) -> None:
        family = []
        with suppress(psutil.Error):
            root = psutil.Process(self._pid)
            family = [root, *root.children(recursive=True)]
        cpu_s = max(self._family_cpu_s(family), self._cpu_s) if family else self._cpu_s
        # Some kernels count what the host takes as the bot's own running, so it need not be idle.
        self._stolen_s = min(self._steal_since_last(), self._waited_s)
        self._idle_s += self._waited_s - self._stolen_s - (cpu_s - self._cpu_s)
        self._delay_s += self._own.since_last([process.pid for process in family])
        self._delay_s += min(self._referees.since_last([os.getpid()]), self._answers * _MAX_RELAY_S)
        before, self._throttled_s = self._throttled_s, cgroup.throttled_s()
        self._delay_s += 0 if before is None else self._throttled_s - before
        self._cpu_s, self._waited_s, self._answers = cpu_s, 0, 0

    def _family_cpu_s(self, family: list[psutil.Process]) -> float:
        """The kernel credits nobody with a child that is not waited for.

        So once a bot's processes come and go, all time that no other process has is the bot's.
        """
        before, self._pids = self._pids, {process.pid for process in family}
        if self._offset_s is None and not (before and before != self._pids and can_refund()):
            return _cpu_s_of(family)
        others = (process for process in psutil.process_iter() if process.pid not in self._pids)
        unclaimed_s = cgroup.used_s() - _cpu_s_of(others)
        if self._offset_s is None:
            self._offset_s = unclaimed_s - max(_cpu_s_of(family), self._cpu_s)
        return unclaimed_s - self._offset_s

    def _steal_since_last(self) -> float:
        """What a virtual machine's host has taken from the bot's core, or the most from any."""
        before = self._steal
        self._steal = [getattr(times, "steal", 0) for times in psutil.cpu_times(percpu=True)]
        taken = [now - then for now, then in zip(self._steal, before, strict=False)]
        return max([0, *(taken if self._core is None else taken[self._core : self._core + 1])])


def _cpu_s_of(processes: Iterable[psutil.Process]) -> float:
    """With that of the children that they have waited for."""
    total = 0.0
    for process in processes:
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


class _Delays:
    """The seconds for which threads were ready to run, and had no core."""

    def __init__(self) -> None:
        self._seen: dict[str, float] = {}

    def since_last(self, pids: list[int]) -> float:
        before, self._seen = self._seen, {}
        for pid in pids:
            with suppress(OSError):
                for thread in os.listdir(f"/proc/{pid}/task"):
                    with suppress(OSError), open(f"/proc/{pid}/task/{thread}/schedstat") as file:
                        self._seen[thread] = int(file.read().split()[1]) / 1e9
        return sum(max(0, seconds - before.get(key, 0)) for key, seconds in self._seen.items())


def can_refund() -> bool:
    return os.path.exists("/proc/self/schedstat")
