from collections import Counter
from dataclasses import replace
from itertools import combinations

import pytest

from gwhist_server.model.match import Result
from gwhist_server.pairing.round_robin import RoundRobin
from gwhist_server.pairing.tally import Tally
from gwhist_server.rating.solve import rate
from support.scheduling import bot


def field_of(size):
    return [bot(n) for n in range(size)]


def result(pair, points=(1, 0), hands_won=(1, 0), outcome="played", round=0):
    return Result(1, tuple(pair), outcome, points, hands_won, hands_won, [], round=round)


@pytest.mark.parametrize("size", [2, 3, 4, 7, 30])
@pytest.mark.parametrize("cycles", [1, 2, 3])
def test_every_pair_meets_once_a_cycle_and_the_first_deal_is_shared(size, cycles):
    fixtures = RoundRobin(cycles=cycles).next_fixtures(field_of(size), Tally())
    assert len(fixtures) == RoundRobin(cycles=cycles).expected_matches(size)
    meetings = sorted((cycle, *sorted(pair)) for cycle, *pair in fixtures)
    assert meetings == [(c, *pair) for c in range(cycles) for pair in combinations(range(size), 2)]
    first, second = Counter(f.first for f in fixtures), Counter(f.second for f in fixtures)
    assert all(abs(first[n] - second[n]) <= 1 for n in range(size))


def test_a_fixture_with_any_outcome_is_not_given_again():
    pairing, tally = RoundRobin(cycles=2), Tally()
    every = pairing.next_fixtures(field_of(4), tally)
    tally.add(result(one[1:], outcome="not_played", round=one.round) for one in every[::2])
    assert pairing.next_fixtures(field_of(4), tally) == every[1::2]


def test_places_go_by_points_then_hands_and_are_then_shared():
    tally = Tally()
    tally.add([result((1, 2), hands_won=(6, 4)), result((3, 4), hands_won=(9, 1))])
    tally.add([result((5, 6), (0.5, 0.5), (5, 5)), result((7, 1), (0, 0), (9, 0), "no_result")])
    places = [(place, one.id) for place, one in RoundRobin().standings(field_of(8)[1:], tally)]
    assert places == [(1, 3), (2, 1), (3, 5), (3, 6), (5, 2), (6, 4), (7, 7)]


@pytest.mark.parametrize("size", [4, 5, 8, 9, 30, 45])
def test_with_few_opponents_each_meets_that_many_and_all_are_linked(size):
    for opponents in range(2, size - 1):
        pairing = RoundRobin(opponents=opponents)
        pairs = [fixture[1:] for fixture in pairing.next_fixtures(field_of(size), Tally())]
        assert len(set(map(frozenset, pairs))) == len(pairs) == pairing.expected_matches(size)
        counts = sorted(Counter(bot for pair in pairs for bot in pair).values())
        assert counts == [opponents] * (size - 1) + [opponents + size * opponents % 2]
        assert len(rate(dict.fromkeys(pairs, 1))) == 1


@pytest.mark.parametrize("size", range(4, 12))
def test_with_few_opponents_no_bot_meets_only_teammates(size):
    field = [replace(bot, team_id=1 + (n == 0)) for n, bot in enumerate(field_of(size))]
    pairs = [fixture[1:] for fixture in RoundRobin(opponents=2).next_fixtures(field, Tally())]
    assert len(set(map(frozenset, pairs))) == len(pairs)
    assert {n for pair in pairs if field[0].id in pair for n in pair} == {bot.id for bot in field}
