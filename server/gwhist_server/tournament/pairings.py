"""Who meets whom in a round robin, in what order, and who deals first."""

from collections.abc import Iterator
from typing import NamedTuple


class Fixture(NamedTuple):
    """Positions in the field. `first` deals the first hand."""

    cycle: int
    first: int
    second: int


def round_robin(size: int, cycles: int) -> Iterator[Fixture]:
    """Round by round, so that standings mean something while the tournament is under way."""
    seats = size + size % 2
    pivot = seats - 1
    for cycle in range(cycles):
        for round_number in range(pivot):
            for step in range(seats // 2):
                one = (round_number + step) % pivot
                other = (round_number - step) % pivot if step else pivot
                low, high = sorted((one, other))
                if high < size:
                    # Everyone deals first in half their matches, give or take one.
                    low_deals = (low + high + cycle) % 2
                    yield Fixture(cycle, low, high) if low_deals else Fixture(cycle, high, low)
