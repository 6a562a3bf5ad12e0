"""The gauntlet, the podium and the knockout."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from gwhist_server.pairing.gauntlet import Gauntlet
from gwhist_server.pairing.knockout import MATCHES_IN_A_TIE, Knockout
from gwhist_server.pairing.podium import SURE, Podium
from gwhist_server.pairing.tally import Tally
from support.simulated import Field

PAIRINGS = [Gauntlet(benchmarks=2, cycles=2), Podium(places=2, max_matches=30), Knockout()]


def places(pairing, field, tally):
    return [(place, one.id) for place, one in pairing.standings(field.versions, tally)]


def in_order_of_skill(size):
    return Field([-30 * n for n in range(size)], hands=10)


def disqualify(field, number, disqualified=True):
    field.versions[number - 1] = replace(field.versions[number - 1], disqualified=disqualified)


@pytest.mark.parametrize("pairing", PAIRINGS, ids=lambda one: type(one).__name__)
def test_stopping_anywhere_and_the_order_of_play_change_nothing(pairing):
    field, rng = Field(np.linspace(0, 1, 9), hands=10), random.Random(1)
    whole, stopped = field.play_out(pairing), Tally()
    while fixtures := pairing.next_fixtures(field.versions, stopped):
        stopped.add([field.result(rng.choice(fixtures), stopped.last_id + 1)])
    assert stopped.results.keys() == whole.results.keys()
    assert places(pairing, field, stopped) == places(pairing, field, whole)


@pytest.mark.parametrize("pairing", PAIRINGS, ids=lambda one: type(one).__name__)
def test_a_disqualified_bot_has_no_match_and_no_place(pairing):
    disqualify(field := in_order_of_skill(6), 1)
    tally = field.play_out(pairing)
    assert not any(1 in fixture[1:] for fixture in tally.results)
    assert places(pairing, field, tally)[0] == (1, 2)
    assert 1 not in dict(places(pairing, field, tally)).values()


def test_in_a_gauntlet_each_bot_meets_each_benchmark_and_no_other():
    field, pairing = in_order_of_skill(5), Gauntlet(benchmarks=2, cycles=2)
    tally = field.play_out(pairing)
    assert Counter(one[1:] for one in tally.results) == {
        pair: 1 for bot in (1, 2, 3) for other in (4, 5) for pair in ((bot, other), (other, bot))
    }
    assert len(tally.results) == pairing.expected_matches(5)
    assert {number for _, number in places(pairing, field, tally)} == {1, 2, 3}


def test_a_podium_that_is_called_sure_is_right():
    pairing, right = Podium(places=2, max_matches=24), []
    for seed in range(120):
        field = Field(np.random.default_rng(seed).normal(0, 2, 6), seed)
        tally = field.play_out(pairing)
        if pairing.chance(field.versions, tally) >= SURE:
            right.append([n for _, n in places(pairing, field, tally)[:2]] == field.strongest[:2])
        else:
            assert len(tally.results) == 24
    assert len(right) > 60 and np.mean(right) >= 0.93


def test_a_podium_spends_its_matches_on_those_in_doubt():
    field = Field([5, 5, 5, *[0] * 9])
    tally = field.play_out(Podium(places=1, max_matches=60))
    later = [one for one in tally.results if one.round]
    assert len(later) > 20 and sum(max(one[1:]) <= 3 for one in later) > 0.8 * len(later)


@pytest.mark.parametrize("size", [2, 3, 5, 8, 13])
def test_in_a_knockout_the_best_seeds_get_the_byes_and_meet_last(size):
    field = in_order_of_skill(size)
    tally = field.play_out(Knockout())
    bracket = Knockout().bracket(field.versions, tally)
    byes = sorted(tie.winner.id for tie in bracket if len(tie.pair) == 1)
    assert byes == list(range(1, 2 ** (size - 1).bit_length() - size + 1))
    assert len(tally.results) == size - 1 and [one.id for one in bracket[-1].pair] == [1, 2]
    expected = [1, 2, 3, 3, 5, 5, 5, 5, 9, 9, 9, 9, 9][:size]
    assert places(Knockout(), field, tally) == list(zip(expected, range(1, size + 1), strict=True))


def test_a_drawn_match_is_followed_by_another_but_not_for_ever():
    field, tally, dealers = in_order_of_skill(2), Tally(), []
    while fixtures := Knockout().next_fixtures(field.versions, tally):
        tally.add([field.result(fixtures[0], len(dealers) + 1)._replace(points=(0.5, 0.5))])
        dealers.append(fixtures[0].first)
    assert dealers == [1, 2] * (MATCHES_IN_A_TIE // 2)
    assert places(Knockout(), field, tally) == [(1, 1), (2, 2)]


def test_the_arenas_trouble_puts_nobody_out():
    field, tally = in_order_of_skill(2), Tally()
    (fixture,) = Knockout().next_fixtures(field.versions, tally)
    tally.add([field.result(fixture, 1)._replace(outcome="not_played", points=(0, 0))])
    assert places(Knockout(), field, tally) == [(1, 1), (1, 2)]


def test_voiding_a_tie_undoes_those_on_its_way_to_the_final_and_no_other():
    tally = (field := in_order_of_skill(8)).play_out(Knockout())
    first = next(one for one in tally.results if one[1:] == (4, 5))
    undone = Knockout().depending_on({first}, field.versions, tally)
    assert {one[1:] for one in undone} == {(4, 5), (1, 4), (1, 2)}


def test_a_bot_that_passed_a_disqualified_one_and_played_on_stays_through():
    disqualify(field := in_order_of_skill(4), 1)
    tally = field.play_out(Knockout())
    disqualify(field, 1, False)
    assert not Knockout().next_fixtures(field.versions, tally)
    assert places(Knockout(), field, tally) == [(1, 2), (2, 4), (3, 1), (3, 3)]


@pytest.mark.parametrize("out", [(1, 2), (1, 3), (1, 4), (1, 2, 3), (1, 2, 3, 4)])
def test_a_podium_copes_with_any_bots_disqualified_and_reinstated(out):
    field, pairing = Field([0] * 4, hands=10), Podium(places=2, max_matches=6)
    for number in out:
        disqualify(field, number)
    tally = field.play_out(pairing)
    assert len(places(pairing, field, tally)) == 4 - len(out)
    for number in out:
        disqualify(field, number, False)
    assert all(field.play_out(pairing, tally).totals[number].hands >= 20 for number in out)
