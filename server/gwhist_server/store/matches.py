"""Finished matches."""

import json
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    Row,
    bindparam,
    insert,
    or_,
    select,
    update,
)

from gwhist_server.model.format import Format
from gwhist_server.model.match import Match, MatchKind, Result
from gwhist_server.model.record import Fault, Hand, Outcome, Record, hash_of
from gwhist_server.store import facts, packing
from gwhist_server.store.database import insert_row, now
from gwhist_server.store.schema import matches, records

_EPOCH = "results_epoch"
_RESULTS = select(  # In the order of Result's fields.
    *matches.c["id", "first_id", "second_id", "outcome", "first_points", "second_points"],
    *matches.c["first_won", "second_won", "first_rated_wins", "second_rated_wins", "faults"],
    *matches.c["rated", "cycle", "tournament_id", "kind", "rules", "key_hash", "note"],
    matches.c.finished_at,
)


def add(db: Connection, match: Match, record: Record) -> int:
    kind, version_ids = match.kind, match.version_ids
    official = kind in (MatchKind.TOURNAMENT, MatchKind.LADDER)
    rated = official and record.outcome == Outcome.PLAYED
    row: dict[str, object] = {
        "kind": kind,
        "tournament_id": match.tournament_id,
        "cycle": match.round,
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
    match_id = insert_row(db, matches, **row)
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
    return map(_result, db.execute(_RESULTS.where(*conditions).order_by(matches.c.id)))


def stored_id(db: Connection, match: Match, record: Record) -> int | None:
    """Set if it is stored already: a commit can succeed though its connection is lost."""
    query, (first, second) = select(matches.c.id), match.version_ids
    if match.tournament_id is not None:
        query = query.filter_by(tournament_id=match.tournament_id, cycle=match.round)
    elif record.key and match.seed is None:  # A key that no seed gave belongs to one match.
        query = query.filter_by(key_hash=hash_of(record.key))
    else:
        return None
    found: int | None = db.scalar(query.filter_by(first_id=first, second_id=second))
    return found


def newest(
    db: Connection,
    *,
    limit: int,
    before_id: int | None = None,
    tournament_id: int | None = None,
    among: Sequence[Sequence[int]] = (),
) -> list[Result]:
    """Matches that have a version from each list of ids in `among`."""
    query = _RESULTS.order_by(matches.c.id.desc()).limit(limit)
    if before_id is not None:
        query = query.where(matches.c.id < before_id)
    if tournament_id is not None:
        query = query.where(matches.c.tournament_id == tournament_id)
    for version_ids in among:
        # Written into the query, because a remote bot can have more versions than it has variables.
        ids: BindParameter[Any] = bindparam(None, version_ids, expanding=True, literal_execute=True)
        query = query.where(or_(matches.c.first_id.in_(ids), matches.c.second_id.in_(ids)))
    return [_result(row) for row in db.execute(query)]


def get(db: Connection, match_id: int) -> Result | None:
    row = db.execute(_RESULTS.where(matches.c.id == match_id)).first()
    return _result(row) if row else None


def _result(row: Row[*tuple[Any, ...]]) -> Result:
    faults = [] if row[10] == "[]" else [Fault(**fault) for fault in json.loads(row[10])]
    return Result(row[0], row[1:3], row[3], row[4:6], row[6:8], row[8:10], faults, *row[11:])


def cards_of(db: Connection, match_id: int) -> tuple[Format, bytes, list[Hand]]:
    """The format, the key and the hands."""
    query = select(*records.c["format", "key", "hands"]).where(records.c.match_id == match_id)
    row = db.execute(query).one()
    return Format(**json.loads(row.format)), row.key, packing.unpack_hands(row.hands)


def logs_of(db: Connection, match_id: int) -> list[str]:
    query = select(*records.c["first_log", "second_log"]).where(records.c.match_id == match_id)
    return [packing.unpack_log(log) for log in db.execute(query).one()]
