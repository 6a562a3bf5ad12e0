"""Stage two of a recorded hand, against perfect play."""

from typing import Any

from gwhist import Card, Game, Observation
from gwhist._cards import cards_of
from gwhist._internal.wire import RULES
from gwhist.solver import card_values, solve
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.analysis.tricks import deal_of
from gwhist_server.model.record import seat_of

_STAGE_ONE_PLAYS = 26
TRICKS_TO_WIN = 7


def review_document(match: pb.Match, hand: pb.Hand, number: int) -> dict[str, Any] | None:
    """None for a hand that was forfeited. `tricks_earned` is what stage one's cards were worth."""
    if hand.forfeit:
        return None
    game, plays = deal_of(hand, RULES.word(match.rules)), cards_of(hand.plays)
    for card in plays[:_STAGE_ONE_PLAYS]:
        game.play(card)
    on_lead = solve(*_hands(game), game.trump)
    earned = [13 - on_lead, on_lead] if seat_of(game.turn, number) else [on_lead, 13 - on_lead]
    mistakes = []
    for position, card in enumerate(plays[_STAGE_ONE_PLAYS:], _STAGE_ONE_PLAYS):
        values = {card: 0}  # A forced card needs no search.
        if len(game.legal) > 1:
            values = card_values(*_hands(game), game.trump, game.observe(game.turn).led)
        best, needed = max(values.values()), TRICKS_TO_WIN - game.tricks_won[game.turn]
        if values[card] < best:
            mistakes.append(
                {
                    "hand": number,
                    "trick": position // 2 + 1,
                    "play": position,
                    "side": seat_of(game.turn, number),
                    "bot": match.bots[seat_of(game.turn, number)],
                    "played": str(card),
                    "better": [str(other) for other in sorted(values) if values[other] == best],
                    "tricks_lost": best - values[card],
                    "lost_the_hand": values[card] < needed <= best,
                    "kind": kind_of(obs := game.observe(game.turn, hand_number=number), card),
                    "position": obs.to_text(),
                }
            )
        game.play(card)
    return {"hand": number, "winner": hand.winner, "tricks_earned": earned, "mistakes": mistakes}


def kind_of(obs: Observation, card: Card) -> str:
    """What a play did, in words by which habits can be counted."""
    if obs.led is None:
        return "led a trump" if card.suit == obs.trump else "led a side suit"
    if card.beats(obs.led, obs.trump):
        return "took the trick" if card.suit == obs.led.suit else "trumped"
    if any(other.beats(obs.led, obs.trump) for other in obs.legal):
        return "let a trick go"
    return "followed with the wrong card" if card.suit == obs.led.suit else "threw the wrong card"


def _hands(game: Game) -> tuple[tuple[Card, ...], tuple[Card, ...]]:
    return game.hand(game.turn), game.hand(1 - game.turn)
