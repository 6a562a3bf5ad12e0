import random
import subprocess
import sys
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gwhist import DECK, Bot, Card, IllegalPlay, Suit
from gwhist._hidden import hidden_in
from gwhist.deduce import known_cards, opponent_hand, voids
from gwhist.local import duel, play_match
from gwhist.sampler import sample_game
from gwhist_bots.greedy import Greedy
from gwhist_bots.random_bot import Random
from support.games import cards, game_with, random_game, shuffled

POSITIONS = (
    st.integers(),
    st.integers(0, 52),
    st.sampled_from(["standard", "free"]),
    st.integers(0, 1),
)


@settings(max_examples=500)
@given(*POSITIONS)
def test_a_sample_gives_back_its_observation(seed, plays, rules, seat):
    obs = random_game(seed, plays, rules).observe(seat)
    assert sample_game(obs, random.Random(seed)).observe(seat) == obs


@settings(max_examples=300)
@given(*POSITIONS)
def test_what_is_deduced_is_true(seed, plays, rules, seat):
    game = random_game(seed, plays, rules)
    obs, theirs = game.observe(seat), game.observe(1 - seat).hand
    assert set(known_cards(obs)) <= set(theirs)
    assert not voids(obs) & {card.suit for card in theirs}
    if obs.stage == 2:
        assert opponent_hand(obs) == theirs
        assert voids(obs) == set(Suit) - {card.suit for card in theirs}


@settings(max_examples=300)
@given(*POSITIONS)
def test_the_real_deal_is_never_ruled_out(seed, plays, rules, seat):
    obs, deal = random_game(seed, plays, rules).observe(seat), shuffled(seed)
    draws = [deal[2][2 * n + 1] for n, trick in enumerate(obs.tricks[:13]) if trick.i_won]
    real = [*deal[1 - seat], *draws, *deal[2][2 * len(obs.tricks) + 1 :]]
    places_for = hidden_in(obs).places_for
    assert len(real) == len(places_for) and all(
        n in places_for[card] for n, card in enumerate(real)
    )


def test_every_hand_that_the_opponent_could_hold_comes_up_about_equally():
    obs, rng = random_game(5, 22, "free").observe(0), random.Random(1)
    seen = Counter(frozenset(sample_game(obs, rng).observe(1).hand) for _ in range(12_000))
    hidden = 13 - len(known_cards(obs))
    possible = {frozenset(known_cards(obs) + some) for some in combinations(obs.unseen, hidden)}
    assert set(seen) == possible
    mean = 12_000 / len(possible)
    assert sum((count - mean) ** 2 / mean for count in seen.values()) < 1.3 * len(possible)


@pytest.mark.parametrize(("rules", "most_spades"), [("standard", 1), ("free", 2)])
def test_a_failure_to_follow_limits_only_the_cards_held_then(rules, most_spades):
    game, rng = game_with("AS", "2C", "2H", rules), random.Random(1)
    for card in cards("AS 2C"):
        game.play(card)
    hands = [sample_game(game.observe(0), rng).observe(1).hand for _ in range(200)]
    spades = {min(2, sum(card.suit == Suit.SPADES for card in hand)) for hand in hands}
    assert max(spades) == most_spades and Suit.SPADES not in voids(game.observe(0))


def test_a_ruff_shows_a_void_until_the_next_unseen_draw():
    game = game_with("AS", "2C", "3C")
    for card in cards("AS 2C"):
        game.play(card)
    assert voids(game.observe(0)) == {Suit.SPADES} and known_cards(game.observe(0)) == tuple(
        cards("3C")
    )


def test_a_local_match_is_repeatable_calls_hooks_and_lets_mistakes_raise():
    class Watcher(Random):
        def on_match_start(self, match):
            self.won = 0

        def on_hand_end(self, result):
            self.won += result.won

    class Cheat(Bot):
        def play(self, obs):
            return obs.face_up

    watcher = Watcher()
    match = play_match(Greedy(), watcher, 130, seed=1)
    assert match.win_rate > 0.8 and watcher.won == match.hands_won[1] == 130 - match.hands_won[0]
    assert match.games[-1].plays == play_match(Greedy(), Random(), 130, seed=1).games[-1].plays
    with pytest.raises(IllegalPlay):
        play_match(Cheat(), Random())


def test_a_local_duel_swaps_seats():
    twins = duel(Greedy(), Greedy(), 20)
    assert twins.hands_won == (10, 10) and (twins.verdict, twins.trick_margin) == ("undecided", 0)
    found = duel(Random(), Greedy(), 60, seed=1)
    assert found == duel(Random(), Greedy(), 60, seed=1) and found.trick_margin < -2
    assert found.interval[0] <= found.win_rate < found.interval[1] and found.verdict == "worse"
    with pytest.raises(ValueError, match="even"):
        duel(Random(), Greedy(), 3)


def test_a_game_shows_its_cards_and_an_observation_only_its_own():
    game = game_with("AS", "2C KD", "3H 4D 9S")
    game.play(Card.parse("AS"))
    assert game.stock[:3] == tuple(cards("3H 4D 9S")) and len(game.hand(0)) == 12
    heading = "Trick 1, hearts trumps, standard rules: "
    assert str(game).startswith(heading + "seat 1 to play\nFace up  3H\nLed      AS\nSeat 0 ")
    assert "Stock    3H 4D 9S" in str(game) and "stock=(3H, 4D" in repr(game)
    assert str(game.observe(1)).startswith(heading + "you to play")
    assert "Stock" not in str(game.observe(1)) and "Legal" not in str(game.observe(0))
    assert random_game(1, 26).stock == () and " won\nTricks " in str(random_game(1, 52))


def test_a_cards_index_is_its_place_in_the_deck():
    assert [card.index for card in DECK] == list(range(52))
    assert tuple(map(Card.from_index, np.arange(52))) == DECK
    for wrong in (-1, 52, DECK[0]):
        with pytest.raises(ValueError, match="0 to 51"):
            Card.from_index(wrong)


def test_importing_the_sdk_or_its_solver_loads_nothing_heavy():
    code = "import sys, gwhist.solver, gwhist.local; print({'numpy', 'grpc'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
