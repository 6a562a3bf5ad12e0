"""Locks on files, which end with their process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, ExitStack, asynccontextmanager, suppress
from pathlib import Path

from filelock import FileLock

_POLL_S = 0.05


def lock(file: Path, wait_s: float = -1) -> AbstractContextManager[object]:
    """Entering it raises TimeoutError after `wait_s`. By default it waits for ever."""
    return FileLock(file, timeout=wait_s, thread_local=False)


def is_locked(file: Path) -> bool:
    """It holds the lock for a moment, so whoever wants it must be willing to wait."""
    if not file.exists():
        return False
    with suppress(TimeoutError), lock(file, 0):
        return False
    return True


@asynccontextmanager
async def lock_when_free(file: Path) -> AsyncIterator[None]:
    with ExitStack() as stack:
        while True:
            with suppress(TimeoutError):
                stack.enter_context(lock(file, 0))
                break
            await asyncio.sleep(_POLL_S)
        yield
