"""The score: a bot's share of hands against the whole field. docs/ratings.md has the method."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from gwhist_server.model.format import Format
from gwhist_server.model.luck import UNITS_IN_A_HAND, LuckSums
from gwhist_server.model.match import Result
from gwhist_server.model.record import ONE_HAND_FAULTS, Outcome
from gwhist_server.model.version import Version
from gwhist_server.rating.luck import MAX_GAIN, interval_of
from gwhist_server.rating.model import SIGMA
from gwhist_server.rating.places import HAND_SPREAD, fit_skills
from gwhist_server.rating.solve import Floats

_MAX_LUCK = 0.25
"""Up to this much a hand, a hand more always raises a share."""
_EXPLAINED = 0.6
"""Luck's part in a hand's variance. Luck also moves the share that scales it, and this undoes the
bias from that."""
_FALSE_ALARMS, _LEAST_SURPRISE = 0.05, 0.1
_NORMAL = NormalDist()
_GAPS = np.linspace(-6, 6, 4_801)
_CHANCES = np.array([*map(_NORMAL.cdf, _GAPS)])


class Surprise(NamedTuple):
    bot: Version
    opponent: Version
    hands: int
    share: float
    predicted: float


def less_luck(won: int, hands: int, luck: float | None) -> float:
    """The share of those hands. Cards decide less of a match that is one-sided."""
    share = won / max(1, hands)
    if luck is None or not hands:
        return share
    mean = (luck + _EXPLAINED * (2 * share - 1)) / hands
    return share - 4 * share * (1 - share) * max(-_MAX_LUCK, min(mean, _MAX_LUCK))


class Scores:
    """In each table, the rows and the columns follow the field."""

    def __init__(
        self,
        field: Sequence[Version],
        results: Iterable[Result],
        format: Format,
        cycles: int = 1,
        benchmarks: Sequence[Version] = (),
    ) -> None:
        self._field, self._format = field, format
        self._rows = {version.id: row for row, version in enumerate(field)}
        size = len(field)
        # Of the hands that were finished. These two are in matches, so that all weigh the same.
        self._played, self._won, self._hands = np.zeros((3, size, size))
        # What a bot's own fatal faults add to those.
        self._forfeited, self._extra_won = np.zeros((2, size, size))
        self._variances = np.ones((size, 2))
        """Of a bot's hands, less luck and as played."""
        matches = np.zeros((size, size))
        for result in results:
            if result.counts and result.outcome != Outcome.NOT_PLAYED:
                for side in (0, 1):
                    matches[self._add(result, side)] += 1
        self._weights = _weights(field, benchmarks)
        self._counts = (self._weights + self._weights.T) > 0
        self._skills, precision = self._fit(self._won, self._played, np.zeros(size))
        predicted = _chances(self._skills[:, None] - self._skills)
        for row in np.flatnonzero(self._forfeited.any(axis=1)).tolist():
            predicted[row] = self._predict_with_forfeits(row)
        due = matches.clip(min=cycles)
        missing = due - self._played - self._forfeited
        self._shares = (self._won + self._extra_won + missing * predicted) / due
        self._scores = (self._shares * self._weights).sum(axis=1).clip(0, 1).round(9)
        self._samples = self._equivalent_hands(precision, matches)

    def of(self, version: Version) -> float:
        return float(self._scores[self._rows[version.id]])

    def interval(self, version: Version) -> tuple[float, float]:
        score, hands = self.of(version), float(self._samples[self._rows[version.id]])
        return interval_of(score * hands, (1 - score) * hands)

    def shares(self, version: Version, opponents: Sequence[Version]) -> list[float]:
        """NaN for an opponent that does not count."""
        cells = self._rows[version.id], [self._rows[opponent.id] for opponent in opponents]
        return list(np.where(self._weights[cells], self._shares[cells], math.nan).round(6).tolist())

    def surprises(self) -> Iterator[Surprise]:
        """The farthest first. In 95% of tournaments, chance alone makes none."""
        rows, columns = self._hands.nonzero()
        shares, hands = (self._won / self._played.clip(min=1e-9))[rows, columns], self._hands
        predicted = _chances(self._skills[rows] - self._skills[columns])
        spread = np.sqrt((predicted * (1 - predicted)).clip(min=0.05) / hands[rows, columns])
        distances = np.where(shares - predicted > _LEAST_SURPRISE, (shares - predicted) / spread, 0)
        limit = -_NORMAL.inv_cdf(_FALSE_ALARMS / max(1, len(rows)))
        for n in np.argsort(-distances, kind="stable")[: (distances > limit).sum()]:
            pair, count = (
                (self._field[rows[n]], self._field[columns[n]]),
                hands[rows[n], columns[n]],
            )
            yield Surprise(*pair, int(count), float(shares[n]), float(predicted[n]))

    def _add(self, result: Result, side: int) -> tuple[int, int]:
        """Returns the cell."""
        cell = self._rows[result.version_ids[side]], self._rows[result.version_ids[1 - side]]
        fatal = {f.side: f.hands for f in result.faults if f.kind not in ONE_HAND_FAULTS}
        won = result.hands_won[side] - fatal.get(1 - side, 0)
        finished = sum(result.hands_won) - sum(fatal.values())
        total = sum(result.hands_won)
        if result.outcome != Outcome.PLAYED:
            total = self._format.hands or won + (self._format.first_to or 0)
        sums, sign = result.luck_sums or LuckSums(), (-1 if side else 1) / UNITS_IN_A_HAND
        part = finished * less_luck(won, finished, sign * sums.luck if sums.hands else None)
        self._hands[cell] += finished
        self._played[cell] += finished / total
        self._won[cell] += part / total
        self._variances[cell[0]] += _variances(sums)
        if side in fatal:
            # With the luck of the forfeited hands too, or a crash could shed good cards.
            own = less_luck(won, total, None if result.luck is None else sign * result.luck)
            self._forfeited[cell] += 1 - finished / total
            self._extra_won[cell] += own - part / total
        return cell

    def _fit(self, won: Floats, played: Floats, guess: Floats) -> tuple[Floats, Floats]:
        hands = self._format.hands or 2 * (self._format.first_to or 0)
        return fit_skills(won.clip(0, played) * self._counts * hands, guess)[:2]

    def _predict_with_forfeits(self, row: int) -> Floats:
        """As if it had played and lost those hands. That is no gift to others, who get no part."""
        won, played = self._won.copy(), self._played.copy()
        won[row] += self._extra_won[row]
        played[row] += self._forfeited[row]
        if not won[row].any():
            return np.zeros(len(won))
        won[:, row], played[:, row] = played[row] - won[row], played[row]
        skills, _ = self._fit(won, played, self._skills)
        return _chances(skills[row] - skills)

    def _equivalent_hands(self, precision: Floats, matches: Floats) -> Floats:
        """For each bot, the number of plain hands that would measure its score as well."""
        gaps = self._skills[:, None] - self._skills
        pulls = self._weights * np.exp(-((gaps / HAND_SPREAD) ** 2) / 2)
        slopes = (np.diag(pulls.sum(axis=1)) - pulls) / (HAND_SPREAD * math.sqrt(math.tau))
        spread = np.linalg.solve(precision + np.eye(len(gaps)) / SIGMA**2, slopes.T)
        left = (self._variances[:, 0] / self._variances[:, 1]).clip(1 / MAX_GAIN, 1)
        variance = (slopes * spread.T).sum(axis=1) * left
        # How often it fails is known only from its matches.
        sound, count = (self._weights * _chances(gaps)).sum(axis=1), matches.sum(axis=1).clip(min=1)
        failing = self._forfeited.sum(axis=1) / count
        variance = variance * (1 - failing) ** 2 + sound**2 * failing * (1 - failing) / count
        mean = sound * (1 - failing)
        hands = mean * (1 - mean) / variance.clip(min=1e-30)
        return np.asarray(np.where(hands > 0, hands, count))


