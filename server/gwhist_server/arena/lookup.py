"""From the names and ids that users type to what is stored, or to a helpful error."""

import difflib
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from gwhist_server.errors import NotFound
from gwhist_server.model.match import Result
from gwhist_server.model.tournament import Tournament
from gwhist_server.model.version import Version
from gwhist_server.store import bots, matches, tournaments
from gwhist_server.text import quoted


def number(text: str) -> int:
    """The id in the text, or 0, which nothing has."""
    digits = text.strip().removeprefix("#")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 10 else 0


def suggestion(name: str, known: Iterable[str]) -> str:
    by_lower = {one.lower(): one for one in known}
    close = difflib.get_close_matches(name[:80].lower(), by_lower, n=1)
    return f" (did you mean {by_lower[close[0]]}?)" if close else ""


def bot(db: Connection, name: str) -> Version:
    """Its current version."""
    if found := bots.current(db, name):
        return found
    hint = suggestion(name, bots.names(db))
    raise NotFound(
        f"there is no bot {quoted(name)}{hint}: `gwhist ratings` lists those that played"
    )


def versions(db: Connection, text: str) -> list[Version]:
    """For NAME, all of a bot's, and for NAME@VERSION that one."""
    if found := bots.versions_of(db, text):  # A guest's parameters are part of its name.
        return found
    name, _, label = text.partition("@")
    return [labelled(bots.versions_of(db, bot(db, name).name), label)]


def labelled(among: Sequence[Version], label: str) -> Version:
    found = [one for one in among if label in (one.label, one.label.upper())]
    if not found:
        labels = ", ".join(one.label for one in among[-10:])
        raise NotFound(f"{among[0].name} has no version {quoted(label)}: it has {labels}")
    return found[0]


def match(db: Connection, match_id: str) -> Result:
    if found := matches.get(db, number(match_id)):
        return found
    raise NotFound(f"there is no finished match {quoted(match_id)}: `gwhist matches` lists them")


def tournament(db: Connection, tournament_id: str) -> Tournament:
    """Without an id, the latest."""
    if not tournament_id:
        for latest in tournaments.newest(db, limit=1):
            return latest
        raise NotFound("there has been no tournament yet: start one with `gwhist tournament`")
    if found := tournaments.get(db, number(tournament_id)):
        return found
    raise NotFound(f"there is no tournament {quoted(tournament_id)}")
