"""What the scheduler takes matches from: a tournament, the ladder, or the practice queue."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from gwhist_server.execution.executor import Executor
from gwhist_server.model.match import Match
from gwhist_server.model.record import Fault, Record

Clock = Callable[[], float]
"""Gives seconds, as `time.monotonic` does."""


@dataclass(eq=False)
class PendingMatch:
    """A match that has no stored result yet, and how the attempts at it have gone."""

    match: Match
    no_shows: tuple[Fault, ...] = ()
    """If there are any, it is recorded without being played."""
    failures: int = 0
    postponements: int = 0
    is_stalled: bool = False
    """It is waiting for a remote bot to be ready, and so holds no worker."""


class Capacity(NamedTuple):
    """What could start now."""

    executor: Executor
    online: Set[int]
    """The version ids of the remote bots that are connected."""
    free: Set[int]
    """Those of them that are not in a match."""

    def allows(self, match: Match) -> bool:
        return {*match.remote_ids} <= self.free and self.executor.can_start(match)


class MatchQueue(Protocol):
    async def take(self, capacity: Capacity) -> PendingMatch | None:
        """A match that can start now."""

    def put_back(self, pending: PendingMatch) -> None:
        """It was not played, and is to be tried again."""

    def finished(self, pending: PendingMatch, record: Record, match_id: int | None) -> None:
        """It was played. Without an id, its result was no longer wanted."""
