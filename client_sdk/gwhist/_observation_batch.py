"""What the player to move may know in many hands, as arrays."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gwhist._masks import ALL_CARDS, BIT, INDEX_OF_NUMBER, Bools, Ints, as_bools, beating
from gwhist._observation import STAGE_TRICKS, Observation
from gwhist._rules import must_follow_suit

Bytes = NDArray[np.int8]

FEATURES = (
    *("hand", "legal", "shown", "known", "unseen", "played", "face_up", "led"),
    *("trump", "beats_led", "rank", "higher_cards", "suit_length", "may_hold"),
    *("is_reply", "face_up_rank", "face_up_is_trump", "trick"),
    *("my_tricks", "their_tricks", "stage_two", "free_rules"),
)
"""The columns of `encode`."""

_INDEXES = np.arange(52)
_SUITS, _RANKS = np.divmod(_INDEXES, 13)
_IS_HIGHER = ((_SUITS[:, None] == _SUITS) & (_INDEXES[:, None] > _INDEXES)).astype(np.float32)
_IS_SAME_SUIT = (_SUITS[:, None] == _SUITS).astype(np.float32)


class BatchView(NamedTuple):
    """The last axis is the hands. Rows that a hand has not reached are -1."""

    seat: Ints
    hand: Ints
    legal: Ints
    play_count: Ints
    plays: Bytes
    winners: Bytes
    face_ups: Bytes
    free_to_discard: Bools
    """In stage one."""


class ObservationBatch:
    """A row for each hand. Sets of cards are (hands, 52) booleans, and a card is its index."""

    def __init__(self, view: BatchView) -> None:
        self._view = view

    @classmethod
    def of(cls, observations: Sequence[Observation]) -> "ObservationBatch":
        views = [obs._view for obs in observations]

        def rows(field: str, length: int) -> NDArray[np.uint8]:
            data = b"".join([getattr(view, field).ljust(length, b"\0") for view in views])
            return np.frombuffer(data, dtype=np.uint8).reshape(-1, length).T

        return cls(
            BatchView(
                seat=np.array([obs.seat for obs in observations], dtype=np.int64),
                hand=BIT[INDEX_OF_NUMBER[rows("hand", 13)]].sum(axis=0),
                legal=BIT[INDEX_OF_NUMBER[rows("legal", 13)]].sum(axis=0),
                play_count=np.array([len(view.plays) for view in views], dtype=np.int64),
                plays=INDEX_OF_NUMBER[rows("plays", 52)],
                winners=rows("winners", 26).astype(np.int8) - np.int8(1),
                face_ups=INDEX_OF_NUMBER[rows("face_ups", STAGE_TRICKS)],
                free_to_discard=np.array(
                    [not must_follow_suit(obs.rules, 0) for obs in observations], dtype=np.bool_
                ),
            )
        )

    def __len__(self) -> int:
        return len(self._view.seat)

    @property
    def seat(self) -> Ints:
        return self._view.seat.copy()

    @cached_property
    def hand(self) -> Bools:
        return as_bools(self._view.hand)

    @cached_property
    def legal(self) -> Bools:
        return as_bools(self._view.legal)

    @cached_property
    def shown(self) -> Bools:
        """Your cards that you took face up, so that the opponent knows of them."""
        return as_bools(self._view.hand & self._face_ups)

    @cached_property
    def known(self) -> Bools:
        """The cards that the opponent took face up and still holds."""
        return as_bools(self._face_ups & ~(self._view.hand | self._played | BIT[self.face_up]))

    @cached_property
    def unseen(self) -> Bools:
        return as_bools(ALL_CARDS & ~(self._view.hand | self._played | self._face_ups))

    @cached_property
    def played(self) -> Bools:
        """The led card is among them."""
        return as_bools(self._played)

    @cached_property
    def beats_led(self) -> Bools:
        """Of all 52 cards. None of them when you lead."""
        return as_bools(beating(self.led, self.trump))

    @cached_property
    def trump(self) -> Ints:
        """0 to 3, so that a card is a trump if `index // 13 == trump`."""
        return np.asarray(self._view.face_ups[0] // 13, dtype=np.int64)

    @cached_property
    def trick(self) -> Ints:
        """The number of finished tricks."""
        return self._view.play_count // 2

    @cached_property
    def face_up(self) -> Ints:
        """-1 in stage two."""
        return _entry(self._view.face_ups, self.trick, self.trick < STAGE_TRICKS)

    @cached_property
    def led(self) -> Ints:
        """-1 when you lead."""
        count = self._view.play_count
        return _entry(self._view.plays, count - 1, count % 2 == 1)

    @cached_property
    def tricks_won(self) -> Ints:
        """(hands, 2): in stage two, yours and then your opponent's."""
        winners, seat = self._view.winners[STAGE_TRICKS:], self._view.seat
        return np.stack([(winners == one).sum(axis=0) for one in (seat, 1 - seat)], axis=1)

    @cached_property
    def may_hold(self) -> Ints:
        """(hands, 4): for each suit, the opponent's hidden draws since it last failed to follow it
        in stage one, or 13 if it never has. Its hidden cards hold no more of that suit."""
        view, most = self._view, np.full((len(self), 4), 13)
        i_led = view.seat == 0
        for trick, winners in enumerate(view.winners[:STAGE_TRICKS]):
            lead, reply = view.plays[2 * trick : 2 * trick + 2] // 13
            failed = np.flatnonzero(
                i_led & (winners >= 0) & (lead != reply) & ~view.free_to_discard
            )
            most[failed, lead[failed]] = 0
            i_led = winners == view.seat
            most += i_led[:, None]
        return most.clip(max=13)

    def encode(self) -> NDArray[np.float32]:
        """(hands, 52, len(FEATURES)), all from 0 to 1. A card's row is its index."""
        has_prize, tricks_won = self.face_up >= 0, self.tricks_won
        by_card = (
            *(self.hand, self.legal, self.shown, self.known, self.unseen, self.played),
            *(as_bools(BIT[self.face_up]), as_bools(BIT[self.led])),
            self.trump[:, None] == _SUITS,
            self.beats_led,
            _RANKS / 12,
            (self.known | self.unseen) @ _IS_HIGHER / 12,
            self.hand @ _IS_SAME_SUIT / 13,
            self.may_hold.repeat(13, axis=1) / 13,
        )
        by_hand = (
            self.led >= 0,
            has_prize * (self.face_up % 13) / 12,
            self.face_up // 13 == self.trump,
            self.trick / 26,
            *(tricks_won[:, 0] / 13, tricks_won[:, 1] / 13),
            ~has_prize,
            self._view.free_to_discard,
        )
        columns = np.empty((len(self), len(FEATURES), 52), dtype=np.float32)
        for place, column in enumerate(by_card):
            columns[:, place] = column
        columns[:, len(by_card) :] = np.stack(by_hand, axis=1)[:, :, None]
        return np.ascontiguousarray(columns.transpose(0, 2, 1))

    @cached_property
    def _played(self) -> Ints:
        played: Ints = BIT[self._view.plays].sum(axis=0)
        return played

    @cached_property
    def _face_ups(self) -> Ints:
        face_ups: Ints = BIT[self._view.face_ups].sum(axis=0)
        return face_ups


def _entry(rows: Bytes, row: Ints, exists: Bools) -> Ints:
    """For each hand, its entry in that row, or -1."""
    entries = np.full(len(row), -1)
    hands = np.flatnonzero(exists)
    entries[hands] = rows[row[hands], hands]
    return entries
