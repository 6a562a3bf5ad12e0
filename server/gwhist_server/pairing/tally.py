"""Running totals of results."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from gwhist_server.model.luck import LuckSums
from gwhist_server.model.match import Result
from gwhist_server.model.record import FaultKind, Outcome
from gwhist_server.rating.luck import adjusted_wins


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
        self.rated_only, self.last_id = rated_only, 0
        self.totals: defaultdict[int, Totals] = defaultdict(Totals)
        self.matches: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.hands_won: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.walkovers: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.no_shows: Counter[int] = Counter()
        self.rated_wins: Counter[tuple[int, int]] = Counter()
        self._adjusted_wins: dict[tuple[int, int], float] | None = None
        self.luck: dict[tuple[int, int], LuckSums] = {}
        """The lower id is first."""
        self.results: dict[Fixture, Result] = {}
        """Of a tournament, counted or not. The leaderboard's tally, `rated_only`, keeps none."""
        self.replays: dict[Fixture, None] = {}
        """The fixtures whose results were voided to be played again, as an ordered set."""
        self.excluded = 0
        """The results that do not count."""

    def add(self, results: Iterable[Result]) -> None:
        for result in results:
            self.last_id, self._adjusted_wins = result.id, None
            if result.round is not None and not self.rated_only:
                fixture = Fixture(result.round, *result.version_ids)
                if result.is_replayed:
                    self.replays[fixture] = None
                else:
                    self.results[fixture] = result
            if not result.counts:
                self.excluded += 1
                continue
            for side in {fault.side for fault in result.faults}:
                self.totals[result.version_ids[side]].faults += 1
            absent = (fault.side for fault in result.faults if fault.kind == FaultKind.NO_SHOW)
            self.no_shows.update(result.version_ids[side] for side in absent)
            if result.outcome in (Outcome.PLAYED, Outcome.WALKOVER) and (
                result.rated or not self.rated_only
            ):
                self._score(result, 0)
                self._score(result, 1)
                self._add_luck(result)

    @property
    def adjusted_wins(self) -> dict[tuple[int, int], float]:
        """`rated_wins` with the luck taken out, where it was measured."""
        if self._adjusted_wins is None:
            wins: dict[tuple[int, int], float] = dict(self.rated_wins)
            for pair, sums in self.luck.items():
                won, lost = adjusted_wins(sums)
                wins[pair] += won - sums.won
                wins[pair[::-1]] += lost - (sums.hands - sums.won)
            self._adjusted_wins = wins
        return self._adjusted_wins

    def _score(self, result: Result, side: int) -> None:
        own, other = result.version_ids[side], result.version_ids[1 - side]
        totals, points, hands = self.totals[own], result.points[side], sum(result.hands_won)
        totals.points += points
        totals.won += points == 1
        totals.drawn += points == 0.5
        totals.lost += points == 0
        totals.hands_won += result.hands_won[side]
        totals.hands += hands
        self.rated_wins[own, other] += result.rated_wins[side]
        if points and not hands:
            self.walkovers[own][other] += 1
        if hands:
            self.matches[own][other] += 1
            self.hands_won[own][other] += result.hands_won[side]

    def _add_luck(self, result: Result) -> None:
        if sums := result.luck_sums:
            pair = min(result.version_ids), max(result.version_ids)
            sums = sums if pair == result.version_ids else sums.for_the_opponent()
            self.luck[pair] = self.luck[pair].plus(sums) if pair in self.luck else sums
