"""A recorded hand, played through again trick by trick."""

from collections.abc import Iterator
from typing import NamedTuple

from gwhist import Card, Game
from gwhist._cards import cards_of
from gwhist.v1 import arena_pb2 as pb


class PlayedTrick(NamedTuple):
    """`leader` and `winner` are seats."""

    number: int
    """From 1."""
    leader: int
    lead: Card
    reply: Card | None
    """None if the hand was forfeited in this trick."""
    winner: int
    face_up: Card | None
    hidden_draw: Card | None
    after: Game


def deal_of(hand: pb.Hand, rules: str) -> Game:
    return Game(cards_of(hand.leader_hand), cards_of(hand.dealer_hand), cards_of(hand.stock), rules)


def tricks_of(hand: pb.Hand, rules: str) -> Iterator[PlayedTrick]:
    game, plays, stock = deal_of(hand, rules), cards_of(hand.plays), cards_of(hand.stock)
    for start in range(0, len(plays), 2):
        leader, cards = game.turn, plays[start : start + 2]
        for card in cards:
            game.play(card)
        face_up, hidden = stock[start : start + 2] or (None, None)
        reply = cards[1] if len(cards) == 2 else None
        yield PlayedTrick(
            start // 2 + 1, leader, cards[0], reply, game.turn, face_up, hidden, game.copy()
        )
