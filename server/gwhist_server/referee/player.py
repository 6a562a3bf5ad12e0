"""One side of a match: what it is told, what it answers, and what it has done wrong."""

import time
from dataclasses import dataclass

from gwhist import DECK
from gwhist._game import view_of
from gwhist._internal.wire import FAULT_KINDS, VERDICTS, pack_view
from gwhist.v1.referee_pb2 import Answer, HandEnd, MatchEnd, MatchStart, PlayResponse
from gwhist_server.model.format import Format
from gwhist_server.model.record import Fault, FaultKind, Hand, Record, Timing, hash_of
from gwhist_server.model.text import one_line
from gwhist_server.referee.clock import Clock
from gwhist_server.referee.deals import rng_seed
from gwhist_server.referee.link import Forfeit, Link
from gwhist_server.referee.tables import Table

_MAX_LOGGED_FAULTS = 10
_TRACE_CHARACTERS = 8_000
_CARD_OR_NONE = b"\0" + bytes(DECK)


@dataclass(frozen=True)
class Entry:
    """A bot as it comes to a match."""

    name: str
    link: Link
    startup_s: float = 60.0
    grace_s: float = 0.0
    may_postpone: bool = False
    """Raise Postponed, not a no-show, if its connection drops before it is ready."""
    is_launched_later: bool = False
    """It has no process until the other bot, if that is connected already, is ready."""


class Player:
    def __init__(self, entry: Entry, side: int, format: Format) -> None:
        self.side = side
        self.faults: dict[FaultKind, Fault] = {}
        self.timing = Timing()
        self._entry = entry
        self._format = format
        self._clock = Clock(format, entry.grace_s)
        self._unreported: list[HandEnd] = []
        self._log: list[str] = []

    @property
    def log(self) -> str:
        return "".join(self._log)

    async def start(self, key: bytes, opponent: str) -> None:
        """Records a no-show if the bot does not become ready."""
        start = MatchStart(
            key_hash=hash_of(key),
            format=self._format.pack(),
            opponent=opponent,
            rng_seed=rng_seed(key, self.side),
            grace_s=self._entry.grace_s,
        )
        began = time.monotonic()
        try:
            ready = await self._entry.link.start_match(
                start, self._entry.startup_s, may_postpone=self._entry.may_postpone
            )
        except Forfeit as forfeit:
            self.blame(FaultKind.NO_SHOW, forfeit.detail, hands=0)
            return
        self.timing.startup_s = time.monotonic() - began
        if meter := self._entry.link.meter:
            await meter.restart()
        if ready.HasField("failure"):
            detail = f"it failed to start: {ready.failure.summary}"
            self.blame(FaultKind.NO_SHOW, detail, hands=0, trace=ready.failure.trace)

    async def ask(self, tables: list[Table]) -> Answer | Forfeit:
        """A well-formed answer for these tables, or the reason that there will be none."""
        message = PlayResponse()
        batch = message.batch
        batch.time_left = self._clock.bank
        add_turn, side = batch.turns.add, self.side
        for table in tables:
            pack_view(view_of(table.game, table.seats[side], table.number), add_turn())
        batch.finished.extend(self._unreported)
        self._unreported.clear()
        timing, began = self.timing, time.perf_counter()
        budget = self._clock.begin([table.number for table in tables])
        try:
            answer, elapsed = await self._entry.link.ask(message, budget)
        except Forfeit as forfeit:
            return forfeit
        finally:
            timing.wall_s += time.perf_counter() - began
        self._clock.charge(elapsed)
        timing.turns += len(tables)
        timing.thinking_s += elapsed
        timing.slowest_turn_s = max(timing.slowest_turn_s, elapsed / len(tables))
        timing.lowest_bank_s = min(timing.lowest_bank_s, self._clock.bank)
        of_this_turn = timing.by_turn[self._clock.turns_in(tables[0].number) - 1]
        of_this_turn[0] += elapsed
        of_this_turn[1] += len(tables)
        return _fatal_flaw(answer, len(tables)) or answer

    async def read_meter(self) -> None:
        if meter := self._entry.link.meter:
            self.timing.cpu_s, self.timing.refunded_s = await meter.cpu_s(), meter.refunded_s

    def _times_so_far(self) -> str:
        text = f". In this match it took {self.timing.wall_s:.2f} s of wall time"
        if self.timing.cpu_s is not None:
            text += f", with {self.timing.cpu_s:.2f} s of CPU"
        if self.timing.refunded_s >= 0.1:
            text += f"; {self.timing.refunded_s:.1f} s of waiting for a core was not charged"
        return text

    def hand_ended(self, table: Table, hand: Hand) -> None:
        self._clock.hand_ended(table.number)
        end = HandEnd(won=hand.winner == self.side, forfeit=FAULT_KINDS.name(hand.forfeit))
        pack_view(table.view(self.side)._replace(legal=b""), end.view)
        self._unreported.append(end)

    def blame(self, kind: FaultKind, detail: str, *, hands: int, trace: str = "") -> None:
        detail = one_line(detail + self._times_so_far() if kind == FaultKind.TIMEOUT else detail)
        fault = self.faults.setdefault(kind, Fault(self.side, kind, detail, count=0))
        fault.count += 1
        fault.hands += hands
        if fault.count <= _MAX_LOGGED_FAULTS:
            trace = trace[-_TRACE_CHARACTERS:].rstrip()
            self._log.append(f"[{kind}] {detail}\n")
            if trace and f"{trace}\n" not in self._log:
                self._log.append(f"{trace}\n")
        elif fault.count == _MAX_LOGGED_FAULTS + 1:
            self._log.append(f"[{kind}] later faults of this kind are counted but not logged\n")

    def end(self, record: Record | None, opponent: str) -> None:
        """Without a record the match was called off, and its key stays secret."""
        if record is None:
            self._entry.link.end_match(MatchEnd(verdict=VERDICTS.name("no_result")))
            return
        mine, theirs = record.points[self.side], record.points[1 - self.side]
        verdict = "won" if mine > theirs else "lost" if theirs > mine else "drawn"
        self._entry.link.end_match(
            MatchEnd(
                verdict=VERDICTS.name(verdict if mine or theirs else "no_result"),
                hands_won=record.hands_won[self.side],
                hands_lost=record.hands_won[1 - self.side],
                key=record.key,
                opponent=opponent,
                finished=self._unreported,
                faults=[f"{kind}: {fault.detail}" for kind, fault in self.faults.items()],
            )
        )


def _fatal_flaw(answer: Answer, turns: int) -> Forfeit | None:
    if answer.batch_failure.crashed:
        return Forfeit(FaultKind.CRASH, answer.batch_failure.summary or "it gave up the match")
    if answer.HasField("batch_failure"):
        return None
    if len(answer.cards) != turns:
        detail = f"it answered {turns} turns with {len(answer.cards)} cards"
    elif invalid := answer.cards.translate(None, _CARD_OR_NONE):
        detail = f"it answered with the byte {invalid[0]}, which is no card's number"
    else:
        return None
    return Forfeit(FaultKind.PROTOCOL, detail)
