"""Stage two of a recorded hand, against perfect play."""

from typing import Any, NamedTuple

from gwhist import Card, Game
from gwhist._cards import cards_of
from gwhist._internal.wire import RULES
from gwhist.solver import card_values, solve
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.analysis.tricks import deal_of
from gwhist_server.model.record import seat_of

_STAGE_ONE_PLAYS = 26
TRICKS_TO_WIN = 7


class Mistake(NamedTuple):
    play: int
    """Its position among the hand's plays, from 0."""
    seat: int
    card: Card
    better: tuple[Card, ...]
    tricks_lost: int
    lost_the_hand: bool
    """Before this card the hand was won, and after it lost, with best play by both."""


class Review(NamedTuple):
    earned: tuple[int, int]
    """By seat, the tricks that the cards from stage one were worth."""
    mistakes: list[Mistake]


def _review(hand: pb.Hand, rules: str) -> Review:
    game, plays = deal_of(hand, rules), cards_of(hand.plays)
    for card in plays[:_STAGE_ONE_PLAYS]:
        game.play(card)
    on_lead = solve(*_hands(game), game.trump)
    review = Review((13 - on_lead, on_lead) if game.turn else (on_lead, 13 - on_lead), [])
    for position, card in enumerate(plays[_STAGE_ONE_PLAYS:], _STAGE_ONE_PLAYS):
        if len(game.legal) > 1:
            values = card_values(*_hands(game), game.trump, game.observe(game.turn).led)
            best, so_far = max(values.values()), game.tricks_won[game.turn]
            if values[card] < best:
                better = tuple(sorted(one for one in values if values[one] == best))
                decisive = so_far + values[card] < TRICKS_TO_WIN <= so_far + best
                review.mistakes.append(
                    Mistake(position, game.turn, card, better, best - values[card], decisive)
                )
        game.play(card)
    return review


def _hands(game: Game) -> tuple[tuple[Card, ...], tuple[Card, ...]]:
    return game.hand(game.turn), game.hand(1 - game.turn)


def review_document(match: pb.Match, hand: pb.Hand, number: int) -> dict[str, Any] | None:
    """None for a hand that was forfeited."""
    if hand.forfeit:
        return None
    found = _review(hand, RULES.word(match.rules))
    return {
        "hand": number,
        "winner": hand.winner,
        "tricks_earned": [found.earned[seat_of(side, number)] for side in (0, 1)],
        "mistakes": [
            {
                "hand": number,
                "trick": mistake.play // 2 + 1,
                "play": mistake.play,
                "side": seat_of(mistake.seat, number),
                "bot": match.bots[seat_of(mistake.seat, number)],
                "played": str(mistake.card),
                "better": list(map(str, mistake.better)),
                "tricks_lost": mistake.tricks_lost,
                "lost_the_hand": mistake.lost_the_hand,
            }
            for mistake in found.mistakes
        ],
    }
