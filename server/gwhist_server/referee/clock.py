"""A bot's bank of time. docs/protocol.md has the formula."""

from collections.abc import Sequence
from dataclasses import replace

from gwhist_server.model.format import Format
from gwhist_server.model.record import TURNS_IN_A_HAND, Timing


class Clock:
    """All tables reach stage one together, so a bank alone would be too small for a bot that
    thinks there. Each open hand therefore widens the bank both ways, by what a bot can have
    borrowed or saved in it while taking at most twice the allowance for a turn.
    """

    def __init__(self, format: Format, grace_s: float) -> None:
        self._balance = self._full = format.bank_s
        self._allowance_s = format.move_ms / 1000
        self._grace_s = grace_s
        self._turns: dict[int, int] = {}
        """Taken in each open hand."""
        self._credit = 0
        """In turns."""

    @property
    def bank(self) -> float:
        """Below zero if the bot has borrowed."""
        return min(self._balance, self._full)

    def turns_in(self, hand: int) -> int:
        return self._turns[hand]

    def begin(self, hands: Sequence[int]) -> float:
        """A batch with a turn in each of these. Returns the most that it may take."""
        for hand in hands:
            taken = self._turns[hand] = self._turns.get(hand, 0) + 1
            self._credit += 1 if 2 * taken <= TURNS_IN_A_HAND else -1
        allowance = len(hands) * self._allowance_s
        self._balance += allowance + self._grace_s
        longest = self._full + 2 * allowance + self._grace_s
        return min(self._balance + self._credit * self._allowance_s, longest)

    def charge(self, elapsed: float) -> None:
        self._balance = min(self._balance - elapsed, self._full + self._credit * self._allowance_s)

    def hand_ended(self, hand: int) -> None:
        """If it was cut short, what could be borrowed from its later turns is given."""
        taken = self._turns.pop(hand, 0)
        credit = min(taken, TURNS_IN_A_HAND - taken)
        self._credit -= credit
        self._balance += credit * self._allowance_s


def pace_warning(format: Format, timing: Timing) -> str:
    """Empty unless a bot would run out of time in a full match, at its pace in a short one."""
    format = replace(format, first_to=None, hands=max(format.hands or 0, 100))
    pace = [seconds / max(1, turns) for seconds, turns in timing.by_turn]
    pace[0] = min(pace[:2])  # The very first may have warmed a cache.
    if _lasts(format, pace):
        return ""
    return (
        f"at this pace it would run out of time in a match of {format.hands:,} hands. It takes "
        f"{1000 * sum(pace) / len(pace):.0f} ms a turn over a hand, and {1000 * max(pace):.0f} ms "
        f"at its slowest trick: stay under {format.move_ms:g} ms and {2 * format.move_ms:g} ms"
    )


def _lasts(format: Format, pace: Sequence[float]) -> bool:
    clock, hands = Clock(format, 0), range(format.hands or 0)
    for first in hands[:: format.tables]:
        tables = hands[first : first + format.tables]
        for seconds in pace:
            for batch in filter(None, (tables[::2], tables[1::2])):
                if seconds * len(batch) > clock.begin(batch):
                    return False
                clock.charge(seconds * len(batch))
        for hand in tables:
            clock.hand_ended(hand)
    return True
