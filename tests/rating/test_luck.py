"""Luck: of real hands, and what the ratings make of it."""

import statistics
from collections import Counter

import numpy as np
import pytest

from gwhist import Game
from gwhist_bots.greedy import Greedy
from gwhist_server.analysis.luck import measure_luck
from gwhist_server.model.luck import UNITS_IN_A_HAND, LuckSums
from gwhist_server.model.record import Hand, seat_of
from gwhist_server.pairing.round_robin import RoundRobin
from gwhist_server.rating.duel import without_luck
from gwhist_server.rating.luck import adjusted_wins
from gwhist_server.rating.solve import rate
from gwhist_server.referee.deals import deal
from support.simulated import Field, hands_between, sums_of

KEY = bytes(range(32))


def greedy(game):
    return Greedy().play(game.observe(game.turn))


def badly(game):
    return max(game.legal, key=lambda card: (card.suit == game.trump, card.rank))


def played(number, first=greedy, rules="standard"):
    """Side 1 is always greedy."""
    game, plays = Game(*deal(KEY, number), rules), []
    while game.winner is None:
        plays.append((first if game.turn == seat_of(0, number) else greedy)(game))
        game.play(plays[-1])
    return Hand(bytes(plays), int(game.winner != seat_of(0, number)))


def assert_zero_within_its_error(luck):
    assert statistics.stdev(luck) > UNITS_IN_A_HAND / 5
    assert abs(statistics.fmean(luck)) < 2.58 * statistics.stdev(luck) / len(luck) ** 0.5


@pytest.fixture(scope="module")
def hands():
    return [played(number) for number in range(600)]


@pytest.mark.xdist_group("luck")
def test_it_is_zero_on_average_and_explains_much_of_the_result(hands):
    luck = measure_luck(KEY, "standard", hands)
    assert_zero_within_its_error(luck)
    assert statistics.correlation(luck, [1 - hand.winner for hand in hands]) ** 2 > 0.4
    assert measure_luck(KEY, "standard", hands[:30]) == pytest.approx(luck[:30], abs=1)


@pytest.mark.parametrize("rules", ["standard", "free"])
def test_playing_badly_does_not_look_like_bad_luck(rules):
    hands = [played(number, badly, rules) for number in range(500)]
    assert sum(hand.winner for hand in hands) > 400
    assert_zero_within_its_error(measure_luck(KEY, rules, hands))


@pytest.mark.xdist_group("luck")
def test_resigning_when_lucky_does_not_look_like_bad_luck(hands):
    resigned = [Hand(hand.plays[:8], 1, "illegal") for hand in hands]
    so_far = measure_luck(KEY, "standard", resigned)
    chosen = [
        early if luck > 0 else whole
        for whole, early, luck in zip(hands, resigned, so_far, strict=True)
    ]
    assert 200 < sum(bool(hand.forfeit) for hand in chosen) < 400
    assert_zero_within_its_error(measure_luck(KEY, "standard", chosen))


@pytest.mark.parametrize("hands", [20, 100])
def test_about_95_percent_of_true_skills_are_still_inside_the_interval(hands):
    inside, narrowing = [], []
    for seed in range(40):
        skills = np.random.default_rng(seed).normal(0, 2, 10)
        tally = Field(skills, seed, 0.4, hands).play_out(RoundRobin())
        (found,), (raw,) = rate(tally.adjusted_wins), rate(tally.rated_wins)
        shift = statistics.fmean(one.mu for one in found.values()) - skills.mean()
        inside += [abs(s.mu - shift - skills[n - 1]) < 1.96 * s.sigma for n, s in found.items()]
        narrowing += [found[n].sigma / raw[n].sigma for n in found]
    assert 0.93 <= statistics.fmean(inside) <= 0.98
    assert statistics.fmean(narrowing) < 0.9


def test_it_never_widens_an_interval_and_leaves_a_lopsided_pair_alone():
    rng, lopsided = np.random.default_rng(1), 0
    for _ in range(150):
        sums = sums_of(*hands_between(rng.uniform(4, 14), 0.4, rng, rng.choice([10, 100, 400])))
        plain, adjusted = (sums.won, sums.hands - sums.won), adjusted_wins(sums)
        (before,), (after,) = (rate({(1, 2): w, (2, 1): lost}) for w, lost in (plain, adjusted))
        assert after[1].sigma <= before[1].sigma * 1.001
        if plain[1] <= sums.hands / 10:
            lopsided += 1
            assert adjusted == plain
    assert 30 < lopsided < 120


def test_both_bots_get_the_same_account():
    sums = sums_of(*hands_between(1, 0.4, np.random.default_rng(2)))
    assert adjusted_wins(sums.for_the_opponent())[::-1] == pytest.approx(adjusted_wins(sums))
    assert adjusted_wins(LuckSums()) == (0, 0)


def test_a_duel_of_equals_stays_undecided_95_times_in_100():
    rng, verdicts = np.random.default_rng(3), Counter()
    for _ in range(600):
        won, luck = (one.reshape(2, -1).sum(axis=0) for one in hands_between(0, 0.4, rng, 200))
        verdicts[without_luck(won.tolist(), (luck / UNITS_IN_A_HAND).tolist()).verdict] += 1
    assert 0.93 <= verdicts["undecided"] / 600 <= 0.98
