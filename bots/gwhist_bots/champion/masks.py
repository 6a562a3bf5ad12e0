"""Sets of cards as bit masks, so that numpy can work on many hands at once.

A mask covers one suit. Bit 0 is the highest card not yet played, bit 1 the next, and so on: once
the ace has gone the king is an ace, and the networks need not learn that. Arrays of masks have the
shape (4, hands), with trumps in row 0.
"""

import numpy as np
from numpy.typing import NDArray

Masks = NDArray[np.int16]
Indexes = NDArray[np.intp]
Floats = NDArray[np.float32]

SUIT_SIZE = 13
PLANE = 16
"""The number of inputs that describe one mask to a network."""

_BITS = np.arange(1 << SUIT_SIZE)[:, None] >> np.arange(SUIT_SIZE) & 1
_COUNT = _BITS.sum(axis=1)
_DEPTH = (_BITS * np.arange(1, SUIT_SIZE + 1)).max(axis=1)
_LOWEST: Masks = (1 << _DEPTH >> 1).astype(np.int16)
_PLANES: Floats = np.column_stack([_BITS, _COUNT / 3, _COUNT > 0, _DEPTH / 8]).astype(np.float32)


def count(masks: Masks) -> Masks:
    return np.bitwise_count(masks).astype(np.int16)


def highest(masks: Masks) -> Masks:
    return masks & -masks


def lowest(masks: Masks) -> Masks:
    return _LOWEST.take(masks)


def run_tops(masks: Masks) -> Masks:
    """The top card of each run of neighbours. The cards of a run are equal in play."""
    return masks & ~(masks << 1)


def inputs_of(masks: list[Masks], numbers: list[NDArray[np.generic] | float]) -> Floats:
    """A network's input, of shape (4, hands, width): a plane a mask, and one for the numbers."""
    planes = _PLANES.take(np.stack([*masks, np.zeros_like(masks[0])], axis=-1), axis=0)
    planes[0, :, -1, 0] = 1  # Marks trumps.
    for place, number in enumerate([1.0, *numbers], start=1):
        planes[:, :, -1, place] = number
    return planes.reshape(4, -1, PLANE * (len(masks) + 1))
