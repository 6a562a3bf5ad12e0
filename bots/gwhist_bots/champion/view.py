"""Turns stage-one observations into masks, and a chosen bit back into a card."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gwhist import Card, Observation
from gwhist.deduce import known_cards
from gwhist_bots.champion.masks import Indexes, Masks

HAND_SIZE = 13


class View(NamedTuple):
    """What the player to move knows, in many hands."""

    mine: Masks
    shown: Masks
    """The cards of `mine` that were taken face up, so that the opponent knows of them."""
    known: Masks
    """The cards that the opponent took face up and still holds."""
    unseen: Masks
    prize: Masks
    led: Masks
    room: Masks
    """Not a mask: how many of the opponent's hidden cards can be of each suit."""
    free: NDArray[np.bool_]
    """For each hand, whether the rules are `free`."""

    def pick(self, hands: Indexes) -> "View":
        return View._make(field.take(hands, axis=-1) for field in self)


def view_of(observations: Sequence[Observation]) -> View:
    fields = np.array([_fields(obs) for obs in observations], dtype=np.int16).transpose(1, 2, 0)
    mine, shown, known, unseen, prize, led, room = fields
    free = np.array([obs.rules == "free" for obs in observations])
    return View(mine, shown, known, unseen, prize, led, room, free)


def card_at(obs: Observation, row: int, bit: int) -> Card:
    return _live_cards(obs)[row][bit.bit_length() - 1]


def _row(obs: Observation, card: Card) -> int:
    return (card.suit - obs.trump) % 4


def _live_cards(obs: Observation) -> list[list[Card]]:
    """The cards that are in no finished trick, by row, highest first."""
    rows: list[list[Card]] = [[], [], [], []]
    on_table = filter(None, (obs.face_up, obs.led))
    for card in sorted((*obs.hand, *obs.unseen, *known_cards(obs), *on_table), reverse=True):
        rows[_row(obs, card)].append(card)
    return rows


def _fields(obs: Observation) -> list[list[int]]:
    places = {
        card: (row, 1 << place)
        for row, cards in enumerate(_live_cards(obs))
        for place, card in enumerate(cards)
    }

    def masks(cards: Iterable[Card | None]) -> list[int]:
        rows = [0, 0, 0, 0]
        for card in filter(None, cards):
            row, bit = places[card]
            rows[row] |= bit
        return rows

    shown = {trick.face_up for trick in obs.tricks}.intersection(obs.hand)
    piles = obs.hand, shown, known_cards(obs), obs.unseen, [obs.face_up], [obs.led]
    return [*map(masks, piles), _room(obs)]


def _room(obs: Observation) -> list[int]:
    """A player who did not follow suit was void then, but may have drawn that suit since."""
    room, hidden = [HAND_SIZE] * 4, HAND_SIZE
    face_ups = {trick.face_up for trick in obs.tricks}

    def opponent_plays(card: Card) -> None:
        nonlocal room, hidden
        if card not in face_ups:
            hidden -= 1
            room[_row(obs, card)] -= 1
            room = [min(cards, hidden) for cards in room]

    for trick in obs.tricks:
        opponent_plays(trick.reply if trick.i_led else trick.lead)
        if trick.i_led and trick.reply.suit != trick.lead.suit and obs.rules != "free":
            room[_row(obs, trick.lead)] = 0
        if trick.i_won:
            room, hidden = [cards + 1 for cards in room], hidden + 1
    if obs.led is not None:
        opponent_plays(obs.led)
    return room
