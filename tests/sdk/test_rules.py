import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gwhist import DECK, Card, Game, IllegalPlay, Suit
from support.games import cards, game_with, random_game, shuffled
from support.oracles import oracle

RULES = st.sampled_from(["standard", "free"])


@pytest.mark.parametrize(
    ("lead", "reply", "winner"),
    [
        ("9H", "TH", 1),
        ("9H", "8H", 0),
        ("AH", "2S", 1),
        ("2H", "AD", 0),
        ("3S", "2S", 0),
        ("2S", "AH", 0),
    ],
)
def test_who_takes_a_trick_and_what_each_draws(lead, reply, winner):
    game = game_with(lead, reply, "KS QS JS", rules="free")
    for card in cards(f"{lead} {reply}"):
        game.play(card)
    assert game.turn == winner
    assert game.observe(winner).tricks[0].drawn == Card.parse("KS")
    assert game.observe(1 - winner).tricks[0].drawn == Card.parse("QS")
    assert game.observe(0).face_up == Card.parse("JS")
    assert (game.trump, game.tricks_won) == (Suit.SPADES, (0, 0))


@pytest.mark.parametrize(
    ("card", "rule"),
    [
        (Card.parse("2S"), "does not follow suit"),
        (Card.parse("AS"), "not in"),
        ("TH", "not a Card"),
        (0x3A, "not a Card"),
    ],
)
def test_an_illegal_play_names_the_rule_and_changes_nothing(card, rule):
    game = game_with("9H", "TH 2S", "AS")
    game.play(Card.parse("9H"))
    before = game.observe(1)
    with pytest.raises(IllegalPlay, match=rule):
        game.play(card)
    assert game.observe(1) == before


@pytest.mark.parametrize(
    ("piles", "problem"),
    [
        ((DECK[:12], DECK[12:26], DECK[26:]), "13, 13 and 26"),
        ((DECK[:13], DECK[:13], DECK[26:]), "more than once"),
        ((["2C", *DECK[1:13]], DECK[13:26], DECK[26:]), "not a Card"),
        ((DECK[:13], DECK[13:26], DECK[26:], "wild"), "not a rule set"),
    ],
)
def test_bad_deals(piles, problem):
    with pytest.raises(ValueError, match=problem):
        Game(*piles)


@given(st.integers(), st.integers(0, 51), RULES)
def test_legal_cards(seed, plays, rules):
    game = random_game(seed, plays, rules)
    obs = game.observe(game.turn)
    must_follow = obs.led is not None and (rules == "standard" or obs.stage == 2)
    following = tuple(card for card in obs.hand if must_follow and card.suit == obs.led.suit)
    assert obs.legal == game.legal == (following or obs.hand)
    assert game.observe(1 - game.turn).legal == ()
    assert (obs.stage, obs.face_up is None) == ((1, False) if plays < 26 else (2, True))
    assert game.winner is None


@given(st.integers(), st.integers(0, 52), RULES)
def test_unseen_is_the_stock_and_the_hidden_part_of_the_other_hand(seed, plays, rules):
    game, stock = random_game(seed, plays, rules), shuffled(seed)[2]
    obs, other = game.observe(0), game.observe(1)
    hidden = set(other.hand) - {trick.face_up for trick in obs.tricks}
    assert set(obs.unseen) == hidden | set(stock[plays // 2 * 2 + 1 :])


@given(st.integers(), RULES)
def test_a_finished_hand(seed, rules):
    game = random_game(seed, 52, rules)
    tricks = game.observe(1).tricks
    assert game.is_over and game.legal == () and sorted(game.plays) == list(DECK)
    assert game.tricks_won[game.winner] >= 7 and sum(game.tricks_won) == 13
    assert game.observe(1).tricks_won == game.tricks_won[::-1]
    assert [trick.i_led for trick in tricks] == [False, *(trick.i_won for trick in tricks[:-1])]
    assert {(trick.face_up, trick.drawn) for trick in tricks[13:]} == {(None, None)}
    with pytest.raises(IllegalPlay, match="over"):
        game.play(DECK[0])


def test_copies_and_observations_are_independent_values():
    game = random_game(1, 9)
    obs, twin = game.observe(0), game.copy()
    twin.play(twin.legal[0])
    assert game.observe(0) == obs == pickle.loads(pickle.dumps(obs)) != twin.observe(0)
    assert len({obs, game.observe(0)}) == 1
    with pytest.raises(AttributeError):
        obs.hand = ()


def test_the_oracles_hands_agree_play_by_play():
    for hand in oracle("hands.jsonl"):
        game = Game(
            *(map(Card.parse, hand[pile]) for pile in ("leader_hand", "dealer_hand", "stock"))
        )
        for number, (play, legal) in enumerate(zip(hand["plays"], hand["legal"], strict=True)):
            assert list(game.legal) == cards(legal)
            game.play(Card.parse(play))
            if number % 2:
                assert ("leader", "dealer")[game.turn] == hand["winners"][number // 2]
        assert game.winner == (hand["winners"][13:].count("dealer") >= 7)
