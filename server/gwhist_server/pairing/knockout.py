"""The loser of each tie goes out. The field is in the order of its seeds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from gwhist_server.model.record import Outcome
from gwhist_server.model.version import Version
from gwhist_server.pairing.base import Pairing, places_by
from gwhist_server.pairing.tally import Fixture, Tally

MATCHES_IN_A_TIE = 10
"""A drawn match is followed by another. After this many, the better seed goes on."""


@dataclass
class Tie:
    round: int
    slot: int
    pair: list[Version]
    """Those that are known so far, the better seed first."""
    played: list[Fixture]
    next: Fixture | None = None
    winner: Version | None = None


class Knockout(Pairing):
    needs_every_result = True

    def expected_matches(self, size: int) -> int:
        return size - 1

    def fixtures(self, field: Sequence[Version], results: Tally) -> Iterator[Fixture]:
        return (tie.next for tie in self.bracket(field, results) if tie.next)

    def standings(
        self, field: Sequence[Version], results: Tally, scores: object = None
    ) -> list[tuple[int, Version]]:
        """By the round reached."""
        reached = {}
        for tie in self.bracket(field, results):
            for bot in tie.pair:
                reached[bot.id] = tie.round + (bot == tie.winner), tie.winner in (None, bot)
        return places_by(field, lambda bot: reached[bot.id])

    def depending_on(
        self, fixtures: Set[Fixture], field: Sequence[Version], results: Tally
    ) -> set[Fixture]:
        """Their whole ties, and every later tie on the way to the final."""
        found: set[Fixture] = set()
        reopened: set[tuple[int, int]] = set()
        for tie in self.bracket(field, results):
            if (tie.round, tie.slot) in reopened or not fixtures.isdisjoint(tie.played):
                found.update(tie.played)
                reopened.add((tie.round + 1, tie.slot // 2))
        return found

    def bracket(self, field: Sequence[Version], results: Tally) -> list[Tie]:
        """Round by round. The best seeds get the byes, and meet as late as they can."""
        seeds = [0]
        while len(seeds) < len(field):
            seeds = [seed for top in seeds for seed in (top, 2 * len(seeds) - 1 - top)]
        last_rounds: defaultdict[int, int] = defaultdict(int)
        for fixture in results.results:
            for bot in fixture[1:]:
                last_rounds[bot] = max(last_rounds[bot], fixture.round // MATCHES_IN_A_TIE)
        seed_of = {version.id: seed for seed, version in enumerate(field)}
        ties: list[Tie] = []
        entering = [field[seed] if seed < len(field) else None for seed in seeds]
        for number in range(len(seeds).bit_length() - 1):
            for slot in range(len(entering) // 2):
                known = filter(None, entering[2 * slot : 2 * slot + 2])
                tie = Tie(number, slot, sorted(known, key=lambda bot: seed_of[bot.id]), [])
                if len(tie.pair) == 2:
                    _decide(tie, results, last_rounds)
                elif number == 0:
                    tie.winner = tie.pair[0]
                ties.append(tie)
            entering = [tie.winner for tie in ties if tie.round == number]
        return ties


def _decide(tie: Tie, results: Tally, last_rounds: dict[int, int]) -> None:
    for attempt in range(MATCHES_IN_A_TIE):
        first, second = tie.pair[::-1] if attempt % 2 else tie.pair
        fixture = Fixture(tie.round * MATCHES_IN_A_TIE + attempt, first.id, second.id)
        if not (result := results.results.get(fixture)):
            # A bot that passed a disqualified one stays through if that is reinstated.
            through = [bot for bot in tie.pair if last_rounds[bot.id] > tie.round]
            if through or first.disqualified or second.disqualified:
                tie.winner = min(through or tie.pair, key=lambda bot: bot.disqualified)
            else:
                tie.next = fixture
            return
        tie.played.append(fixture)
        if result.outcome == Outcome.NOT_PLAYED:
            return  # The arena's trouble puts nobody out: the organiser has it played again.
        if 1 in result.points:
            tie.winner = (first, second)[result.points.index(1)]
            return
    tie.winner = tie.pair[0]
