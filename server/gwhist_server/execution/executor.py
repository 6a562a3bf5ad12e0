"""What the scheduler needs of whatever plays its matches."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from gwhist_server.model.match import Match
from gwhist_server.model.record import Record
from gwhist_server.referee.player import Entry


class MatchFailed(Exception):
    """This match could not be played, though others can. That is never a bot's result."""


class TryAgain(Exception):
    """The attempt was lost with its worker, which says nothing about the match."""


class RemoteSides(NamedTuple):
    """The bots of a match that are connected already."""

    entries: Mapping[int, Entry]
    """By side."""
    on_stall: Callable[[bool], None] = lambda _: None
    """Called with True if they are slow to be ready, and with False once the match goes on."""


class Executor(Protocol):
    @property
    def slots(self) -> int:
        """How many matches between hosted bots can run at once."""

    def can_start(self, match: Match) -> bool:
        """Whether it would get a worker at once, or needs none."""

    async def play(self, match: Match, remote: RemoteSides | None = None) -> Record:
        """Takes its worker before it first waits. Cancelling it stops the match.

        Raises MatchFailed, TryAgain, Postponed, or Outage if no match could be played now.
        """

    def waiting_for(self, match: Match) -> str:
        """What it lacks to play that match, for a person to read. Safe from any thread."""

    def worker_states(self) -> Mapping[str, int]:
        """How many of a cluster's workers are in each state."""
