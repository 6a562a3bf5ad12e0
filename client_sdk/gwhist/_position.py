"""An observation as one line of `key=value` fields. docs/workshop.md has the format."""

import random
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from gwhist._cards import DECK, Card, Suit, cards_of
from gwhist._game import Game
from gwhist._hidden import arrange, hidden_in
from gwhist._observation import DEFAULT_BANK_S, STAGE_TRICKS, Observation, View
from gwhist._rules import check_rules, must_follow_suit

_MAX_CHARACTERS = 2_000
_ANY = "hand", "rules", "number", "time_left"
_PLAYED, _BY_HAND = ("seat", "plays", "face_ups", "drawn"), ("trump", "other", "led", "won")
_TRIES = 2_000

Fields = dict[str, str]


def to_text(view: View, rules: str, time_left: float) -> str:
    lists = {key: getattr(view, key) for key in ("hand", "face_ups", "drawn", "plays")}
    words = [f"seat={view.seat - 1}"]
    words += (
        f"{key}={''.join(map(str, cards_of(cards)))}" for key, cards in lists.items() if cards
    )
    extras = [("rules", rules, "standard"), ("number", view.hand_number, 0)]
    extras.append(("time_left", time_left, DEFAULT_BANK_S))
    return " ".join(words + [f"{key}={value}" for key, value, usual in extras if value != usual])


def parse(text: str) -> Observation:
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"a position has at most {_MAX_CHARACTERS:,} characters")
    before, *parts = re.split(r"(\w+)\s*=", text.lower())
    fields = dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))
    keys = *_ANY, *(_BY_HAND if fields.keys() & {*_BY_HAND} else _PLAYED)
    if before.strip() or not fields:
        raise ValueError("a position is key=value fields, like `trump=H hand=AS,2H other=KS,3D`")
    if odd := [key for key in parts[::2] if key not in keys or parts[::2].count(key) > 1]:
        raise ValueError(f"{odd[0]!r} is repeated, or is not one of {', '.join(keys)}")
    check_rules(rules := fields.get("rules", "standard"))
    number = int(_value(fields, "number", r"\d{1,9}", "0"))
    time_left = float(
        _value(fields, "time_left", r"-?\d+(\.\d+)?(e[-+]\d+)?|inf", str(DEFAULT_BANK_S))
    )
    if "trump" in keys:
        game, seat = _with_a_past(fields, rules)
        return game.observe(seat, hand_number=number, time_left=time_left)
    obs = Observation(_view(fields, rules, number), rules, time_left)
    if arrange(hidden_in(obs).places_for, random.Random(0)) is None:
        raise ValueError("no deal lets the opponent make those plays: it fails to follow suit")
    return obs


def _value(fields: Fields, key: str, pattern: str, default: str = "") -> str:
    if not re.fullmatch(pattern, value := fields.get(key, default)):
        raise ValueError(f"{key} cannot be {value!r}" if value else f"the position needs {key}=")
    return value


def _cards(fields: Fields, key: str) -> list[Card]:
    names = re.findall("..?", re.sub(r"[\s,\ufe0f]", "", fields.get(key, "")).replace("10", "t"))
    return [Card.parse(name.upper()) for name in names]


def _check_distinct(cards: list[Card]) -> None:
    if len(set(cards)) < len(cards):
        raise ValueError(f"{max(cards, key=cards.count)} is in two places")


