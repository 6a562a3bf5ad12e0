"""Chooses matches that sharpen the ratings most, and stops once they are sharp."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from gwhist_server.model.format import Format
from gwhist_server.model.record import FaultKind, MatchKind, Outcome, Record
from gwhist_server.store.tournaments import Contestant
from gwhist_server.tournament.booking import Booking, Openings, Source

if TYPE_CHECKING:
    from gwhist_server.rating.model import Skill

ENOUGH_OPPONENTS = 5
SETTLED_SIGMA = 0.3
_NO_SHOWS_BEFORE_RESTING = 3
MAX_MATCHES = 20
"""A bot that wins or loses everything never gets a small σ, and must not take over the ladder."""


@dataclass(frozen=True)
class Rung:
    """An entrant's current version, as the ratings know it."""

    contestant: Contestant
    skill: "Skill"
    group: int | None
    """0 for the largest group of connected bots; None if it is unrated."""
    meetings: Mapping[int, int]
    """Rated matches, by the opponent's version id."""

    @property
    def id(self) -> int:
        return self.contestant.version.id

    @property
    def owner(self) -> str:
        return self.contestant.version.team or f"bot {self.contestant.version.bot_id}"


class Ladder(Source):
    def __init__(self, format: Format) -> None:
        self.rungs: list[Rung] = []
        """Kept fresh from outside."""
        self._format = format
        # Counts what the ratings do not show: matches in play, or only just over.
        self._booked: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._retries: list[Booking] = []
        self._no_shows: Counter[int] = Counter()
        """In a row."""
        self._last_turn: Counter[str] = Counter()

    def has_work(self, online: Set[int]) -> bool:
        here = [
            rung for rung in self._starters() if not rung.contestant.is_remote or rung.id in online
        ]
        return len(here) > 1 and not all(map(self._is_settled, here))

    def take(self, openings: Openings) -> Booking | None:
        for booking in filter(openings.suit, self._retries):
            self._retries.remove(booking)
            return booking
        self._retries = [one for one in self._retries if set(one.remote_ids) <= openings.online]
        has_worker = openings.worker or (openings.cluster is not None and openings.cluster.any)
        ready = [
            rung
            for rung in self._starters()
            if (rung.id in openings.free if rung.contestant.is_remote else has_worker)
        ]
        # Teams take turns, so that a stream of new versions from one starves no other.
        for rung in sorted(
            (rung for rung in ready if not self._is_settled(rung)),
            key=lambda one: (self._last_turn[one.owner], self._played(one)),
        ):
            if others := [
                one
                for one in ready
                if one is not rung and openings.has_worker_for((rung.contestant, one.contestant))
            ]:
                return self._book(rung, max(others, key=partial(self._worth, rung)))
        return None

    def _book(self, rung: Rung, other: Rung) -> Booking:
        self._last_turn[rung.owner] = max(self._last_turn.values(), default=0) + 1
        if self._meetings(rung, other) % 2 == (rung.id < other.id):
            rung, other = other, rung  # A pair takes turns to deal first.
        self._booked[rung.id][other.id] = self._booked[other.id][rung.id] = (
            self._meetings(rung, other) + 1
        )
        return Booking((rung.contestant, other.contestant), self._format, MatchKind.LADDER)

    def put_back(self, booking: Booking) -> None:
        self._retries.append(booking)

    def finished(self, booking: Booking, record: Record, match_id: int | None) -> None:
        """A result reaches the ladder through `rungs`. A walkover costs the other bot nothing."""
        absent = {fault.side for fault in record.faults if fault.kind == FaultKind.NO_SHOW}
        for side, version_id in enumerate(booking.version_ids):
            self._no_shows[version_id] = self._no_shows[version_id] + 1 if side in absent else 0
            if record.outcome == Outcome.WALKOVER:
                self._booked[version_id][booking.version_ids[1 - side]] -= 1

    def _meetings(self, rung: Rung, other: Rung) -> int:
        return max(rung.meetings.get(other.id, 0), self._booked[rung.id][other.id])

    def _played(self, rung: Rung) -> int:
        booked = self._booked[rung.id].items()
        unshown = sum(max(0, count - rung.meetings.get(other, 0)) for other, count in booked)
        return sum(rung.meetings.values()) + unshown

    def _starters(self) -> list[Rung]:
        return [rung for rung in self.rungs if self._no_shows[rung.id] < _NO_SHOWS_BEFORE_RESTING]

    def _is_settled(self, rung: Rung) -> bool:
        is_sharp = rung.group == 0 and (
            rung.skill.sigma <= SETTLED_SIGMA or self._stands_apart(rung)
        )
        is_tested = len(rung.meetings) >= min(ENOUGH_OPPONENTS, len(self.rungs) - 1)
        return (is_sharp and is_tested) or self._played(rung) >= MAX_MATCHES

    def _stands_apart(self, rung: Rung) -> bool:
        """Its place is plain, though its σ is not small."""
        others = (other.skill for other in self.rungs if other is not rung and other.group == 0)
        return self._played(rung) >= MAX_MATCHES // 2 and not any(map(rung.skill.close_to, others))

    def _worth(self, rung: Rung, other: Rung) -> tuple[bool, float, int]:
        """An even match teaches most, and a new opponent more than an old one."""
        meetings = self._meetings(rung, other)
        widens = not meetings and (
            len(rung.meetings) < ENOUGH_OPPONENTS or rung.group != other.group
        )
        chance = rung.skill.chance_against(other.skill)
        return widens, chance * (1 - chance) / (1 + meetings), -self._played(other)
