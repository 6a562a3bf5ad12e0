"""Solves ratings in a child process, so that the referee's loop need not share the GIL with it."""

import asyncio
from concurrent.futures import CancelledError
from contextlib import suppress

from gwhist_server.hosting.child import Child, ChildFailed
from gwhist_server.rating.model import Groups, Wins


def rate_here(wins: Wins) -> Groups:
    from gwhist_server.rating.solve import rate  # Late, as numpy is 22% of `gwhist matches`.

    return rate(wins)


class RatingProcess:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._child: Child | None = Child("gwhist_server.rating.solve:rate")

    def rate(self, wins: Wins) -> Groups:
        """Blocks, so call it on a thread."""
        if not wins:
            return []
        with suppress(ChildFailed, CancelledError):
            if self._child:
                call = self._child.call(dict(wins))
                groups: Groups = asyncio.run_coroutine_threadsafe(call, self._loop).result()
                return groups
        return rate_here(wins)

    async def close(self) -> None:
        child, self._child = self._child, None
        if child:
            await child.stop()
