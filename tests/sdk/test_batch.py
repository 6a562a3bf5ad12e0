"""Batches, against `Game`."""

import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gwhist import DECK, Card, IllegalPlay, _deals
from gwhist._hidden import hidden_in
from gwhist.batch import (
    FEATURES,
    GameBatch,
    ObservationBatch,
    encode,
    greedy_policy,
    random_policy,
    simulate,
)
from gwhist.deduce import known_cards
from gwhist.sampler import sample_games
from gwhist.solver import solve
from gwhist_bots.greedy import Greedy
from support.games import cards, game_with, random_game

RULES = ["standard", "free"]
POSITIONS = st.integers(), st.integers(0, 52), st.sampled_from(RULES), st.integers(0, 1)


def cards_in(row):
    return tuple(DECK[index] for index in np.flatnonzero(row))


def index_of(card):
    return -1 if card is None else card.index


@pytest.mark.parametrize("rules", RULES)
def test_a_batch_plays_and_shows_what_its_games_do(rules):
    batch, rng = GameBatch(40, rules, rng=1), np.random.default_rng(2)
    games = [batch.game(row) for row in range(40)]
    while not batch.is_over:
        seen, observations = batch.observe(), [game.observe(game.turn) for game in games]
        assert batch.turn.tolist() == [game.turn for game in games]
        assert list(map(cards_in, batch.legal)) == [game.legal for game in games]
        for row, obs in enumerate(observations):
            sets = seen.hand, seen.unseen, seen.known, seen.played
            assert [cards_in(one[row]) for one in sets] == [
                *(obs.hand, obs.unseen, known_cards(obs), tuple(sorted(games[row].plays)))
            ]
            assert (seen.face_up[row], seen.led[row]) == (index_of(obs.face_up), index_of(obs.led))
            assert (seen.trump[row] + 1, *seen.tricks_won[row]) == (obs.trump, *obs.tricks_won)
            hidden = Counter(c.suit for c in games[row].hand(1 - obs.seat) if c in obs.unseen)
            assert all(count <= seen.may_hold[row, suit - 1] for suit, count in hidden.items())
        encoding = seen.encode()
        assert np.array_equal(encoding, encode(observations))
        assert (
            encoding.shape == (40, 52, len(FEATURES)) and 0 <= encoding.min() < encoding.max() <= 1
        )
        assert greedy_policy(seen, rng).tolist() == [Greedy().play(o).index for o in observations]
        batch.step(played := random_policy(seen, rng))
        for game, index in zip(games, played, strict=True):
            game.play(Card.from_index(index))
    assert batch.tricks_won.tolist() == [list(game.tricks_won) for game in games]
    assert batch.winner.tolist() == [game.winner for game in games]


def test_observations_at_different_plays_are_encoded_as_if_alone():
    observations = [random_game(n, n, RULES[n % 2]).observe(n % 3 % 2) for n in range(53)]
    alone = np.concatenate([encode([obs]) for obs in observations])
    assert np.array_equal(encode(observations), alone) and encode([]).shape == (0, 52, 22)


def test_the_encodings_columns_are_those_that_the_docs_give():
    game = game_with("AS KS 3H", "2C", "QH 4D 9S")
    for card in cards("AS 2C"):
        game.play(card)
    obs = game.observe(0)
    row = dict(zip(FEATURES, encode([obs])[0, Card.parse("KS").index], strict=True))
    spades = sum(card.suit == obs.face_up.suit for card in obs.hand)
    expected = {"hand": 1, "legal": 1, "rank": 11 / 12, "suit_length": spades / 13}
    expected |= {"may_hold": 1 / 13, "face_up_rank": 7 / 12, "trick": 1 / 26}
    assert row == pytest.approx(dict.fromkeys(FEATURES, 0) | expected)
    assert cards_in(ObservationBatch.of([obs]).shown[0]) == tuple(cards("QH"))


@given(*POSITIONS)
def test_redealing_what_a_player_cannot_see_leaves_its_encoding(seed, plays, rules, _seat):
    game = random_game(seed, min(plays, 51), rules)
    obs = game.observe(game.turn)
    redealt = GameBatch.sample(obs, 8, abs(seed))
    assert (redealt.observe().encode() == encode([obs])).all()
    assert plays > 20 or len({redealt.game(row).stock for row in range(8)}) > 1


def test_stage_one_can_end_with_the_exact_result():
    batch, rng = GameBatch(50, stage_one_only=True, rng=1), np.random.default_rng(1)
    with pytest.raises(ValueError, match="not over"):
        _ = batch.winner
    while not batch.is_over:
        batch.step(random_policy(batch.observe(), rng))
    for row, (tricks, winner) in enumerate(zip(batch.tricks_won, batch.winner, strict=True)):
        game = batch.game(row)
        assert len(game.plays) == 26 and sum(tricks) == 13 and tricks[winner] >= 7
        assert tricks[game.turn] == solve(
            game.hand(game.turn), game.hand(1 - game.turn), game.trump
        )
    with pytest.raises(IllegalPlay, match="call reset"):
        batch.step(random_policy(batch.observe(), rng))
    batch.reset(1)
    assert batch.game(7).stock == GameBatch(50, rng=1).game(7).stock


