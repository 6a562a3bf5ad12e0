"""Spends matches where the first places are in doubt, until they are sure.

Each round follows from the finished rounds alone, so the order of play changes nothing.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from gwhist_server.model.version import Version
from gwhist_server.pairing.base import Pairing, places_by, unplayed
from gwhist_server.pairing.tally import Fixture, Tally

if TYPE_CHECKING:
    from gwhist_server.rating.places import Places

SURE = 0.95
MIN_MATCHES = 200
"""For the default of `max_matches`."""
_MAX_NO_SHOWS = 2
"""After these, a bot is paired no more: its matches would tell nothing."""


@dataclass(frozen=True, kw_only=True)
class Podium(Pairing):
    places: int
    max_matches: int

    def expected_matches(self, size: int) -> int:
        return self.max_matches

    def fixtures(self, field: Sequence[Version], results: Tally) -> list[Fixture]:
        left = self.max_matches - len(results.results)
        if (remaining := self.remaining(field, results)) or left <= 0:
            return remaining
        if rest := unplayed(self._rest_of_round(field, results), field, results):
            return rest[:left]
        forecast = self._forecast(field, results)
        if forecast.chance >= SURE:
            return []
        number = max((fixture.round for fixture in results.results), default=0) + 1
        return _round(number, field, results, forecast)[:left]

    def remaining(self, field: Sequence[Version], results: Tally) -> list[Fixture]:
        """Even when no match is left: after a rematch, or to a team that is reinstated."""
        return unplayed(results.replays, field, results) or unplayed(
            _opening(field), field, results
        )

    def standings(
        self, field: Sequence[Version], results: Tally, scores: object = None
    ) -> list[tuple[int, Version]]:
        """By rating. Those without one come last."""
        known = ratings_in(results)
        return places_by(field, lambda bot: (known.get(bot.id, -math.inf),))

    def chance(self, field: Sequence[Version], results: Tally) -> float:
        """That the first places of the standings are all right, and in order."""
        return self._forecast(field, results).chance

    def _forecast(self, field: Sequence[Version], results: Tally) -> "_Forecast":
        from gwhist_server.rating.places import Places

        ids = [version.id for version in field]
        rivals = [row for row, bot in enumerate(field) if may_place(bot, results)]
        standings = self.standings(field, results)[: min(self.places, len(rivals))]
        shown = [ids.index(bot.id) for _, bot in standings]
        places = Places(ids, results.adjusted_wins)
        is_right = (places.orders(rivals)[:, : len(shown)] == shown).all(axis=1)
        return _Forecast(places, rivals, shown, float(is_right.mean()) if rivals else 0)

    def _rest_of_round(self, field: Sequence[Version], results: Tally) -> list[Fixture]:
        """For a tournament that was interrupted."""
        last = max((fixture.round for fixture in results.results), default=0)
        played = sum(fixture.round == last for fixture in results.results)
        if not last or played >= _round_size(field):
            return []
        before = Tally()
        before.add(result for f, result in results.results.items() if f.round < last)
        return _round(last, field, before, self._forecast(field, before))


class _Forecast(NamedTuple):
    """Bots are given by their rows in the field."""

    places: "Places"
    rivals: list[int]
    shown: list[int]
    """The first places of the standings."""
    chance: float


def _round(
    number: int, field: Sequence[Version], results: Tally, forecast: _Forecast
) -> list[Fixture]:
    from gwhist_server.rating.match_choice import most_informative

    ids, (places, rivals, shown, _) = [version.id for version in field], forecast
    able = [row for row in rivals if results.no_shows[ids[row]] < _MAX_NO_SHOWS]
    if len(able) < 2:
        return []
    hands = max([1, *(sum(result.hands_won) for result in results.results.values())])
    fixtures: list[Fixture] = []
    for pair in most_informative(places, rivals, able, shown, hands, _round_size(field)):
        low, high = sorted(ids[row] for row in pair)
        # A pair takes turns to deal first.
        meetings = results.matches[low][high] + sum({*f[1:]} == {low, high} for f in fixtures)
        by_row = [ids[row] for row in sorted(pair)]
        fixtures.append(Fixture(number, *(by_row[::-1] if meetings % 2 else by_row)))
    return fixtures


def ratings_in(results: Tally) -> dict[int, float]:
    from gwhist_server.rating.solve import rate  # Late, as numpy is 22% of `gwhist matches`.

    groups = rate(results.adjusted_wins)
    return {n: round(skill.rating, 9) for group in groups for n, skill in group.items()}


def may_place(version: Version, results: Tally) -> bool:
    """Not if it has only ever failed to show."""
    has_hands = results.totals[version.id].hands
    return not version.disqualified and bool(has_hands or not results.no_shows[version.id])


def _opening(field: Sequence[Version]) -> list[Fixture]:
    """A ring in a fixed, shuffled order: two matches each, which link the whole field."""
    ring = [version.id for version in field]
    random.Random(len(ring)).shuffle(ring)
    return [Fixture(0, *pair) for pair in zip(ring, [*ring[1:], ring[0]], strict=True)]


def _round_size(field: Sequence[Version]) -> int:
    """Small rounds waste the fewest matches, and large ones keep more workers busy."""
    return max(2, min(4, len(field) // 2), len(field) // 8)
