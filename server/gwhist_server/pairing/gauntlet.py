"""Each bot meets each benchmark, and no other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gwhist_server.model.version import Version
from gwhist_server.pairing.base import Pairing
from gwhist_server.pairing.tally import Fixture, Tally


@dataclass(frozen=True, kw_only=True)
class Gauntlet(Pairing):
    benchmarks: int

    def expected_matches(self, size: int) -> int:
        return self.cycles * (size - self.benchmarks) * self.benchmarks

    def fixtures(self, field: Sequence[Version], results: Tally) -> Iterator[Fixture]:
        for cycle in range(self.cycles):
            for number, benchmark in enumerate(self.benchmarks_in(field)):
                for version in field[: -self.benchmarks]:
                    # Every bot is treated alike, and deals first in half its matches.
                    pair = version.id, benchmark.id
                    yield Fixture(cycle, *(pair[::-1] if (cycle + number) % 2 else pair))

    def benchmarks_in(self, field: Sequence[Version]) -> Sequence[Version]:
        return field[-self.benchmarks :]
