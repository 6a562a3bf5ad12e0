"""The scheduler's Store, on the arena's database."""

import asyncio

from sqlalchemy import Connection

from gwhist_server.arena.boards import tally_of
from gwhist_server.grading.results import finish_regrades
from gwhist_server.model.match import Match
from gwhist_server.model.record import Record
from gwhist_server.pairing.tally import Tally
from gwhist_server.store import bots, matches, tournaments
from gwhist_server.store.database import Database


class SchedulerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, match: Match, record: Record) -> int | None:
        return await self._database.run(_save, match, record, write=True)

    async def tally(self, tournament_id: int) -> Tally:
        return await self._database.run(tally_of, tournament_id)

    async def finish(self, tournament_id: int) -> None:
        await self._database.run(_finish, tournament_id, write=True)

    async def is_entered(self, version_id: int) -> bool:
        return (await self._database.run(bots.version, version_id)).is_entered

    async def check(self) -> None:
        await asyncio.to_thread(self._database.check)


def _finish(db: Connection, tournament_id: int) -> None:
    tournaments.finish(db, tournament_id)
    finish_regrades(db, tournament_id)


def _save(db: Connection, match: Match, record: Record) -> int | None:
    if match_id := matches.stored_id(db, match, record):
        return match_id
    # Another process may have cancelled the tournament.
    if match.tournament_id and not tournaments.count_match(db, match.tournament_id):
        return None
    return matches.add(db, match, record)
