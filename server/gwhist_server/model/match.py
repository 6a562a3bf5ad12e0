"""A match that is to be played, and its result once it is stored."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from gwhist_server.model.format import Format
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

    @property
    def version_ids(self) -> tuple[int, int]:
        return self.versions[0].id, self.versions[1].id

    @property
    def remote_ids(self) -> list[int]:
        return [version.id for version in self.versions if version.is_remote]

    @property
    def needs_sandbox(self) -> bool:
        return any(version.sandboxed for version in self.versions)

    def __str__(self) -> str:
        return " v ".join(version.name for version in self.versions)


class Result(NamedTuple):
    """A stored match without its cards and logs. Pairs are by side."""

    id: int
    version_ids: tuple[int, int]
    outcome: str
    points: tuple[float, float]
    hands_won: tuple[int, int]
    rated_wins: tuple[int, int]
    faults: list[Fault]
    rated: bool = True
    round: int | None = None
    tournament_id: int | None = None
    kind: str = MatchKind.TOURNAMENT
    rules: str = Format.rules
    key_hash: bytes = b""
    note: str = ""
    finished_at: str = ""
