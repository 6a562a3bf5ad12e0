"""Bots against each other in this process, for unit tests and training. There is no clock."""

import random
from collections.abc import Callable, Sequence
from copy import deepcopy
from importlib import import_module
from typing import NamedTuple

from gwhist._bot import Bot, HandResult, MatchInfo, MatchResult
from gwhist._cards import DECK
from gwhist._game import PLAYS_IN_A_HAND, Game
from gwhist._internal.loader import find_bot_class
from gwhist._pairs import Pairs

__all__ = ["LocalDuel", "LocalMatch", "deal", "duel", "play_match"]

_TABLES = 100
_Player = Bot | str | Callable[[], Bot]


class LocalMatch(NamedTuple):
    hands_won: tuple[int, int]
    games: tuple[Game, ...]
    """Finished. The first bot dealt, and so had seat 1, in the even-numbered ones."""

    @property
    def win_rate(self) -> float:
        """The first bot's."""
        return self.hands_won[0] / len(self.games)


class LocalDuel(NamedTuple):
    """From the first bot's side."""

    hands_won: tuple[int, int]
    win_rate: float
    interval: tuple[float, float]
    """95%."""
    verdict: str
    """`"better"`, `"worse"` or `"undecided"`."""
    trick_margin: float


def deal(rng: random.Random, rules: str = "standard") -> Game:
    """A new hand from a shuffled deck."""
    deck = rng.sample(DECK, len(DECK))
    return Game(deck[:13], deck[13:26], deck[26:], rules)


def play_match(
    first: Bot, second: Bot, hands: int = 100, *, rules: str = "standard", seed: int | None = None
) -> LocalMatch:
    """Play as the referee would, interleaved and with hooks, but let mistakes raise.

    A seed fixes the deals and both bots' `rng`.
    """
    if not (isinstance(first, Bot) and isinstance(second, Bot)):
        raise TypeError("play_match takes instances of Bot: write MyBot(), not MyBot")
    if hands < 1:
        raise ValueError(f"hands must be at least 1, not {hands}")
    bots, rng, wins = (first, second), random.Random(seed), [0, 0]
    names = [type(bot).__name__ for bot in bots]
    games = [deal(rng, rules) for _ in range(hands)]
    for side, bot in enumerate(bots):
        if seed is not None:
            bot.rng = random.Random(rng.getrandbits(64))
        bot.on_match_start(MatchInfo(names[1 - side], rules, hands, None, _TABLES, 50, 10, ""))
    for start in range(0, hands, _TABLES):
        numbers = range(start, min(hands, start + _TABLES))
        for _ in range(PLAYS_IN_A_HAND):
            _play_round(bots, games, numbers)
        for number in numbers:
            for side, bot in enumerate(bots):
                seat = _seat(side, number)
                won = games[number].winner == seat
                wins[side] += won
                last_view = games[number].observe(seat, hand_number=number)
                bot.on_hand_end(HandResult(number, won, None, last_view))
    for side, bot in enumerate(bots):
        won_count, lost_count = wins[side], wins[1 - side]
        verdict = "won" if won_count > lost_count else "lost" if won_count < lost_count else "drawn"
        bot.on_match_end(MatchResult(names[1 - side], verdict, won_count, lost_count, "", ()))
    return LocalMatch((wins[0], wins[1]), tuple(games))


def duel(
    first: _Player,
    second: _Player,
    hands: int = 400,
    *,
    rules: str = "standard",
    seed: int | None = None,
) -> LocalDuel:
    """Play each deal from both sides, as `gwhist duel` does. `hands` counts both.

    A bot is a built-in's name, a class or a function that makes one, or an instance. Each leg has
    a fresh one, or a deep copy of the instance.
    """
    if hands < 2 or hands % 2:
        raise ValueError(f"hands must be even, because each deal is played twice, not {hands}")
    seed = random.SystemRandom().getrandbits(64) if seed is None else seed
    there = play_match(_fresh(first), _fresh(second), hands // 2, rules=rules, seed=seed).games
    back = play_match(_fresh(second), _fresh(first), hands // 2, rules=rules, seed=seed).games
    tricks = [
        [game.tricks_won[_seat(side, number)] for side, game in enumerate(legs)]
        for number, legs in enumerate(zip(there, back, strict=True))
    ]
    pairs = Pairs.of([sum(taken >= 7 for taken in legs) for legs in tricks])
    won, margin = 2 * pairs.won + pairs.split, 2 * sum(map(sum, tricks)) / hands - 13
    return LocalDuel((won, hands - won), pairs.win_rate, pairs.interval, pairs.verdict, margin)


def _fresh(player: _Player) -> Bot:
    if isinstance(player, str):
        built_ins = import_module("gwhist_bots").BUILT_INS
        if player.lower() not in built_ins:
            raise ValueError(f"{player!r} is not a built-in: use {', '.join(built_ins)}")
        return find_bot_class(import_module(built_ins[player.lower()]), player)()
    try:
        return deepcopy(player) if isinstance(player, Bot) else player()
    except TypeError as error:
        error.add_note("Each leg needs a fresh bot: give its class, or a function that makes one.")
        raise


def _seat(side: int, hand_number: int) -> int:
    return (1 + side + hand_number) % 2


def _play_round(bots: Sequence[Bot], games: list[Game], numbers: range) -> None:
    waiting = [[n for n in numbers if games[n].turn == _seat(side, n)] for side in (0, 1)]
    for bot, asked in zip(bots, waiting, strict=True):
        if asked:
            cards = bot.play_many([games[n].observe(games[n].turn, hand_number=n) for n in asked])
            for number, card in zip(asked, cards, strict=True):
                games[number].play(card)
