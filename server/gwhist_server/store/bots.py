"""Bots and their versions."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, false, func, select, true

from gwhist_server.model.times import now
from gwhist_server.model.version import Bot, Kind, Source, Status, Version, display_names
from gwhist_server.store import state
from gwhist_server.store.database import insert_row, rows_as, update_row
from gwhist_server.store.schema import bots, entry_changes, teams, versions

_FIRST_VERSION = select(func.min(versions.c.id)).where(versions.c.bot_id == bots.c.id)
_BOTS = select(
    *bots.c[tuple(name for name in Bot.__annotations__ if name in bots.c)],
    func.coalesce(teams.c.name, "").label("team"),
    (teams.c.id.is_not(None) & teams.c.name_key.is_(None)).label("team_removed"),
    func.coalesce(teams.c.disqualified, false()).label("disqualified"),
    _FIRST_VERSION.scalar_subquery().label("first_version_id"),
).outerjoin_from(bots, teams)
_IS_CURRENT = versions.c.id == bots.c.current_version_id
_KINDS = {Source.BUILT_IN: Kind.BUILT_IN, Source.PATH: Kind.PATH}


def every(db: Connection, condition: ColumnElement[bool] = true()) -> list[Bot]:  # noqa: B008
    return rows_as(Bot, db, _BOTS.where(condition))


def get(db: Connection, bot_id: int) -> Bot:
    return every(db, bots.c.id == bot_id)[0]


def named(db: Connection, name: str) -> list[Bot]:
    """By their own name, whatever they are shown as."""
    return every(db, bots.c.name_key == name.lower()) if name and name.isprintable() else []


def owned_by(db: Connection, team_id: int | None) -> list[Bot]:
    return every(db, bots.c.team_id == team_id)


def _find(db: Connection, *conditions: ColumnElement[bool]) -> list[Version]:
    """Oldest first."""
    query = select(versions).join(bots).where(*conditions)
    name_keys = query.with_only_columns(bots.c.name_key).correlate(None)
    namesakes = {bot.id: bot for bot in every(db, bots.c.name_key.in_(name_keys))}
    names = display_names(namesakes.values())
    return [
        Version(
            **row,
            name=names[(bot := namesakes[row["bot_id"]]).id],
            is_current=row["id"] == bot.current_version_id,
            status=bot.status,
            team_id=bot.team_id,
            team=bot.team,
            team_removed=bot.team_removed,
            disqualified=bot.disqualified,
        )
        for row in db.execute(query.order_by(versions.c.id)).mappings()
    ]


def by_id(db: Connection, ids: Collection[int] | None = None) -> dict[int, Version]:
    found = _find(db) if ids is None else _find(db, versions.c.id.in_(ids))
    return {version.id: version for version in found}


def version(db: Connection, version_id: int) -> Version:
    return by_id(db, [version_id])[version_id]


def versions_of(db: Connection, bot_id: int, **values: str) -> list[Version]:
    """With `values`, only those that have them in those columns."""
    return _find(db, bots.c.id == bot_id, *(versions.c[key] == values[key] for key in values))


def shown_as(db: Connection, name: str) -> list[Version]:
    """The versions of the bot with that display name."""
    keys = name.lower(), name.lower().rpartition(".")[0], ""
    found = _find(db, bots.c.name_key.in_(keys)) if name.isprintable() else []
    return [version for version in found if version.name.lower() == name.lower()]


def entrant_named(
    db: Connection, team_id: int | None, name: str, label: str | None = None
) -> list[Version]:
    """The versions of a team's bot of that name. With a label, only that one and the current."""
    own = [bot.id for bot in named(db, name) if (bot.kind, bot.team_id) == (Kind.ENTRANT, team_id)]
    is_wanted = true() if label is None else _IS_CURRENT | (versions.c.label == label)
    return _find(db, bots.c.id.in_(own), is_wanted)


def made_by(db: Connection, team_id: int | None) -> list[Version]:
    return _find(db, bots.c.team_id == team_id)


def entrants(db: Connection) -> list[Version]:
    """The current version of each, by name."""
    return _able_by_name(_find(db, bots.c.status == Status.ENTRANT, _IS_CURRENT))


def entrants_at(db: Connection, time: str) -> list[Version]:
    """The same at that time, but for the bots of teams since removed or disqualified."""
    query = select(entry_changes).where(entry_changes.c.at <= time).order_by(entry_changes.c.id)
    then = {change.bot_id: change.version_id for change in db.execute(query)}
    return _able_by_name(by_id(db, set(filter(None, then.values()))).values())


def with_marked(db: Connection, field: Sequence[Version], time: str = "") -> list[Version]:
    """Each team is marked on the one that it had entered last by then: a hosted one, if any."""
    query = select(entry_changes).where(entry_changes.c.version_id.in_({bot.id for bot in field}))
    changes = db.execute(query.order_by(entry_changes.c.at, entry_changes.c.id))
    order = {c.version_id: n for n, c in enumerate(changes, 1) if c.at <= (time or c.at)}
    by_claim = sorted(field, key=lambda bot: (not bot.is_remote, order.get(bot.id, 0), bot.id))
    chosen = {bot.team_id: bot.id for bot in by_claim}
    return [replace(bot, marked=chosen[bot.team_id] == bot.id) for bot in field]


def _able_by_name(found: Iterable[Version]) -> list[Version]:
    able = (version for version in found if version.can_play and not version.team_removed)
    return sorted(able, key=lambda version: version.name.lower())


def add_version(
    db: Connection,
    name: str,
    label: str,
    source: Source,
    team_id: int | None = None,
    bundle: str = "",
    **more: object,
) -> Version:
    """Makes the bot too if need be, as a guest. A version that exists is returned as it is."""
    owner = {"kind": _KINDS.get(source, Kind.ENTRANT), "team_id": team_id, "name_key": name.lower()}
    bot_id = db.scalar(select(bots.c.id).filter_by(**owner))
    bot_id = bot_id or insert_row(db, bots, name=name, status=Status.GUEST, **owner)
    if existing := versions_of(db, bot_id, label=label):
        return existing[0]
    row = {"label": label, "source": source, "bundle": bundle, **more}
    state.new_epoch(db, state.BOTS_EPOCH)
    return version(db, insert_row(db, versions, bot_id=bot_id, created_at=now(), **row))


def enter(db: Connection, new: Version, at: str = "") -> Version:
    """Make it an entrant's current version."""
    change(db, new.bot_id, current_version_id=new.id, status=Status.ENTRANT)
    insert_row(db, entry_changes, bot_id=new.bot_id, version_id=new.id, at=at or now())
    return version(db, new.id)


def withdraw(db: Connection, bot_id: int) -> None:
    change(db, bot_id, status=Status.WITHDRAWN)
    insert_row(db, entry_changes, bot_id=bot_id, version_id=None, at=now())


def change(db: Connection, bot_id: int, **values: object) -> None:
    update_row(db, bots, bot_id, **values)
    state.new_epoch(db, state.BOTS_EPOCH)
