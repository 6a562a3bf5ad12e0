"""What every pairing does."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from gwhist_server.model.format import Format
from gwhist_server.model.version import Version
from gwhist_server.pairing.tally import Fixture, Tally

if TYPE_CHECKING:
    from gwhist_server.rating.score import Scores


@dataclass(frozen=True, kw_only=True)
class Pairing(ABC):
    cycles: int = 1
    """How often two bots that are paired meet."""
    format: Format = Format()  # noqa: RUF009
    placed_by: str = "points"
    needs_every_result: ClassVar[bool] = False
    """So a match that is voided is played again."""

    @abstractmethod
    def fixtures(self, field: Sequence[Version], results: Tally) -> Iterable[Fixture]:
        """All that the results so far decide, in order of play. Played ones may be among them."""

    @abstractmethod
    def expected_matches(self, size: int) -> int:
        """For a field of that size. An estimate will do."""

    def next_fixtures(self, field: Sequence[Version], results: Tally) -> list[Fixture]:
        """Empty when the tournament is over."""
        return unplayed(self.fixtures(field, results), field, results)

    def remaining(self, field: Sequence[Version], results: Tally) -> list[Fixture]:
        """Those for which a finished tournament is opened again, after a correction."""
        return self.next_fixtures(field, results)

    def benchmarks_in(self, field: Sequence[Version]) -> Sequence[Version]:
        """They are the last of the field, and have no place."""
        return []

    def scores(self, field: Sequence[Version], results: Tally) -> "Scores":
        from gwhist_server.rating.score import Scores  # Late, as numpy is 22% of `gwhist matches`.

        able = [version for version in field if not version.disqualified]
        played = results.results.values()
        return Scores(able, played, self.format, self.cycles, self.benchmarks_in(field))

    def standings(
        self, field: Sequence[Version], results: Tally, scores: "Scores | None" = None
    ) -> list[tuple[int, Version]]:
        """Each place and version, best first. `scores` saves working them out again."""
        placed, totals = field[: len(field) - len(self.benchmarks_in(field))], results.totals
        if self.placed_by == "score":
            known = scores or self.scores(field, results)
            return places_by(placed, lambda bot: (known.of(bot),))
        return places_by(placed, lambda bot: (totals[bot.id].points, totals[bot.id].hands_won))

    def depending_on(
        self, fixtures: Set[Fixture], field: Sequence[Version], results: Tally
    ) -> set[Fixture]:
        """Those fixtures, and the played ones that must be played again if they are."""
        return set(fixtures)


def unplayed(
    fixtures: Iterable[Fixture], field: Sequence[Version], results: Tally
) -> list[Fixture]:
    """Without those of bots that cannot play."""
    out = {version.id for version in field if not version.can_play}
    return [f for f in fixtures if f not in results.results and out.isdisjoint(f[1:])]


def places_by(
    field: Iterable[Version], merit: Callable[[Version], tuple[float, ...]]
) -> list[tuple[int, Version]]:
    """The highest first. Equals share a place, and the disqualified have none."""
    places: list[tuple[int, Version]] = []
    ranked = sorted((bot for bot in field if not bot.disqualified), key=merit, reverse=True)
    for position, version in enumerate(ranked, 1):
        is_level = places and merit(places[-1][1]) == merit(version)
        places.append((places[-1][0] if is_level else position, version))
    return places
