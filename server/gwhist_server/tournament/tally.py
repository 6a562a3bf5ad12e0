"""Running totals of results, and the standings that follow from them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from gwhist_server.model.record import Outcome
from gwhist_server.store.matches import Result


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

    def __init__(self, *, rated_only: bool) -> None:
        self._rated_only = rated_only
        self.last_id = 0
        self.totals: defaultdict[int, Totals] = defaultdict(Totals)
        self.matches: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.hands_won: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.rated_wins: Counter[tuple[int, int]] = Counter()

    def add(self, results: Iterable[Result]) -> None:
        for result in results:
            self.last_id = result.id
            pair, reverse = (result.first_id, result.second_id), (result.second_id, result.first_id)
            self.totals[result.first_id].faults += result.first_faulted
            self.totals[result.second_id].faults += result.second_faulted
            if result.outcome in (Outcome.PLAYED, Outcome.WALKOVER) and (
                result.rated or not self._rated_only
            ):
                hands = result.first_won + result.second_won
                self._score(pair, result.first_points, result.first_won, hands)
                self._score(reverse, result.second_points, result.second_won, hands)
                self.rated_wins[pair] += result.first_rated_wins
                self.rated_wins[reverse] += result.second_rated_wins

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

    def places(self, field: Iterable[int]) -> list[tuple[int, int]]:
        """Each place and version id, best first: by points, then hands won, then shared."""

        def merit(version_id: int) -> tuple[float, int]:
            return self.totals[version_id].points, self.totals[version_id].hands_won

        places: list[tuple[int, int]] = []
        for position, version_id in enumerate(sorted(field, key=merit, reverse=True), 1):
            is_level = places and merit(places[-1][1]) == merit(version_id)
            places.append((places[-1][0] if is_level else position, version_id))
        return places
