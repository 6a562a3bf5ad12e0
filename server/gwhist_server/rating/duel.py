"""A duel's win rate without luck, and when it can stop early."""

from collections.abc import Sequence
from dataclasses import replace

from gwhist._pairs import Pairs
from gwhist_server.rating.luck import luck_in_mean


def without_luck(hands_won: Sequence[int], luck: Sequence[float]) -> Pairs:
    """Each has an entry for each deal, over both its legs."""
    in_the_mean, variance_left = luck_in_mean(hands_won, luck)
    return replace(Pairs.of(hands_won), luck=in_the_mean / 2, variance_left=variance_left)


def sequential_verdict(pairs: Pairs, margin: float) -> str | None:
    """None to play on. `undecided` means closer than the margin."""
    low, high = pairs.sequential_interval(margin)
    if low > 0.5 or high < 0.5:
        return "better" if low > 0.5 else "worse"
    return "undecided" if low > 0.5 - margin and high < 0.5 + margin else None
