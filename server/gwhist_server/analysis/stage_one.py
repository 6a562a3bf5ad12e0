"""Stage one of a recorded hand, by the champion's estimates. Nothing here is exact.

Each play is judged from its player's observation alone, never from the real hidden cards.
"""

from functools import cache
from typing import Any

import numpy as np

from gwhist import Card, Observation
from gwhist._cards import cards_of
from gwhist._internal.wire import RULES
from gwhist.v1 import arena_pb2 as pb

# Private names: a built-in's files are its version, so they cannot be changed to export these.
from gwhist_bots.champion import WEIGHTS
from gwhist_bots.champion.lookahead import GUESSES, _guess, _play_out, choose_ahead
from gwhist_bots.champion.network import load_networks
from gwhist_bots.champion.policy import choose
from gwhist_bots.champion.view import _live_cards, _row, card_at, view_of
from gwhist_server.analysis.review import kind_of
from gwhist_server.analysis.tricks import deal_of
from gwhist_server.model.record import seat_of

MIN_LOSS = 0.02
"""Smaller differences are within the estimate's own error."""

_Turn = tuple[Observation, Card]
_networks = cache(load_networks)


def doubtful_plays(
    match: pb.Match, hand: pb.Hand, number: int, sides: list[int]
) -> list[dict[str, Any]]:
    """`estimated_loss` is in the chance of winning the hand, against the `preferred` card."""
    game = deal_of(hand, RULES.word(match.rules))
    turns: dict[str, list[_Turn]] = {"lead": [], "reply": []}
    for card in cards_of(hand.plays[:26]):
        if len(game.legal) > 1 and seat_of(game.turn, number) in sides:
            obs = game.observe(game.turn, hand_number=number)
            turns["reply" if obs.led else "lead"].append((obs, card))
        game.play(card)
    found = [
        {
            "hand": number,
            "trick": len(obs.tricks) + 1,
            "play": 2 * len(obs.tricks) + (role == "reply"),
            "side": seat_of(obs.seat, number),
            "bot": match.bots[seat_of(obs.seat, number)],
            "face_up": str(obs.face_up),
            "led": obs.led and str(obs.led),
            "played": str(card),
            "preferred": str(preferred),
            "estimated_loss": round(loss, 3),
            "kind": kind_of(obs, card),
            "position": obs.to_text(),
        }
        for role, some in turns.items()
        for (obs, card), preferred, loss in _judge(role, some)
        if loss >= MIN_LOSS
    ]
    return sorted(found, key=lambda play: play["play"])


def _judge(role: str, turns: list[_Turn]) -> list[tuple[_Turn, Card, float]]:
    networks = _networks(WEIGHTS)
    if turns:
        # Looking ahead is slow, and a play that the policy itself would make is no blunder.
        rows, bits = choose(networks[role], view_of([obs for obs, _ in turns]))
        picks = zip(turns, rows.tolist(), bits.tolist(), strict=True)
        turns = [turn for turn, *pick in picks if _place(*turn) != tuple(pick)]
    if not turns:
        return []
    view = view_of([obs for obs, _ in turns])
    best, played = choose_ahead(networks, role, view), np.array([_place(*t) for t in turns]).T
    guesses = _guess(view, role)
    values = [
        _play_out(networks, role, guesses, rows.repeat(GUESSES), bits.repeat(GUESSES))
        for rows, bits in (best, (played[0], played[1].astype(np.int16)))
    ]
    # The critic runs from -1 for a loss to 1 for a win.
    losses = (values[0] - values[1]).reshape(-1, GUESSES).mean(axis=1) / 2
    return [
        (turn, card_at(turn[0], int(row), int(bit)), float(loss))
        for turn, row, bit, loss in zip(turns, *best, losses, strict=True)
    ]


def _place(obs: Observation, card: Card) -> tuple[int, int]:
    """Its row and bit."""
    row = _row(obs, card)
    return row, 1 << _live_cards(obs)[row].index(card)
