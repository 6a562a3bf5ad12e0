"""A small network that treats the three side suits alike."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from gwhist_bots.champion.masks import Floats


class Network(NamedTuple):
    """Reads each suit, sums up the whole hand, then scores each suit in the light of that sum."""

    read: Floats
    pool: Floats
    think: Floats
    spread: Floats
    keep: Floats
    score: Floats

    def __call__(self, inputs: Floats) -> Floats:
        """From (4, hands, inputs) to (4, hands, outputs)."""
        return self.layers(inputs)[-1]

    def layers(self, inputs: Floats) -> tuple[Floats, ...]:
        """Every layer's result, since training needs them all."""
        suits = _relu(_each_suit(inputs, self.read))
        pooled = np.concatenate([suits[0], (suits[1] + suits[2] + suits[3]) / 2], axis=1)
        whole = _relu(pooled @ self.pool)
        thought = _relu(whole @ self.think)
        mixed = _each_suit(suits, self.keep)
        mixed += thought @ self.spread
        _relu(mixed)
        return suits, pooled, whole, thought, mixed, _each_suit(mixed, self.score)


def load_networks(file: Path) -> dict[str, Network]:
    with np.load(file) as arrays:
        return {
            role: Network(*(arrays[f"{role}.{n}"].astype(np.float32) for n in Network._fields))
            for role in {name.partition(".")[0] for name in arrays}
        }


def _each_suit(values: Floats, weights: Floats) -> Floats:
    return (values.reshape(-1, len(weights)) @ weights).reshape(4, -1, weights.shape[1])


def _relu(values: Floats) -> Floats:
    values.clip(0, np.inf, out=values)  # Faster than np.maximum with a scalar.
    return values
