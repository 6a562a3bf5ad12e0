"""Statistics for deals that were played twice with seats swapped. A pair of legs is one sample."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

_Z = 1.96


@dataclass(frozen=True)
class Pairs:
    """How many deals the first bot lost twice, split, and won twice."""

    lost: int
    split: int
    won: int
    luck: float = 0
    """What to take off the win rate for the luck of the cards."""
    variance_left: float = 1
    """The share of the variance that remains after that."""

    @classmethod
    def of(cls, hands_won: Sequence[int]) -> "Pairs":
        return cls(*(hands_won.count(wins) for wins in range(3)))

    @property
    def count(self) -> int:
        return self.lost + self.split + self.won

    @property
    def win_rate(self) -> float:
        return min(1, max(0, self._as_played() - self.luck))

    @property
    def interval(self) -> tuple[float, float]:
        """95%."""
        padded = self._padded()
        reach = _Z * math.sqrt(padded._variance() / padded.count)
        low, high = padded.win_rate - reach, padded.win_rate + reach
        return max(0, min(low, self.win_rate)), min(1, max(high, self.win_rate))

    @property
    def verdict(self) -> str:
        """For a number of deals that was fixed beforehand."""
        low, high = self.interval
        return "better" if low > 0.5 else "worse" if high < 0.5 else "undecided"

    def sequential_interval(self, margin: float) -> tuple[float, float]:
        """95%, however often it is looked at.

        It has the rates that Wald's test does not reject in favour of one `margin` away.
        """
        evidence = math.log(2 / 0.05)
        reach = margin / 2 + evidence * self._padded()._variance() / (self.count * margin)
        return max(0, self.win_rate - reach), min(1, self.win_rate + reach)

    def _padded(self) -> "Pairs":
        """With an imagined deal each way, so that a few one-sided results do not look certain."""
        return replace(self, lost=self.lost + 1, won=self.won + 1)

    def _variance(self) -> float:
        as_played = (self.won + self.split / 4) / self.count - self._as_played() ** 2
        return as_played * self.variance_left

    def _as_played(self) -> float:
        return (self.won + self.split / 2) / self.count
