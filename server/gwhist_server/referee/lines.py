"""Turns the referee's messages into lines for a bot, and its lines back. See docs/lines.md."""

from collections.abc import Callable, Sequence

from gwhist import DECK, Card, Suit
from gwhist._internal.wire import FAULT_KINDS, RULES, VERDICTS
from gwhist.v1.game_pb2 import View
from gwhist.v1.referee_pb2 import (
    Answer,
    Batch,
    HandEnd,
    MatchEnd,
    MatchStart,
    PlayRequest,
    PlayResponse,
    Ready,
)
from gwhist_server.model.record import FaultKind
from gwhist_server.model.text import quoted
from gwhist_server.referee.link import MAX_STRAY_MESSAGES, Forfeit, Link

MAX_LINE_BYTES = 1024
_NAMES = {0: ""} | {int(card): str(card) for card in DECK}
_SEATS = {1: "0", 2: "1"}
_SUITS = {int(suit): str(suit) for suit in Suit}


class LineAdapter:
    def __init__(self, link: Link) -> None:
        self.write: Callable[[bytes], None] = lambda _: None
        """To the bot's input. No bytes mean its end."""
        self._link = link
        self._start: MatchStart | None = None
        """Until it is answered."""
        self._batch_id = self._due = self._blank_lines = 0
        self._cards, self._unended = bytearray(), b""
        self._is_listening, self._has_strayed = True, False
        self._turns: Sequence[View] = ()

    @property
    def turn_due(self) -> str:
        """The first that it has not answered, if any."""
        views = self._turns[len(self._cards) :][:1]
        return "".join(f"hand {v.hand_number}, trick {len(v.winners) + 1}" for v in views)

    @property
    def is_answer_due(self) -> bool:
        return bool(self._start or self._due) and not self._has_strayed

    @property
    def remedy_for_silence(self) -> str:
        if self._unended.strip():
            return f"It printed {_quoted(self._unended)} with no newline: end each answer with one"
        return "If it did print its answer, flush standard output after each"

    def receive(self, data: bytes) -> bool:
        """Takes what the bot printed. False once no more is wanted."""
        if not self._is_listening:
            return False
        *lines, self._unended = (self._unended + data).split(b"\n")
        try:
            for line in lines:
                self._read(line.decode("utf-8-sig", "replace").strip())
            if len(self._unended) > MAX_LINE_BYTES:
                raise ValueError(f"over {MAX_LINE_BYTES:,} bytes with no newline")
        except ValueError as stray:
            self._is_listening, self._has_strayed = False, True
            remedy = "print only answers, each on a line, and all else to standard error"
            self._link.fail(Forfeit(FaultKind.PROTOCOL, f"it printed {stray}: {remedy}"))
        return self._is_listening

    def _read(self, line: str) -> None:
        self._blank_lines = 0 if line else self._blank_lines + 1
        if self._blank_lines > MAX_STRAY_MESSAGES:
            raise ValueError(f"over {MAX_STRAY_MESSAGES} empty lines in a row")
        if not line:
            return
        if self._start and line.lower() == "ready":
            self._link.receive(PlayRequest(ready=Ready(key_hash=self._start.key_hash)))
            self._start = None
        elif self._start or not self._due:
            due = "where `ready` was due" if self._start else "when no answer was due"
            raise ValueError(f"{quoted(line)} {due}")
        else:
            try:
                self._cards.append(Card.parse(line))
            except ValueError:
                raise ValueError(f"{quoted(line)} where a card was due") from None
            self._due -= 1
            if not self._due:
                answer = Answer(batch_id=self._batch_id, cards=bytes(self._cards))
                self._link.receive(PlayRequest(answer=answer))

    def tell(self, message: PlayResponse) -> None:
        match message.WhichOneof("message"):
            case "match_start":
                self._start = message.match_start
                self._write([_match_line(message.match_start)])
            case "batch":
                self._batch_id, self._due = message.batch.id, len(message.batch.turns)
                self._cards.clear()
                self._turns = message.batch.turns
                self._write(_batch_lines(message.batch))
            case "match_end":
                self._is_listening = False
                end = message.match_end
                self._write([*map(_result_line, end.finished), _end_line(end)])
            case "goodbye":
                self.write(b"")

    def _write(self, lines: list[str]) -> None:
        self.write(("\n".join(lines) + "\n").encode())


def _quoted(data: bytes) -> str:
    return quoted(data.decode(errors="replace"))


def _match_line(start: MatchStart) -> str:
    format = start.format
    return (
        f"match opponent={start.opponent} rules={RULES.word(format.rules)} "
        f"hands={format.hands or ''} first_to={format.first_to or ''} tables={format.tables} "
        f"move_ms={format.move_ms:.15g} bank_s={format.bank_s:.15g} seed={start.rng_seed >> 33} "
        f"key_hash={start.key_hash.hex()}"
    )


def _batch_lines(batch: Batch) -> list[str]:
    count = f"batch turns={len(batch.turns)} time_left={batch.time_left:.3f}"
    turns = (f"turn {_fields(view)}" for view in batch.turns)
    return [*map(_result_line, batch.finished), count, *turns]


def _result_line(end: HandEnd) -> str:
    return f"result won={end.won:d} forfeit={FAULT_KINDS.word(end.forfeit)} {_fields(end.view)}"


def _end_line(end: MatchEnd) -> str:
    return (
        f"end verdict={VERDICTS.word(end.verdict)} hands_won={end.hands_won} "
        f"hands_lost={end.hands_lost} key={end.key.hex()} opponent={end.opponent}"
    )


def _fields(view: View) -> str:
    return (
        f"hand_number={view.hand_number} seat={_SEATS[view.seat]} trump={_SUITS[view.trump]} "
        f"hand={_cards(view.hand)} legal={_cards(view.legal)} led={_NAMES[view.led]} "
        f"face_up={_NAMES[view.face_up]} plays={_cards(view.plays)} "
        f"winners={','.join([_SEATS[seat] for seat in view.winners])} "
        f"face_ups={_cards(view.face_ups)} drawn={_cards(view.drawn)}"
    )


def _cards(numbers: bytes) -> str:
    return ",".join([_NAMES[number] for number in numbers])
