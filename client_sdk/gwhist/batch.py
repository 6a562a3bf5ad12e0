"""Many hands at once, as numpy arrays, for search and learning. A card is its `Card.index`."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gwhist._cards import Card
from gwhist._game_batch import GameBatch
from gwhist._masks import Ints, Seed, generator, random_member
from gwhist._observation import Observation
from gwhist._observation_batch import FEATURES, ObservationBatch

__all__ = [
    "FEATURES",
    "GameBatch",
    "ObservationBatch",
    "Policy",
    "encode",
    "greedy_policy",
    "random_policy",
    "simulate",
]

Policy = Callable[[ObservationBatch, np.random.Generator], ArrayLike]
"""Gives a legal card's index for each row."""

_SUITS, _RANKS = np.divmod(np.arange(52), 13)
_QUEEN = 10
_IS_TRUMP = np.arange(4)[:, None] == _SUITS
# By trump suit, how much each card is to be preferred.
_CHEAP = (50 - _RANKS - 13 * _IS_TRUMP).astype(np.uint8)
_STRONG = (1 + _RANKS + 13 * ~_IS_TRUMP).astype(np.uint8)
_PREFERENCES = np.concatenate([_CHEAP, _STRONG])


def encode(observations: Sequence[Observation]) -> NDArray[np.float32]:
    """The same array that `GameBatch.observe().encode()` gives for those positions."""
    return ObservationBatch.of(observations).encode()


def random_policy(batch: ObservationBatch, rng: np.random.Generator) -> Ints:
    """Any legal card."""
    return random_member(batch._view.legal, rng)


def greedy_policy(batch: ObservationBatch, rng: np.random.Generator) -> Ints:
    """The card that the built-in `greedy` would play."""
    prize, leads = batch.face_up, batch.led < 0
    wanted = (prize < 0) | (prize // 13 == batch.trump) | (prize % 13 >= _QUEEN)
    scores = _PREFERENCES.take(batch.trump + 4 * (wanted & leads), axis=0)
    scores += (batch.beats_led == wanted[:, None]) * np.uint8(100)
    cards: Ints = (scores * batch.legal).argmax(axis=1)
    return cards


def simulate(
    obs: Observation,
    n: int,
    rng: Seed,
    *,
    cards: Sequence[Card] | None = None,
    policy: Policy = greedy_policy,
    wins_only: bool = False,
) -> Ints:
    """Tries each card, by default of `obs.legal`, on the same `n` guesses at the hidden cards.

    `policy` plays the rest of stage one for both sides, and stage two is perfect. Returns your
    tricks, of shape (cards, n). With `wins_only`, which is quicker, 1 for a win and 0 for a loss.
    """
    cards, rng = obs.legal if cards is None else cards, generator(rng)
    if not cards or not all(isinstance(card, Card) and card in obs.legal for card in cards):
        raise ValueError(f"the cards to try must be among {obs.legal}, and not {cards}")
    games = GameBatch.sample(obs, n, rng, stage_one_only=True).repeat(len(cards))
    games.step(np.repeat([card.index for card in cards], n))
    while not games.is_over:
        games.step(policy(games.observe(), rng))
    results = games.winner == obs.seat if wins_only else games.tricks_won[:, obs.seat]
    return results.astype(np.int64).reshape(len(cards), n)
