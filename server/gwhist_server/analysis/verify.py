"""Rechecks a record from its key alone."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field, PlainValidator

from gwhist import Card, Game, IllegalPlay
from gwhist_server.files.validation import validated
from gwhist_server.model.errors import ArenaError
from gwhist_server.model.format import Format
from gwhist_server.model.record import (
    RECORD_VERSION,
    FaultKind,
    Outcome,
    dealer_of,
    hash_of,
    seat_of,
)
from gwhist_server.referee.deals import deal

_Side = Literal[0, 1]
_Item = TypeVar("_Item")
_List = Annotated[list[_Item], Field(fail_fast=True)]
"""Otherwise pydantic would collect an error for each of a million wrong items."""
_Cards = _List[Annotated[Card, PlainValidator(lambda text: Card.parse(str(text)))]]
_Hex = Annotated[bytes, BeforeValidator(lambda text: bytes.fromhex(str(text)))]


class Mismatch(ArenaError):
    """The record is not what its key and the rules would give."""


@dataclass
class _Hand:
    dealer: _Side
    winner: _Side
    forfeit: FaultKind | None
    leader_hand: _Cards
    dealer_hand: _Cards
    stock: _Cards
    plays: _Cards


@dataclass
class _Fault:
    bot: str
    kind: FaultKind
    hands: int


@dataclass
class _Record:
    bots: tuple[str, str]
    rules: str
    format: Format
    key: _Hex
    key_hash: _Hex
    hands: _List[_Hand]
    outcome: Outcome = Outcome.PLAYED
    hands_won: _List[int] = field(default_factory=list)
    points: _List[float] = field(default_factory=list)
    faults: _List[_Fault] | None = None


def verify(document: dict[str, Any], key_hash: bytes | None = None) -> None:
    """Raises Mismatch at the first thing wrong. `key_hash` is what a bot was given before play."""
    version = document.get("record_version")
    if version != RECORD_VERSION:
        raise ArenaError(
            f"this gwhist reads record_version {RECORD_VERSION}, not {version!r:.20}",
            "give it a match's replay as JSON, or upgrade gwhist",
        )
    record = validated(_Record, document, "the record")
    if hash_of(record.key) != record.key_hash:
        raise Mismatch("the key does not have the hash that the record gives")
    if key_hash is not None and key_hash != record.key_hash:
        raise Mismatch("the key does not have the hash that you gave")
    if record.rules != record.format.rules:
        raise Mismatch("the record names two different rule sets")
    for number, hand in enumerate(record.hands):
        if problem := _problem_with(hand, number, record):
            raise Mismatch(f"hand {number}: {problem}")
    _check_totals(record)


def _problem_with(hand: _Hand, number: int, record: _Record) -> str | None:
    if hand.dealer != dealer_of(number):
        return "the dealer did not alternate"
    dealt = deal(record.key, number)
    if (sorted(hand.leader_hand), sorted(hand.dealer_hand), hand.stock) != dealt:
        return "the deal is not the one that the key gives"
    game = Game(*dealt, record.rules)
    for count, card in enumerate(hand.plays):
        try:
            game.play(card)
        except IllegalPlay as objection:
            return f"trick {count // 2 + 1}: {objection}"
    winner_seat = seat_of(hand.winner, number)
    if hand.forfeit is None:
        if not game.is_over:
            return "the plays stop short, but nobody forfeited"
        return None if game.winner == winner_seat else "the plays give the other bot as the winner"
    if game.is_over:
        return "it is marked as forfeited, but was played to the end"
    if hand.forfeit in (FaultKind.ILLEGAL, FaultKind.ERROR) and game.turn == winner_seat:
        return "the bot that forfeited is given as the winner"
    return None


def _check_totals(record: _Record) -> None:
    wins = [0, 0]
    for hand in record.hands:
        wins[hand.winner] += 1
    if record.outcome == Outcome.PLAYED and record.format.hands_still_certain(wins):
        raise Mismatch(f"a score of {wins[0]}-{wins[1]} does not end {record.format.describe()}")
    if record.outcome in (Outcome.WALKOVER, Outcome.NOT_PLAYED) and record.hands:
        raise Mismatch("a match that was not played has hands")
    if record.hands_won and record.hands_won != wins:
        raise Mismatch(f"the hands add up to {wins[0]}-{wins[1]}, not to the score given")
    points = [0.5 if wins[0] == wins[1] else float(won == max(wins)) for won in wins]
    if record.outcome == Outcome.PLAYED and record.points not in ([], points):
        raise Mismatch("the points are not those that the hands give")
    if record.faults is not None and record.outcome == Outcome.PLAYED:
        blamed = Counter({(fault.bot, fault.kind): fault.hands for fault in record.faults})
        lost = Counter((record.bots[1 - h.winner], h.forfeit) for h in record.hands if h.forfeit)
        if lost != blamed:
            raise Mismatch("the forfeited hands are not those that the faults account for")
