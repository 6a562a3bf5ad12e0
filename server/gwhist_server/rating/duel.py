"""A duel's win rate without luck, and when it can stop early."""

import math
from collections.abc import Sequence
from dataclasses import replace

from gwhist._pairs import Pairs
from gwhist_server.rating.luck import luck_in_mean

FALSE_VERDICT_RATE = 0.05
"""How often equal bots get `better` or `worse`, both together."""
MISS_RATE = 0.05
"""How often a bot that is ahead by the margin does not get `better`."""

_SURE = math.log((1 - MISS_RATE) / (FALSE_VERDICT_RATE / 2))
_RULED_OUT = math.log(MISS_RATE / (1 - FALSE_VERDICT_RATE / 2))


def without_luck(hands_won: Sequence[int], luck: Sequence[float]) -> Pairs:
    """Each has an entry for each deal, over both its legs."""
    in_the_mean, variance_left = luck_in_mean(hands_won, luck)
    return replace(Pairs.of(hands_won), luck=in_the_mean / 2, variance_left=variance_left)


class SequentialTest:
    """Two of Wald's tests side by side: equal against ahead by the margin, and against behind."""

    def __init__(self, margin: float) -> None:
        self._open = {"better": margin, "worse": -margin}

    def look(self, pairs: Pairs) -> str | None:
        """The verdict, or None to play on. `undecided` means closer than the margin."""
        for verdict, lead in list(self._open.items()):
            evidence = pairs.log_likelihood_ratio(lead)
            if evidence >= _SURE:
                return verdict
            if evidence <= _RULED_OUT:
                del self._open[verdict]
        return None if self._open else "undecided"
