"""Takes the luck out of counts of hands."""

import math
from collections.abc import Sequence
from statistics import NormalDist, covariance, fmean, variance

from gwhist_server.model.luck import UNITS_IN_A_HAND, LuckSums

MAX_GAIN = 4
"""An adjusted hand is worth at most this many plain ones."""
LOPSIDED = 0.1
"""A pair whose loser won no more than this share is left as played. From there to twice that,
luck is faded in."""
_FEW = 10
"""With this many samples, the slope is halved."""
_NORMAL, _Z = NormalDist(), 1.96


def adjusted_wins(sums: LuckSums) -> tuple[float, float]:
    """Wins and losses at the rate without luck, in as many plain hands as would be as precise."""
    hands, plain = sums.hands, (sums.won, sums.hands - sums.won)
    rate = sums.won / max(1, hands)
    fade = min(1, min(rate, 1 - rate) / LOPSIDED - 1)
    spread = hands * sums.luck_squared - sums.luck**2
    if fade <= 0 or not spread:
        return plain
    scale = hands * UNITS_IN_A_HAND
    together = (hands * sums.luck_when_won - sums.won * sums.luck) / (hands * scale)
    slope, left = _fit(hands, rate * (1 - rate), spread / scale**2, together, fade)
    adjusted = min(max(rate - slope * sums.luck / scale, LOPSIDED / 2), 1 - LOPSIDED / 2)
    gain = min(MAX_GAIN, adjusted * (1 - adjusted) / (left * rate * (1 - rate)))
    # A rate nearer 0 or 1 says less about the gap in skill, and that must not widen the interval.
    gain = max(gain, _information(rate) / _information(adjusted))
    return adjusted * gain * hands, (1 - adjusted) * gain * hands


def luck_in_mean(results: Sequence[float], luck: Sequence[float]) -> tuple[float, float]:
    """The part of the results' mean that was luck, and the share of their variance that is left."""
    if len(set(results)) < 2 or len(set(luck)) < 2:
        return 0, 1
    slope, left = _fit(len(luck), variance(results), variance(luck), covariance(results, luck))
    return slope * fmean(luck), left


def _fit(
    samples: int, of_results: float, of_luck: float, together: float, fade: float = 1
) -> tuple[float, float]:
    """From two variances and their covariance: a shrunken slope, and the share of variance left."""
    slope = fade * max(0, together) / of_luck * samples / (samples + _FEW)
    left = 1 - slope * (2 * together - slope * of_luck) / of_results
    # A slope that is fitted to these same samples explains a little too much of them.
    return slope, min(1, max(1 / MAX_GAIN, left * (1 + 2 * fade / samples)))


def _information(rate: float) -> float:
    return _NORMAL.pdf(_NORMAL.inv_cdf(rate)) ** 2 / (rate * (1 - rate))


def interval_of(won: float, lost: float) -> tuple[float, float]:
    """Wilson's 95% interval for the win rate."""
    hands = won + lost
    middle = (won + _Z**2 / 2) / (hands + _Z**2)
    reach = _Z * math.sqrt(won * lost / hands + _Z**2 / 4) / (hands + _Z**2)
    return middle - reach if won else 0, middle + reach if lost else 1
