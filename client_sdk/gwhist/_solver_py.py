"""The solver's search in Python: the reference for _solver_c.c, and its fallback.

A hand is a mask with the bit `Card.index` set for each card, and `trump` counts from 0.
"""

from functools import cache
from typing import NamedTuple

# Only the order of the cards that are left matters. So a suit is held as a "layout": one bit a
# card, lowest card first, set if the player on lead holds it, under a 1 that marks the length.
# There are under 2**14 layouts, which bounds the caches that are keyed by one.
_Position = tuple[int, int, int, int]
"""The layouts of the trump suit and then the side suits."""

_MAX_BOUNDS = 100_000
_bounds: dict[_Position, tuple[int, int]] = {}
"""The fewest and most tricks that the leader is known to take. Kept between calls, because the
positions later in a hand were mostly met while solving the earlier ones."""


def takes(leader: int, follower: int, trump: int, need: int, /) -> bool:
    """Whether the leader takes at least `need` tricks."""
    return _takes(*_position(leader, follower, trump), leader.bit_count(), need)


def tricks(leader: int, follower: int, trump: int, /) -> int:
    """The leader's."""
    position, size = _position(leader, follower, trump), leader.bit_count()
    count = (size + 1) // 2
    if _takes(*position, size, count):
        while _takes(*position, size, count + 1):
            count += 1
        return count
    while not _takes(*position, size, count - 1):
        count -= 1
    return count - 1


def _position(leader: int, follower: int, trump: int) -> _Position:
    layouts, cards = [1, 1, 1, 1], leader | follower
    while cards:
        index = cards.bit_length() - 1
        cards ^= 1 << index
        place = (index // 13 - trump) % 4
        layouts[place] = 2 * layouts[place] + (leader >> index & 1)
    return layouts[0], layouts[1], layouts[2], layouts[3]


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
