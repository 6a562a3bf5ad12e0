"""Every bot meets every other, or a fixed number of them, once in each cycle."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gwhist_server.model.version import Version
from gwhist_server.pairing.base import Pairing
from gwhist_server.pairing.tally import Fixture, Tally

_DRAWS = 30


@dataclass(frozen=True, kw_only=True)
class RoundRobin(Pairing):
    opponents: int = 0
    """From 2 to two fewer than the field, or 0 for all."""

    def expected_matches(self, size: int) -> int:
        return self.cycles * math.ceil(size * (self.opponents or size - 1) / 2)

    def fixtures(self, field: Sequence[Version], results: Tally) -> Iterator[Fixture]:
        ids = [version.id for version in field]
        some = _with_rivals(list(_some_pairs(ids, self.opponents)), field) if self.opponents else []
        for cycle in range(self.cycles):
            for pair in some or _all_pairs(ids):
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
    """Around a shuffled ring: neighbours, who connect it, and the best of some random distances.

    A stored tournament resumes on this schedule, so it uses only `random()`, which Python keeps
    the same from release to release.
    """
    draw, size = random.Random(sum(ids)).random, len(ids)
    ring = sorted(ids, key=lambda _: draw())
    choices = (sorted(range(2, size // 2), key=lambda _: draw()) for _ in range(_DRAWS))
    candidates = ([1, *distances][: opponents // 2] for distances in choices)
    for distance in min(candidates, key=lambda distances: _variance(size, distances)):
        yield from zip(ring, ring[distance:] + ring[:distance], strict=True)
    if opponents % 2:
        yield from zip(ring, ring[size // 2 :], strict=False)


def _with_rivals(pairs: list[tuple[int, int]], field: Sequence[Version]) -> list[tuple[int, int]]:
    """Teammates add nothing to a score, so a bot that would meet only those gets a rival too."""
    owners = {bot.id: bot.owner_key for bot in field}
    measured = {n for pair in pairs if owners[pair[0]] != owners[pair[1]] for n in pair}
    for own in sorted(owners.keys() - measured):
        if rivals := [n for n in owners if owners[n] != owners[own]]:
            pairs.append((own, rivals[own % len(rivals)]))
    return pairs


def _variance(size: int, distances: list[int]) -> float:
    """Of the skills that such a ring measures: the sum of its Laplacian's inverse eigenvalues."""
    angles = (math.tau * k / size for k in range(1, size // 2 + 1))
    return round(sum(1 / sum(1 - math.cos(a * d) for d in distances) for a in angles), 6)
