"""Bots and their versions."""

from dataclasses import dataclass
from enum import StrEnum
from functools import reduce
from operator import add
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, String, cast, func, insert, select, update

from gwhist_server.store.database import now
from gwhist_server.store.schema import bots, teams, versions


class Status(StrEnum):
    GUEST = "guest"
    """Named by path, or a built-in. It is rated, but not entered in later tournaments."""
    ENTRANT = "entrant"
    WITHDRAWN = "withdrawn"


class Source(StrEnum):
    BUILT_IN = "built_in"
    PATH = "path"
    SUBMITTED = "submitted"
    REMOTE = "remote"


@dataclass(frozen=True)
class Version:
    """One version, with what is known of its bot."""

    id: int
    label: str
    source: str
    bundle: str
    maker_id: int | None
    """The team that made this version; None for the organiser."""
    created_at: str
    bot_id: int
    name: str
    status: str
    current_id: int | None
    team_id: int | None
    """The team that owns the name today."""
    team: str
    """The maker's name."""

    @property
    def is_current(self) -> bool:
        return self.id == self.current_id


_VERSIONS: Select[*tuple[Any, ...]] = (
    select(
        *versions.c["id", "label", "source", "bundle", "team_id", "created_at", "bot_id"],
        *bots.c["name", "status", "current_version_id", "team_id"],
        func.coalesce(teams.c.name, ""),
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
    """Changes whenever `by_id` would, but is one row.

    SQLite gives up the interpreter at every row, and a busy referee is slow to give it back.
    """
    return db.scalar(_SNAPSHOT) or ""


def versions_of(db: Connection, name: str) -> list[Version]:
    """Oldest first. Empty if there is no such bot."""
    return _find(db, bots.c.name_key == name.lower()) if name.isprintable() else []


def entrants(db: Connection) -> list[Version]:
    """The current version of each, by name."""
    found = _find(db, bots.c.status == Status.ENTRANT, bots.c.current_version_id == versions.c.id)
    return sorted(found, key=lambda version: version.name.lower())


def names(db: Connection) -> list[str]:
    return list(db.scalars(select(bots.c.name)))


def add_version(
    db: Connection, name: str, label: str, source: Source, bundle: str, maker_id: int | None
) -> Version:
    """Makes the bot too if need be, as a guest. A version that exists is returned as it is."""
    known = versions_of(db, name)
    if existing := next((version for version in known if version.label == label), None):
        return existing
    bot_id = known[0].bot_id if known else _add_bot(db, name)
    db.execute(
        insert(versions).values(
            bot_id=bot_id,
            label=label,
            source=source,
            bundle=bundle,
            team_id=maker_id,
            created_at=now(),
        )
    )
    return versions_of(db, name)[-1]


def _add_bot(db: Connection, name: str) -> int:
    statement = insert(bots).values(name=name, name_key=name.lower(), status=Status.GUEST)
    bot_id: int = db.execute(statement.returning(bots.c.id)).scalar_one()
    return bot_id


def make_current(db: Connection, version: Version) -> None:
    _update_bot(db, version, current_version_id=version.id)


def enter(db: Connection, version: Version, source: Source, team_id: int | None) -> Version:
    """Make it an entrant's current version. A version first seen by path is the team's from now."""
    _update_bot(db, version, current_version_id=version.id, status=Status.ENTRANT, team_id=team_id)
    change = update(versions).where(versions.c.id == version.id)
    db.execute(change.values(source=source, team_id=team_id))
    return by_id(db, {version.id})[version.id]


def withdraw(db: Connection, version: Version) -> None:
    _update_bot(db, version, status=Status.WITHDRAWN)


def withdraw_team(db: Connection, team_id: int) -> None:
    """Its names become free for others."""
    change = update(bots).where(bots.c.team_id == team_id)
    db.execute(change.values(status=Status.WITHDRAWN, team_id=None))


def count_names(db: Connection, team_id: int) -> tuple[int, int]:
    """A team's entrants, and all the names that it holds."""
    statuses = list(db.scalars(select(bots.c.status).where(bots.c.team_id == team_id)))
    return statuses.count(Status.ENTRANT), len(statuses)


def _update_bot(db: Connection, version: Version, **values: Any) -> None:
    db.execute(update(bots).where(bots.c.id == version.bot_id).values(values))
