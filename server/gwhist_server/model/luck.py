"""The luck of a match's hands, and the sums of it that ratings use."""

from operator import add
from typing import NamedTuple

LUCK_VERSION = 1
"""Of the network and the method. It is stored with each match, which is never measured again."""
UNITS_IN_A_HAND = 1_000
"""Luck is held in whole units, so that its sums are the same in any order."""


class LuckSums(NamedTuple):
    """Over some hands, for one of the two bots."""

    hands: int = 0
    won: int = 0
    luck: int = 0
    luck_squared: int = 0
    luck_when_won: int = 0

    def plus(self, other: "LuckSums") -> "LuckSums":
        return LuckSums._make(map(add, self, other))

    def for_the_opponent(self) -> "LuckSums":
        hands, won, luck, squared, when_won = self
        return LuckSums(hands, hands - won, -luck, squared, when_won - luck)
