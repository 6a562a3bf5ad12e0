"""The CPU time of a process and its descendants, and how long the machine kept them waiting."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil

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
        self._answers = 0
        self._own, self._referees = _Delays(core), _Delays(None)

    async def restart(self) -> None:
        await self._sample()
        self._cpu_at_start_s = self._cpu_s
        self.refunded_s = self._idle_s = self._delay_s = 0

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
        self.refunded_s += refunded
        return refunded

    async def _sample(self) -> None:
        await asyncio.get_running_loop().run_in_executor(_SAMPLERS, self._read_proc)

    def _read_proc(self) -> None:
        family, cpu_s = [], 0.0
        with suppress(psutil.Error):
            root = psutil.Process(self._pid)
            family = [root, *root.children(recursive=True)]
        for process in family:
            with suppress(psutil.Error):
                cpu_s += sum(process.cpu_times()[:4])  # With the children that have ended.
        cpu_s = max(cpu_s, self._cpu_s)
        self._idle_s += self._waited_s - (cpu_s - self._cpu_s)
        self._delay_s += self._own.since_last([process.pid for process in family])
        self._delay_s += min(self._referees.since_last([os.getpid()]), self._answers * _MAX_RELAY_S)
        self._cpu_s, self._waited_s, self._answers = cpu_s, 0, 0


class _Delays:
    """The seconds for which threads were ready to run, and had no core."""

    def __init__(self, core: int | None) -> None:
        self._core = core
        self._seen: dict[str, float] = {}

    def since_last(self, pids: list[int]) -> float:
        before, self._seen = self._seen, {}
        for pid in pids:
            with suppress(OSError):
                for thread in os.listdir(f"/proc/{pid}/task"):
                    with suppress(OSError), open(f"/proc/{pid}/task/{thread}/schedstat") as file:
                        self._seen[thread] = int(file.read().split()[1]) / 1e9
        if self._core is not None:
            with suppress(IndexError):  # What a virtual machine's host has taken.
                self._seen["steal"] = psutil.cpu_times(percpu=True)[self._core].steal
                before.setdefault("steal", self._seen["steal"])
        return sum(max(0, seconds - before.get(key, 0)) for key, seconds in self._seen.items())


def can_refund() -> bool:
    return os.path.exists("/proc/self/schedstat")
