"""Keys, and the deals that follow from them. docs/protocol.md has a test vector."""

import hashlib
import secrets
import struct
from typing import NamedTuple

from gwhist import DECK, Card

_SORT_KEYS = struct.Struct(f">{len(DECK)}Q")
_POSITIONS = range(len(DECK))


class Deal(NamedTuple):
    leader_hand: list[Card]
    dealer_hand: list[Card]
    stock: list[Card]


def draw_key(seed: str | None) -> bytes:
    """A secret key, or with a seed a repeatable one."""
    if seed is None:
        return secrets.token_bytes(32)
    return hashlib.sha256(b"gwhist seed " + seed.encode()).digest()


def rng_seed(key: bytes, side: int) -> int:
    """A bot's seed: repeatable when the key is, and no help in finding the key."""
    return int.from_bytes(hashlib.sha256(b"gwhist rng %d " % side + key).digest()[:8])


def deal(key: bytes, hand_number: int) -> Deal:
    stream = hashlib.shake_256(key + hand_number.to_bytes(4)).digest(_SORT_KEYS.size)
    deck = [DECK[n] for n in sorted(_POSITIONS, key=_SORT_KEYS.unpack(stream).__getitem__)]
    return Deal(sorted(deck[:13]), sorted(deck[13:26]), deck[26:])
