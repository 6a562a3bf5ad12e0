"""What an observation implies about the opponent's hand."""

import random

from gwhist._cards import Card, Suit
from gwhist._hidden import IN_THE_STOCK, arrange, hidden_in, opponents_plays
from gwhist._observation import Observation

__all__ = ["known_cards", "opponent_hand", "voids"]


def known_cards(obs: Observation) -> tuple[Card, ...]:
    """The face-up cards that the opponent took and has not played."""
    taken = {trick.face_up for trick in obs.tricks if trick.face_up and not trick.i_won}
    return tuple(sorted(taken.difference(opponents_plays(obs))))


def opponent_hand(obs: Observation) -> tuple[Card, ...]:
    """The opponent's whole hand, without a card that it has just led. Only in stage two."""
    if obs.stage != 2:
        raise ValueError("the opponent's hand is known only in stage two: try known_cards")
    return tuple(sorted(known_cards(obs) + obs.unseen))


def voids(obs: Observation) -> frozenset[Suit]:
    """The suits in which the opponent certainly holds no card now.

    Failing to follow in stage one shows a void only until its next draw that could be of that suit.
    """
    hidden, held = hidden_in(obs), {card.suit for card in known_cards(obs)}
    places_in_hand = sum(time != IN_THE_STOCK for time in hidden.times)
    # The unseen cards of a suit can all lie in the same places, so one stands for the rest.
    for suit, card in {card.suit: card for card in obs.unseen if card.suit not in held}.items():
        in_hand = range(hidden.places_for[card].start, places_in_hand)
        if arrange(hidden.places_for | {card: in_hand}, random.Random(0)) is not None:
            held.add(suit)
    return frozenset(Suit) - held
