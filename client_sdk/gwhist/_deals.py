"""Many deals that fit one observation, as an array."""

import random

import numpy as np

from gwhist._cards import Card
from gwhist._hidden import arrange, hidden_in, opponents_plays
from gwhist._masks import Ints, random_member
from gwhist._observation import STAGE_TRICKS, Observation

MAX_GAMES = 1_000_000
_MIN_TRIES = 200


def check_count(count: int) -> None:
    if not 1 <= count <= MAX_GAMES:
        raise ValueError(f"the number of games must be 1 to {MAX_GAMES:,}, not {count}")


def sample_deals(obs: Observation, count: int, rng: np.random.Generator) -> Ints:
    """Card indexes, of shape (52, count): seat 0's first hand, seat 1's, and the stock."""
    check_count(count)
    stock: list[Card | None] = []
    for trick in obs.tricks[:STAGE_TRICKS]:
        stock += [trick.face_up, None if trick.i_won else trick.drawn]
    stock += [obs.face_up, *[None] * 25][: 26 - len(stock)]
    plays = {card for trick in obs.tricks for card in trick[:2]} | {obs.led}
    mine = sorted({*obs.hand, *filter(None, plays)}.difference(opponents_plays(obs), stock))
    theirs = [None] * 13
    deal = [*theirs, *mine, *stock] if obs.seat else [*mine, *theirs, *stock]
    known = np.array([-1 if card is None else card.index for card in deal])
    deals = np.repeat(known[:, None], count, axis=1)
    deals[known < 0] = _hidden_cards(obs, count, rng)
    return deals


def _hidden_cards(obs: Observation, count: int, rng: np.random.Generator) -> Ints:
    """For each of the places of `hidden_in`, a row of cards."""
    hidden, unseen = hidden_in(obs), set(obs.unseen)
    allowed = {
        card: (1 << span.stop) - (1 << span.start) for card, span in hidden.places_for.items()
    }
    played = sorted(allowed.keys() - unseen, key=lambda card: (hidden.places_for[card].stop, card))
    unplayed = [card for card in allowed if card in unseen]

    # Placing the played cards one by one favours some deals. So each try is weighted by the number
    # of deals that it stands for, and the tries are drawn from by weight. Each unplayed card can
    # lie wherever those before it can, so placing them in order favours none.
    tries = max(count, _MIN_TRIES)
    free, weights = np.full(tries, (1 << len(allowed)) - 1), np.ones(tries)
    places = np.zeros((len(allowed), tries), dtype=np.int64)
    for row, card in enumerate(played):
        weights *= np.bitwise_count(free & allowed[card])
        places[row] = random_member(free & allowed[card], rng)
        free ^= 1 << places[row]
    for before, card in enumerate(unplayed):
        weights *= np.maximum(np.bitwise_count(free & allowed[card]), before) - before
    if not weights.any():
        found = arrange(hidden.places_for, random.Random(int(rng.integers(2**63))))
        assert found is not None, "the real deal is one way"
        places[: len(played), 0] = [found.index(card) for card in played]
        free[0], weights[0] = sum(1 << found.index(card) for card in unplayed), 1
    kept = rng.choice(tries, count, p=weights / weights.sum())
    free, places = free[kept], places[:, kept]
    for row, card in enumerate(unplayed, len(played)):
        places[row] = random_member(free & allowed[card], rng)
        free ^= 1 << places[row]
    cards = np.empty_like(places)
    indexes = np.array([card.index for card in (*played, *unplayed)])
    np.put_along_axis(cards, places, indexes[:, None], axis=0)
    return cards
