"""The rules on many hands at once. The tests hold this to `Game`, which is the reference."""

import numpy as np
from numpy.typing import ArrayLike

from gwhist import _solver
from gwhist._cards import DECK, Card
from gwhist._deals import check_count, sample_deals
from gwhist._game import PLAYS_IN_A_HAND, Game, IllegalPlay
from gwhist._masks import (
    BIT,
    INDEX_OF_NUMBER,
    SAME_SUIT,
    Bools,
    Ints,
    Seed,
    as_bools,
    beating,
    generator,
)
from gwhist._observation import STAGE_TRICKS, Observation
from gwhist._observation_batch import BatchView, ObservationBatch
from gwhist._rules import check_rules, must_follow_suit

_TRICKS_TO_WIN = 7


class GameBatch:
    """Many hands, all at the same play. A card is its index.

    With `stage_one_only` they end after trick 13, with the result of a perfect stage two.
    """

    def __init__(
        self, size: int, rules: str = "standard", *, stage_one_only: bool = False, rng: Seed = None
    ) -> None:
        check_count(size)
        check_rules(rules)
        self._size, self._rules, self._rng = size, rules, generator(rng)
        self._last_play = 2 * STAGE_TRICKS if stage_one_only else PLAYS_IN_A_HAND
        self.reset()

    @classmethod
    def sample(
        cls, obs: Observation, size: int, rng: Seed, *, stage_one_only: bool = False
    ) -> "GameBatch":
        """Hands at the point of `obs`, each with its own guess at the hidden cards."""
        if stage_one_only and obs.stage != 1:
            raise ValueError("stage one is over: gwhist.solver knows the rest")
        batch = cls(1, obs.rules, stage_one_only=stage_one_only, rng=0)
        batch._rng = generator(rng)
        batch._deal(sample_deals(obs, size, batch._rng))
        for index in INDEX_OF_NUMBER[list(obs._view.plays)]:
            batch._play(np.full(size, index, dtype=np.int64))
        return batch

    def reset(self, rng: Seed = None) -> None:
        """Deals again. Without `rng`, the last one goes on."""
        self._rng = self._rng if rng is None else generator(rng)
        self._deal(self._rng.permuted(np.tile(np.arange(52), (self._size, 1)), axis=1).T)

    def repeat(self, times: int) -> "GameBatch":
        """A new batch with the whole of this one `times` over, for trying cards on equal deals."""
        check_count(size := self._size * times)
        twin = GameBatch.__new__(GameBatch)
        for name, value in vars(self).items():
            setattr(twin, name, np.tile(value, times) if isinstance(value, np.ndarray) else value)
        twin._size = size
        return twin

    def __len__(self) -> int:
        return self._size

    @property
    def turn(self) -> Ints:
        """The seat that plays next in each hand."""
        return self._turn.copy()

    @property
    def legal(self) -> Bools:
        """(hands, 52)."""
        return as_bools(self._legal)

    @property
    def is_over(self) -> bool:
        return self._count == self._last_play

    @property
    def tricks_won(self) -> Ints:
        """(hands, 2): stage-two tricks, by seat."""
        if not self._needs_solver:
            winners = self._winners[STAGE_TRICKS:]
            return np.stack([(winners == seat).sum(axis=0) for seat in (0, 1)], axis=1)
        leaders = np.fromiter(map(_solver.search.tricks, *self._endings()), np.int64, self._size)
        first = np.where(self._turn, STAGE_TRICKS - leaders, leaders)
        return np.stack([first, STAGE_TRICKS - first], axis=1)

    @property
    def winner(self) -> Ints:
        """The seat that won each hand. The solver finds this sooner than `tricks_won`."""
        if not self.is_over:
            raise ValueError("the hands are not over")
        if not self._needs_solver:
            return (self.tricks_won[:, 1] >= _TRICKS_TO_WIN).astype(np.int64)
        wins = map(_solver.search.takes, *self._endings(), [_TRICKS_TO_WIN] * self._size)
        return self._turn ^ ~np.fromiter(wins, np.bool_, self._size)

    def observe(self) -> ObservationBatch:
        """What the player to move in each hand may know."""
        tricks = self._count // 2
        view = BatchView(
            seat=self._turn,
            hand=self._mover,
            legal=self._legal,
            play_count=np.full(self._size, self._count),
            plays=self._plays[: self._count],
            winners=self._winners[:tricks],
            face_ups=self._deals[26 : 27 + 2 * tricks : 2].copy(),
            free_to_discard=np.full(self._size, not must_follow_suit(self._rules, 0)),
        )
        return ObservationBatch(view)

    def step(self, cards: ArrayLike) -> None:
        """Plays a card in each hand. After `IllegalPlay` nothing has changed."""
        if self.is_over:
            raise IllegalPlay("the hands are over: call reset")
        if isinstance(cards, list | tuple):  # As a number, a Card is not its index.
            cards = [card.index if isinstance(card, Card) else card for card in cards]
        given = np.asarray(cards)
        if given.shape != (self._size,) or given.dtype.kind not in "iu":
            raise ValueError(
                f"step takes {self._size} integers, not {given.dtype} of shape {given.shape}"
            )
        indexes = given.astype(np.int64, copy=False)
        # numpy gives 0 for a shift that is negative or too long.
        if not (is_legal := self._legal >> indexes & 1).all():
            row = int(is_legal.argmin())
            try:
                self.game(row).play(Card.from_index(given[row].item()))
            except ValueError as objection:
                raise IllegalPlay(f"in row {row}, {objection}") from None
        self._play(indexes)

    def game(self, row: int) -> Game:
        """A copy of one hand."""
        deal = [DECK[index] for index in self._deals[:, row]]
        game = Game(deal[:13], deal[13:26], deal[26:], self._rules)
        for index in self._plays[: self._count, row]:
            game.play(DECK[index])
        return game

    def _deal(self, deals: Ints) -> None:
        self._size, self._count = deals.shape[1], 0
        self._deals = deals.astype(np.int8, order="C")
        self._trump = deals[26] // 13
        self._plays = np.empty((PLAYS_IN_A_HAND, self._size), dtype=np.int8)
        self._winners = np.full((2 * STAGE_TRICKS, self._size), -1, dtype=np.int8)
        # These four are replaced and never changed in place, because observations share them.
        self._turn: Ints = np.zeros(self._size, dtype=np.int64)
        self._mover: Ints = BIT.take(self._deals[:13]).sum(axis=0)
        self._waiter: Ints = BIT.take(self._deals[13:26]).sum(axis=0)
        self._legal = self._mover

    def _play(self, cards: Ints) -> None:
        trick, is_reply = divmod(self._count, 2)
        self._plays[self._count] = cards
        self._count += 1
        hand, other = self._mover ^ 1 << cards, self._waiter
        if not is_reply:
            self._turn, self._mover, self._waiter, self._legal = self._turn ^ 1, other, hand, other
            if must_follow_suit(self._rules, trick):
                following = other & SAME_SUIT.take(cards)
                self._legal = following + other * (following == 0)
            return
        won = beating(self._plays[2 * trick].astype(np.int64), self._trump) >> cards & 1
        swap = (hand ^ other) * won
        winner, loser = other ^ swap, hand ^ swap
        if trick < STAGE_TRICKS:
            winner |= BIT.take(self._deals[26 + 2 * trick])
            loser |= BIT.take(self._deals[27 + 2 * trick])
        self._turn = self._winners[trick] = self._turn ^ won ^ 1
        self._mover, self._waiter, self._legal = winner, loser, winner

    @property
    def _needs_solver(self) -> bool:
        return self.is_over and self._count < PLAYS_IN_A_HAND

    def _endings(self) -> tuple[list[int], list[int], list[int]]:
        return self._mover.tolist(), self._waiter.tolist(), self._trump.tolist()
