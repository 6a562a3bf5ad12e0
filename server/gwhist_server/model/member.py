"""A student, and finding the same one again in another file."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.text import listed

_Key = TypeVar("_Key")


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", "".join(letters).casefold())


@dataclass(frozen=True)
class Member:
    name: str = ""
    email: str = ""
    login: str = ""
    ids: tuple[str, ...] = ()

    @classmethod
    def unpack(cls, packed: pb.Member) -> "Member":
        return cls(packed.name, packed.email, packed.login, tuple(packed.ids))

    def pack(self, token: str = "") -> pb.Member:
        return pb.Member(**vars(self), token=token)

    def __bool__(self) -> bool:
        return bool(self.name or self.identifiers)

    def __str__(self) -> str:
        return self.name or self.login or self.email or "".join(self.ids[:1])

    @property
    def identifiers(self) -> set[str]:
        """Without the zeros that a spreadsheet takes off a number."""
        texts = filter(None, (self.email, self.login, *self.ids))
        return {re.sub(r"^0+(?=\d+$)", "", text.casefold()) for text in texts}

    @property
    def name_key(self) -> str:
        """The same for `Lee, Ann` and `Ann Lee`."""
        return " ".join(sorted(words_of(self.name)))

    def updated(self, new: "Member") -> "Member":
        old_login = [self.login] if _differ(self.login, new.login) else []
        ids = tuple(dict.fromkeys([*self.ids, *new.ids, *old_login]))
        return Member(new.name or self.name, new.email or self.email, new.login or self.login, ids)


def unique_names(people: Iterable[Member]) -> set[str]:
    """The name keys that only one of them has, and by which that one may be looked up."""
    namesakes = Counter(member.name_key for member in set(people))
    return {key for key, count in namesakes.items() if count == 1}


class Directory(Generic[_Key]):
    """Members, each under a key of the caller's."""

    def __init__(self, members: Iterable[tuple[_Key, Member]] = ()) -> None:
        self.members: dict[_Key, Member] = {}
        self._index: defaultdict[str, set[_Key]] = defaultdict(set)
        for key, member in members:
            self.put(key, member)

    def put(self, key: _Key, member: Member) -> None:
        self.members[key] = member
        for text in (*member.identifiers, f" {member.name_key}"):
            self._index[text].add(key)

    def find(self, wanted: Member, *, by_name: bool = True) -> list[_Key]:
        """Those that fit best. Several mean that it cannot be told which."""
        keys = {key for text in wanted.identifiers for key in self._index.get(text, ())}
        is_common = len(self._index.get(wanted.email.casefold(), ())) > 1
        scores = {
            k: score for k in keys if (score := _likeness(wanted, self.members[k], is_common))
        }
        if scores:
            return [key for key, score in scores.items() if score == max(scores.values())]
        namesakes = self._index.get(f" {wanted.name_key}", ()) if by_name and wanted.name else ()
        return [key for key in namesakes if not _are_distinct(wanted, self.members[key])]


def directory_of(people: Iterable[tuple[str, pb.Member]]) -> Directory[tuple[str, int]]:
    """Each under their team's name and a number."""
    return Directory(((team, n), Member.unpack(member)) for n, (team, member) in enumerate(people))


def member_names(members: Iterable[pb.Member]) -> str:
    return listed([str(Member.unpack(member)) for member in members], 200)


def _likeness(one: Member, other: Member, is_email_common: bool) -> int:
    shared = one.identifiers & other.identifiers
    names = [set(words_of(member.name)) for member in (one, other)]
    has_other_name = all(names) and names[0].isdisjoint(names[1])
    has_other_word = bool(names[0] - names[1] and names[1] - names[0])
    # One platform's number for a student can be another platform's for someone else.
    if all(map(str.isdigit, shared)) and (
        has_other_name
        or _differ(one.email, other.email)
        or (has_other_word and _differ(one.login, other.login))
    ):
        return 0
    # A form may give a whole team one contact address.
    if shared == {one.email.casefold()} and (has_other_word if is_email_common else has_other_name):
        return 0
    return 2 * len(shared) + (names[0] == names[1])


def _are_distinct(one: Member, other: Member) -> bool:
    has_ids = one.ids and other.ids and bool(one.login) == bool(other.login)
    return _differ(one.email, other.email) or _differ(one.login, other.login) or bool(has_ids)


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one.casefold().lstrip("0") != other.casefold().lstrip("0")
