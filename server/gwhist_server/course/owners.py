"""Whose a hand-in is, from the names and ids in its path, and what that team's bot is called."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from gwhist.v1 import arena_pb2 as pb
from gwhist_bots import BUILT_INS
from gwhist_server.model.errors import BadInput, NotFound
from gwhist_server.model.member import Member, directory_of, words_of
from gwhist_server.model.names import slug
from gwhist_server.model.text import listed, quoted

ALONE = "submit it by itself, with {team}"
_NO_TEAM = ""


class Owners:
    def __init__(self, known: pb.ListTeamsResponse) -> None:
        self._teams = {team.name: team for team in known.teams}
        self._slugs = Counter(slug(name).lower() for name in self._teams)
        people = [(team.name, member) for team in known.teams for member in team.members]
        people += [(_NO_TEAM, member) for member in known.without_team]
        self.has_members = bool(people)
        self._directory = directory_of(people)
        self._by_text: defaultdict[str, set[str]] = defaultdict(set)
        for name in self._teams:
            self._by_text["".join(words_of(name))].add(name)
        for (team, _), member in self._directory.members.items():
            for spelling in _spellings(member):
                self._by_text[spelling].add(team)

    def team_in(self, text: str, shared_words: int = 0) -> str:
        """The first `shared_words` are in every hand-in's name, as an assignment's title is."""
        exact = [name for name in self._teams if name.casefold() == text.casefold()]
        if exact := exact or [
            name for name in self._teams if self.bot_name(name).lower() == text.lower()
        ]:
            return exact[0]
        words = words_of(text)
        runs = ((start, end) for end in range(len(words) + 1) for start in range(end))
        spans = [(start, end) for start, end in runs if "".join(words[start:end]) in self._by_text]
        # `Ann Lee` inside `Mary Ann Lee` is no match.
        spans = [
            a for a in spans if not any(a != b and b[0] <= a[0] and a[1] <= b[1] for b in spans)
        ]
        spans = [span for span in spans if span[1] > shared_words] or spans
        if not spans:
            raise NotFound("its name fits no team or student", ALONE)
        return _only([self._by_text["".join(words[start:end])] for start, end in spans])

    def team_of(self, submitters: Sequence[Member]) -> str:
        found = [{team for team, _ in self._directory.find(submitter)} for submitter in submitters]
        if not any(found):
            raise NotFound(f"no team has {listed([*map(str, submitters)]) or 'its submitters'}")
        return _only(list(filter(None, found)))

    def bot_name(self, team: str) -> str:
        """Teams whose names are long, or not Latin, would share one. They get a suffix each."""
        name = slug(team)
        is_taken = self._slugs[name.lower()] > 1 or name.lower() in ("bot", *BUILT_INS)
        if not is_taken or name.lower() in map(str.lower, self._teams[team].bots):
            return name
        return f"{name[:25]}-{hashlib.sha256(team.casefold().encode()).hexdigest()[:6]}"


def _spellings(member: Member) -> Iterator[str]:
    words = words_of(member.name)
    yield from ("".join(words[n:] + words[:n]) for n in range(len(words)))
    for text in (*member.identifiers, member.email.partition("@")[0]):
        yield from filter(None, ["".join(words_of(text))])


def _only(candidates: list[set[str]]) -> str:
    """The one team that all the clues allow."""
    if len(allowed := set.intersection(*candidates)) != 1:
        names = sorted(allowed or set.union(*candidates))
        whose = listed([quoted(name) if name else "a student with no team" for name in names])
        raise BadInput(f"it is not clear whose it is, among {whose}", ALONE)
    if (team := allowed.pop()) == _NO_TEAM:
        raise BadInput("its student has no team: add that to the roster, and import it again")
    return team
