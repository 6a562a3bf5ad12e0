"""Running totals of results."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from gwhist_server.model.match import Result
from gwhist_server.model.record import Outcome


class Fixture(NamedTuple):
    """Two version ids. `first` deals the first hand. A tournament plays each fixture once."""

    round: int
    first: int
    second: int


@dataclass
class Totals:
    """One version's."""

    points: float = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    hands_won: int = 0
    hands: int = 0
    faults: int = 0


class Tally:
    """Keyed by version id. In a pair of ids, the count is the first's against the second."""

    def __init__(self, *, rated_only: bool = False) -> None:
        self._rated_only = rated_only
        self.last_id = 0
        self.totals: defaultdict[int, Totals] = defaultdict(Totals)
        self.matches: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.hands_won: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.rated_wins: Counter[tuple[int, int]] = Counter()
        self.points: dict[Fixture, tuple[float, float]] = {}
        """Of each fixture of a tournament. The leaderboard's tally, `rated_only`, has none."""

    def add(self, results: Iterable[Result]) -> None:
        for result in results:
            self.last_id = result.id
            first, second = result.version_ids
            if result.round is not None and not self._rated_only:
                self.points[Fixture(result.round, first, second)] = result.points
            for side in {fault.side for fault in result.faults}:
                self.totals[result.version_ids[side]].faults += 1
            if result.outcome in (Outcome.PLAYED, Outcome.WALKOVER) and (
                result.rated or not self._rated_only
            ):
                hands = sum(result.hands_won)
                for side, pair in enumerate(((first, second), (second, first))):
                    self._score(pair, result.points[side], result.hands_won[side], hands)
                    self.rated_wins[pair] += result.rated_wins[side]

    def _score(self, pair: tuple[int, int], points: float, hands_won: int, hands: int) -> None:
        totals = self.totals[pair[0]]
        totals.points += points
        totals.won += points == 1
        totals.drawn += points == 0.5
        totals.lost += points == 0
        totals.hands_won += hands_won
        totals.hands += hands
        if hands:
            self.matches[pair[0]][pair[1]] += 1
            self.hands_won[pair[0]][pair[1]] += hands_won
