"""Where the cards that a player was not shown can have lain.

Every hidden place has a time: the number of tricks played before its card reached the opponent's
hand. Every hidden card has a span of times that fits what the opponent has played.
"""

import random
from dataclasses import dataclass
from functools import lru_cache

from gwhist._cards import Card, Suit
from gwhist._observation import STAGE_TRICKS, Observation
from gwhist._rules import must_follow_suit

IN_THE_STOCK = 99


@dataclass(frozen=True)
class Hidden:
    times: list[int]
    """For each place, in order: the opponent's first hand, its unseen draws, then the stock."""
    places_for: dict[Card, range]
    """The most constrained cards come first."""
    has_voids: bool


def opponents_plays(obs: Observation) -> list[Card]:
    """One for each trick that the opponent has played to."""
    plays = [trick.reply if trick.i_led else trick.lead for trick in obs.tricks]
    return [*plays, obs.led] if obs.led is not None and obs.legal else plays


@lru_cache(maxsize=16)
def hidden_in(obs: Observation) -> Hidden:
    tricks, plays = obs.tricks, opponents_plays(obs)
    times = [0] * 13 + [n + 1 for n, trick in enumerate(tricks[:STAGE_TRICKS]) if trick.i_won]
    times += [IN_THE_STOCK] * max(0, 25 - 2 * len(tricks))
    failures_to_follow = [
        (n, trick.lead.suit)
        for n, trick in enumerate(tricks)
        if trick.i_led and trick.reply.suit != trick.lead.suit and must_follow_suit(obs.rules, n)
    ]

    def places(suit: Suit, played_at: int) -> range:
        # A card cannot have been in hand when its suit was not followed. It may have come since.
        after = max(
            (n for n, led in failures_to_follow if led == suit and n < played_at), default=-1
        )
        return range(sum(time <= after for time in times), sum(time <= played_at for time in times))

    face_ups = {trick.face_up for trick in tricks}
    spans = {card: places(card.suit, n) for n, card in enumerate(plays) if card not in face_ups}
    spans |= {card: places(card.suit, IN_THE_STOCK) for card in obs.unseen}
    order = sorted(spans, key=lambda card: (-spans[card].start, spans[card].stop))
    return Hidden(times, {card: spans[card] for card in order}, bool(failures_to_follow))


def arrange(places_for: dict[Card, range], rng: random.Random) -> list[Card] | None:
    """A card for each place, or None if there is no way. Every way can come up."""
    holder: dict[int, Card] = {}

    def put(card: Card, tried: set[int]) -> bool:
        if free := [place for place in places_for[card] if place not in holder]:
            holder[rng.choice(free)] = card
            return True
        for place in places_for[card]:
            if place not in tried:
                tried.add(place)
                if put(holder[place], tried):
                    holder[place] = card
                    return True
        return False

    if not all(put(card, set()) for card in places_for):
        return None
    return [holder[place] for place in range(len(holder))]
