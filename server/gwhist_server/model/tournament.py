"""A tournament, as it is stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from gwhist_server.model.format import Format


class State(StrEnum):
    UNFINISHED = "unfinished"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    VOIDED = "voided"


@dataclass(frozen=True)
class Tournament:
    format: Format
    pairing: str
    bots: int
    matches_total: int
    """The pairing's estimate, until the tournament has finished."""
    cycles: int = 1
    jobs: int | None = None
    seed: str | None = None
    id: int = 0
    state: str = State.UNFINISHED
    matches_done: int = 0
    created_at: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The pairing's own."""
    name: str = ""
    hidden: bool = False
    luck: bool = False
    placed_by: str = "score"
    assignment_id: int | None = None
