"""Deals and games for tests."""

import random

from gwhist import DECK, Card, Game


def cards(text):
    return [Card.parse(name) for name in text.split()]


def shuffled(seed):
    deck = list(DECK)
    random.Random(seed).shuffle(deck)
    return deck[:13], deck[13:26], deck[26:]


def game_with(leader="", dealer="", stock="", rules="standard"):
    """Each pile starts with the cards named, and is filled up from the rest of the deck."""
    piles = [cards(leader), cards(dealer), cards(stock)]
    rest = [card for card in DECK if not any(card in pile for pile in piles)]
    for pile, size in zip(piles, (13, 13, 26), strict=True):
        while len(pile) < size:
            pile.append(rest.pop(0))
    return Game(*piles, rules=rules)


def random_game(seed, plays, rules="standard"):
    game, rng = Game(*shuffled(seed), rules=rules), random.Random(seed)
    for _ in range(plays):
        game.play(rng.choice(game.legal))
    return game
