"""The class that authors extend, and what its hooks are told."""

import random
from collections.abc import Sequence
from contextvars import ContextVar
from typing import NamedTuple, Self

from gwhist._cards import Card
from gwhist._observation import Observation

RNG_SEED: ContextVar[int] = ContextVar("RNG_SEED")
"""Set while a match's bot is made, so that its `rng` is seeded even inside `__init__`."""


class MatchInfo(NamedTuple):
    """The match that is about to start. One of `hands` and `first_to` is None."""

    opponent: str
    rules: str
    hands: int | None
    first_to: int | None
    tables: int
    move_ms: float
    bank_s: float
    key_hash: str


class HandResult(NamedTuple):
    """A hand that has ended."""

    hand_number: int
    won: bool
    forfeit: str | None
    """The kind of the loser's fault, if the hand was not played out."""
    observation: Observation
    """Your last view of the hand, with all its tricks."""


class MatchResult(NamedTuple):
    """A match that has ended."""

    opponent: str
    verdict: str
    """`"won"`, `"lost"`, `"drawn"` or `"no_result"`."""
    hands_won: int
    hands_lost: int
    key: str
    faults: tuple[str, ...]
    """Your own faults, one sentence each."""


class Bot:
    """Extend this and write `play`.

    One instance plays all the hands of a match, interleaved. Everything that you may know is in
    the observation; if you keep state of your own, keep it by `obs.hand_number`.
    """

    rng: random.Random
    """For your random choices. The referee seeds it, so that `--seed` repeats a match."""

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        # Here, not in __init__, so that a subclass need not call super().__init__().
        bot = super().__new__(cls)
        bot.rng = random.Random(RNG_SEED.get(random.getrandbits(64)))
        return bot

    def play(self, obs: Observation) -> Card:
        """Return one of `obs.legal`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method play(self, obs)")

    def play_many(self, observations: Sequence[Observation]) -> Sequence[Card]:
        """Return a card for each observation, in order. Override this to think in batches."""
        return [self.play(obs) for obs in observations]

    def on_match_start(self, match: MatchInfo) -> None:
        """Called once, before the clock starts."""

    def on_hand_end(self, result: HandResult) -> None:
        """Called for each hand that ends, on your clock."""

    def on_match_end(self, result: MatchResult) -> None:
        """Called once, when the match is over."""
