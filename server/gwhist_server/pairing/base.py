"""What every pairing does."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gwhist_server.model.version import Version
from gwhist_server.pairing.tally import Fixture, Tally


@dataclass(frozen=True, kw_only=True)
class Pairing(ABC):
    cycles: int = 1
    """How often two bots that are paired meet."""

    @abstractmethod
    def fixtures(self, field: Sequence[Version], results: Tally) -> Iterable[Fixture]:
        """All that the results so far decide, in order of play. Played ones may be among them."""

    @abstractmethod
    def expected_matches(self, size: int) -> int:
        """For a field of that size. An estimate will do."""

    def next_fixtures(self, field: Sequence[Version], results: Tally) -> list[Fixture]:
        """Empty when the tournament is over."""
        return [one for one in self.fixtures(field, results) if one not in results.points]

    def standings(self, field: Sequence[Version], results: Tally) -> list[tuple[int, Version]]:
        """Each place and version, best first: by points, then hands won, then shared."""

        def merit(version: Version) -> tuple[float, int]:
            return results.totals[version.id].points, results.totals[version.id].hands_won

        places: list[tuple[int, Version]] = []
        for position, version in enumerate(sorted(field, key=merit, reverse=True), 1):
            is_level = places and merit(places[-1][1]) == merit(version)
            places.append((places[-1][0] if is_level else position, version))
        return places
