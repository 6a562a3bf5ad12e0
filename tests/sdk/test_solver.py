"""The solver, against other programs' results and a search with no short cuts."""

import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

from gwhist import DECK, Card, Suit, _solver, _solver_py
from gwhist.solver import best_card, card_values, solve, solve_many
from support.oracles import oracle
from support.system import need_compiled_solver


def compiled_search():
    need_compiled_solver()
    from gwhist import _solver_c

    return _solver_c


@pytest.fixture(params=["compiled", "python"])
def either_search(request, monkeypatch):
    search = compiled_search() if request.param == "compiled" else _solver_py
    monkeypatch.setattr(_solver, "search", search)


def cards(text):
    return [Card.parse(name) for name in text.split()]


def plain_values(hand, other, trump, led=None):
    if led is None:
        return {
            card: len(hand) - max(plain_values(other, hand - {card}, trump, card).values())
            for card in hand
        }
    return {
        card: 1 + plain_solve(hand - {card}, other, trump)
        if card.beats(led, trump)
        else len(other) - plain_solve(other, hand - {card}, trump)
        for card in [card for card in hand if card.suit == led.suit] or hand
    }


@cache
def plain_solve(leader, follower, trump):
    return max(plain_values(leader, follower, trump).values(), default=0)


def small_positions(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        # With fewer suits they are longer, and finesses and throw-ins are common.
        suits = rng.sample(list(Suit), rng.randint(1, 4))
        size = rng.randint(1, 6)
        dealt = rng.sample([card for card in DECK if card.suit in suits], 2 * size)
        yield frozenset(dealt[:size]), frozenset(dealt[size:]), rng.choice(list(Suit))


@pytest.mark.parametrize("name", ["endgames-small.jsonl", "endgames.jsonl"])
def test_agrees_with_other_solvers(name, either_search):
    for case in oracle(name):
        leader, follower = (map(Card.parse, case[side]) for side in ("leader", "follower"))
        assert solve(leader, follower, Suit.parse(case["trump"])) == case["leader_tricks"], case


def test_leads_agree_with_plain_minimax(either_search):
    for position in small_positions(seed=1, count=400):
        expected = plain_values(*position)
        assert card_values(*position) == expected, position
        assert solve(*position) == expected[best_card(*position)] == max(expected.values())


def test_replies_agree_with_plain_minimax(either_search):
    for hand, other, trump in small_positions(seed=2, count=200):
        for led in other:
            position = hand, other - {led}, trump, led
            expected = plain_values(*position)
            assert card_values(*position) == expected, position
            assert expected[best_card(*position)] == max(expected.values())


def large_positions(seed, count, sizes=range(7, 14)):
    rng = random.Random(seed)
    for size in rng.choices(sizes, k=count):
        dealt = rng.sample(DECK[: rng.choice([26, 39, 52, 52])], 2 * size)
        yield dealt[:size], dealt[size:], rng.choice(list(Suit))


def test_the_two_searches_agree_on_long_hands(monkeypatch):
    positions = list(large_positions(seed=4, count=300))

    def answers():
        return solve_many(positions), [(best_card(*p), card_values(*p)) for p in positions[:30]]

    assert _solver.search is compiled_search()
    compiled = answers()
    monkeypatch.setattr(_solver, "search", _solver_py)
    assert answers() == compiled


def test_threads_get_the_same_answers(either_search):
    batches = [list(large_positions(seed, 30, [7, 8])) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(solve_many, batches))
    assert together == [[solve(*position) for position in batch] for batch in batches]


def test_the_compiled_search_raises_on_any_bad_argument():
    search, thirteen = compiled_search(), (1 << 13) - 1
    for arguments in [
        *((), (1, 2), ("1", 2, 0), (1.0, 2, 0), (None, 2, 0), (1, 2, 0, 1, 1)),
        *((-1, 2, 0), (1, -2, 0), (1 << 52, 1, 0), (1 << 64, 1, 0), (1, 1, 0), (3, 4, 0)),
        *((1, 2, 4), (1, 2, -1), (1, 2, 1 << 40), (2 * thirteen + 1, 2 * thirteen + 1 << 14, 0)),
    ]:
        for call, more in ((search.tricks, ()), (search.takes, (1,))):
            with pytest.raises((TypeError, ValueError, OverflowError)):
                call(*arguments, *more)
    needs = -(2**31), 0, 13, 14, 2**31 - 1
    found = [search.takes(thirteen, thirteen << 13, 0, need) for need in needs]
    assert found == [True, True, True, False, False]


def test_cards_either_side_of_the_led_card_are_not_equals(either_search):
    assert solve(cards("QS TS"), cards("KS JS"), Suit.CLUBS) == 0


def test_a_discard_never_wins(either_search):
    assert solve(cards("2S"), cards("AH"), Suit.CLUBS) == 1


def test_empty_hands(either_search):
    assert solve([], [], Suit.CLUBS) == 0
    assert card_values([], [], Suit.CLUBS) == {}
    with pytest.raises(ValueError, match="no card to play"):
        best_card([], [], Suit.CLUBS)


def test_a_full_table_is_emptied_without_changing_answers(monkeypatch):
    monkeypatch.setattr(_solver, "search", _solver_py)
    monkeypatch.setattr(_solver_py, "_MAX_BOUNDS", 5)
    monkeypatch.setattr(_solver_py, "_bounds", {})
    for position in small_positions(seed=3, count=100):
        assert solve(*position) == plain_solve(*position)
        assert len(_solver_py._bounds) <= 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((cards("2S 3S"), cards("4S"), Suit.CLUBS), "same size, not 2 and 1"),
        ((cards("2S"), cards("4S"), Suit.CLUBS, Card.parse("5S")), "counting the led card"),
        ((cards("2S"), cards("2S"), Suit.CLUBS), "2S is given more than once"),
        ((cards("2S"), [], Suit.CLUBS, Card.parse("2S")), "2S is given more than once"),
        ((["2S"], cards("4S"), Suit.CLUBS), "not a Card"),
        ((cards("2S"), cards("4S"), "C"), "not a Suit"),
        ((DECK[:14], DECK[14:28], Suit.CLUBS), "at most 13"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(ValueError, match=message):
        card_values(*arguments)
