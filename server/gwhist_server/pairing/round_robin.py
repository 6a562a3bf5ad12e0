"""Every bot meets every other, once in each cycle."""

import math
from collections.abc import Iterator, Sequence

from gwhist_server.model.version import Version
from gwhist_server.pairing.base import Pairing
from gwhist_server.pairing.tally import Fixture, Tally


class RoundRobin(Pairing):
    def expected_matches(self, size: int) -> int:
        return self.cycles * math.comb(size, 2)

    def fixtures(self, field: Sequence[Version], results: Tally) -> Iterator[Fixture]:
        """By the circle method, so that standings mean something while it is under way."""
        seats = len(field) + len(field) % 2
        pivot = seats - 1
        for cycle in range(self.cycles):
            for turn in range(pivot):
                for step in range(seats // 2):
                    other = (turn - step) % pivot if step else pivot
                    low, high = sorted(((turn + step) % pivot, other))
                    if high < len(field):
                        # Everyone deals first in half their matches, give or take one.
                        first, second = (low, high) if (low + high + cycle) % 2 else (high, low)
                        yield Fixture(cycle, field[first].id, field[second].id)
