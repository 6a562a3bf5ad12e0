"""Arrays of sets, each held as the low 52 bits of an int64."""

import random

import numpy as np
from numpy.typing import NDArray

from gwhist._cards import DECK, Suit, mask_of

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Seed = np.random.Generator | random.Random | int | None

ALL_CARDS = mask_of(DECK)
# The tables by card end with an entry for -1, which stands for no card.
BIT: Ints = np.array([*(1 << card.index for card in DECK), 0])
SAME_SUIT: Ints = np.array([*(0x1FFF << 13 * (card.suit - 1) for card in DECK), 0])
_BEATING: Ints = np.array(
    [
        [*(mask_of(card for card in DECK if card.beats(led, trump)) for led in DECK), 0]
        for trump in Suit
    ]
)
INDEX_OF_NUMBER = np.full(256, -1, dtype=np.int8)
INDEX_OF_NUMBER[list(DECK)] = range(len(DECK))

_BITS_OF_13 = np.arange(1 << 13)[:, None] >> np.arange(13) & 1
_NTH_BIT = np.argsort(1 - _BITS_OF_13, axis=1, kind="stable").astype(np.int8).ravel()


def beating(led: Ints, trump: Ints) -> Ints:
    """The cards that would take the trick."""
    masks: Ints = _BEATING.take(trump * _BEATING.shape[1] + led)
    return masks


def as_bools(masks: Ints) -> Bools:
    """Of shape (sets, 52)."""
    as_bytes = masks.astype("<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(as_bytes, axis=1, count=len(DECK), bitorder="little").view(np.bool_)


def random_member(masks: Ints, rng: np.random.Generator) -> Ints:
    """The place of one bit from each set. Meaningless for an empty set."""
    nth = (rng.random(len(masks)) * np.bitwise_count(masks)).astype(np.uint8)
    shift = np.zeros(len(masks), dtype=np.int64)
    # Two halvings lead to the 13 bits that hold it.
    for width in (26, 13):
        below = np.bitwise_count(masks >> shift & (1 << width) - 1)
        is_above = (nth >= below).view(np.uint8)
        nth -= below * is_above
        shift += is_above * np.uint8(width)
    places: Ints = shift + _NTH_BIT.take((masks >> shift & 0x1FFF) * 13 + nth)
    return places


def generator(seed: Seed) -> np.random.Generator:
    """A Generator is used as it is, and a bot's own `rng` gives the seed."""
    return np.random.default_rng(seed.getrandbits(64) if isinstance(seed, random.Random) else seed)
