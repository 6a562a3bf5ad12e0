"""Which matches would tell most about the first places."""

from collections.abc import Iterator, Sequence

import numpy as np

from gwhist_server.rating.places import HAND_SPREAD, Places
from gwhist_server.rating.solve import Floats, win_corrections

_MEETINGS_IN_A_ROUND = 2


def most_informative(
    places: Places,
    rivals: Sequence[int],
    able: Sequence[int],
    shown: Sequence[int],
    hands: int,
    count: int,
) -> Iterator[tuple[int, int]]:
    """Pairs of rows among `able`, each the best once those before it are played.

    A match is worth what it takes off the variance of the gaps that could decide a place among
    `rivals`. `shown` are the first places of today's standings.
    """
    covariance, size = places.covariance.copy(), len(places.means)
    doubts = _doubts(places, rivals, shown) / (_gap_variances(covariance) + 1e-9)
    doubts += doubts.T
    weights = np.diag(doubts.sum(axis=1)) - doubts
    gaps = (places.means[:, None] - places.means) / HAND_SPREAD
    # A hand's information about a gap is the product of TrueSkill's v for a win and for a loss.
    information = win_corrections(gaps)[0] * win_corrections(-gaps)[0]
    noise = HAND_SPREAD**2 / (hands * information + 1e-9)
    meetings_left = np.zeros((size, size))
    meetings_left[np.ix_(able, able)] = _MEETINGS_IN_A_ROUND
    meetings_left = np.triu(meetings_left, 1)
    for _ in range(min(count, int(meetings_left.sum()))):
        totals = _gap_variances(covariance) + noise
        worth = _gap_variances(covariance @ weights @ covariance) / totals
        # Rounded, so that equals are parted by their order and not by rounding errors.
        worth = np.where(meetings_left, (worth / (worth.max() + 1e-300)).round(6), -1)
        first, second = divmod(int(worth.argmax()), size)
        yield first, second
        meetings_left[first, second] -= 1
        change = covariance[first] - covariance[second]
        covariance -= np.outer(change, change) / totals[first, second]


def _doubts(places: Places, rivals: Sequence[int], shown: Sequence[int]) -> Floats:
    """For each pair, how often the two are neighbours at the top in an order that is in doubt."""
    orders = places.orders(rivals)[:, : len(shown) + 1]
    above = np.zeros((len(places.means),) * 2)
    np.add.at(above, (orders[:, :-1], orders[:, 1:]), 1 / len(orders))
    doubts: Floats = np.minimum(above, above.T) + above / 1000
    # Standings go by μ − 3σ, so a stronger bot can lie lower until it has played more.
    for place, row in enumerate(shown):
        passed = [other for other in rivals if other not in shown[: place + 1]]
        doubts[passed, row] += above[passed, row] / 4
    return doubts


def _gap_variances(covariance: Floats) -> Floats:
    own = covariance.diagonal()
    variances: Floats = own[:, None] + own - 2 * covariance
    return variances
