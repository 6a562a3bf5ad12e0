"""What the scheduler needs of the database. Any of these may raise Outage."""

from typing import Protocol

from gwhist_server.model.match import Match
from gwhist_server.model.record import Record
from gwhist_server.pairing.tally import Tally


class Store(Protocol):
    async def save(self, match: Match, record: Record) -> int | None:
        """Returns its id, the same one if it is saved twice. None if its tournament has ended."""

    async def tally(self, tournament_id: int) -> Tally: ...

    async def finish(self, tournament_id: int) -> None: ...

    async def is_entered(self, version_id: int) -> bool:
        """Whether it is the current version of an entrant."""

    async def check(self) -> None: ...
