"""Stage two, solved exactly. Both hands are known there, so best play can be computed."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from gwhist._cards import Card, Suit

__all__ = ["best_card", "card_values", "solve"]

# Only the order of the cards that are left matters. So a suit is held as a "layout": one bit a
# card, lowest card first, set if the player on lead holds it, under a 1 that marks the length.
# There are under 2**14 layouts, which bounds the caches that are keyed by one.
_Position = tuple[int, int, int, int]
"""The layouts of the trump suit and then the side suits."""

_MAX_CARDS = 13
_MAX_BOUNDS = 100_000
_bounds: dict[_Position, tuple[int, int]] = {}
"""The fewest and most tricks that the leader is known to take. Kept between calls, because the
positions later in a hand were mostly met while solving the earlier ones."""


def solve(leader: Iterable[Card], follower: Iterable[Card], trump: Suit) -> int:
    """The tricks that the player on lead takes with best play by both."""
    mine, theirs = _checked(leader, follower, trump, None)
    return _tricks(_position(mine, theirs, trump), len(mine))


def card_values(
    hand: Iterable[Card], other: Iterable[Card], trump: Suit, led: Card | None = None
) -> dict[Card, int]:
    """For each legal card in `hand`, the tricks that its holder takes, this one included.

    When answering a lead, pass it as `led` and leave it out of `other`.
    """
    mine, theirs = _checked(hand, other, trump, led)
    values = {}
    for card in _legal(mine, led):
        value = len(mine)
        while not _secures(card, value, mine, theirs, trump, led):
            value -= 1
        values[card] = value
    return values


def best_card(
    hand: Iterable[Card], other: Iterable[Card], trump: Suit, led: Card | None = None
) -> Card:
    """The lowest-ranked of the best cards in `card_values`, found without valuing the rest."""
    mine, theirs = _checked(hand, other, trump, led)
    if not mine:
        raise ValueError("the hand is empty, so there is no card to play")
    best, *rest = sorted(_legal(mine, led), key=lambda card: card.rank)
    if rest:
        value = 0
        for card in (best, *rest):
            while _secures(card, value + 1, mine, theirs, trump, led):
                best, value = card, value + 1
    return best


def _checked(
    hand: Iterable[Card], other: Iterable[Card], trump: Suit, led: Card | None
) -> tuple[list[Card], list[Card]]:
    mine, theirs = list(hand), list(other)
    cards = mine + theirs + ([] if led is None else [led])
    if not isinstance(trump, Suit):
        raise ValueError(f"{trump!r} is not a Suit: make one with Suit.parse")
    for card in cards:
        if not isinstance(card, Card):
            raise ValueError(f"{card!r} is not a Card: make one with Card.parse")
    if len(set(cards)) != len(cards):
        raise ValueError(f"{max(cards, key=cards.count)} is given more than once")
    if 2 * len(mine) != len(cards):
        rule = "be the same size" if led is None else "be the same size, counting the led card"
        raise ValueError(f"the hands must {rule}, not {len(mine)} and {len(cards) - len(mine)}")
    if len(mine) > _MAX_CARDS:
        raise ValueError(f"a hand has at most {_MAX_CARDS} cards, not {len(mine)}")
    return sorted(mine), sorted(theirs)


def _legal(hand: list[Card], led: Card | None) -> list[Card]:
    return hand if led is None else [card for card in hand if card.suit == led.suit] or hand


def _secures(
    card: Card, need: int, mine: list[Card], theirs: list[Card], trump: Suit, led: Card | None
) -> bool:
    """Whether the player who plays `card` takes at least `need` tricks."""
    kept = [held for held in mine if held != card]
    if led is None:
        spare = len(mine) - need
        return not any(
            _secures(reply, spare + 1, theirs, kept, trump, card) for reply in _legal(theirs, card)
        )
    size = len(kept)
    if card.beats(led, trump):
        return _takes(*_position(kept, theirs, trump), size, need - 1)
    return not _takes(*_position(theirs, kept, trump), size, size - need + 1)


def _position(leader: list[Card], follower: list[Card], trump: Suit) -> _Position:
    layouts = [1, 1, 1, 1]
    for card in sorted(leader + follower, reverse=True):
        place = (card.suit - trump) % 4
        layouts[place] = 2 * layouts[place] + (card in leader)
    return layouts[0], layouts[1], layouts[2], layouts[3]


def _tricks(position: _Position, size: int) -> int:
    tricks = (size + 1) // 2
    if _takes(*position, size, tricks):
        while _takes(*position, size, tricks + 1):
            tricks += 1
        return tricks
    while not _takes(*position, size, tricks - 1):
        tricks -= 1
    return tricks - 1


def _takes(trumps: int, a: int, b: int, c: int, size: int, need: int) -> bool:
    """Whether the leader takes at least `need` of the `size` tricks left."""
    if need <= 0:
        return True
    if need > size:
        return False
    # The side suits are interchangeable.
    if a < b:
        a, b = b, a
    if b < c:
        b, c = c, b
        if a < b:
            a, b = b, a
    position = trumps, a, b, c
    fewest, most = _bounds.get(position) or _sure_bounds(position, size)
    if need <= fewest:
        return True
    if need > most:
        return False
    found = _some_lead_takes(trumps, a, b, c, size, need)
    if len(_bounds) >= _MAX_BOUNDS:
        _bounds.clear()
    _bounds[position] = (need, most) if found else (fewest, need - 1)
    return found


def _sure_bounds(position: _Position, size: int) -> tuple[int, int]:
    trumps, a, b, c = map(_facts, position)
    if trumps.exhausts:
        fewest = trumps.run + a.run + b.run + c.run
    else:
        fewest = trumps.unbeatable + a.followed + b.followed + c.followed
    return fewest, size - trumps.unbeatable_against


def _some_lead_takes(trumps: int, a: int, b: int, c: int, size: int, need: int) -> bool:
    left = size - 1
    # A follower who wins this trick must take this many more to stop the leader.
    to_stop = size - need
    t_facts, a_facts, b_facts, c_facts = _facts(trumps), _facts(a), _facts(b), _facts(c)
    for led, x, y, xf, yf in (
        (a_facts, b, c, b_facts, c_facts),
        (b_facts, a, c, a_facts, c_facts),
        (c_facts, a, b, a_facts, b_facts),
    ):
        for rest, wins, losses in led.leads:
            if wins or losses:
                for after in wins:
                    if _takes(t_facts.turned, after, xf.turned, yf.turned, left, to_stop):
                        break
                else:
                    for after in losses:
                        if not _takes(trumps, after, x, y, left, need - 1):
                            break
                    else:
                        return True
            elif not any(
                _takes(_turned(after), _turned(rest), xf.turned, yf.turned, left, to_stop)
                for after in t_facts.discards
            ) and (
                all(_takes(trumps, rest, after, y, left, need - 1) for after in xf.discards)
                and all(_takes(trumps, rest, x, after, left, need - 1) for after in yf.discards)
            ):
                return True
    turned = a_facts.turned, b_facts.turned, c_facts.turned
    for rest, wins, losses in t_facts.leads:
        if wins or losses:
            if not any(_takes(after, *turned, left, to_stop) for after in wins) and all(
                _takes(after, a, b, c, left, need - 1) for after in losses
            ):
                return True
        elif (
            all(_takes(rest, after, b, c, left, need - 1) for after in a_facts.discards)
            and all(_takes(rest, a, after, c, left, need - 1) for after in b_facts.discards)
            and all(_takes(rest, a, b, after, left, need - 1) for after in c_facts.discards)
        ):
            return True
    return False


class _Facts(NamedTuple):
    """All that the search asks about one layout."""

    turned: int
    """The layout when the other player leads."""
    leads: tuple[tuple[int, tuple[int, ...], tuple[int, ...]], ...]
    """For each distinct lead, the layout without it, then after each reply in the suit that wins
    (turned), then after each that loses."""
    discards: tuple[int, ...]
    """The layout after each distinct card of the follower's is played to another suit."""
    exhausts: bool
    """Whether the leader's top cards draw all the follower's."""
    run: int
    """The tricks that the leader can cash at once if nothing is trumped."""
    followed: int
    """Those of them to which the follower must follow suit."""
    unbeatable: int
    """The leader's cards that are left when each of the follower's beats a different one. In
    trumps they take tricks however the play goes."""
    unbeatable_against: int
    """The same count for the follower."""


