import random

import pytest

from gwhist import DECK, Bot, Card, Observation, Suit
from gwhist.deduce import opponent_hand
from gwhist.local import deal, duel
from gwhist.sampler import sample_game


@pytest.mark.parametrize("rules", ["standard", "free"])
def test_every_view_survives_its_text_which_holds_no_unseen_card(rules):
    for seed in range(10):
        game = deal(rng := random.Random(seed), rules)
        while not game.is_over:
            game.play(rng.choice(game.legal))
            obs = game.observe(
                rng.randrange(2), hand_number=seed, time_left=rng.choice([10, -0.25])
            )
            assert Observation.parse(text := obs.to_text()) == obs
            assert not any(str(card) in text for card in obs.unseen)


def test_any_stage_two_position_can_be_written_by_hand():
    for seed in range(150):
        rng = random.Random(seed)
        size, trump, is_led = rng.randint(1, 13), rng.choice([*Suit]), rng.randrange(2)
        cards = rng.sample(DECK, 2 * size)
        hand, led, other = cards[:size], cards[size : size + is_led], cards[size + is_led :]
        lists = {"hand": hand, "led": led, "other": other}
        text = " ".join(f"{key}={','.join(map(str, lists[key]))}" for key in lists)
        obs = Observation.parse(f"trump={trump} {text}")
        assert ([*obs.hand], [*opponent_hand(obs)]) == (sorted(hand), sorted(other))
        assert (obs.trump, [obs.led] * is_led, obs.stage) == (trump, led, 2) and obs.legal
        assert sample_game(obs, rng).legal == obs.legal == Observation.parse(obs.to_text()).legal
    obs = Observation.parse("Trump = ♥ hand = 10♠ 2h other=KS,3D won=6-5")
    assert obs.tricks_won == (6, 5) and Card.parse("TS") in obs.legal


START = "seat=0 hand=2C3C4C5C6C7C8C9CTCJCQCKC"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello", "key=value"),
        ("trump=H hand=AS other=AS", "AS is in two places"),
        ("trump=H hand=AS other=1S", "'1S' is not a card"),
        ("trump=H hand=AS,KS other=2S", "as many"),
        ("trump=H hand=AS other=2S won=3-3", "add up to 12"),
        ("hand=AS other=2S", "needs trump"),
        ("trump=H hand=AS other=2S seat=0", "'seat'"),
        (f"{START} face_ups=2D", "13 cards"),
        (f"{START}AC", "face_ups has 1"),
        (f"{START}3D face_ups=2D4D drawn=3D plays=AC5H", "3D was not drawn"),
        (f"{START}2D face_ups=2D4H drawn=2D plays=AC4H", "4H could not be played"),
        (f"{START}AC face_ups=2D rules=wild", "wild"),
    ],
)
def test_a_bad_position_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        Observation.parse(text)


def test_a_duel_has_fresh_bots_a_default_clock_and_built_ins_by_name():
    class Once(Bot):
        has_played = False

        def on_match_start(self, match):
            assert not self.has_played
            self.has_played = True

        def play(self, obs):
            assert obs.time_left == 10
            return obs.legal[0]

    assert duel(Once(), "greedy", 4, seed=1) == duel(Once, "Greedy", 4, seed=1)
