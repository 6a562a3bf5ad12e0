"""Counts cards: a card is worth more the fewer cards still in play outrank it."""

from gwhist import Bot, Card, Observation, Suit
from gwhist.deduce import known_cards, opponent_hand

WORTH_KEPT_PER_HIGHER_CARD = 0.6
TRUMP_BONUS = 0.7
WORTH_OF_THE_LEAD = 0.25


class Counter(Bot):
    def play(self, obs: Observation) -> Card:
        if len(obs.legal) == 1:
            return obs.legal[0]
        if obs.face_up is not None:
            return play_for_prize(obs, obs.face_up)
        # The stock is gone, so the opponent holds every card that is left.
        return play_for_tricks(obs, theirs=opponent_hand(obs))


def play_for_prize(obs: Observation, prize: Card) -> Card:
    """Stage one: weigh the card that is spent against the card that is drawn."""
    trump, led, unseen, known = obs.trump, obs.led, obs.unseen, known_cards(obs)
    live = [*obs.hand, *unseen, *known, prize]

    def worth(card: Card) -> float:
        higher = sum(other.suit == card.suit and other > card for other in live)
        return WORTH_KEPT_PER_HIGHER_CARD**higher + TRUMP_BONUS * (card.suit == trump)

    # Whichever of the two cards we do not get, the opponent does: the difference counts twice.
    stake = 2 * (worth(prize) - sum(map(worth, unseen)) / len(unseen)) + WORTH_OF_THE_LEAD
    chance_held = (13 - len(known)) / len(unseen)

    def chance_to_win(card: Card) -> float:
        if led is not None:
            return card.beats(led, trump)
        if any(other.suit == card.suit and other > card for other in known):
            return 0
        higher = sum(other.suit == card.suit and other > card for other in unseen)
        return (1 - chance_held) ** higher

    return max(obs.legal, key=lambda card: chance_to_win(card) * stake - worth(card))


def play_for_tricks(obs: Observation, theirs: tuple[Card, ...]) -> Card:
    """Stage two: win cheaply, and lead sure winners from side suits before anything else."""
    trump, led = obs.trump, obs.led
    if led is not None:
        cheapest_first = sorted(obs.legal, key=lambda card: (card.suit == trump, card.rank))
        return next((card for card in cheapest_first if card.beats(led, trump)), cheapest_first[0])

    def is_sure(card: Card) -> bool:
        replies = [other for other in theirs if other.suit == card.suit] or theirs
        return not any(reply.beats(card, trump) for reply in replies)

    def extra_length(suit: Suit) -> int:
        return sum(c.suit == suit for c in obs.hand) - sum(c.suit == suit for c in theirs)

    return max(obs.legal, key=lambda c: (c.suit != trump, is_sure(c), extra_length(c.suit), c.rank))