def _view(fields: Fields, rules: str, number: int) -> View:
    """Follows the plays, as far as this player could check them."""
    seat = int(_value(fields, "seat", "[01]"))
    hand, plays, face_ups, drawn = (_cards(fields, key) for key in ("hand", *_PLAYED[1:]))
    _check_distinct(hand + plays)
    tricks = len(plays) // 2
    for key, cards, count in (("face_ups", face_ups, tricks + 1), ("drawn", drawn, tricks)):
        if len(cards) != (count := min(count, STAGE_TRICKS)):
            raise ValueError(f"after {tricks} tricks, {key} has {count} cards, not {len(cards)}")
    trump, leaders = face_ups[0].suit, [0]
    for lead, reply in zip(plays[::2], plays[1::2], strict=False):
        leaders.append(leaders[-1] ^ reply.beats(lead, trump))
    own = [card for n, card in enumerate(plays) if leaders[n // 2] ^ n % 2 == seat]
    if len(held := {*hand, *own}.difference(drawn)) != STAGE_TRICKS or not {*drawn} <= {
        *hand,
        *own,
    }:
        raise ValueError("hand must be 13 cards and those drawn, less those that you played")
    draws = list(zip(face_ups, drawn, leaders[1:], strict=False))
    _check_distinct([*held, *face_ups, *(card for _, card, winner in draws if winner != seat)])
    if wrong := [card for face_up, card, winner in draws if winner == seat and card != face_up]:
        raise ValueError(f"{wrong[0]} was not drawn: the winner of a trick takes the face-up card")

    def legal(position: int) -> list[Card]:
        must_follow = position % 2 and must_follow_suit(rules, position // 2)
        following = [card for card in held if must_follow and card.suit == plays[position - 1].suit]
        return sorted(following or held)

    for position, card in enumerate(plays):
        trick = position // 2
        if card in face_ups[trick:] or (card in own and card not in legal(position)):
            raise ValueError(f"{card} could not be played in trick {trick + 1}")
        held.discard(card)
        held.update(drawn[trick : trick + position % 2])
    is_to_play = leaders[-1] ^ len(plays) % 2 == seat
    winners = [leader + 1 for leader in leaders[1:]]
    allowed = legal(len(plays)) if is_to_play else []
    lists: list[Sequence[int]] = [sorted(hand), allowed, plays, winners, face_ups, drawn]
    return View(number, seat + 1, int(trump), *map(bytes, lists))


def _with_a_past(fields: Fields, rules: str) -> tuple[Game, int]:
    """A game that reaches those cards by made-up but legal tricks, and the player's seat."""
    trump = Suit.parse(_value(fields, "trump", ".+").upper())
    hand, other, led = (_cards(fields, key) for key in ("hand", "other", "led"))
    _check_distinct(hand + other + led)
    if not 0 < len(hand) == len(other + led) <= STAGE_TRICKS or len(led) > 1:
        raise ValueError("hand has 1 to 13 cards, and other as many, or one fewer if a card is led")
    done = STAGE_TRICKS - len(hand)
    # By default the tricks so far are shared, and the odd one is the leader's.
    even = f"{(done + (not led)) // 2}-{(done + bool(led)) // 2}"
    won = [*map(int, _value(fields, "won", r"\d\d?-\d\d?", even).split("-"))]
    if sum(won) != done or (done and not won[bool(led)]):
        raise ValueError(f"won must add up to {done}, with the last trick taken by whoever leads")
    # Player 0 has `hand`. The last of these is on lead.
    winners = sorted([0] * won[0] + [1] * won[1], key=lambda player: player == bool(led))
    rng = random.Random(0)
    for _ in range(_TRIES):
        with suppress(ValueError, IndexError):
            leaders = [rng.randrange(2) for _ in range(STAGE_TRICKS + 1)] + winners
            leaders[-1] = int(bool(led))
            game = _undone([[*hand], other + led], trump, leaders, rules, rng)
            for card in led:
                game.play(card)
            return game, leaders[0]
    raise ValueError("no legal hand could be found that ends in this position")


def _undone(
    hands: list[list[Card]], trump: Suit, leaders: list[int], rules: str, rng: random.Random
) -> Game:
    """Takes tricks back, from the last to the first, and then plays them. It may raise."""
    rest = sorted({*DECK}.difference(*hands), key=lambda card: (card.suit, rng.random()))
    suits = [[card for card in rest if card.suit == suit] for suit in Suit]
    odd = [cards.pop() for cards in suits if len(cards) % 2]
    paired = [card for cards in suits for card in cards]
    # Cards of one suit always make a legal trick. The odd ones are played first, as they need
    # someone who has none of a suit, which is easiest to arrange in the deal.
    cards = [*rng.sample(odd, len(odd)), *paired]
    pairs = list(zip(cards[::2], cards[1::2], strict=True))
    tricks = []
    for (first, second), (leader, winner) in zip(pairs, pairwise(leaders), strict=True):
        is_right = second.beats(first, trump) == (leader != winner)
        tricks.append((first, second) if is_right else (second, first))
    voids = {
        (1 - leaders[n], lead.suit)
        for n, (lead, reply) in enumerate(tricks)
        if lead.suit != reply.suit
    }
    stock: list[Card] = []
    for number, (lead, reply) in reversed(list(enumerate(tricks))):
        for player in (
            (1 - leaders[number + 1], leaders[number + 1]) if number < STAGE_TRICKS else ()
        ):
            is_first = not number and player == leaders[1]
            held = [card for card in hands[player] if card.suit == trump or not is_first]
            unwanted = [card for card in held if (player, card.suit) in voids]
            stock.insert(0, rng.choice(unwanted or held))
            hands[player].remove(stock[0])
        hands[leaders[number]].append(lead)
        hands[1 - leaders[number]].append(reply)
    game = Game(hands[leaders[0]], hands[1 - leaders[0]], stock, rules)
    for (lead, reply), winner in zip(tricks, leaders[1:], strict=True):
        game.play(lead)
        game.play(reply)
        if game.turn != winner ^ leaders[0]:
            raise ValueError("the other player takes that trick")
    return game
