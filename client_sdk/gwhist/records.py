"""Reads what `gwhist export` or `gwhist replay --json` printed."""

import json
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from gwhist._cards import Card
from gwhist._game import Game
from gwhist._observation import Observation

__all__ = ["RecordedGame", "read_games"]

_RECORD_VERSION = 1
_MAX_RECORD_MB = 256


class RecordedGame(NamedTuple):
    """One hand of a match."""

    match: str
    hand_number: int
    bots: tuple[str, str]
    """By seat."""
    winner: int
    """A seat."""
    forfeit: str | None
    """The kind of the loser's fault, if the hand was not played out."""
    deal: Game
    """Before the first play."""
    game: Game
    """After the last."""
    versions: tuple[str, str] = "", ""
    """By seat."""

    def turns(self) -> Iterator[tuple[Observation, Card]]:
        """Each play, with what its player could see."""
        game = self.deal.copy()
        for card in self.game.plays:
            yield game.observe(game.turn, hand_number=self.hand_number), card
            game.play(card)


def read_games(file: str | os.PathLike[str]) -> Iterator[RecordedGame]:
    """Every hand in the file, in order. One match is in memory at a time. Raises ValueError."""
    with open(file, "rb") as raw:
        encoding = json.detect_encoding(raw.read(4))  # PowerShell's `>` writes UTF-16.
    with open(file, encoding=encoding, errors="replace") as text:
        limit = _MAX_RECORD_MB << 20
        for number, line in enumerate(iter(lambda: text.readline(limit), ""), 1):
            if line.strip() == "{":  # One record, as a terminal shows it.
                line += text.read(limit)
            try:
                if len(line) >= limit:
                    raise ValueError(f"it is over {_MAX_RECORD_MB} MB")
                yield from _games(json.loads(line)) if line.strip() else ()
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                cause = f"it has no {error}" if isinstance(error, KeyError) else error
                raise ValueError(
                    f"line {number} of {os.fspath(file)} is not a match record from "
                    f"`gwhist export`: {cause}"
                ) from None


def _games(record: dict[str, Any]) -> Iterator[RecordedGame]:
    if (version := record["record_version"]) != _RECORD_VERSION:
        raise ValueError(f"its record_version is {version!r:.20}, so upgrade gwhist")
    for number, hand in enumerate(record["hands"]):
        first, second, stock, plays = (
            map(Card.parse, hand[key]) for key in ("leader_hand", "dealer_hand", "stock", "plays")
        )
        deal, dealer = Game(first, second, stock, record["rules"]), hand["dealer"]
        game = deal.copy()
        for card in plays:
            game.play(card)
        bots = record["bots"][1 - dealer], record["bots"][dealer]
        winner = int(hand["winner"] == dealer)
        versions = record["versions"][1 - dealer], record["versions"][dealer]
        yield RecordedGame(
            record["id"], number, bots, winner, hand["forfeit"], deal, game, versions
        )
