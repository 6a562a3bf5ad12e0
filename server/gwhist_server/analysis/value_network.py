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
        weights, count = self.arrays, len(positions.free)
        suits = _relu(self.inputs(positions).reshape(4 * count, -1) @ weights["read"])
        trumps, *sides = suits.reshape(4, count, -1)
        whole = _relu(np.hstack([trumps, sum(sides) / 2]) @ weights["pool"])
        mixed = (suits @ weights["keep"]).reshape(4, count, -1)
        mixed += _relu(whole @ weights["think"]) @ weights["spread"]
        chances: Floats = (1 + np.tanh(_relu(mixed).sum(axis=0) @ weights["score"][:, 0])) / 2
        return chances

    def inputs(self, positions: Positions) -> Floats:
        """Of shape (4, positions, 128): eight groups of 16 for each suit."""
        leader, follower, stock, prize, free = positions
        held = leader | follower
        masks = [held, self.squeeze(leader, held), leader, follower, stock, held, prize, held]
        inputs = self.arrays["planes"].take(np.stack(masks, axis=-1), axis=0)
        inputs[:, :, 0] = self._contest(leader, held)
        inputs[:, :, 7] = self._contest(leader | prize, held | prize)
        inputs[:, :, 7] -= self._contest(leader, held | prize)
        left = np.bitwise_count(stock).sum(axis=0)
        numbers = np.zeros((len(free), 16), dtype=np.float32)
        numbers[:, 1:7] = np.stack([left > 0, free, left / 12, left == 1, left == 3, left == 5], 1)
        inputs[:, :, 5] = numbers
        inputs[0, :, 5, 0] = 1
        inputs[:, :, 5, 7] = (inputs[:, :, 2, 13] - inputs[:, :, 3, 13]) * 1.5
        return inputs.reshape(4, len(free), -1)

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


@cache
def value_network() -> ValueNetwork:
    with np.load(WEIGHTS) as arrays:
        return ValueNetwork(arrays)


def _relu(values: Floats) -> Floats:
    values.clip(0, np.inf, out=values)
    return values
