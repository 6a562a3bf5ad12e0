"""Each bot meets each benchmark, and no other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gwhist_server.model.assignment import MAX_MARGIN, Scale
from gwhist_server.model.match import Result
from gwhist_server.model.record import Outcome
from gwhist_server.model.version import Version
from gwhist_server.pairing.base import Pairing
from gwhist_server.pairing.tally import Fixture, Tally


@dataclass(frozen=True, kw_only=True)
class Gauntlet(Pairing):
    benchmarks: int
    shares_deals: bool = False
    """All hosted bots get the same against a benchmark, from the tournament's seed."""
    scale: str = ""
    """An assignment's. A bot whose grade on it is too unsure plays on, up to `max_cycles`."""
    max_cycles: int = 0

    def expected_matches(self, size: int) -> int:
        return self.cycles * (size - self.benchmarks) * self.benchmarks

    def benchmarks_in(self, field: Sequence[Version]) -> Sequence[Version]:
        return field[-self.benchmarks :]

    def fixtures(self, field: Sequence[Version], results: Tally) -> Iterator[Fixture]:
        benchmarks, played = self.benchmarks_in(field), defaultdict(list)
        for fixture, result in results.results.items():
            for version_id in fixture[1:]:
                played[version_id].append(result)
        due = {
            v.id: self._cycles_of(v, benchmarks, played[v.id]) for v in field[: -self.benchmarks]
        }
        for cycle in range(max(due.values())):
            for number, benchmark in enumerate(benchmarks):
                for version_id in (n for n in due if cycle < due[n]):
                    # Every bot is treated alike, and deals first in half its matches.
                    pair = version_id, benchmark.id
                    yield Fixture(cycle, *(pair[::-1] if (cycle + number) % 2 else pair))

    def _cycles_of(self, bot: Version, benchmarks: Sequence[Version], played: list[Result]) -> int:
        """In fixed steps and by its own results alone, so that equal bots play equal hands."""
        cycles = self.cycles
        while cycles < self.max_cycles:
            from gwhist_server.rating.score import Scores  # Late, as in `scores`.

            so_far = [
                r for r in played if (r.round or 0) < cycles and r.outcome != Outcome.NOT_PLAYED
            ]
            scores, scale = (
                Scores([bot, *benchmarks], so_far, self.format, 1, benchmarks),
                Scale(self.scale),
            )
            is_sure = scale.margin(scores.of(bot), *scores.interval(bot)) <= MAX_MARGIN * scale.top
            if is_sure or len(so_far) < cycles * len(benchmarks):
                break
            cycles = min(self.max_cycles, cycles + 1 + cycles // 4)
        return cycles
