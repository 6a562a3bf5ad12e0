"""Shares this machine's cores among the bots that think at once."""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from gwhist_server.concurrency.cgroup import quota_in_cores


def usable_cores() -> list[int]:
    if hasattr(os, "sched_getaffinity"):
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def default_jobs() -> int:
    """Both bots of a match think at once."""
    return max(1, int(min(len(usable_cores()), quota_in_cores())) // 2)


@contextmanager
def two_free_cores() -> Iterator[list[int] | None]:
    """Two that no other match on this machine has, whichever arena or worker plays it."""
    with ExitStack() as stack:
        taken: list[int] = []
        for core in usable_cores() if sys.platform == "linux" else ():
            # A socket with an abstract name is a lock that leaves no file, and dies with us.
            lock = stack.enter_context(socket.socket(socket.AF_UNIX))
            with suppress(OSError):
                lock.bind(f"\0gwhist core {core}")
                taken.append(core)
            if len(taken) == 2:
                yield taken
                return
    yield None
