"""Redeal what a bot cannot see: the bytes that it receives must stay the same."""

import random

import pytest

from gwhist import Game, IllegalPlay
from gwhist_server.referee import tables
from gwhist_server.referee.deals import Deal
from support.games import random_game, shuffled
from support.wire import KEY, WireBot, answer, match_between


def redeal(seed, plays, seat, rules):
    """Another deal in which the same plays are legal, and that seat is shown the same cards.

    Whatever the opponent holds or will draw unseen changes places. By stage two the seat can work
    out that hand, but never in which order it was drawn.
    """
    game, original, rng = random_game(seed, plays, rules), shuffled(seed), random.Random(seed)
    obs = game.observe(seat)
    shown = {*original[seat], obs.face_up, *(c for t in obs.tricks for c in (t.face_up, t.drawn))}
    deck = [card for pile in original for card in pile]
    hidden = [place for place, card in enumerate(deck) if card not in shown]
    for _ in range(300):
        one, other = rng.sample(hidden, 2)
        trial = deck.copy()
        trial[one], trial[other] = trial[other], trial[one]
        try:
            replayed = Game(trial[:13], trial[13:26], trial[26:], rules)
            for card in game.plays:
                replayed.play(card)
        except IllegalPlay:
            continue
        deck = trial
    return deck[:13], deck[13:26], deck[26:]


def received(monkeypatch, deals, scripts, side, rules):
    """All that one side is sent before MatchEnd, when both play these cards and then give up."""
    monkeypatch.setattr(tables, "deal", lambda key, number: Deal(*deals[number]))

    def follow_script(batch):
        upcoming = (scripts[turn.hand_number][len(turn.plays) :] for turn in batch.turns)
        return [answer(batch, bytes(rest[0] if rest else 0 for rest in upcoming))]

    bots = WireBot(follow_script), WireBot(follow_script)
    # With this allowance the bank is always full, so even time_left must match.
    match_between(*bots, hands=len(deals), rules=rules, move_ms=60_000)
    assert bots[side].messages[-1].HasField("match_end")
    return bots[side].received[:-1]


@pytest.mark.parametrize("rules", ["standard", "free"])
@pytest.mark.parametrize("side", [0, 1])
def test_hidden_cards_change_no_byte(monkeypatch, rules, side):
    lengths = [0, 1, 2, 5, 12, 19, 25, 26, 27, 34, 45, 52]
    scripts = [random_game(n, plays, rules).plays for n, plays in enumerate(lengths)]
    first = [shuffled(n) for n in range(len(lengths))]
    second = [redeal(n, plays, int(n % 2 == side), rules) for n, plays in enumerate(lengths)]
    assert all(list(one) != list(other) for one, other in zip(first, second, strict=True))

    before = received(monkeypatch, first, scripts, side, rules)
    assert before == received(monkeypatch, second, scripts, side, rules)
    assert KEY not in b"".join(before)
    # The opponent does see the change, so the comparison can fail.
    assert received(monkeypatch, first, scripts, 1 - side, rules) != received(
        monkeypatch, second, scripts, 1 - side, rules
    )
