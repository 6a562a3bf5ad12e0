"""From the names and ids that users type to what is stored, or to a helpful error."""

import difflib
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from gwhist_server.arena.access import Caller
from gwhist_server.grading.people import team_of
from gwhist_server.model.errors import BadInput, Forbidden, NotFound
from gwhist_server.model.match import Result
from gwhist_server.model.member import Directory, Member
from gwhist_server.model.names import check_team_name
from gwhist_server.model.text import quoted
from gwhist_server.model.tournament import Tournament
from gwhist_server.model.version import Version
from gwhist_server.store import assignments, bots, matches, students, teams, tournaments
from gwhist_server.store.students import Student
from gwhist_server.store.teams import Team


def number(text: str) -> int:
    """The id in the text, or 0, which nothing has."""
    digits = text.strip().removeprefix("#")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 10 else 0


def suggestion(name: str, known: Iterable[str]) -> str:
    by_lower = {text.lower(): text for text in known}
    close = difflib.get_close_matches(name[:80].lower(), by_lower, n=1)
    return f" (did you mean {by_lower[close[0]]}?)" if close else ""


def bot(db: Connection, caller: Caller, name: str) -> list[Version]:
    """The versions of the bot that is shown under that name."""
    hidden = () if caller.reads_all else tournaments.hidden_guests(db)
    if found := [version for version in bots.shown_as(db, name) if version.id not in hidden]:
        return found
    hint = suggestion(name, (v.name for v in bots.by_id(db).values() if v.id not in hidden))
    raise NotFound(f"there is no bot {quoted(name)}{hint}", "{GetRatings} lists those that played")


def own_bot(db: Connection, caller: Caller, name: str) -> list[Version]:
    """A team may also use the name that it gave its bot."""
    own = bots.entrant_named(db, caller.team_id, name) if caller.team_id else []
    found = own or bot(db, caller, name)
    if not caller.can_read(found[0].team_id):
        raise Forbidden(f"{found[0].name} is not your team's bot")
    return found


def versions(db: Connection, caller: Caller, text: str) -> list[Version]:
    """For NAME, all of a bot's, and for NAME@VERSION that one."""
    name, at, label = text.rpartition("@")
    if not at or "=" in label:  # A guest's parameters are part of its name.
        return bot(db, caller, text)
    return [labelled(bot(db, caller, name), label)]


def current(among: Sequence[Version]) -> Version:
    return next((version for version in among if version.is_current), among[-1])


def labelled(among: Sequence[Version], label: str) -> Version:
    for version in among:
        if label.strip() in (version.label, version.label.upper()):
            return version
    labels = ", ".join(version.label for version in among[-10:])
    raise NotFound(f"{among[0].name} has no version {quoted(label)}: it has {labels}")


def match(db: Connection, caller: Caller, match_id: str) -> Result:
    found = matches.get(db, number(match_id))
    if found and (caller.reads_all or not found.is_hidden or is_released_to(db, caller, found)):
        return found
    raise NotFound(f"there is no finished match {quoted(match_id)}", "{ListMatches} lists them")


def is_released_to(db: Connection, caller: Caller, match: Result) -> bool:
    """It is one that the caller's own grade rests on."""
    played_in = tournaments.get(db, match.tournament_id or 0)
    if not (played_in and played_in.assignment_id):
        return False
    assignment = assignments.get(db, played_in.assignment_id)
    team_id = team_of(db, assignment, caller.student_id, caller.team_id)
    owners = {version.team_id for version in bots.by_id(db, match.version_ids).values()}
    return assignment.is_released and team_id is not None and team_id in owners


def tournament(db: Connection, caller: Caller, tournament_id: str) -> Tournament:
    if not tournament_id:
        raise BadInput("no tournament is named", "{ListTournaments} lists their ids")
    found = tournaments.get(db, number(tournament_id))
    if found and (caller.reads_all or not found.hidden):
        return found
    raise NotFound(f"there is no tournament {quoted(tournament_id)}")


def tournament_or_latest(db: Connection, caller: Caller, tournament_id: str) -> Tournament:
    if tournament_id:
        return tournament(db, caller, tournament_id)
    for latest in tournaments.newest(db, limit=1, hidden=caller.reads_all):
        return latest
    raise NotFound("there has been no tournament yet", "start one with {StartTournament}")


def student(db: Connection, typed: str, *, with_dropped: bool = False) -> Student:
    known = {student.id: student for student in students.every(db, with_dropped=with_dropped)}
    directory, text = Directory((n, known[n].member) for n in known), typed.strip()[:320]
    found = directory.find(Member(ids=(text,))) or directory.find(Member(text))
    if len(found) > 1:
        raise BadInput(f"several students are known as {quoted(text)}", "give an email or an id")
    if not found:
        hint = suggestion(text, (str(student.member) for student in known.values()))
        raise NotFound(f"there is no student {quoted(text)}{hint}", "{ListTeams} shows them")
    return known[found[0]]


def team(db: Connection, name: str) -> Team:
    if found := teams.named(db, check_team_name(name)):
        return found
    hint = suggestion(name, (known.name for known in teams.every(db)))
    raise NotFound(f"there is no team {quoted(name)}{hint}", "{ListTeams} shows them")
