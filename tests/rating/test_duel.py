from collections import Counter

import numpy as np
import pytest

from gwhist._pairs import Pairs
from gwhist_server.cli.author.duel import _rounds
from gwhist_server.rating.duel import sequential_verdict


def chances(win_rate, split):
    return [1 - win_rate - split / 2, split, win_rate - split / 2]


@pytest.mark.parametrize("deals", [50, 200, 2000])
@pytest.mark.parametrize(("win_rate", "split"), [(0.5, 0.66), (0.6, 0.6), (0.52, 0.9), (0.9, 0.18)])
def test_the_interval_covers_the_truth(deals, win_rate, split):
    counts = np.random.default_rng(1).multinomial(deals, chances(win_rate, split), 4000)
    covered = np.mean(
        [low <= win_rate <= high for low, high in (Pairs(*row).interval for row in counts.tolist())]
    )
    assert 0.935 < covered < (0.99 if deals == 50 else 0.97)


@pytest.mark.parametrize("split", [0.5, 0.66, 0.9])
@pytest.mark.parametrize(
    ("win_rate", "right"), [(0.5, "undecided"), (0.53, "better"), (0.47, "worse")]
)
def test_the_sequential_test_keeps_its_error_rates(win_rate, right, split):
    rng, verdicts = np.random.default_rng(1), Counter()
    for _ in range(1500):
        counts = np.zeros(3, int)
        for deals in _rounds(10_000, until_sure=True):
            counts += rng.multinomial(deals, chances(win_rate, split))
            if verdict := sequential_verdict(pairs := Pairs(*counts.tolist()), 0.03):
                break
        verdicts[verdict] += 1
        low, high = pairs.sequential_interval(0.03)
        assert (verdict in ("better", "worse")) == (not low <= 0.5 <= high)
    assert verdicts[right] >= 0.95 * 1500
