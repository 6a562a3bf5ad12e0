"""Plays stage one by sampling, with networks trained in self-play, and stage two perfectly."""

from collections.abc import Sequence
from pathlib import Path

from gwhist import Bot, Card, Observation
from gwhist_bots.champion.lookahead import choose_ahead
from gwhist_bots.champion.network import load_networks
from gwhist_bots.champion.view import card_at, view_of
from gwhist_bots.exact import play_perfectly

WEIGHTS = Path(__file__).with_name("weights.npz")
_HANDS_AT_ONCE = 32
"""Bounds the memory that guesses take."""


class Champion(Bot):
    def __init__(self, weights: Path = WEIGHTS) -> None:
        self._networks = load_networks(weights)

    def play(self, obs: Observation) -> Card:
        return self.play_many([obs])[0]

    def play_many(self, observations: Sequence[Observation]) -> list[Card]:
        cards = {}
        waiting: dict[str, list[int]] = {"lead": [], "reply": []}
        for n, obs in enumerate(observations):
            if len(obs.legal) == 1:
                cards[n] = obs.legal[0]
            elif obs.stage == 1:
                waiting["lead" if obs.led is None else "reply"].append(n)
            else:
                cards[n] = play_perfectly(obs)
        for role, turns in waiting.items():
            for start in range(0, len(turns), _HANDS_AT_ONCE):
                some = turns[start : start + _HANDS_AT_ONCE]
                view = view_of([observations[n] for n in some])
                suits, bits = choose_ahead(self._networks, role, view)
                for n, suit, bit in zip(some, suits.tolist(), bits.tolist(), strict=True):
                    cards[n] = card_at(observations[n], suit, bit)
        return [cards[n] for n in range(len(observations))]
