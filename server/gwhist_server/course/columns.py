"""What a roster's headings mean, by the words in them."""

import re
from enum import Enum, auto

from gwhist_server.model.member import words_of


class Role(Enum):
    TEAM = auto()
    MAYBE_TEAM = auto()
    """It speaks of teams, but may not hold their names: `Group ID`, `Do you have a team?`"""
    NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    EMAIL = auto()
    LOGIN = auto()
    ID = auto()


PLAIN_TEAM_HEADINGS = "team", "teamname", "teams", "group", "groupname"
"""Best first. Any of these beats a longer heading."""
_TEAM = {"team", "teams", "group", "groups", "teamname", "groupname", "gruppe", "groupe", "grupo"}
_TEAM |= {"equipe", "equipo"}
_PERSON = {"student", "member", "partner", "teammate", "participant"}
_FILLERS = {
    "your",
    "our",
    "the",
    "of",
    "what",
    "is",
    "s",
    "name",
    "full",
    "project",
    "please",
    "enter",
}
_OF_OTHER_THINGS = {
    "section",
    "course",
    "assignment",
    "repository",
    "submission",
    "response",
    "bot",
}
_BY_WORD = {
    Role.EMAIL: {"email", "mail"},
    Role.LOGIN: {"login", "username", "netid"},
    Role.ID: {"id", "identifier", "sid", "idnumber", "studentid", "userid", "matriculation"},
}
_BY_WHOLE = {
    Role.FIRST_NAME: {"first", "firstname", "given", "forename", "vorname", "prenom"},
    Role.LAST_NAME: {"last", "lastname", "family", "surname", "nachname"},
    Role.LOGIN: {"user"},
    Role.ID: {"number", "no"},
    Role.NAME: {"", "fullname", "sortable", "students", "names"},
}


def plain(heading: str) -> str:
    return "".join(words_of(heading))


def _words(heading: str) -> set[str]:
    """Without a note in brackets, and with `StudentID` or `member2` as two words."""
    bare = re.sub(r"\(.*\)", "", heading[:200])
    return set(words_of(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", bare)))


def role_of(heading: str) -> Role | None:
    words = _words(heading)
    if not words or words & _OF_OTHER_THINGS:
        return None
    if words & _TEAM and not words & _PERSON:
        if words <= _TEAM | _FILLERS:
            return Role.TEAM
        return (
            None
            if words & _BY_WORD[Role.EMAIL] or any(map(str.isdigit, words))
            else Role.MAYBE_TEAM
        )
    for role, own in _BY_WORD.items():
        if words & own:
            return role
    rest = words - _FILLERS - _PERSON - _TEAM - {member_number(heading)}
    if len(rest) > 1 or not words & (_PERSON | {"name"} | rest - {"number", "no"}):
        return None
    if words & _TEAM and not member_number(heading) and not words & {"member", "teammate"}:
        return Role.MAYBE_TEAM
    return next((role for role, own in _BY_WHOLE.items() if "".join(rest) in own), None)


def member_number(heading: str) -> str:
    """A form may have a column for each of a team's members: `Member 2 email`."""
    words = _words(heading)
    return min(filter(str.isdigit, words), default="") if words & _PERSON else ""
