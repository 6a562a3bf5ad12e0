"""Finished matches."""

import json
import secrets
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, insert, or_, select, update

from gwhist_server.model.format import Format
from gwhist_server.model.record import Fault, Hand, MatchKind, Outcome, Record, hash_of
from gwhist_server.store import facts, packing
from gwhist_server.store.database import now
from gwhist_server.store.schema import matches, records

_EPOCH = "results_epoch"


class Result(NamedTuple):
    """The numbers of a match, as standings and ratings need them."""

    id: int
    first_id: int
    second_id: int
    outcome: str
    rated: bool
    first_points: float
    second_points: float
    first_won: int
    second_won: int
    first_rated_wins: int
    second_rated_wins: int
    first_faulted: bool
    second_faulted: bool


@dataclass(frozen=True)
class Summary:
    id: int
    kind: str
    tournament_id: int | None
    version_ids: tuple[int, int]
    rules: str
    outcome: str
    points: tuple[float, float]
    hands_won: tuple[int, int]
    rated: bool
    key_hash: bytes
    faults: list[Fault]
    note: str
    finished_at: str


def add(
    db: Connection,
    record: Record,
    version_ids: tuple[int, int],
    kind: MatchKind,
    tournament_id: int | None = None,
    cycle: int | None = None,
) -> int:
    official = kind in (MatchKind.TOURNAMENT, MatchKind.LADDER)
    rated = official and record.outcome == Outcome.PLAYED
    row: dict[str, object] = {
        "kind": kind,
        "tournament_id": tournament_id,
        "cycle": cycle,
        "rules": record.format.rules,
        "outcome": record.outcome,
        "official": official,
        "rated": rated,
        "key_hash": hash_of(record.key),
        "faults": json.dumps([asdict(fault) for fault in record.faults]),
        "note": record.note,
        "finished_at": now(),
    }
    for side, prefix in enumerate(("first", "second")):
        row |= {
            f"{prefix}_id": version_ids[side],
            f"{prefix}_points": record.points[side],
            f"{prefix}_won": record.hands_won[side],
            f"{prefix}_rated_wins": record.rated_wins[side],
            f"{prefix}_faulted": any(fault.side == side for fault in record.faults),
        }
    match_id: int = db.execute(insert(matches).returning(matches.c.id), row).scalar_one()
    bulk = {
        "match_id": match_id,
        "format": json.dumps(asdict(record.format)),
        "key": record.key,
        "hands": packing.pack_hands(record.hands),
        "first_log": packing.pack_log(record.logs[0]),
        "second_log": packing.pack_log(record.logs[1]),
    }
    db.execute(insert(records), bulk)
    if rated:
        _rate_one_of_each(db, hash_of(record.key))
    return match_id


def _rate_one_of_each(db: Connection, key_hash: bytes) -> None:
    """Of the matches with one key between the same versions, only the longest is rated."""
    query = select(*matches.c["id", "rated", "rules", "first_id", "second_id"]).where(
        matches.c.key_hash == key_hash, matches.c.official, matches.c.outcome == Outcome.PLAYED
    )
    longest_first = (matches.c.first_won + matches.c.second_won).desc(), matches.c.id
    seen = set()
    for row in db.execute(query.order_by(*longest_first)).all():
        meeting = row.rules, frozenset((row.first_id, row.second_id))
        if row.rated != (meeting not in seen):
            db.execute(update(matches).where(matches.c.id == row.id).values(rated=not row.rated))
            _new_epoch(db)
        seen.add(meeting)


def void(db: Connection, tournament_id: int) -> None:
    belongs = matches.c.tournament_id == tournament_id
    db.execute(update(matches).where(belongs).values(official=False, rated=False))
    # A seeded repeat that had to give way to one of these counts now.
    repeats = select(matches.c.key_hash).where(
        matches.c.official,
        ~matches.c.rated,
        matches.c.key_hash.in_(select(matches.c.key_hash).where(belongs)),
    )
    for key_hash in set(db.scalars(repeats)):
        _rate_one_of_each(db, key_hash)
    _new_epoch(db)


