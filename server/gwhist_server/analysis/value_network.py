"""The network that luck is measured with: the leader's chance, given both hands.

Cards are masks of shape (4, positions), with trumps in row 0. Bit 0 is a suit's highest card that
has not been played. All that defines it is in its own file, which training/luck.py writes, so that
no change to a built-in can move a rating.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Masks = NDArray[np.int16]
Floats = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("luck.npz")
_HALF = 7


class Positions(NamedTuple):
    """At the start of a trick of stage one."""

    leader: Masks
    follower: Masks
    stock: Masks
    """Without the face-up card."""
    prize: Masks
    free: NDArray[np.bool_]


class ValueNetwork:
    def __init__(self, arrays: Mapping[str, NDArray[np.generic]]) -> None:
        self.arrays = {name: array.astype(np.float32) for name, array in arrays.items()}
        self._squeezed: Masks = arrays["squeezed"].astype(np.int16)

    def chances(self, positions: Positions) -> Floats:
        """Places that nobody holds are closed up here, so cards may keep their first ones."""
        weights, count = self.arrays, len(positions.free)
        # Half of the suits recur among one trick's draws, and each is read only once.
        columns, keys = _columns(positions), np.zeros(4 * count, dtype=np.int64)
        for column, bits in zip(columns, (13, 13, 13, 13, 1, 5, 1), strict=True):
            keys = keys << bits | column
        _, first, again = np.unique(keys, return_index=True, return_inverse=True)
        suits = _relu(self._suit_inputs(*(column[first] for column in columns)) @ weights["read"])
        trumps, *sides = suits.take(again, axis=0).reshape(4, count, -1)
        whole = _relu(np.hstack([trumps, (sides[0] + sides[1] + sides[2]) / 2]) @ weights["pool"])
        mixed = (suits @ weights["keep"]).take(again, axis=0).reshape(4, count, -1)
        mixed += _relu(whole @ weights["think"]) @ weights["spread"]
        chances: Floats = (1 + np.tanh((_relu(mixed) @ weights["score"][:, 0]).sum(axis=0))) / 2
        return chances

    def inputs(self, positions: Positions) -> Floats:
        """Of shape (4, positions, 128): eight groups of 16 for each suit."""
        return self._suit_inputs(*_columns(positions)).reshape(4, len(positions.free), -1)

    def _suit_inputs(self, *columns: Masks) -> Floats:
        *piles, free, left, is_trumps = columns
        live = piles[0] | piles[1] | piles[2] | piles[3]
        leader, follower, stock, prize = self.squeeze(np.stack(piles), live)
        held = leader | follower
        masks = [held, self.squeeze(leader, held), leader, follower, stock, held, prize, held]
        inputs = self.arrays["planes"].take(np.stack(masks, axis=-1), axis=0)
        inputs[:, 0] = self._contest(leader, held)
        with_prize = self._contest(np.stack([leader | prize, leader]), held | prize)
        inputs[:, 7] = with_prize[0] - with_prize[1]
        longer = (inputs[:, 2, 13] - inputs[:, 3, 13]) * 1.5
        numbers = [is_trumps, left > 0, free, left / 12, left == 1, left == 3, left == 5, longer]
        inputs[:, 5, :8], inputs[:, 5, 8:] = np.array(numbers, dtype=np.float32).T, 0
        return inputs.reshape(len(held), -1)

    def squeeze(self, mask: Masks, kept: Masks) -> Masks:
        """The mask with every place outside `kept` closed up."""
        low = (1 << _HALF) - 1
        lower = self._squeezed.take((mask & low) << _HALF | kept & low)
        upper = self._squeezed.take(mask & ~low | kept >> _HALF)
        squeezed: Masks = lower | upper << np.bitwise_count(kept & low)
        return squeezed

    def _contest(self, leader: Masks, held: Masks) -> Floats:
        """What each player can expect from a suit."""
        layout = self.squeeze(leader, held) | np.int16(1) << np.bitwise_count(held)
        return self.arrays["contests"].take(layout, axis=0)


def _columns(positions: Positions) -> list[Masks]:
    """For each suit of each position: its four masks, `free`, the stock's size, and if trumps."""
    left = np.bitwise_count(positions.stock).sum(axis=0)
    columns = np.broadcast_arrays(*positions, left, np.arange(4)[:, None] == 0)
    return [column.astype(np.int16).ravel() for column in columns]


@cache
def value_network() -> ValueNetwork:
    with np.load(WEIGHTS) as arrays:
        return ValueNetwork(arrays)


def _relu(values: Floats) -> Floats:
    values.clip(0, np.inf, out=values)
    return values
