"""What Linux's control groups, of version 1 or 2, say about the processor."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path("/sys/fs/cgroup")
MEMBERSHIP = Path("/proc/self/cgroup")


def quota_in_cores() -> float:
    """Infinite without one."""
    quotas = [math.inf]
    for folder in _own_folders():
        words = _words(folder / "cpu.max")
        words = words or _words(folder / "cpu.cfs_quota_us") + _words(folder / "cpu.cfs_period_us")
        if words and words[0].isdigit():
            quotas.append(int(words[0]) / int(words[1]))
    return min(quotas)


def throttled_s() -> float:
    """For which a quota has held this process's groups back, in all."""
    stats = map(_stats, _own_folders())
    return sum(s.get("throttled_usec", 0) / 1e6 + s.get("throttled_time", 0) / 1e9 for s in stats)


def used_s() -> float:
    """The CPU time of this container, or else this machine, with that of processes now gone."""
    if nanoseconds := _words(ROOT / "cpuacct" / "cpuacct.usage"):
        return int(nanoseconds[0]) / 1e9
    times = psutil.cpu_times()
    return _stats(ROOT).get("usage_usec", 0) / 1e6 or times.user + times.nice + times.system


def _own_folders() -> Iterator[Path]:
    """This process's group, and those above it. A container may show only the topmost."""
    for line in _words(MEMBERSHIP):
        controllers, _, path = line.partition(":")[2].partition(":")
        if not controllers or "cpu" in controllers.split(","):
            own = Path(path.lstrip("/"))
            yield from (ROOT / controllers / folder for folder in (own, *own.parents))


def _stats(folder: Path) -> dict[str, int]:
    words = _words(folder / "cpu.stat")
    return dict(zip(words[::2], map(int, words[1::2]), strict=True))


def _words(file: Path) -> list[str]:
    with suppress(OSError):
        return file.read_text(encoding="utf-8").split()
    return []