def _chances(gaps: Floats) -> Floats:
    return np.asarray(np.interp(gaps / HAND_SPREAD, _GAPS, _CHANCES))


def _weights(field: Sequence[Version], benchmarks: Sequence[Version]) -> Floats:
    """Of each opponent in a score. Each other team counts once, however many bots it has."""
    owners = [bot.owner_key for bot in field]
    if benchmarks or len(set(owners)) == 1:
        owners = [bot.id for bot in field]
    sizes, ids = Counter(owners), {bot.id for bot in benchmarks or field}
    weights = np.not_equal.outer(owners, owners) * np.array(
        [(bot.id in ids) / sizes[owner] for bot, owner in zip(field, owners, strict=True)]
    )
    return np.asarray(weights / weights.sum(axis=1, keepdims=True).clip(min=1e-9))


def _variances(sums: LuckSums) -> tuple[float, float]:
    """Summed over those hands: less luck, and as played."""
    if not (hands := sums.hands):
        return 0, 0
    plain = sums.won * (hands - sums.won) / hands
    slope = 4 * plain / hands / UNITS_IN_A_HAND
    together = sums.luck_when_won - sums.won * sums.luck / hands
    of_luck = sums.luck_squared - sums.luck**2 / hands
    return plain - 2 * slope * together + slope**2 * of_luck, plain
