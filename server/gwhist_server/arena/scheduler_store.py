"""The scheduler's Store, on the arena's database."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeVar

from sqlalchemy import Connection

from gwhist_server.concurrency.tasks import finish_in_thread
from gwhist_server.model.match import Match
from gwhist_server.model.record import Record
from gwhist_server.pairing.tally import Tally
from gwhist_server.store import bots, counting, matches, tournaments
from gwhist_server.store.database import Database

_Result = TypeVar("_Result")


class SchedulerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, match: Match, record: Record) -> int | None:
        def save(db: Connection) -> int | None:
            if match_id := matches.stored_id(db, match, record):
                return match_id
            # Another process may have cancelled the tournament.
            if match.tournament_id and not tournaments.count_match(db, match.tournament_id):
                return None
            return matches.add(db, match, record)

        return await _on_a_thread(self._database.write, save)

    async def add_results(self, tournament_id: int, tally: Tally) -> None:
        def add(db: Connection) -> None:
            if tally.epoch != (epoch := counting.epoch(db)):
                tally.restart(epoch)
            tally.add(matches.tournament_results(db, tournament_id, tally.last_id))

        await _on_a_thread(self._database.read, add)

    async def finish(self, tournament_id: int) -> None:
        await _on_a_thread(self._database.write, lambda db: tournaments.finish(db, tournament_id))

    async def is_entered(self, version_id: int) -> bool:
        found = await _on_a_thread(self._database.read, lambda db: bots.by_id(db, {version_id}))
        return found[version_id].is_entered

    async def check(self) -> None:
        await asyncio.to_thread(self._database.check)


async def _on_a_thread(
    transaction: Callable[[], AbstractContextManager[Connection]],
    work: Callable[[Connection], _Result],
) -> _Result:
    def run() -> _Result:
        with transaction() as db:
            return work(db)

    # A correction must not begin while a result that it has cancelled is still being stored.
    return await finish_in_thread(run)
