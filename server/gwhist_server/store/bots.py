"""Bots and their versions."""

from collections.abc import Iterable
from functools import reduce
from operator import add
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    String,
    cast,
    false,
    func,
    select,
    update,
)

from gwhist_server.model.version import Source, Status, Version
from gwhist_server.store import facts
from gwhist_server.store.database import insert_row, now
from gwhist_server.store.schema import bots, entry_changes, teams, versions

_VERSIONS: Select[*tuple[Any, ...]] = (
    select(  # In the order of Version's fields.
        bots.c.name,
        *versions.c["source", "bundle", "id", "label", "created_at", "team_id"],
        func.coalesce(teams.c.name, ""),
        *bots.c["id", "status", "current_version_id", "team_id"],
        func.coalesce(teams.c.disqualified, false()),
        versions.c.file_name,
    )
    .join_from(versions, bots)
    .outerjoin(teams, versions.c.team_id == teams.c.id)
    .order_by(versions.c.id)
)
_AS_TEXT = [func.coalesce(cast(column, String), "") + "," for column in _VERSIONS.subquery().c]
_SNAPSHOT = select(func.aggregate_strings(reduce(add, _AS_TEXT), "\n"))


def _find(db: Connection, *conditions: ColumnElement[bool]) -> list[Version]:
    return [Version(*row) for row in db.execute(_VERSIONS.where(*conditions))]


def by_id(db: Connection, ids: set[int] | None = None) -> dict[int, Version]:
    found = _find(db) if ids is None else _find(db, versions.c.id.in_(ids))
    return {version.id: version for version in found}


def snapshot(db: Connection) -> str:
    """Changes whenever `by_id` would.

    One row, because sqlite3 releases the GIL for each row and retaking it is slow under load.
    """
    return db.scalar(_SNAPSHOT) or ""


def _is_named(name: str) -> ColumnElement[bool]:
    return bots.c.name_key == name.lower() if name.isprintable() else false()


def versions_of(db: Connection, name: str) -> list[Version]:
    """Oldest first. Empty if there is no such bot."""
    return _find(db, _is_named(name))


def labelled(db: Connection, name: str, label: str) -> Version | None:
    return next(iter(_find(db, _is_named(name), versions.c.label == label)), None)


def current(db: Connection, name: str) -> Version | None:
    """For a bot that has no current version, its newest."""
    found = _find(db, _is_named(name), versions.c.id == bots.c.current_version_id)
    return next(reversed(found or versions_of(db, name)), None)


def entrants(db: Connection) -> list[Version]:
    """The current version of each, by name."""
    found = _find(db, bots.c.status == Status.ENTRANT, bots.c.current_version_id == versions.c.id)
    return _by_name(one for one in found if not one.disqualified)


def entrants_at(db: Connection, time: str) -> list[Version]:
    """The same at that time, but for the bots of teams since removed or disqualified."""
    query = select(*entry_changes.c["bot_id", "version_id"]).where(entry_changes.c.at <= time)
    changes = db.execute(query.order_by(entry_changes.c.id))
    then = {change.bot_id: change.version_id for change in changes}
    found = by_id(db, set(filter(None, then.values()))).values()
    return _by_name(one for one in found if one.maker_id == one.team_id and not one.disqualified)


def _by_name(found: Iterable[Version]) -> list[Version]:
    return sorted(found, key=lambda version: version.name.lower())


def names(db: Connection) -> list[str]:
    return list(db.scalars(select(bots.c.name)))


def add_version(
    db: Connection,
    name: str,
    label: str,
    source: Source,
    bundle: str,
    maker_id: int | None,
    file_name: str = "",
) -> Version:
    """Makes the bot too if need be, as a guest. A version that exists is returned as it is."""
    if existing := labelled(db, name, label):
        return existing
    bot_id = db.scalar(select(bots.c.id).where(_is_named(name))) or insert_row(
        db, bots, name=name, name_key=name.lower(), status=Status.GUEST
    )
    row = {"label": label, "source": source, "bundle": bundle, "team_id": maker_id}
    version_id = insert_row(
        db, versions, bot_id=bot_id, created_at=now(), file_name=file_name, **row
    )
    return by_id(db, {version_id})[version_id]


def make_current(db: Connection, version: Version) -> None:
    _update_bot(db, version, current_version_id=version.id)


def enter(
    db: Connection, version: Version, source: Source, team_id: int | None, at: str = ""
) -> Version:
    """Make it an entrant's current version. One first seen by path is the team's from now."""
    _update_bot(db, version, current_version_id=version.id, status=Status.ENTRANT, team_id=team_id)
    insert_row(db, entry_changes, bot_id=version.bot_id, version_id=version.id, at=at or now())
    change = update(versions).where(versions.c.id == version.id)
    db.execute(change.values(source=source, team_id=team_id))
    return by_id(db, {version.id})[version.id]


def withdraw(db: Connection, version: Version) -> None:
    _update_bot(db, version, status=Status.WITHDRAWN)
    insert_row(db, entry_changes, bot_id=version.bot_id, version_id=None, at=now())


def last_changed(db: Connection, name: str) -> float:
    """When the call began that last submitted, rolled back or withdrew it, as `time.time` gives."""
    return float(facts.get(db, change_fact(name)) or 0)


def note_change(db: Connection, name: str, began: float) -> None:
    facts.put(db, change_fact(name), repr(began))


def change_fact(name: str) -> str:
    return f"submission_began {name.lower()}"


def withdraw_team(db: Connection, team_id: int) -> None:
    """Its names become free for others."""
    change = update(bots).where(bots.c.team_id == team_id)
    db.execute(change.values(status=Status.WITHDRAWN, team_id=None))


def is_abandoned(db: Connection, name: str) -> bool:
    """Its team has been removed, and nobody has entered it since."""
    query = (
        select(bots.c.id).join_from(bots, versions).join(teams, versions.c.team_id == teams.c.id)
    )
    is_free = _is_named(name), bots.c.team_id.is_(None), bots.c.status == Status.WITHDRAWN
    return db.scalar(query.where(*is_free, teams.c.name_key.is_(None)).limit(1)) is not None


def free_name(db: Connection, name: str) -> None:
    """Renames an abandoned bot, so that a new one of its name starts afresh."""
    if is_abandoned(db, name) and (old := current(db, name)):
        new = f"{old.name}.{old.bot_id}"  # No other bot's name has a dot.
        _update_bot(db, old, name=new, name_key=new.lower())


def made_by(db: Connection, team_id: int | None) -> list[Version]:
    return _find(db, versions.c.team_id == team_id)


def count_names(db: Connection, team_id: int) -> tuple[int, int]:
    """A team's entrants, and all the names that it holds."""
    statuses = list(db.scalars(select(bots.c.status).where(bots.c.team_id == team_id)))
    return statuses.count(Status.ENTRANT), len(statuses)


def _update_bot(db: Connection, version: Version, **values: Any) -> None:
    db.execute(update(bots).where(bots.c.id == version.bot_id).values(values))
