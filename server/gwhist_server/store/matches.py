"""Finished matches."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    and_,
    bindparam,
    false,
    func,
    insert,
    or_,
    select,
)

from gwhist_server.model.format import Format
from gwhist_server.model.luck import LUCK_VERSION, UNITS_IN_A_HAND, LuckSums
from gwhist_server.model.match import Match, Result
from gwhist_server.model.record import Fault, Hand, Outcome, Record, hash_of
from gwhist_server.model.times import now
from gwhist_server.model.tournament import State
from gwhist_server.store import counting, packing
from gwhist_server.store.database import insert_row
from gwhist_server.store.schema import matches, records, tournaments

_SIDES = matches.c.first_id, matches.c.second_id
_IS_HIDDEN = func.coalesce(tournaments.c.hidden, false())
_RESULTS = select(
    matches,
    counting.IN_STANDINGS.label("counts"),
    _IS_HIDDEN.label("is_hidden"),
    (func.coalesce(tournaments.c.state, "") == State.VOIDED).label("tournament_voided"),
).outerjoin_from(matches, tournaments)


def add(db: Connection, match: Match, record: Record) -> int:
    row: dict[str, object] = {
        "kind": match.kind,
        "tournament_id": match.tournament_id,
        "cycle": match.round,
        "rules": record.format.rules,
        "outcome": record.outcome,
        "official": False,
        "rated": False,
        "key_hash": hash_of(record.key),
        "faults": json.dumps([asdict(fault) for fault in record.faults]),
        "note": record.note,
        "finished_at": now(),
    }
    if record.luck is not None:
        sums = json.dumps(record.luck_sums)
        row |= {"luck": sum(record.luck), "luck_sums": sums, "luck_version": LUCK_VERSION}
    for side, prefix in enumerate(("first", "second")):
        row |= {
            f"{prefix}_id": match.version_ids[side],
            f"{prefix}_points": record.points[side],
            f"{prefix}_won": record.hands_won[side],
            f"{prefix}_rated_wins": record.rated_wins[side],
            f"{prefix}_cpu_s": record.timings[side].cpu_s,
            f"{prefix}_wall_s": record.timings[side].wall_s or None,
        }
    match_id = insert_row(db, matches, **row)
    bulk = {
        "match_id": match_id,
        "format": json.dumps(asdict(record.format)),
        "key": record.key,
        "hands": packing.pack_hands(record.hands),
        "first_log": packing.pack_log(record.logs[0]),
        "second_log": packing.pack_log(record.logs[1]),
        "luck": None if record.luck is None else packing.pack_luck(record.luck),
        "reasons": packing.pack_reasons(record.hands),
    }
    db.execute(insert(records), bulk)
    counting.count_new(db, match_id, hash_of(record.key), is_seeded=match.seed is not None)
    return match_id


def official(rules: str, db: Connection, after_id: int) -> Iterator[Result]:
    return _results(db, matches.c.official, matches.c.rules == rules, matches.c.id > after_id)


def of_tournament(tournament_id: int, db: Connection, after_id: int) -> Iterator[Result]:
    return _results(db, matches.c.tournament_id == tournament_id, matches.c.id > after_id)


def _results(db: Connection, *conditions: ColumnElement[bool]) -> Iterator[Result]:
    """With only the fields that standings and grades read, as a tournament may have 100,000."""
    return map(_result, db.execute(_RESULTS.where(*conditions).order_by(matches.c.id)))


def seconds_a_hand(db: Connection, version_ids: Collection[int]) -> float:
    """For which the referee has waited for those versions, on average."""
    seconds = hands = 0.0
    for prefix in ("first", "second"):
        wall_s = matches.c[f"{prefix}_wall_s"]
        query = select(func.sum(wall_s), func.sum(matches.c.first_won + matches.c.second_won))
        found = db.execute(
            query.where(matches.c[f"{prefix}_id"].in_(version_ids), wall_s > 0)
        ).one()
        seconds, hands = seconds + (found[0] or 0), hands + (found[1] or 0)
    return seconds / max(1, hands)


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
    hidden: bool = True,
    rated_under: str = "",
) -> list[Result]:
    """`among` has version ids for one side, and perhaps for the other."""
    query = _RESULTS.order_by(matches.c.id.desc()).limit(limit)
    if not hidden:
        query = query.where(~_IS_HIDDEN)
    if before_id is not None:
        query = query.where(matches.c.id < before_id)
    if tournament_id is not None:
        query = query.where(matches.c.tournament_id == tournament_id)
    if rated_under:
        query = query.where(matches.c.rated, matches.c.rules == rated_under)
    if among:
        ways = (map(_is_among, sides, among) for sides in (_SIDES, _SIDES[::-1]))
        query = query.where(or_(*(and_(*way) for way in ways)))
    return [_whole_result(row) for row in db.execute(query)]


def _is_among(side: ColumnElement[int], version_ids: Sequence[int]) -> ColumnElement[bool]:
    # Written into the query, because a remote bot can have more versions than it has variables.
    return side.in_(bindparam(None, version_ids, expanding=True, literal_execute=True))


def get(db: Connection, match_id: int) -> Result | None:
    row = db.execute(_RESULTS.where(matches.c.id == match_id)).first()
    return _whole_result(row) if row else None


def _result(row: Row[*tuple[Any, ...]]) -> Result:
    return Result(
        id=row.id,
        version_ids=(row.first_id, row.second_id),
        outcome=Outcome(row.outcome),
        points=(row.first_points, row.second_points),
        hands_won=(row.first_won, row.second_won),
        rated_wins=(row.first_rated_wins, row.second_rated_wins),
        faults=tuple(Fault(**fault) for fault in json.loads(row.faults)),
        rated=row.rated,
        round=row.cycle if row.replayed_cycle is None else row.replayed_cycle,
        tournament_id=row.tournament_id,
        luck=row.luck,
        luck_sums=row.luck_sums and LuckSums(*json.loads(row.luck_sums)),
        is_replayed=row.replayed_cycle is not None,
        counts=row.counts,
    )


def _whole_result(row: Row[*tuple[Any, ...]]) -> Result:
    more = "kind rules key_hash note finished_at voided is_hidden tournament_voided"
    return _result(row)._replace(
        cpu_s=(row.first_cpu_s, row.second_cpu_s),
        wall_s=(row.first_wall_s, row.second_wall_s),
        **{name: getattr(row, name) for name in more.split()},
    )


def cards_of(
    db: Connection, match_id: int, end: int | None = None
) -> tuple[Format, bytes, list[Hand]]:
    """The format, the key and the hands before `end`."""
    query = select(*records.c["format", "key", "hands", "reasons"])
    row = db.execute(query.where(records.c.match_id == match_id)).one()
    hands = [] if end == 0 else packing.unpack_hands(row.hands, row.reasons, end)
    return Format(**json.loads(row.format)), row.key, hands


def luck_of(db: Connection, match_id: int) -> list[float] | None:
    """Side 0's in each hand, in hands."""
    packed = db.scalar(select(records.c.luck).where(records.c.match_id == match_id))
    return None if packed is None else [n / UNITS_IN_A_HAND for n in packing.unpack_luck(packed)]


def logs_of(db: Connection, match_id: int) -> list[str]:
    query = select(*records.c["first_log", "second_log"]).where(records.c.match_id == match_id)
    return [packing.unpack_log(log) for log in db.execute(query).one()]
