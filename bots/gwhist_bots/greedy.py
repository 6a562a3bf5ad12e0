"""Fights for trumps and high face-up cards, throws low cards otherwise, and wins cheaply."""

from gwhist import Bot, Card, Observation

QUEEN = 12


class Greedy(Bot):
    def play(self, obs: Observation) -> Card:
        trump, prize, led = obs.trump, obs.face_up, obs.led
        cheapest_first = sorted(obs.legal, key=lambda card: (card.suit == trump, card.rank))
        # In stage two there is no face-up card, and every trick counts.
        wanted = prize is None or prize.suit == trump or prize.rank >= QUEEN

        if led is None:
            if not wanted:
                return cheapest_first[0]
            return max(cheapest_first, key=lambda card: (card.suit != trump, card.rank))

        suitable = [card for card in cheapest_first if card.beats(led, trump) == wanted]
        return (suitable or cheapest_first)[0]
