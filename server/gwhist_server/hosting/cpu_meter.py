"""The CPU time of a process and its descendants, and how long the machine kept them waiting."""

import os
from contextlib import suppress

import psutil

_SAMPLE_EVERY_S = 0.25
_CARRIED_S = 2.0
"""A wait for a core shows only once it is over, so what is unmatched is kept for a while."""


class CpuMeter:
    """Time is excused if the bot neither ran in it nor slept, but waited for a core.

    Threads that wait for each other gain nothing, because one of them is running meanwhile.
    """

    def __init__(self, pid: int, core: int | None) -> None:
        self.excused_s = 0.0
        self._pid, self._core = pid, core
        self._cpu_s = self._cpu_at_start_s = self._waited_s = self._idle_s = self._delay_s = 0.0
        self._delays = self._read_delays([])

    def restart(self) -> None:
        self._sample()
        self._cpu_at_start_s = self._cpu_s
        self.excused_s = self._idle_s = self._delay_s = 0

    def cpu_s(self) -> float:
        """Since the last restart."""
        self._sample()
        return self._cpu_s - self._cpu_at_start_s

    def excuse(self, waited_s: float, *, is_last_chance: bool) -> float:
        """Notes a wait for the bot. Now and then it returns how much of such waits to refund."""
        self._waited_s += waited_s
        if self._waited_s < _SAMPLE_EVERY_S and not is_last_chance:
            return 0
        self._sample()
        excused = max(0, min(self._idle_s, self._delay_s))
        self._idle_s = max(-_CARRIED_S, min(self._idle_s - excused, _CARRIED_S))
        self._delay_s = min(self._delay_s - excused, _CARRIED_S)
        self.excused_s += excused
        return excused

    def _sample(self) -> None:
        family, cpu_s = [], 0.0
        with suppress(psutil.Error):
            root = psutil.Process(self._pid)
            family = [root, *root.children(recursive=True)]
        for process in family:
            with suppress(psutil.Error):
                cpu_s += sum(process.cpu_times()[:4])  # With the children that have ended.
        cpu_s, delays = max(cpu_s, self._cpu_s), self._read_delays([one.pid for one in family])
        self._idle_s += self._waited_s - (cpu_s - self._cpu_s)
        self._delay_s += sum(max(0, s - self._delays.get(key, 0)) for key, s in delays.items())
        self._cpu_s, self._delays, self._waited_s = cpu_s, delays, 0

    def _read_delays(self, pids: list[int]) -> dict[str, float]:
        """Each thread's wait for a core. The referee's count too, as they carry the messages."""
        delays = {}
        for pid in (*pids, os.getpid()):
            with suppress(OSError):
                for thread in os.listdir(f"/proc/{pid}/task"):
                    with suppress(OSError), open(f"/proc/{pid}/task/{thread}/schedstat") as file:
                        delays[thread] = int(file.read().split()[1]) / 1e9
        if self._core is not None:
            with suppress(IndexError):  # What a virtual machine's host has taken.
                delays["steal"] = psutil.cpu_times(percpu=True)[self._core].steal
        return delays


def can_excuse() -> bool:
    return os.path.exists("/proc/self/schedstat")
