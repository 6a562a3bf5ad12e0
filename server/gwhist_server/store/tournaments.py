"""Tournaments and who is in them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Select, insert, select, update

from gwhist_server.model.format import Format
from gwhist_server.model.program import Program
from gwhist_server.store import bots
from gwhist_server.store.bots import Source, Version
from gwhist_server.store.database import now
from gwhist_server.store.schema import entries, tournaments, versions


class State(StrEnum):
    UNFINISHED = "unfinished"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    VOIDED = "voided"


@dataclass(frozen=True)
class Contestant:
    """A version, and how it is to be run."""

    version: Version
    sandboxed: bool = False
    origin: str = ""

    @property
    def is_remote(self) -> bool:
        return self.version.source == Source.REMOTE

    @property
    def program(self) -> Program | None:
        """None for a remote bot."""
        version = self.version
        if self.is_remote:
            return None
        built_in = version.name.lower() if version.source == Source.BUILT_IN else ""
        was_tried = version.source == Source.SUBMITTED
        return Program(
            version.name, built_in, version.bundle, self.origin, self.sandboxed, was_tried
        )


@dataclass(frozen=True)
class Tournament:
    id: int
    state: str
    format: Format
    cycles: int
    jobs: int | None
    seed: str | None
    created_at: str
    bots: int
    matches_done: int

    @property
    def matches_total(self) -> int:
        return self.cycles * self.bots * (self.bots - 1) // 2


_TOURNAMENTS = select(tournaments).order_by(tournaments.c.id.desc())


def _read(db: Connection, query: Select[*tuple[Any, ...]]) -> list[Tournament]:
    return [
        Tournament(row[0], row[1], Format(**json.loads(row[2])), *row[3:])
        for row in db.execute(query)
    ]


def get(db: Connection, tournament_id: int) -> Tournament | None:
    return next(iter(_read(db, _TOURNAMENTS.where(tournaments.c.id == tournament_id))), None)


def newest(
    db: Connection, state: State | None = None, limit: int | None = None
) -> list[Tournament]:
    query = _TOURNAMENTS.where(tournaments.c.state == state) if state else _TOURNAMENTS
    return _read(db, query.limit(limit))


def state_of(db: Connection, tournament_id: int) -> str | None:
    query = select(tournaments.c.state).where(tournaments.c.id == tournament_id)
    state: str | None = db.scalar(query)
    return state


def add(
    db: Connection,
    field: Sequence[Contestant],
    format: Format,
    *,
    cycles: int,
    jobs: int | None,
    seed: str | None,
) -> Tournament:
    statement = insert(tournaments).values(
        state=State.UNFINISHED,
        format=json.dumps(asdict(format)),
        cycles=cycles,
        jobs=jobs,
        seed=seed,
        created_at=now(),
        bots=len(field),
        matches_done=0,
    )
    tournament_id = db.execute(statement.returning(tournaments.c.id)).scalar_one()
    rows = [
        {
            "tournament_id": tournament_id,
            "position": position,
            "version_id": contestant.version.id,
            "sandboxed": contestant.sandboxed,
            "origin": contestant.origin,
        }
        for position, contestant in enumerate(field)
    ]
    db.execute(insert(entries), rows)
    return _read(db, _TOURNAMENTS.where(tournaments.c.id == tournament_id))[0]


def field_of(db: Connection, tournament_id: int) -> list[Contestant]:
    query = select(entries).where(entries.c.tournament_id == tournament_id)
    rows = db.execute(query.order_by(entries.c.position)).all()
    versions = bots.by_id(db, {row.version_id for row in rows})
    return [Contestant(versions[row.version_id], row.sandboxed, row.origin) for row in rows]


def awaited_versions(db: Connection, bot_id: int) -> dict[int, int]:
    """For each unfinished tournament that the bot is in, the id of the version that plays."""
    query = select(entries.c.tournament_id, entries.c.version_id).join(tournaments).join(versions)
    query = query.where(tournaments.c.state == State.UNFINISHED, versions.c.bot_id == bot_id)
    return {row.tournament_id: row.version_id for row in db.execute(query)}


def set_state(db: Connection, tournament_id: int, state: State) -> None:
    db.execute(update(tournaments).where(tournaments.c.id == tournament_id).values(state=state))


def count_match(db: Connection, tournament: Tournament) -> None:
    """Call this in the transaction that stores the match."""
    statement = update(tournaments).where(tournaments.c.id == tournament.id)
    counted = statement.values(matches_done=tournaments.c.matches_done + 1)
    if db.scalar(counted.returning(tournaments.c.matches_done)) == tournament.matches_total:
        set_state(db, tournament.id, State.FINISHED)
