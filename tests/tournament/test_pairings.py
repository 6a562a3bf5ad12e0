from collections import Counter
from itertools import combinations

import pytest

from gwhist_server.store.matches import Result
from gwhist_server.tournament.pairings import round_robin
from gwhist_server.tournament.tally import Tally


@pytest.mark.parametrize("size", [2, 3, 4, 7, 30])
@pytest.mark.parametrize("cycles", [1, 2, 3])
def test_every_pair_meets_once_a_cycle_and_the_first_deal_is_shared(size, cycles):
    fixtures = list(round_robin(size, cycles))
    meetings = sorted((cycle, *sorted(pair)) for cycle, *pair in fixtures)
    assert meetings == [(c, *pair) for c in range(cycles) for pair in combinations(range(size), 2)]
    first, second = Counter(f.first for f in fixtures), Counter(f.second for f in fixtures)
    assert all(abs(first[bot] - second[bot]) <= 1 for bot in range(size))


def test_places_go_by_points_then_hands_and_are_then_shared():
    games = [
        (1, 2, "played", 1, 0, 6, 4),
        (3, 4, "played", 1, 0, 9, 1),
        (5, 6, "played", 0.5, 0.5, 5, 5),
        (7, 1, "no_result", 0, 0, 9, 0),
    ]
    tally = Tally(rated_only=False)
    tally.add(
        Result(1, a, b, outcome, True, *numbers, 0, 0, False, False)
        for a, b, outcome, *numbers in games
    )
    assert tally.places(range(1, 8)) == [(1, 3), (2, 1), (3, 5), (3, 6), (5, 2), (6, 4), (7, 7)]
