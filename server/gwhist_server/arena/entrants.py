"""Who may enter a bot under which name, and the history of such changes, refused ones too."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Connection

from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.model.errors import ArenaError, Forbidden
from gwhist_server.model.names import check_bot_name, slug
from gwhist_server.model.text import one_line
from gwhist_server.model.times import stored_time
from gwhist_server.model.version import Kind, Status, Version
from gwhist_server.store import assignments, bots, history, teams
from gwhist_server.store.history import Entry

_NAMES_FOR_EACH_BOT = 10
"""Withdrawn bots keep their names, so those need a limit too."""
_ANOTHER = "choose another with {name}"


def check_name(arena: Arena, db: Connection, caller: Caller, name: str, owner: int | None) -> None:
    """That the caller may enter a bot of this name for that team, or else for the organiser."""
    namesakes = bots.named(db, check_bot_name(name))
    holders = {b.team_id: b for b in namesakes if b.kind == Kind.ENTRANT and not b.team_removed}
    own = holders.pop(owner, None)
    for rival in holders.values():
        if rival.team_id and caller.acts_for_teams:
            problem = f"the name {name} belongs to team {rival.team}"
            raise Forbidden(problem, f"submit it with {{team}} if that is meant, or {_ANOTHER}")
        if rival.team_id or (rival.status == Status.ENTRANT and not caller.acts_for_teams):
            raise Forbidden(f"the name {name} belongs to another team", _ANOTHER)
    if owner is None:
        return
    if (team := teams.get(db, owner)).is_removed or team.disqualified:
        state = "removed" if team.is_removed else "disqualified"
        raise Forbidden(f"the team is {state}, so it cannot enter a bot", "ask the organiser")
    if not own and not caller.acts_for_teams:
        so_named = {team.id for team in teams.every(db) if slug(team.name).lower() == name.lower()}
        if so_named and owner not in so_named:
            raise Forbidden(f"the name {name} is kept for the team so named", _ANOTHER)
    held = [bot for bot in bots.owned_by(db, owner) if bot.kind == Kind.ENTRANT]
    limit = arena.settings.bots_per_team
    entered = [bot for bot in held if bot.status == Status.ENTRANT]
    if own not in entered and len(entered) >= limit:
        raise ArenaError(f"a team may have {limit} bots, and this one has", "withdraw one first")
    if not own and len(held) >= _NAMES_FOR_EACH_BOT * limit:
        raise ArenaError(f"a team may use {_NAMES_FOR_EACH_BOT * limit} names", "reuse an old one")


def enter(db: Connection, version: Version, at: str = "") -> Version:
    """A team's bot takes the place of the organiser's entrant of that name."""
    name = bots.get(db, version.bot_id).name
    for former in bots.entrant_named(db, None, name) if version.team_id else ():
        if former.is_entered:
            bots.withdraw(db, former.bot_id)
    return bots.enter(db, version, at)


def new_entry(caller: Caller, action: str, bot: str, **values: Any) -> Entry:
    began, by_organiser = stored_time(caller.called_at), caller.acts_for_teams
    entry = Entry(began, action, caller.team_id, by_organiser, caller.is_late, one_line(bot, 64))
    return entry._replace(by=caller.student or caller.staff, **values)


def note_done(
    db: Connection, caller: Caller, entry: Entry, version: Version, log: str = ""
) -> None:
    bot = bots.get(db, version.bot_id)
    entry = entry._replace(bot=bot.name, team_id=bot.team_id, version=version.label)
    # A new hand-in takes over from one chosen in a regrade. A download entered again is not new.
    if entry.assignment_id and bot.team_id:
        known = ((e.version, e.sent_at) for e in history.every(db, bot.team_id))
        if not entry.by_organiser or (entry.version, entry.sent_at) not in known:
            assignments.set_terms(db, entry.assignment_id, bot.team_id, version_id=None)
    history.add(db, entry, log)
    bots.change(db, bot.id, changed_at=max(caller.called_at, min(bot.changed_at, time.time())))


def note_refused(
    arena: Arena, caller: Caller, entry: Entry, error: ArenaError, team: str = "", log: str = ""
) -> None:
    """`team` is the one that the organiser named. A failure to store it hides no refusal."""
    caller.log_refusal(f"a {entry.action}", error.in_full)
    with suppress(ArenaError):
        arena.quotas.refusals.spend(caller.team_id)
        with arena.database.write() as db:
            if caller.acts_for_teams:
                named = teams.named(db, one_line(team))
                found = () if entry.action == "submission" else bots.shown_as(db, entry.bot)
                owner = named.id if named else found[0].team_id if found else None
                entry = entry._replace(team_id=owner)
            # Nothing is kept of a team that has been removed meanwhile.
            if not (teams.get(db, entry.team_id).is_removed if entry.team_id else team):
                history.add(db, entry._replace(problem=one_line(error.plain, 1000)), log)


@contextmanager
def changing_bot(arena: Arena, caller: Caller, entry: Entry) -> Iterator[Connection]:
    """A transaction that is refused after the deadline, and whose refusal is noted."""
    try:
        caller.check_deadline()
        with arena.database.write() as db:
            yield db
    except ArenaError as error:
        note_refused(arena, caller, entry, error)
        raise