def epoch(db: Connection) -> str:
    """Changes whenever an old result does. Until then, totals can be kept and added to."""
    return facts.get(db, _EPOCH)


def _new_epoch(db: Connection) -> None:
    facts.put(db, _EPOCH, secrets.token_hex(8))


def official_results(db: Connection, rules: str, after_id: int) -> Iterator[Result]:
    return _results(db, matches.c.official, matches.c.rules == rules, matches.c.id > after_id)


def tournament_results(db: Connection, tournament_id: int, after_id: int) -> Iterator[Result]:
    return _results(db, matches.c.tournament_id == tournament_id, matches.c.id > after_id)


def _results(db: Connection, *conditions: ColumnElement[bool]) -> Iterator[Result]:
    query = select(*matches.c[Result._fields]).where(*conditions).order_by(matches.c.id)
    return map(Result._make, db.execute(query))


def fixtures_played(db: Connection, tournament_id: int) -> set[tuple[int, frozenset[int]]]:
    """The cycle and the two version ids of each."""
    query = select(*matches.c["cycle", "first_id", "second_id"])
    rows = db.execute(query.where(matches.c.tournament_id == tournament_id))
    return {(row.cycle, frozenset((row.first_id, row.second_id))) for row in rows}


def of_fixture(
    db: Connection, tournament_id: int, cycle: int | None, version_ids: tuple[int, int]
) -> int | None:
    """The id of that match, if it has been stored."""
    query = select(matches.c.id).filter_by(tournament_id=tournament_id, cycle=cycle)
    found: int | None = db.scalar(
        query.filter_by(first_id=version_ids[0], second_id=version_ids[1])
    )
    return found


def with_key(db: Connection, key: bytes) -> int | None:
    query = select(matches.c.id).where(matches.c.key_hash == hash_of(key))
    return db.scalar(query) if key else None


def newest(
    db: Connection,
    *,
    limit: int,
    before_id: int | None = None,
    tournament_id: int | None = None,
    involving: Sequence[Collection[int]] = (),
) -> list[Summary]:
    """Matches with a version from each collection in `involving`."""
    query = select(matches).order_by(matches.c.id.desc()).limit(limit)
    if before_id is not None:
        query = query.where(matches.c.id < before_id)
    if tournament_id is not None:
        query = query.where(matches.c.tournament_id == tournament_id)
    for ids in involving:
        query = query.where(or_(matches.c.first_id.in_(ids), matches.c.second_id.in_(ids)))
    return [_summary(row) for row in db.execute(query)]


def get(db: Connection, match_id: int) -> Summary | None:
    row = db.execute(select(matches).where(matches.c.id == match_id)).first()
    return _summary(row) if row else None


def _summary(row: Row[Any]) -> Summary:
    return Summary(
        id=row.id,
        kind=row.kind,
        tournament_id=row.tournament_id,
        version_ids=(row.first_id, row.second_id),
        rules=row.rules,
        outcome=row.outcome,
        points=(row.first_points, row.second_points),
        hands_won=(row.first_won, row.second_won),
        rated=row.rated,
        key_hash=row.key_hash,
        faults=[Fault(**fault) for fault in json.loads(row.faults)],
        note=row.note,
        finished_at=row.finished_at,
    )


def cards_of(db: Connection, match_id: int) -> tuple[Format, bytes, list[Hand]]:
    """The format, the key and the hands."""
    query = select(*records.c["format", "key", "hands"]).where(records.c.match_id == match_id)
    row = db.execute(query).one()
    return Format(**json.loads(row.format)), row.key, packing.unpack_hands(row.hands)


def logs_of(db: Connection, match_id: int) -> list[str]:
    query = select(*records.c["first_log", "second_log"]).where(records.c.match_id == match_id)
    return [packing.unpack_log(log) for log in db.execute(query).one()]
