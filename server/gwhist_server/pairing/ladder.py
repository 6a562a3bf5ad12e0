"""Chooses the matches that make ratings most precise, and stops once they are precise enough."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial

from gwhist_server.model.version import Version
from gwhist_server.pairing.base import Pairing
from gwhist_server.pairing.tally import Fixture, Tally
from gwhist_server.rating.model import Groups, Skill

ENOUGH_OPPONENTS = 5
SETTLED_SIGMA = 0.3
MAX_MATCHES = 20
"""A bot that wins or loses everything never gets a small σ, and must not take over the ladder."""


def owner_of(version: Version) -> str:
    return version.team or f"bot {version.bot_id}"


def rivals(version: Version, field: Sequence[Version]) -> list[Version]:
    """Not its own team's bots, which could lose to it on purpose."""
    return [
        one for one in field if one.id != version.id and not (one.team and one.team == version.team)
    ]


@dataclass(frozen=True, kw_only=True)
class Ladder(Pairing):
    groups: Groups
    """The ratings, largest group first."""
    last_turns: Mapping[str, int]
    """By owner. The lowest goes next, so that one team's new versions starve no other."""
    available: Set[int]
    """The ids of the versions that could start now."""

    def expected_matches(self, size: int) -> int:
        return size * MAX_MATCHES

    def fixtures(self, field: Sequence[Version], results: Tally) -> Iterator[Fixture]:
        """Alternatives, the best first. Once one is chosen, ask again."""
        ready = [version for version in field if version.id in self.available]
        for version in self.unsettled(field, results):
            one = version.id
            others = [other.id for other in rivals(version, ready) if one in self.available]
            for other in sorted(others, key=partial(self._worth, results, one), reverse=True):
                meetings = results.matches[one][other]
                # A pair takes turns to deal first.
                first, second = (other, one) if meetings % 2 == (one < other) else (one, other)
                yield Fixture(meetings, first, second)

    def unsettled(self, field: Sequence[Version], results: Tally) -> list[Version]:
        """The versions that need more matches, in the order of their turns."""

        def turn(version: Version) -> tuple[int, int]:
            return self.last_turns.get(owner_of(version), 0), results.matches[version.id].total()

        return sorted((v for v in field if not self._is_settled(v, field, results)), key=turn)

    def _is_settled(self, version: Version, field: Sequence[Version], results: Tally) -> bool:
        one, opponents = version.id, len(rivals(version, field))
        meetings, largest = results.matches[one], self.groups[0] if self.groups else {}
        if meetings.total() >= MAX_MATCHES or not opponents:
            return True
        if one not in largest or len(meetings) < min(ENOUGH_OPPONENTS, opponents):
            return False
        others = (largest[v.id] for v in field if v.id != one and v.id in largest)
        # Its place can be plain though its σ is not small.
        return largest[one].sigma <= SETTLED_SIGMA or (
            meetings.total() >= MAX_MATCHES // 2 and not any(map(largest[one].close_to, others))
        )

    def _rating(self, one: int) -> tuple[int | None, Skill]:
        """Its group's number and its skill."""
        found = ((n, group[one]) for n, group in enumerate(self.groups) if one in group)
        return next(found, (None, Skill()))

    def _worth(self, results: Tally, one: int, other: int) -> tuple[bool, float, int]:
        """An even match teaches most, and a new opponent more than an old one."""
        (group, skill), (other_group, other_skill) = self._rating(one), self._rating(other)
        meetings = results.matches[one][other]
        needs_it = len(results.matches[one]) < ENOUGH_OPPONENTS or group != other_group
        chance = skill.chance_against(other_skill)
        information = chance * (1 - chance) / (1 + meetings)
        return needs_it and not meetings, information, -results.matches[other].total()
