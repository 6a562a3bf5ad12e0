"""What a roster's headings mean, by the words in them."""

import re
from collections.abc import Iterable
from enum import Enum

from gwhist_server.model.errors import BadInput
from gwhist_server.model.member import words_of
from gwhist_server.model.text import quoted


class Role(Enum):
    TEAM = "team"
    NAME = "name"
    FIRST_NAME = "first name"
    LAST_NAME = "last name"
    EMAIL = "email"
    LOGIN = "login"
    ID = "id"
    OTHER = "none"
    """It is understood, and of no use here."""
    MAYBE_TEAM = ""
    """It speaks of teams, but may not hold their names: `Group ID`, `Do you have a team?`"""


PLAIN_TEAM_HEADINGS = "team", "teamname", "teams", "group", "groupname"
"""Best first. Any of these beats a longer heading."""

# The words of Moodle's and Canvas's headings in German, French and Spanish, under the English.
_TRANSLATIONS = {
    "group": "gruppe groupe grupo gruppenname equipe equipo",
    "groups": "gruppen groupes grupos",
    "student": "studentin studierende studierender teilnehmer etudiant etudiante eleve estudiante "
    "alumno participante",
    "name": "nom nombre",
    "full": "vollstandiger complet completo",
    "first": "vorname prenom",
    "last": "nachname familienname famille apellido apellidos",
    "email": "courriel correo mel",
    "login": "anmeldename benutzername anmelde anmeldung connexion sesion",
    "user": "benutzer utilisateur usuario",
    "id": "matrikelnummer kennung identification identifiant identificacion identificador "
    "matricule",
    "number": "nummer numero",
    "of": "de du del d der des la le in e",
    "section": "abschnitt sektion seccion",
    "grade": "bewertung bestwertung bestbewertung note calificacion punkte puntos puntaje "
    "punktzahl",
    "total": "gesamt",
    "status": "statut estado",
    "institution": "institucion abteilung departement departamento",
    "last modified": "zuletzt dernier derniere ultima ultimo",
    "downloaded": "geladen telechargement descarga",
    "feedback": "commentaires comentarios",
    "possible": "mogliche possibles posibles",
    "test": "prueba",
    "test student": "teststudent teststudentin testteilnehmer",
}
_ENGLISH = {word: english for english, words in _TRANSLATIONS.items() for word in words.split()}
# A platform's own mark on an assignment's column: Canvas's `Title (5003)`, Moodle's `Quiz: Title`.
_ASSIGNMENT = re.compile(r".*\(\d+\)|[^:?]+:.*\((?!optional)[^()]+\)", re.DOTALL)
_TEAM = {"team", "teams", "group", "groups", "teamname", "groupname"}
_PERSON = {"student", "member", "partner", "teammate", "participant"}
_FILLERS = set(words_of("your our the of what is s name full project please enter"))
_OF_OTHER_THINGS = set(
    words_of(
        "section sections course assignment repository submission response bot score grade points "
        "total mark modified downloaded"
    )
)
_OF_NO_USE = set(
    words_of(
        "status institution department feedback comment comments notes timestamp time date role "
        "roles major program programme degree year level class lab tutor room campus city country "
        "phone pronouns availability access url link token account"
    )
)
_BY_WORD = {
    Role.EMAIL: {"email", "mail"},
    Role.LOGIN: {"login", "username", "netid"},
    Role.ID: {"id", "identifier", "sid", "idnumber", "studentid", "userid", "matriculation"},
}
_BY_WHOLE = {
    Role.FIRST_NAME: {"first", "firstname", "given", "forename"},
    Role.LAST_NAME: {"last", "lastname", "family", "surname"},
    Role.LOGIN: {"user"},
    Role.ID: {"number", "no"},
    Role.NAME: {"", "fullname", "sortable", "students", "names"},
}


def plain(heading: str) -> str:
    return "".join(words_of(heading))


def english_words(text: str) -> set[str]:
    """Without a note in brackets, and with `StudentID` or `member2` as two words."""
    bare = re.sub(r"\(.*\)", "", text[:200])
    words = words_of(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", bare))
    return {english for word in words for english in _ENGLISH.get(word, word).split()}


def role_of(heading: str) -> Role | None:
    """None if it is not understood."""
    words = english_words(heading)
    if not words or words & _OF_OTHER_THINGS or _ASSIGNMENT.fullmatch(heading[:400]):
        return Role.OTHER
    if words & _TEAM and not words & _PERSON:
        if words <= _TEAM | _FILLERS:
            return Role.TEAM
        is_other = words & _BY_WORD[Role.EMAIL] or any(map(str.isdigit, words))
        return Role.OTHER if is_other else Role.MAYBE_TEAM
    for role, own in _BY_WORD.items():
        if words & own:
            return role
    rest = words - _FILLERS - _PERSON - _TEAM - {member_number(heading)}
    if (
        len(rest) > 1
        or rest & _OF_NO_USE
        or not words & (_PERSON | {"name"} | rest - {"number", "no"})
    ):
        return Role.OTHER if rest & _OF_NO_USE else None
    if words & _TEAM and not member_number(heading) and not words & {"member", "teammate"}:
        return Role.MAYBE_TEAM
    return next((role for role, own in _BY_WHOLE.items() if "".join(rest) in own), None)


def member_number(heading: str) -> str:
    """A form may have a column for each of a team's members: `Member 2 email`."""
    words = english_words(heading)
    return min(filter(str.isdigit, words), default="") if words & _PERSON else ""


def given_roles(meanings: Iterable[str]) -> dict[str, Role]:
    """By plain heading, from texts like `Etunimi=first name`."""
    roles, found = {plain(role.value): role for role in Role if role.value}, {}
    for text in meanings:
        heading, _, meaning = text.rpartition("=")
        if not plain(heading) or plain(meaning) not in roles:
            known = ", ".join(role.value for role in roles.values())
            problem = f"must be a heading, = and one of {known}, not {quoted(text)}"
            raise BadInput(problem, field="headings")
        found[plain(heading)] = roles[plain(meaning)]
    return found
