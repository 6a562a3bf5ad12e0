"""Stage one of a recorded hand, by the champion's estimates. Nothing here is exact.

Each play is judged from its player's observation alone, never from the real hidden cards.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from gwhist import Card, Observation
from gwhist._cards import cards_of
from gwhist._internal.wire import RULES
from gwhist.v1 import arena_pb2 as pb

# Private names: a built-in's files are its version, so they cannot be changed to export these.
from gwhist_bots.champion import WEIGHTS
from gwhist_bots.champion.lookahead import CANDIDATES, GUESSES, POLICY_WEIGHT, _guess, _play_out
from gwhist_bots.champion.network import load_networks
from gwhist_bots.champion.policy import card_in_slot, inputs_for, options_of, scores_of
from gwhist_bots.champion.view import _live_cards, _row, card_at, view_of
from gwhist_server.analysis.review import kind_of
from gwhist_server.analysis.tricks import deal_of
from gwhist_server.model.record import seat_of

MIN_LOSS = 0.02
"""Smaller differences are within the estimate's own error."""

_Turn = tuple[Observation, Card]
_Place = tuple[int, int]
"""A card's row and bit."""
_networks = cache(load_networks)


def doubtful_plays(
    match: pb.Match, hand: pb.Hand, number: int, sides: list[int]
) -> list[dict[str, Any]]:
    """`estimated_loss` is in the chance of winning the hand, against the `preferred` card."""
    game = deal_of(hand, RULES.word(match.rules))
    turns: dict[str, list[_Turn]] = defaultdict(list)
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


def _judge(role: str, turns: list[_Turn]) -> Iterator[tuple[_Turn, Card, float]]:
    """As the champion's own look-ahead, with the card that was played among those that it tries."""
    networks, view = _networks(WEIGHTS), view_of([obs for obs, _ in turns])
    options = options_of(view)
    scores = scores_of(networks[role], inputs_for(view), options)
    slots = np.argsort(-scores, axis=1)[:, :CANDIDATES]
    hands, places = np.nonzero(np.take_along_axis(options, slots, axis=1))
    slots = slots[hands, places]
    rows, bits = card_in_slot(view.pick(hands), options[hands], slots)
    merits: defaultdict[int, dict[_Place, float]] = defaultdict(dict)
    columns = hands, rows, bits, POLICY_WEIGHT * scores[hands, slots]
    for hand, row, bit, merit in zip(*(column.tolist() for column in columns), strict=True):
        merits[hand][row, bit] = merit
    # Looking ahead is slow, and a play that the policy itself would make is no blunder.
    played = {hand: _place(*turn) for hand, turn in enumerate(turns)}
    played = {hand: place for hand, place in played.items() if place != next(iter(merits[hand]))}
    if not (tried := [(hand, *p) for hand, own in played.items() for p in {*merits[hand], own}]):
        return
    hands, rows, bits = np.array(tried, dtype=np.int16).T
    guesses = _guess(view, role).pick((hands[:, None] * GUESSES + np.arange(GUESSES)).ravel())
    outcomes = _play_out(networks, role, guesses, rows.repeat(GUESSES), bits.repeat(GUESSES))
    values = dict(zip(tried, outcomes.reshape(-1, GUESSES).mean(axis=1).tolist(), strict=True))
    for hand, own in played.items():
        _, best = max((merit + values[hand, *p], p) for p, merit in merits[hand].items())
        # The critic runs from -1 for a loss to 1 for a win.
        loss = (values[hand, *best] - values[hand, *own]) / 2
        yield turns[hand], card_at(turns[hand][0], *best), loss


def _place(obs: Observation, card: Card) -> _Place:
    row = _row(obs, card)
    return row, 1 << _live_cards(obs)[row].index(card)
