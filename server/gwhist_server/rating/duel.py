"""When a duel can stop early."""

import math

from gwhist._pairs import Pairs

FALSE_VERDICT_RATE = 0.05
"""How often equal bots get `better` or `worse`, both together."""
MISS_RATE = 0.05
"""How often a bot that is ahead by the margin does not get `better`."""

_SURE = math.log((1 - MISS_RATE) / (FALSE_VERDICT_RATE / 2))
_RULED_OUT = math.log(MISS_RATE / (1 - FALSE_VERDICT_RATE / 2))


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