@cache
def _facts(layout: int) -> _Facts:
    owners = [layout >> place & 1 for place in range(layout.bit_length() - 1)]
    # Neighbours in one hand are equals. The led card still separates the follower's cards.
    distinct = [n for n, owner in enumerate(owners) if n == 0 or owners[n - 1] != owner]
    replies = [n for n in distinct if not owners[n]]
    leads = tuple(
        (
            _without(layout, led),
            tuple(_turned(_without(_without(layout, n), led)) for n in replies if n > led),
            tuple(_without(_without(layout, led), n) for n in replies if n < led),
        )
        for led in reversed(distinct)
        if owners[led]
    )
    theirs = owners.count(0)
    top = owners[::-1].index(0) if theirs else len(owners)
    return _Facts(
        turned=_turned(layout),
        leads=leads,
        discards=tuple(_without(layout, n) for n in replies),
        exhausts=top >= theirs,
        run=sum(owners) if top >= theirs else top,
        followed=min(top, theirs),
        unbeatable=_unbeatable(owners, 1),
        unbeatable_against=_unbeatable(owners, 0),
    )


def _unbeatable(owners: list[int], player: int) -> int:
    exposed = 0
    for owner in owners:
        exposed = exposed + 1 if owner == player else max(exposed - 1, 0)
    return exposed


def _turned(layout: int) -> int:
    return layout ^ ((1 << layout.bit_length() - 1) - 1)


def _without(layout: int, place: int) -> int:
    return layout >> place + 1 << place | layout & (1 << place) - 1
