"""Made-up hands between bots of known skill, in TrueSkill's model, with a known share of luck."""

from functools import cache
from statistics import NormalDist

import numpy as np

from gwhist_server.model.luck import UNITS_IN_A_HAND, LuckSums
from gwhist_server.model.match import Result
from gwhist_server.model.record import Fault, Outcome
from gwhist_server.model.version import Source, Version
from gwhist_server.pairing.tally import Tally
from gwhist_server.rating.places import HAND_SPREAD
from gwhist_server.referee.tables import rated_weight

_GRID = np.linspace(-6, 6, 601)


@cache
def _cdf():
    return np.array(list(map(NormalDist().cdf, _GRID)))


def hands_between(gap, variance_left, rng, hands=100):
    """Wins, and their luck. Between equals, it leaves that share of the variance."""
    seen = np.sin(np.pi / 2 * (1 - variance_left))
    cards, rest = rng.standard_normal((2, hands))
    lead = gap / HAND_SPREAD + seen**0.5 * cards
    # As with the real network, the luck is measured without knowing who is stronger.
    luck = np.interp(cards * (seen / (1 - seen)) ** 0.5, _GRID, _cdf()) - 0.5
    return lead + (1 - seen) ** 0.5 * rest > 0, np.rint(luck * UNITS_IN_A_HAND).astype(int)


def sums_of(won, luck):
    return LuckSums(len(won), *(int(one.sum()) for one in (won, luck, luck**2, luck * won)))


def crashed(fixture, sides, hands=100, number=1):
    """At the first trick."""
    won = tuple(0 if side in sides else hands for side in (0, 1))
    outcome = Outcome.PLAYED if any(won) else Outcome.NO_RESULT
    faults = [Fault(side, "crash", "", hands=sum(won)) for side in sides]
    points, rated = (tuple(each * bool(n) for n in won) for each in (1, rated_weight(hands)))
    return Result(number, fixture[1:], outcome, points, won, rated, faults, round=fixture.round)


class Field:
    """A version's id is its index in `skills`, plus 1. A fixture always has the same result."""

    def __init__(self, skills, seed=0, variance_left=0.45, hands=100):
        self.skills, self.seed, self.variance_left, self.hands = skills, seed, variance_left, hands
        ids = range(1, len(skills) + 1)
        self.versions = [Version(f"bot{n}", Source.SUBMITTED, id=n, bot_id=n) for n in ids]
        self.crash_rates = np.zeros(len(skills))
        self.strongest = sorted(ids, key=lambda n: -skills[n - 1])

    def result(self, fixture, number):
        rng = np.random.default_rng([self.seed, *fixture])
        crashes = rng.spawn(1)[0].random(2) < self.crash_rates[[n - 1 for n in fixture[1:]]]
        if crashes.any():
            return crashed(fixture, crashes.nonzero()[0].tolist(), self.hands, number)
        gap = self.skills[fixture.first - 1] - self.skills[fixture.second - 1]
        sums = sums_of(*hands_between(gap, self.variance_left or 1, rng, self.hands))
        score, points = (
            (sums.won, self.hands - sums.won),
            (1 + np.sign(2 * sums.won - self.hands)) / 2,
        )
        return Result(
            *(number, fixture[1:], Outcome.PLAYED, (points, 1 - points), score, score, []),
            round=fixture.round,
            luck=sums.luck if self.variance_left else None,
            luck_sums=sums if self.variance_left else None,
        )

    def true_scores(self):
        gaps = np.subtract.outer(self.skills, self.skills) / HAND_SPREAD
        shares = (np.interp(gaps, _GRID, _cdf()).sum(axis=1) - 0.5) / (len(gaps) - 1)
        return shares * (1 - self.crash_rates)

    def play_out(self, pairing, tally=None):
        tally = tally or Tally()
        while fixtures := pairing.next_fixtures(self.versions, tally):
            tally.add([self.result(one, n) for n, one in enumerate(fixtures, tally.last_id + 1)])
        return tally
