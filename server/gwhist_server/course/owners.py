"""Whose a hand-in is, by the names and ids that it has, and what that team's bot is called."""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from gwhist.v1 import arena_pb2 as pb
from gwhist_bots import BUILT_INS
from gwhist_server.course.layouts import Sender
from gwhist_server.model.errors import BadInput, NotFound
from gwhist_server.model.member import Member, directory_of, words_of
from gwhist_server.model.names import slug
from gwhist_server.model.text import listed, quoted

ALONE = "submit it by itself, with {team}"
_NO_TEAM = ""
_NEAREST = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "ı": "i"})  # noqa: RUF001
_SPELLED_OUT = _NEAREST | str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


class Owners:
    def __init__(self, known: pb.ListTeamsResponse) -> None:
        self._teams = {team.name: team for team in known.teams}
        self._slugs = Counter(slug(name).lower() for name in self._teams)
        people = [(team.name, member) for team in known.teams for member in team.members]
        people += [(_NO_TEAM, member) for member in known.without_team]
        self.has_members = bool(people)
        self._directory = directory_of(people)
        self._exact = {self.bot_name(name).lower(): name for name in self._teams}
        self._exact |= {name.casefold(): name for name in self._teams}
        self._by_name: defaultdict[str, set[str]] = defaultdict(set)
        self._by_id: defaultdict[str, set[str]] = defaultdict(set)
        for name in self._teams:
            for spelling in _spellings(name):
                self._by_name[_joined(spelling)].add(name)
        for (team, _), member in self._directory.members.items():
            for words in _spellings(member.name):
                for n in range(len(words)):
                    self._by_name[_joined(words[n:] + words[:n])].add(team)
            for text in filter(None, (*member.identifiers, member.email.partition("@")[0])):
                self._by_id[_id_key(text)].add(team)

    def clues(self, sender: Sender) -> list[set[str]]:
        """The teams that its name allows, and those that its id does, where they fit any."""
        names = sender.names
        if sender.before_name == "group":  # `Ana-Maria Lopez` is not Maria Lopez of group Ana.
            groups = {name: names[0].removesuffix(name) for name in names}
            names = tuple(n for n in names if not groups[n] or self._is_a_team(groups[n]))
        by_name = next(filter(None, map(self._teams_called, names)), None)
        return list(filter(None, (by_name, self._by_id.get(_id_key(sender.id)))))

    def _is_a_team(self, text: str) -> bool:
        return any(words_of(team) == words_of(text) for team in self._teams_called(text))

    def team_from(self, sender: Sender) -> str:
        return _only(self.clues(sender))

    def team_in(self, text: str, shared_words: int = 0) -> str:
        """For a name that a person or GitHub gave: only a whole one can be a number.

        The first `shared_words` are in every hand-in's name, as an assignment's title is.
        """
        if whole := self._teams_called(text):
            return _only([whole])
        words = words_of(text)
        runs = ((start, end) for end in range(len(words) + 1) for start in range(end))
        texts = {run: " ".join(words[slice(*run)]) for run in runs}
        found = {run: self._teams_called(t) for run, t in texts.items() if re.search(r"[^\d ]", t)}
        spans = [run for run in found if found[run]]
        # `Ann Lee` inside `Mary Ann Lee` is no match.
        spans = [
            a for a in spans if not any(a != b and b[0] <= a[0] and a[1] <= b[1] for b in spans)
        ]
        spans = [span for span in spans if span[1] > shared_words] or spans
        return _only([found[span] for span in spans])

    def _teams_called(self, text: str) -> set[str]:
        if exact := self._exact.get(text.casefold()):
            return {exact}
        by_name = self._by_name.get(_joined(words_of(text)), set())
        return by_name | self._by_id.get(_id_key(text), set())

    def team_of(self, submitters: Sequence[Member]) -> str:
        found = [{team for team, _ in self._directory.find(submitter)} for submitter in submitters]
        if not any(found):
            raise NotFound(f"no team has {listed([*map(str, submitters)]) or 'its submitters'}")
        return _only(list(filter(None, found)))

    def bot_name(self, team: str) -> str:
        """Teams whose names are long, or not Latin, would share one. They get a suffix each."""
        name = slug(team)
        is_taken = self._slugs[name.lower()] > 1 or name.lower() in ("bot", *BUILT_INS)
        if (
            not is_taken
            or team not in self._teams
            or name.lower() in map(str.lower, self._teams[team].bots)
        ):
            return name
        return f"{name[:25]}-{hashlib.sha256(team.casefold().encode()).hexdigest()[:6]}"


def _spellings(name: str) -> list[list[str]]:
    """Its words without accents, spelled out in ASCII, and with such letters left out."""
    name = unicodedata.normalize("NFC", name).casefold()
    forms = name, name.translate(_SPELLED_OUT), name.translate(_NEAREST)
    words = [words_of(form) for form in (*forms, name.encode("ascii", "ignore").decode())]
    return [spelling for spelling in words if spelling and len(spelling) == len(words[0])]


def _joined(words: list[str]) -> str:
    """`Team 1 2` is not `Team 12`."""
    return re.sub(r"(?<!\d) | (?!\d)", "", " ".join(words))


def _id_key(text: str) -> str:
    return _joined(words_of(text)).lstrip("0") or text


def _only(candidates: list[set[str]]) -> str:
    """The one team that all the clues allow."""
    if not candidates:
        raise NotFound("its name fits no team or student", ALONE)
    if len(allowed := set.intersection(*candidates)) != 1:
        names = sorted(allowed or set.union(*candidates))
        whose = listed([quoted(name) if name else "a student with no team" for name in names])
        raise BadInput(f"it is not clear whose it is, among {whose}", ALONE)
    if (team := allowed.pop()) == _NO_TEAM:
        raise BadInput("its student has no team: add that to the roster, and import it again")
    return team
