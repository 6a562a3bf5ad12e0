"""From the names and ids that users type to what is stored, or to a helpful error."""

import difflib
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from gwhist_server.arena.access import Caller
from gwhist_server.model.errors import BadInput, NotFound
from gwhist_server.model.match import Result
from gwhist_server.model.names import check_team_name
from gwhist_server.model.text import quoted
from gwhist_server.model.tournament import Tournament
from gwhist_server.model.version import Version
from gwhist_server.store import bots, matches, teams, tournaments
from gwhist_server.store.teams import Team


def number(text: str) -> int:
    """The id in the text, or 0, which nothing has."""
    digits = text.strip().removeprefix("#")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 10 else 0


def suggestion(name: str, known: Iterable[str]) -> str:
    by_lower = {one.lower(): one for one in known}
    close = difflib.get_close_matches(name[:80].lower(), by_lower, n=1)
    return f" (did you mean {by_lower[close[0]]}?)" if close else ""


def bot(db: Connection, caller: Caller, name: str) -> Version:
    """Its current version."""
    if found := seen_by(db, caller, bots.versions_of(db, name)):
        return next((one for one in found if one.is_current), found[-1])
    hint = suggestion(name, (one.name for one in seen_by(db, caller, bots.by_id(db).values())))
    raise NotFound(
        f"there is no bot {quoted(name)}{hint}: `gwhist ratings` lists those that played"
    )


def versions(db: Connection, caller: Caller, text: str) -> list[Version]:
    """For NAME, all of a bot's, and for NAME@VERSION that one."""
    if found := seen_by(db, caller, bots.versions_of(db, text)):
        return found  # A guest's parameters are part of its name.
    name, _, label = text.rpartition("@") if "@" in text else (text, "", "")
    return [labelled(versions(db, caller, bot(db, caller, name).name), label)]


def seen_by(db: Connection, caller: Caller, found: Iterable[Version]) -> list[Version]:
    hidden = () if caller.reads_all else tournaments.hidden_guests(db)
    return [one for one in found if one.id not in hidden]


def labelled(among: Sequence[Version], label: str) -> Version:
    found = [one for one in among if label in (one.label, one.label.upper())]
    if not found:
        labels = ", ".join(one.label for one in among[-10:])
        raise NotFound(f"{among[0].name} has no version {quoted(label)}: it has {labels}")
    return found[0]


def match(db: Connection, caller: Caller, match_id: str) -> Result:
    found = matches.get(db, number(match_id))
    if found and (caller.reads_all or not found.is_hidden):
        return found
    raise NotFound(f"there is no finished match {quoted(match_id)}: `gwhist matches` lists them")


def tournament(db: Connection, caller: Caller, tournament_id: str) -> Tournament:
    """Without an id, the latest."""
    if not tournament_id:
        for latest in tournaments.newest(db, limit=1, hidden=caller.reads_all):
            return latest
        raise NotFound("there has been no tournament yet: start one with `gwhist tournament`")
    found = tournaments.get(db, number(tournament_id))
    if found and (caller.reads_all or not found.hidden):
        return found
    raise NotFound(f"there is no tournament {quoted(tournament_id)}")


def given_tournament(db: Connection, caller: Caller, tournament_id: str) -> Tournament:
    """For a change, which must not fall on the latest by default."""
    if not tournament_id:
        raise BadInput("give the tournament's id: `gwhist tournaments` lists them")
    return tournament(db, caller, tournament_id)


def team(db: Connection, name: str) -> Team:
    if found := teams.named(db, check_team_name(name)):
        return found
    hint = suggestion(name, (one.name for one in teams.every(db)))
    raise NotFound(f"there is no team {quoted(name)}{hint}: `gwhist team list` shows them")
