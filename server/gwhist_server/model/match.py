"""A match that is to be played, and its result once it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from gwhist_server.model.format import Format
from gwhist_server.model.luck import LuckSums
from gwhist_server.model.record import Fault
from gwhist_server.model.version import Version


class MatchKind(StrEnum):
    TOURNAMENT = "tournament"
    LADDER = "ladder"
    PRACTICE = "practice"
    DUEL = "duel"


@dataclass(frozen=True, eq=False)
class Match:
    """It can be pickled, and holds no key."""

    versions: tuple[Version, Version]
    """The first deals the first hand."""
    format: Format
    kind: MatchKind = MatchKind.PRACTICE
    seed: str | None = None
    tournament_id: int | None = None
    round: int | None = None
    measures_luck: bool = False
    is_hidden: bool = False
    benchmark_side: int | None = None
    """If that bot fails, so has the arena."""

    @property
    def version_ids(self) -> tuple[int, int]:
        return self.versions[0].id, self.versions[1].id

    @property
    def remote_ids(self) -> list[int]:
        return [version.id for version in self.versions if version.is_remote]

    @property
    def is_anonymous(self) -> bool:
        """Or a bot could lose on purpose to a friend's."""
        is_rated = self.kind in (MatchKind.TOURNAMENT, MatchKind.LADDER)
        return is_rated and all(version.team_id for version in self.versions)

    @property
    def needs_sandbox(self) -> bool:
        return any(version.sandboxed for version in self.versions)

    def __str__(self) -> str:
        return "a hidden match" if self.is_hidden else " v ".join(v.name for v in self.versions)


class Result(NamedTuple):
    """A stored match without its cards and logs. Pairs are by side."""

    id: int
    version_ids: tuple[int, int]
    outcome: str
    points: tuple[float, float]
    hands_won: tuple[int, int]
    rated_wins: tuple[int, int]
    faults: Sequence[Fault]
    rated: bool = True
    round: int | None = None
    tournament_id: int | None = None
    kind: str = MatchKind.TOURNAMENT
    rules: str = Format.rules
    key_hash: bytes = b""
    note: str = ""
    finished_at: str = ""
    luck: int | None = None
    luck_sums: LuckSums | None = None
    voided: bool = False
    """By itself, and not only with its tournament."""
    is_replayed: bool = False
    """It was voided so that its fixture is played again."""
    counts: bool = True
    """In its tournament's standings: it is not voided, and neither team is disqualified."""
    is_hidden: bool = False
    tournament_voided: bool = False
    cpu_s: tuple[float | None, float | None] = None, None
    wall_s: tuple[float | None, float | None] = None, None
