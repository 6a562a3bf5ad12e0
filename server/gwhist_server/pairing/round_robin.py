"""Every bot meets every other, or a fixed number of them, once in each cycle."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gwhist_server.model.version import Version
from gwhist_server.pairing.base import Pairing
from gwhist_server.pairing.tally import Fixture, Tally


@dataclass(frozen=True, kw_only=True)
class RoundRobin(Pairing):
    opponents: int = 0
    """From 2 to two fewer than the field, or 0 for all."""

    def expected_matches(self, size: int) -> int:
        return self.cycles * math.ceil(size * (self.opponents or size - 1) / 2)

    def fixtures(self, field: Sequence[Version], results: Tally) -> Iterator[Fixture]:
        ids = [version.id for version in field]
        for cycle in range(self.cycles):
            for pair in _some_pairs(ids, self.opponents) if self.opponents else _all_pairs(ids):
                yield Fixture(cycle, *(pair[::-1] if cycle % 2 else pair))


def _all_pairs(ids: list[int]) -> Iterator[tuple[int, int]]:
    """By the circle method, so that standings mean something while it is under way."""
    seats = len(ids) + len(ids) % 2
    pivot = seats - 1
    for turn in range(pivot):
        for step in range(seats // 2):
            low, high = sorted(((turn + step) % pivot, (turn - step) % pivot if step else pivot))
            if high < len(ids):
                # Everyone deals first in half their matches, give or take one.
                yield (ids[low], ids[high]) if (low + high) % 2 else (ids[high], ids[low])


def _some_pairs(ids: list[int], opponents: int) -> Iterator[tuple[int, int]]:
    """Around a shuffled ring: neighbours, who connect it, and those at some random distances.

    A stored tournament resumes on this schedule, so it uses only `random()`, which Python keeps
    the same from release to release.
    """
    draw, size = random.Random(sum(ids)).random, len(ids)
    ring = sorted(ids, key=lambda _: draw())
    distances = [1, *sorted(range(2, size // 2), key=lambda _: draw())][: opponents // 2]
    for distance in distances:
        yield from zip(ring, ring[distance:] + ring[:distance], strict=True)
    if opponents % 2:
        yield from zip(ring, ring[size // 2 :], strict=False)
