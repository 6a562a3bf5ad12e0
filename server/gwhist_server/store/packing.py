"""The stored form of hands and logs. Old data is read with this, so it may only be added to."""

import json
import struct
import zlib
from collections.abc import Iterable, Sequence

from gwhist_server.model.record import Hand

_FORFEITS = (None, "illegal", "error", "timeout", "crash", "disconnect", "protocol")


def pack_hands(hands: Iterable[Hand]) -> bytes:
    """For each hand: a byte for the forfeit and the winner, a byte for the length, the plays."""
    parts = (
        bytes([2 * _FORFEITS.index(hand.forfeit) + hand.winner, len(hand.plays)]) + hand.plays
        for hand in hands
    )
    return zlib.compress(b"".join(parts), 1)


def pack_reasons(hands: Iterable[Hand]) -> bytes | None:
    reasons = {number: hand.reason for number, hand in enumerate(hands) if hand.reason}
    return zlib.compress(json.dumps(reasons).encode(), 1) if reasons else None


def unpack_hands(
    packed: bytes, packed_reasons: bytes | None = None, limit: int | None = None
) -> list[Hand]:
    reasons = json.loads(zlib.decompress(packed_reasons)) if packed_reasons else {}
    hands: list[Hand] = []
    data, at = zlib.decompress(packed), 0
    while at < len(data) and len(hands) != limit:
        forfeit, winner = divmod(data[at], 2)
        end = at + 2 + data[at + 1]
        reason = reasons.get(str(len(hands)), "") if forfeit else ""
        hands.append(Hand(data[at + 2 : end], winner, _FORFEITS[forfeit], reason))
        at = end
    return hands


def pack_luck(luck: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(luck)}h", *luck)


def unpack_luck(packed: bytes) -> list[int]:
    return [luck for (luck,) in struct.iter_unpack("<h", packed)]


def pack_log(text: str) -> bytes:
    return zlib.compress(text.encode(), 1)


def unpack_log(packed: bytes) -> str:
    return zlib.decompress(packed).decode()
