"""Stage one on many tables at once, with every card known."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gwhist_bots.champion.masks import Indexes, Masks, count, highest
from gwhist_bots.champion.view import View

ROWS = np.arange(4)[:, None]


class Tables(NamedTuple):
    """Every card's place. The stock has no order: a card is picked when it is drawn."""

    leader: Masks
    follower: Masks
    stock: Masks
    public: Masks
    """The cards that have been face up."""
    prize: Masks
    led: Masks
    leader_room: Masks
    follower_room: Masks
    free: NDArray[np.bool_]

    def pick(self, indexes: Indexes) -> "Tables":
        return Tables._make(field.take(indexes, axis=-1) for field in self)

    def leader_view(self) -> View:
        return self._view(self.leader, self.follower, self.follower_room)

    def follower_view(self) -> View:
        return self._view(self.follower, self.leader, self.leader_room)

    def _view(self, mine: Masks, theirs: Masks, room: Masks) -> View:
        unseen = self.stock | theirs & ~self.public
        shown, known = mine & self.public, theirs & self.public
        return View(mine, shown, known, unseen, self.prize, self.led, room, self.free)

    def lead(self, rows: Indexes, bits: Masks) -> "Tables":
        card = (rows == ROWS) * bits
        leader = self.leader ^ card
        room = self._room_after(self.leader_room, leader, card)
        return self._replace(leader=leader, led=card, leader_room=room)

    def reply(self, rows: Indexes, bits: Masks) -> tuple["Tables", NDArray[np.bool_]]:
        """Finish the trick, but for the hidden draw. Also says where the lead changed hands."""
        card = (rows == ROWS) * bits
        follower = self.follower ^ card
        is_led = self.led != 0
        followed = (is_led & (card != 0)).any(axis=0)
        won = np.where(followed, bits < self.led.max(axis=0), rows == 0)
        room = self._room_after(self.follower_room, follower, card)
        room *= ~is_led | followed | self.free

        piles = np.stack(
            [
                np.where(won, follower, self.leader) | self.prize,
                np.where(won, self.leader, follower),
                self.stock,
                self.public | self.prize,
            ]
        )
        # The higher bit goes first, so that the other keeps its place.
        for gone in (np.maximum(card, self.led), np.minimum(card, self.led)):
            above = gone - 1
            piles = piles & above | piles >> 1 & ~above
        nothing = np.zeros_like(card)
        rooms = np.where(won, room, self.leader_room), np.where(won, self.leader_room, room) + 1
        winner, loser, stock, public = piles
        return Tables(winner, loser, stock, public, nothing, nothing, *rooms, self.free), won

    def _room_after(self, room: Masks, hand: Masks, card: Masks) -> Masks:
        hidden = count(hand & ~self.public).sum(axis=0, dtype=np.int16)
        left: Masks = np.minimum(room - (card & ~self.public != 0), hidden)
        return left


def card_from(pile: Masks, shares: NDArray[np.float64]) -> Masks:
    """The card that lies that far, from 0 to 1, through each table's pile; none if it is empty."""
    sizes = count(pile)
    ends = sizes.cumsum(axis=0)
    place = (shares * ends[-1]).astype(np.int16) - (ends - sizes)
    rest = pile * (place >= 0)
    for skipped in range(sizes.max()):
        rest &= rest - (place > skipped)
    return highest(rest)
