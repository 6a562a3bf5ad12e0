"""What happened in a match. A bot's `side` is 0 or 1, and side 0 deals the first hand."""

import hashlib
import math
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from gwhist_server.model.format import Format
from gwhist_server.model.luck import LuckSums

TURNS_IN_A_HAND = 26
"""Of each bot."""
RECORD_VERSION = 1
"""Of the JSON that `replay --json` prints."""


class FaultKind(StrEnum):
    ILLEGAL = "illegal"
    ERROR = "error"
    TIMEOUT = "timeout"
    CRASH = "crash"
    DISCONNECT = "disconnect"
    PROTOCOL = "protocol"
    NO_SHOW = "no_show"


ONE_HAND_FAULTS = FaultKind.ILLEGAL, FaultKind.ERROR
"""Any other is fatal: it ends the match."""

FAULT_WORDS = {
    "illegal": "played an illegal card",
    "error": "raised an error",
    "timeout": "ran out of time",
    "crash": "crashed",
    "disconnect": "lost its connection",
    "protocol": "broke the protocol",
    "no_show": "did not start",
}


class Outcome(StrEnum):
    PLAYED = "played"
    WALKOVER = "walkover"
    NO_RESULT = "no_result"
    NOT_PLAYED = "not_played"


@dataclass
class Fault:
    """All of one side's faults of one kind. `detail` describes the first."""

    side: int
    kind: str
    detail: str
    count: int = 1
    hands: int = 0


class Hand(NamedTuple):
    """The deal is not kept: it follows from the key and the hand's number."""

    plays: bytes
    winner: int
    forfeit: str | None = None
    reason: str = ""
    """For a forfeit that the bot plays on after. A fatal fault has one reason, in its Fault."""


@dataclass
class Timing:
    """How one side used its clock. Only `cpu_s` and `wall_s` are stored."""

    startup_s: float = 0
    turns: int = 0
    thinking_s: float = 0
    """As charged."""
    wall_s: float = 0
    """For which the referee waited."""
    cpu_s: float | None = None
    """Of all its processes, once it was ready. Unknown for a remote bot."""
    refunded_s: float = 0
    """Not charged, because the machine was busy."""
    by_turn: list[list[float]] = field(
        default_factory=lambda: [[0, 0] for _ in range(TURNS_IN_A_HAND)]
    )
    """Seconds and turns, for the first turn of a hand, the second, and so on."""
    slowest_turn_s: float = 0
    """The highest mean over one batch."""
    lowest_bank_s: float = math.inf


@dataclass
class Record:
    format: Format
    outcome: Outcome
    key: bytes = b""
    hands: list[Hand] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    rated_wins: tuple[int, int] = (0, 0)
    """Hands won as the ratings count them, which is less when many were forfeited together."""
    logs: tuple[str, str] = ("", "")
    note: str = ""
    timings: tuple[Timing, Timing] = field(default_factory=lambda: (Timing(), Timing()))
    luck: list[int] | None = None
    """Side 0's in each hand, if it was measured."""

    @property
    def luck_sums(self) -> LuckSums | None:
        """Side 0's, without the hands lost to a fatal fault, which have a weight of their own."""
        if self.luck is None:
            return None
        rows = [
            (1, 1 - hand.winner, luck, luck**2, luck * (1 - hand.winner))
            for hand, luck in zip(self.hands, self.luck, strict=True)
            if hand.forfeit in (None, *ONE_HAND_FAULTS)
        ]
        return LuckSums(*map(sum, zip(*rows, strict=True)))

    @property
    def hands_won(self) -> tuple[int, int]:
        second = sum(hand.winner for hand in self.hands)
        return len(self.hands) - second, second

    @property
    def points(self) -> tuple[float, float]:
        if self.outcome == Outcome.WALKOVER:
            return (0, 1) if self.faults[0].side == 0 else (1, 0)
        if self.outcome != Outcome.PLAYED:
            return 0, 0
        first, second = self.hands_won
        return (0.5, 0.5) if first == second else (1, 0) if first > second else (0, 1)


def unplayed(format: Format, no_shows: list[Fault], key: bytes = b"") -> Record:
    """The record of a match that one bot, or both, did not show for."""
    outcome = Outcome.WALKOVER if len(no_shows) == 1 else Outcome.NO_RESULT
    return Record(format, outcome, key, faults=no_shows)


def hash_of(key: bytes) -> bytes:
    return hashlib.sha256(key).digest() if key else b""


def opponent_label(key: bytes) -> str:
    return f"opponent-{hash_of(key).hex()[:8]}"


def dealer_of(hand_number: int) -> int:
    return hand_number % 2


def seat_of(side: int, hand_number: int) -> int:
    """Seat 1 is the dealer's. The mapping is its own inverse, so it also gives a seat's side."""
    return 1 - (side ^ dealer_of(hand_number))
