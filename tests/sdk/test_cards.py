import copy
import pickle
import subprocess
import sys

import pytest

from gwhist import DECK, Bot, Card, Suit


@pytest.mark.parametrize("text", ["TD", "td", "10D", "10♦", " t d ", "10♦\ufe0f"])
def test_spellings(text):
    card = Card.parse(text)
    assert (str(card), f"{card:>3}", card.rank, card.suit) == ("TD", " TD", 10, Suit.DIAMONDS)


@pytest.mark.parametrize("text", ["", "1D", "TX", "DT", "TDD", "11S"])
def test_what_is_no_card(text):
    with pytest.raises(ValueError, match="is not a card"):
        Card.parse(text)


def test_suits():
    assert [str(Suit.parse(letter)) for letter in "c♦Hs"] == list("CDHS")
    with pytest.raises(ValueError, match="not a suit"):
        Suit.parse("CD")


def test_cards_are_values():
    assert len(set(DECK)) == 52
    assert sorted(DECK, key=lambda card: (card.suit, card.rank)) == sorted(DECK)
    for card in DECK:
        assert card is Card(card.rank, card.suit) is Card.parse(str(card))
        assert card is pickle.loads(pickle.dumps(card)) is copy.deepcopy(card)
    with pytest.raises(AttributeError):
        DECK[0].rank = 14


def test_rng_works_without_super():
    class Forgetful(Bot):
        def __init__(self, depth):
            self.depth = depth

    assert 0 <= Forgetful(3).rng.random() < 1


def test_importing_the_sdk_loads_nothing_heavy():
    code = "import sys, gwhist; print({'grpc', 'numpy', 'google', 'asyncio'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
