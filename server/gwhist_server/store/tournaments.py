"""Tournaments and who is in them."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import Connection, Select, bindparam, case, insert, select, update

from gwhist_server.model.format import Format
from gwhist_server.model.times import now
from gwhist_server.model.tournament import State, Tournament
from gwhist_server.model.version import Version, with_distinct_names
from gwhist_server.store import bots, schema, students
from gwhist_server.store.database import insert_row, update_row
from gwhist_server.store.schema import entries, entry_changes, matches, tournaments, versions

_TOURNAMENTS = select(tournaments).order_by(tournaments.c.id.desc())
_OF_AN_ENTRY = "sandboxed", "origin", "marked"
_DONE, _TOTAL = tournaments.c.matches_done, tournaments.c.matches_total
_UNFINISHED = update(tournaments).where(tournaments.c.state == State.UNFINISHED)
_COUNT_MATCH = _UNFINISHED.where(tournaments.c.id == bindparam("tournament")).values(
    matches_done=_DONE + 1, matches_total=case((_TOTAL > _DONE, _TOTAL), else_=_DONE + 1)
)


def _read(db: Connection, query: Select[*tuple[Any, ...]]) -> list[Tournament]:
    rows = [row._asdict() for row in db.execute(query)]
    for row in rows:
        row["format"] = Format(**json.loads(row["format"]))
        row["options"] = json.loads(row["options"])
    return [Tournament(**row) for row in rows]


def get(db: Connection, tournament_id: int) -> Tournament | None:
    return next(iter(_read(db, _TOURNAMENTS.where(tournaments.c.id == tournament_id))), None)


def newest(
    db: Connection, state: State | None = None, limit: int | None = None, *, hidden: bool = True
) -> list[Tournament]:
    """`hidden` says whether hidden ones are among them."""
    query = _TOURNAMENTS.where(tournaments.c.state == state) if state else _TOURNAMENTS
    return _read(db, (query if hidden else query.where(~tournaments.c.hidden)).limit(limit))


def of_assignment(db: Connection, assignment_id: int) -> list[Tournament]:
    """Oldest first."""
    return _read(db, _TOURNAMENTS.where(tournaments.c.assignment_id == assignment_id))[::-1]


def entered_version_ids(db: Connection) -> set[int]:
    return set(db.scalars(select(entries.c.version_id).distinct()))


def with_team(db: Connection, team_id: int) -> list[Tournament]:
    own = select(versions.c.id).join(schema.bots).filter_by(team_id=team_id)
    ids = select(entries.c.tournament_id).where(entries.c.version_id.in_(own))
    return _read(db, _TOURNAMENTS.where(tournaments.c.id.in_(ids)))


def add(db: Connection, tournament: Tournament, field: Sequence[Version]) -> Tournament:
    """Returns it with its id and time."""
    row = asdict(tournament) | {"created_at": now()}
    row["format"], row["options"] = json.dumps(row["format"]), json.dumps(row["options"])
    del row["id"]
    tournament_id = insert_row(db, tournaments, **row)
    rows = [
        {"position": position, "version_id": v.id} | {key: getattr(v, key) for key in _OF_AN_ENTRY}
        for position, v in enumerate(field)
    ]
    db.execute(insert(entries).values(tournament_id=tournament_id), rows)
    students.remember(db, students.enrolled(db), tournament_id=tournament_id)
    return replace(tournament, id=tournament_id, created_at=row["created_at"])


def field_of(db: Connection, tournament_id: int) -> list[Version]:
    query = select(entries).where(entries.c.tournament_id == tournament_id)
    rows = db.execute(query.order_by(entries.c.position)).all()
    found = bots.by_id(db, {row.version_id for row in rows})
    return with_distinct_names(
        [replace(found[r.version_id], **{k: getattr(r, k) for k in _OF_AN_ENTRY}) for r in rows]
    )


def hidden_guests(db: Connection) -> set[int]:
    """The ids of the versions that nothing but a hidden tournament tells of."""
    entered = select(entries.c.version_id).join(tournaments)
    others = entered.where(~tournaments.c.hidden), select(entry_changes.c.version_id)
    hidden = set(db.scalars(entered.where(tournaments.c.hidden)))
    for query in others if hidden else ():
        hidden.difference_update(db.scalars(query.distinct()))
    for column in matches.c["first_id", "second_id"] if hidden else ():
        in_other_matches = select(column).where(
            column.in_(hidden), matches.c.tournament_id.is_(None)
        )
        hidden.difference_update(db.scalars(in_other_matches.distinct()))
    return hidden


def awaited_versions(db: Connection) -> list[Version]:
    """Those that are in an unfinished tournament."""
    query = select(entries.c.version_id).join(tournaments).filter_by(state=State.UNFINISHED)
    return list(bots.by_id(db, set(db.scalars(query))).values())


def change(db: Connection, tournament: Tournament, **values: Any) -> Tournament:
    update_row(db, tournaments, tournament.id, **values)
    return replace(tournament, **values)


def count_match(db: Connection, tournament_id: int) -> bool:
    """Call this in the transaction that stores the match. False if the tournament has ended."""
    return db.execute(_COUNT_MATCH, {"tournament": tournament_id}).rowcount > 0


def uncount_matches(db: Connection, tournament_id: int, count: int) -> None:
    update_row(db, tournaments, tournament_id, matches_done=_DONE - count)


def finish(db: Connection, tournament_id: int) -> None:
    change = _UNFINISHED.values(state=State.FINISHED, matches_total=_DONE)
    db.execute(change.where(tournaments.c.id == tournament_id))
