"""How likely each order of strength is, given the hands won.

The model is TrueSkill's. But its σ leaves out how skills are tied to each other, which places
depend on, so here their joint distribution is approximated as one Gaussian. The field's spread is
not assumed but inferred, so that bots which the results do not part get about equal chances.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gwhist_server.rating.model import BETA, SIGMA, Wins
from gwhist_server.rating.solve import Floats, win_corrections

SAMPLES = 4_000
HAND_SPREAD = 2**0.5 * BETA
"""The standard deviation of one hand's outcome, in units of skill."""

_SPREADS = np.geomspace(0.05, SIGMA, 24)
"""The standard deviations that the field's skills may have, each as likely beforehand."""
_MAX_STEPS = 30
_MAX_SAMPLED = 500_000


class Places:
    """Rows and columns follow `players`. It is a pure function of its arguments."""

    def __init__(self, players: Sequence[int], wins: Wins) -> None:
        size, row_of = len(players), {player: row for row, player in enumerate(players)}
        table = np.zeros((size, size))
        for (winner, loser), count in wins.items():
            if winner in row_of and loser in row_of:
                table[row_of[winner], row_of[loser]] = count
        _, precision, pull = fit_skills(table, np.zeros(size))
        strengths, axes = np.linalg.eigh(precision)
        strengths, pull = strengths.clip(min=0), pull @ axes
        totals = strengths + _SPREADS[:, None] ** -2
        evidence = (pull**2 / totals - np.log(totals * _SPREADS[:, None] ** 2)).sum(axis=1) / 2
        weights = np.exp(evidence - evidence.max())
        weights /= weights.sum()
        count = min(SAMPLES, _MAX_SAMPLED // len(players))
        drawn = totals[np.searchsorted(weights.cumsum(), (np.arange(count) + 0.5) / count)]
        noise = np.random.default_rng(0).standard_normal(drawn.shape)
        # Back on the players' axes first, so that the choice of axes cannot change a sample.
        self.samples: Floats = (pull / drawn + noise @ axes / np.sqrt(drawn)) @ axes.T
        self.means: Floats = weights @ (pull / totals) @ axes.T
        self.covariance: Floats = axes * (weights @ (1 / totals)) @ axes.T

    def orders(self, among: Sequence[int]) -> NDArray[np.intp]:
        """For each sample, those rows from the strongest down."""
        rows = np.array(among, dtype=np.intp)
        return rows[np.argsort(-self.samples[:, rows], axis=1)]

    def chances_and_ranges(self, among: Sequence[int]) -> list[tuple[float, int, int]]:
        """For each of those rows: its chance of being their best, and its 95% range of places."""
        places = np.argsort(-self.samples[:, list(among)], axis=1).argsort(axis=1) + 1
        best, worst = np.quantile(places, [0.025, 0.975], axis=0, method="nearest").tolist()
        return list(zip((places == 1).mean(axis=0).tolist(), best, worst, strict=True))


def fit_skills(wins: Floats, skills: Floats) -> tuple[Floats, Floats, Floats]:
    """The likeliest skills, from each row's wins over each column and a first guess.

    With them comes the likelihood as a Gaussian about them: its precision, and that times its mean.
    """
    size, (winners, losers) = len(skills), wins.nonzero()
    counts = wins[winners, losers]
    for _ in range(_MAX_STEPS):  # Newton's method
        slope, bend = win_corrections((skills[winners] - skills[losers]) / HAND_SPREAD)
        links = np.zeros((size, size))
        links[winners, losers] = counts * bend / HAND_SPREAD**2
        precision = np.diag(links.sum(axis=0) + links.sum(axis=1)) - links - links.T
        push = counts * slope / HAND_SPREAD
        pull = (
            precision @ skills + np.bincount(winners, push, size) - np.bincount(losers, push, size)
        )
        before, skills = skills, np.linalg.solve(precision + np.eye(size) / SIGMA**2, pull)
        if np.abs(skills - before).max() < 1e-4:
            break
    return skills, precision, pull
