"""Chooses the matches that make ratings most precise, and stops once they are precise enough."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial

from gwhist_server.model.version import Version
from gwhist_server.rating.model import Groups, Skill

ENOUGH_OPPONENTS = 5
SETTLED_SIGMA = 0.3
MAX_MATCHES = 20
"""A bot that wins or loses everything never gets a small σ, and must not take over the ladder."""
MAX_TRIES = 20
"""A team may keep the luckiest of its n versions, so each needs n times the matches, up to this."""
_BEHIND = 1.1
"""A σ this many times another's is from a want of hands."""


def owner_of(version: Version) -> str:
    return version.team or f"bot {version.bot_id}"


def rivals(version: Version, field: Sequence[Version]) -> list[Version]:
    """Not its own team's bots, which could lose to it on purpose."""
    team = version.team
    return [bot for bot in field if bot.id != version.id and not (team and bot.team == team)]


@dataclass(frozen=True)
class Ladder:
    field: Sequence[Version]
    meetings: Mapping[int, Counter[int]]
    """How many matches each version has had against each other, by id."""
    groups: Groups
    """The ratings, largest group first."""
    last_turns: Mapping[str, int]
    """By owner. The lowest goes next, so that one team's new versions starve no other."""
    tries: Mapping[str, int]
    """By owner, how many of its versions have been rated."""

    def pairs(self, available: Set[int]) -> Iterator[tuple[Version, Version]]:
        """Alternatives among those ids, the best first. Once one is chosen, ask again."""
        ready = [version for version in self.field if version.id in available]
        for own in self.unsettled():
            others = rivals(own, ready) if own.id in available else []
            for other in sorted(others, key=partial(self._worth, own), reverse=True):
                # A pair takes turns to deal first.
                is_swapped = self.meetings[own.id][other.id] % 2 == (own.id < other.id)
                yield (other, own) if is_swapped else (own, other)

    def unsettled(self) -> list[Version]:
        """The versions that need more matches, in the order of their turns."""

        def turn(version: Version) -> tuple[int, int]:
            return self.last_turns.get(owner_of(version), 0), self.meetings[version.id].total()

        return sorted((bot for bot in self.field if not self._is_settled(bot)), key=turn)

    def _is_settled(self, version: Version) -> bool:
        own, opponents = version.id, len(rivals(version, self.field))
        meetings, largest = self.meetings[own], self.groups[0] if self.groups else {}
        tries = max(1, min(self.tries.get(owner_of(version), 1), MAX_TRIES))
        played, enough = meetings.total(), tries * MAX_MATCHES
        if not opponents:
            return True
        if own not in largest:
            return played >= enough
        skill = largest[own]
        others = {v.id: largest[v.id] for v in self.field if v.id != own and v.id in largest}
        # Rank goes by μ − 3σ, so it plays on while only its σ keeps it below another.
        for n, other in others.items():
            is_passed = other.mu < skill.mu and other.rating > skill.rating
            may_catch_up = played < min(2 * self.meetings[n].total(), 2 * MAX_TRIES * MAX_MATCHES)
            if is_passed and skill.sigma > _BEHIND * other.sigma and may_catch_up:
                return False
        if played >= enough or len(meetings) < min(ENOUGH_OPPONENTS, opponents):
            return played >= enough
        # Its place can be plain though its σ is not small.
        is_plain = 2 * played >= enough and not any(map(skill.close_to, others.values()))
        return is_plain or skill.sigma <= SETTLED_SIGMA / tries**0.5

    def _rating(self, bot: Version) -> tuple[int | None, Skill]:
        """Its group's number and its skill."""
        found = ((n, group[bot.id]) for n, group in enumerate(self.groups) if bot.id in group)
        return next(found, (None, Skill()))

    def _worth(self, own: Version, other: Version) -> tuple[bool, float, int]:
        """An even match teaches most, and a new opponent more than an old one."""
        (group, skill), (other_group, other_skill) = self._rating(own), self._rating(other)
        meetings = self.meetings[own.id][other.id]
        needs_it = len(self.meetings[own.id]) < ENOUGH_OPPONENTS or group != other_group
        chance = skill.chance_against(other_skill)
        information = chance * (1 - chance) / (1 + meetings)
        return needs_it and not meetings, information, -self.meetings[other.id].total()
