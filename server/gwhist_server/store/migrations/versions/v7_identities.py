"""A bot has one kind and one owner, corrections hold ids, and sessions expire."""

import re
from datetime import UTC, datetime
from typing import Any

from alembic import op
from sqlalchemy import Column, Double, Integer, Text, text

revision = "v7"
down_revision = "v6"

_KINDS = {"built_in": "built_in", "path": "path", "submitted": "entrant", "remote": "entrant"}
_SUBJECTS = {
    "void": r"tournament (?P<tournament_id>\d+)",
    "void_match": r"match (?P<match_id>\d+), .*",
    "rematch": r"(?P<bot>.+) in tournament (?P<tournament_id>\d+)",
    "disqualify": "team (?P<team>.+)",
    "reinstate": "team (?P<team>.+)",
}


def _run(statement: str, **values: Any) -> list[Any]:
    result = op.get_bind().execute(text(statement), values)
    return list(result) if result.returns_rows else []


def upgrade() -> None:
    # PostgreSQL's own name for the constraint, which SQLite's copy of the table is given too.
    naming = {"uq": "%(table_name)s_%(column_0_N_name)s_key"}
    with op.batch_alter_table("bots", naming_convention=naming) as bots:
        bots.drop_constraint("bots_name_key_key", type_="unique")
        bots.add_column(Column("kind", Text, nullable=False, server_default=""))
        bots.add_column(Column("changed_at", Double, nullable=False, server_default="0"))
        bots.create_index("bots_by_name", ["name_key"])
    with op.batch_alter_table("corrections") as corrections:
        for name in ("tournament", "match", "version", "team"):
            corrections.add_column(Column(f"{name}_id", Integer))
    op.add_column("history", Column("upload", Text, nullable=False, server_default=""))
    op.add_column("sessions", Column("created_at", Text, nullable=False, server_default=""))
    _run("UPDATE sessions SET created_at = :now", now=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")
    for bot in _run("SELECT * FROM bots ORDER BY id"):
        _split(bot)
    for correction in _run("SELECT * FROM corrections"):
        _find_subject(correction)
    _run("DELETE FROM facts WHERE name LIKE 'submission_began %'")
    op.rename_table("facts", "state")
    with op.batch_alter_table("versions") as versions:
        versions.drop_column("team_id")
    with op.batch_alter_table("matches") as matches:
        matches.drop_column("first_faulted")
        matches.drop_column("second_faulted")


def _split(bot: Any) -> None:
    """One name could hold versions of several kinds and owners. Each of those becomes a bot."""
    groups: dict[tuple[str, int | None], list[int]] = {}
    for version in _run("SELECT * FROM versions WHERE bot_id = :id ORDER BY id", id=bot.id):
        kind = _KINDS.get(version.source, "entrant" if version.team_id else "path")
        groups.setdefault((kind, version.team_id), []).append(version.id)
    name = re.sub(rf"^removed\.v\d+$|^([^@]+)\.{bot.id}$", r"\1", bot.name)
    began = _run("SELECT value FROM facts WHERE name = :n", n=f"submission_began {bot.name_key}")
    # The group with the current version keeps the row.
    order = sorted(groups, key=lambda group: bot.current_version_id not in groups[group])
    for number, (kind, team_id) in enumerate(order):
        ids, bot_id = groups[kind, team_id], bot.id
        if number:
            status = "withdrawn" if kind == "entrant" or not name else "guest"
            _run(
                "INSERT INTO bots (name, name_key, status, current_version_id) "
                "VALUES ('', '', :status, :current)",
                status=status,
                current=None if kind == "path" else ids[-1],
            )
            bot_id = _run("SELECT max(id) AS id FROM bots")[0].id
        _run(
            "UPDATE bots SET kind = :kind, team_id = :team_id, name = :name, name_key = :key, "
            "changed_at = :began WHERE id = :id",
            kind=kind,
            team_id=team_id,
            name=name,
            key=name.lower(),
            id=bot_id,
            began=float(began[0].value) if began else 0,
        )
        for version_id in ids if number else ():
            _run("UPDATE versions SET bot_id = :bot WHERE id = :id", bot=bot_id, id=version_id)
    if len(groups) > 1:
        _split_entries(bot.id)


def _split_entries(old_id: int) -> None:
    """Entering a version under the name withdrew the bot that had it until then."""
    query = "SELECT at, version_id, v.bot_id FROM entry_changes e LEFT JOIN versions v "
    query += "ON v.id = version_id WHERE e.bot_id = :id ORDER BY e.id"
    insert = "INSERT INTO entry_changes (bot_id, version_id, at) VALUES (:bot, :version, :at)"
    changes, entered = _run(query, id=old_id), None
    _run("DELETE FROM entry_changes WHERE bot_id = :id", id=old_id)
    for change in changes:
        if entered not in (None, change.bot_id):
            _run(insert, bot=entered, version=None, at=change.at)
        if entered := change.bot_id:
            _run(insert, bot=entered, version=change.version_id, at=change.at)


def _find_subject(correction: Any) -> None:
    """Its text stays if what it names cannot be found, as after a purge."""
    found = re.fullmatch(_SUBJECTS[correction.action], correction.subject)
    named: dict[str, Any] = found.groupdict() if found else {}
    ids: dict[str, int | None] = {key: int(named[key]) for key in named if key.endswith("_id")}
    if "team" in named:
        query = "SELECT max(id) AS id FROM teams WHERE name = :team AND created_at <= :at"
        ids["team_id"] = _run(query, **named, at=correction.at)[0].id
    if "bot" in named:
        query = "SELECT min(v.id) AS id FROM entries JOIN versions v ON v.id = version_id "
        query += "JOIN bots b ON b.id = bot_id WHERE tournament_id = :tournament_id "
        query += "AND :bot IN (name, name || '@' || label, name || '.' || b.id)"
        ids["version_id"] = _run(query, **ids, bot=named["bot"])[0].id
    if ids and all(ids.values()):
        columns = ", ".join(f"{key} = :{key}" for key in ids)
        _run(
            f"UPDATE corrections SET subject = '', {columns} WHERE id = :id",
            id=correction.id,
            **ids,
        )
