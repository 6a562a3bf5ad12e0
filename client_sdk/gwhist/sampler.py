"""Guesses at the hidden cards, for Monte Carlo bots."""

import random

import numpy as np

from gwhist._cards import DECK, Card, cards_of
from gwhist._deals import sample_deals
from gwhist._game import Game, redealt
from gwhist._hidden import arrange, hidden_in, opponents_plays
from gwhist._masks import Seed, generator
from gwhist._observation import STAGE_TRICKS, Observation

__all__ = ["sample_game", "sample_games"]

_SWAPS_FOR_EACH_CARD = 4


def sample_game(obs: Observation, rng: random.Random) -> Game:
    """A game, at the same point, in which the player in `obs.seat` has seen just what `obs` shows.

    Any deal that the rules allow can come up. They are equally likely, or very nearly so once the
    opponent has failed to follow suit. The opponent's taste in cards is not taken into account.
    """
    hidden = hidden_in(obs)
    cards = arrange(hidden.places_for, rng)
    assert cards is not None, "the real deal is one way"
    if hidden.has_voids:
        _even_out(cards, hidden.places_for, rng)
    theirs, rest, stock = cards[:13], iter(cards[13:]), []
    for trick in obs.tricks[:STAGE_TRICKS]:
        assert trick.face_up is not None and trick.drawn is not None
        stock += [trick.face_up, next(rest) if trick.i_won else trick.drawn]
    stock += filter(None, [obs.face_up, *rest])
    plays = cards_of(obs._view.plays)
    mine = {*obs.hand, *plays}.difference(opponents_plays(obs), stock)
    game = (
        Game(theirs, mine, stock, obs.rules) if obs.seat else Game(mine, theirs, stock, obs.rules)
    )
    for card in plays:
        game.play(card)
    return game


def sample_games(obs: Observation, n: int, rng: Seed) -> list[Game]:
    """`n` games like those of `sample_game`, in much less time for each."""
    numbers = np.array(DECK, dtype=np.uint8)[sample_deals(obs, n, generator(rng)).T]
    deals = [deal.tobytes() for deal in numbers]
    cards, seat = cards_of(deals[0]), 1 - obs.seat
    first = Game(cards[:13], cards[13:26], cards[26:], obs.rules)
    for card in cards_of(obs._view.plays):
        first.play(card)
    return [redealt(first, seat, deal[13 * seat : 13 * seat + 13], deal[26:]) for deal in deals]


def _even_out(cards: list[Card], places_for: dict[Card, range], rng: random.Random) -> None:
    """Placing cards one by one favours some deals; random swaps that keep the rules undo that."""
    picks = rng.choices(range(len(cards)), k=2 * _SWAPS_FOR_EACH_CARD * len(cards))
    for one, other in zip(picks[::2], picks[1::2], strict=True):
        if other in places_for[cards[one]] and one in places_for[cards[other]]:
            cards[one], cards[other] = cards[other], cards[one]