def test_a_bad_step_is_explained_and_changes_nothing():
    batch = GameBatch(2, rng=1)
    good = batch.game(0).legal[0]
    for bad, message in [
        (batch.game(1).stock[0].index, "not in the"),
        (-1, "0 to 51"),
        (64, "0 to 51"),
    ]:
        with pytest.raises(IllegalPlay, match=f"in row 1, .*{message}"):
            batch.step([good.index, bad])
    for wrong in ([1], [1.0, 2.0], batch.legal, None):
        with pytest.raises(ValueError, match="takes 2 integers"):
            batch.step(wrong)
    batch.step([good, batch.game(1).legal[0]])
    assert batch.game(0).plays == (good,)
    with pytest.raises(ValueError, match="1 to 1,000,000"):
        GameBatch(10**9)


def test_the_random_policy_is_even():
    batch = GameBatch(1, rng=1).repeat(13_000)
    counts = Counter(random_policy(batch.observe(), np.random.default_rng(1)).tolist())
    assert len(counts) == 13 and all(880 < count < 1120 for count in counts.values())


@settings(max_examples=200)
@given(*POSITIONS)
def test_sampled_games_are_real_games_that_give_back_the_observation(seed, plays, rules, seat):
    obs = random_game(seed, plays, rules).observe(seat)
    replayed = GameBatch.sample(obs, 3, abs(seed))
    for row, game in enumerate(sample_games(obs, 3, abs(seed))):
        assert game.observe(seat) == obs
        assert game.observe(1 - seat) == replayed.game(row).observe(1 - seat)


def test_samples_fit_even_if_every_try_fails(monkeypatch):
    monkeypatch.setattr(_deals, "_MIN_TRIES", 1)
    for seed in range(60):
        obs = random_game(seed, 24 + seed % 20).observe(0)
        assert sample_games(obs, 1, seed)[0].observe(0) == obs


def stock_chances(obs):
    """By counting every deal that fits."""
    spans, last = hidden_in(obs).places_for, len(hidden_in(obs).times)
    weights, size = Counter(), 25 - 2 * len(obs.tricks)
    for stock in combinations(obs.unseen, size):
        ways = Counter([0])
        for card in spans.keys() - set(stock):
            ways, before = Counter(), ways
            for taken, count in before.items():
                for place in range(spans[card].start, min(spans[card].stop, last - size)):
                    if not taken >> place & 1:
                        ways[taken | 1 << place] += count
        weights[frozenset(stock)] = ways.total()
    return {stock: weight / weights.total() for stock, weight in weights.items() if weight}


def test_after_a_failure_to_follow_each_deal_is_still_as_likely():
    positions = (random_game(seed, 24).observe(0) for seed in range(1000))
    obs = next(o for o in positions if hidden_in(o).has_voids and len(hidden_in(o).times) <= 17)
    chances = stock_chances(obs)
    seen = Counter(frozenset(game.stock[1:]) for game in sample_games(obs, 20_000, 1))
    assert seen.keys() == chances.keys() and max(chances.values()) > 1.3 * min(chances.values())
    assert all(abs(seen[stock] / 20_000 - chance) < 0.015 for stock, chance in chances.items())


def test_simulate_tries_each_card_on_the_same_guesses_with_the_authors_policy():
    def lowest(batch, rng):
        return batch.legal.argmax(axis=1)

    game = random_game(3, 9)
    obs = game.observe(game.turn)
    tricks = simulate(obs, 5, 1, policy=lowest)
    for row, card in enumerate(obs.legal):
        for column, guess in enumerate(sample_games(obs, 5, 1)):
            guess.play(card)
            while guess.stock:
                guess.play(guess.legal[0])
            on_lead = solve(guess.hand(guess.turn), guess.hand(1 - guess.turn), guess.trump)
            assert tricks[row, column] == (on_lead if guess.turn == obs.seat else 13 - on_lead)
    assert np.array_equal(simulate(obs, 5, 1, policy=lowest, wins_only=True), tricks >= 7)
    assert np.array_equal(*(simulate(obs, 5, random.Random(1)) for _ in range(2)))
    with pytest.raises(ValueError, match="must be among"):
        simulate(obs, 5, 1, cards=[obs.face_up])
    late = random_game(3, 30)
    with pytest.raises(ValueError, match="stage one is over"):
        simulate(late.observe(late.turn), 5, 1)
