"""gwhist play"""

import sys
from itertools import count
from typing import Annotated

from typer import Argument, Option

from gwhist import Card, Game, IllegalPlay, Observation
from gwhist._cards import BY_NUMBER
from gwhist._game import view_of
from gwhist._internal.stream import MatchPlayer
from gwhist._internal.wire import pack_view
from gwhist.v1.referee_pb2 import Batch, Failure, HandEnd, MatchEnd, MatchStart
from gwhist_server.cli import options
from gwhist_server.cli.author.local_bot import local_bot
from gwhist_server.cli.output.console import console, remark, say
from gwhist_server.errors import ArenaError
from gwhist_server.model.format import Format
from gwhist_server.model.record import hash_of, seat_of
from gwhist_server.referee.deals import deal, draw_key, rng_seed

_BOT, _PERSON = 0, 1
_NO_HURRY_S = 3600


def play(
    bot: Annotated[
        str, Argument(metavar="BOT", help="A built-in, or a bot of your own.")
    ] = "greedy",
    hands: Annotated[int, Option(help="How many to play.")] = 1,
    rules: options.Rules = None,
    seed: options.Seed = None,
) -> None:
    """Play against a bot yourself, with no clock."""
    format = Format(rules.value if rules else "standard", hands, tables=1, bank_s=_NO_HURRY_S)
    key, wins = draw_key(seed), [0, 0]
    start = MatchStart(
        key_hash=hash_of(key), format=format.pack(), opponent="you", rng_seed=rng_seed(key, _BOT)
    )
    with local_bot(bot) as local:
        opponent = _Opponent(local.name, local.start_match(start))
        try:
            opponent.check(opponent.player.ready.failure)
            say("Type a card, like QH or 10d, or its number in the list. q leaves.", "dim")
            for number in range(hands):
                game = Game(*deal(key, number), format.rules)
                wins[_play_hand(game, number, opponent)] += 1
                if hands > 1:
                    say(f"Hands: you {wins[_PERSON]}, {local.name} {wins[_BOT]}.", "bold")
        except EOFError:
            say("\nYou left the table.")
        finally:
            verdict = "WON" if wins[0] > wins[1] else "LOST" if wins[0] < wins[1] else "DRAWN"
            opponent.player.finish(
                MatchEnd(
                    verdict=f"VERDICT_{verdict}",
                    hands_won=wins[0],
                    hands_lost=wins[1],
                    key=key,
                    finished=opponent.finished,
                )
            )


class _Opponent:
    def __init__(self, name: str, player: MatchPlayer) -> None:
        self.name, self.player = name, player
        self.finished: list[HandEnd] = []
        self._ids = count(1)

    def check(self, *failures: Failure) -> None:
        for failure in failures:
            if failure.summary:
                remark(failure.trace.rstrip())
                raise ArenaError(f"{self.name} failed: {failure.summary}")

    def play(self, game: Game, number: int) -> None:
        batch = Batch(id=next(self._ids), time_left=_NO_HURRY_S, finished=self.finished)
        self.finished.clear()
        pack_view(view_of(game, game.turn, number), batch.turns.add())
        answer = self.player.answer(batch)
        self.check(answer.batch_failure, *answer.failures.values())
        try:
            game.play(BY_NUMBER[answer.cards[0]])
        except (IllegalPlay, LookupError) as error:
            raise ArenaError(f"{self.name} made an illegal play: {error}") from None


def _play_hand(game: Game, number: int, opponent: _Opponent) -> int:
    """Returns the side that won."""
    seat = seat_of(_PERSON, number)
    say(f"\nHand {number}. Trumps are {game.trump.symbol} ({game.trump.name.lower()}).", "bold")
    while not game.is_over:
        if game.turn == seat:
            _show_turn(game.observe(seat), opponent.name)
            _ask(game)
        else:
            opponent.play(game, number)
        if len(game.plays) % 2 == 0:
            _show_trick(game.observe(seat), opponent.name)
    mine, theirs = game.observe(seat).tricks_won
    say(f"\nYou {'win' if mine > theirs else 'lose'} the hand, {mine} tricks to {theirs}.", "bold")
    opponent.finished.append(HandEnd(won=theirs > mine))
    pack_view(view_of(game, 1 - seat, number), opponent.finished[-1].view)
    return _PERSON if mine > theirs else _BOT


def _show_turn(obs: Observation, name: str) -> None:
    from gwhist_server.cli.output.cards import show_card, show_hand  # rich is slow to import.

    stake = (
        ["playing for", show_card(obs.face_up)]
        if obs.face_up
        else ["score {}-{}".format(*obs.tricks_won)]
    )
    out = console()
    out.print(f"\nTrick {len(obs.tricks) + 1}, trumps {obs.trump.symbol},", *stake)
    out.print("  You hold ", show_hand(obs.hand))
    if obs.led:
        out.print(f"  {name} leads", show_card(obs.led))
    out.print(
        "  Choose   ",
        *(show_card(card).append(f"({n})", "dim") for n, card in enumerate(obs.legal, 1)),
    )


def _show_trick(obs: Observation, name: str) -> None:
    from gwhist_server.cli.output.cards import show_card

    trick = obs.tricks[-1]
    draw = ["You draw", show_card(trick.drawn)] if trick.drawn else []
    taker = "You take it." if trick.i_won else f"{name} takes it."
    console().print(" ", show_card(trick.lead), show_card(trick.reply), f" {taker}", *draw)
    if len(obs.tricks) == 13:
        say("\nThe stock is gone. Take seven of the next thirteen tricks to win.", "bold")


def _ask(game: Game) -> None:
    while True:
        typed = input("  > ").strip()
        if not sys.stdin.isatty():
            say()
        if typed.lower() in ("q", "quit", "exit"):
            raise EOFError
        by_number = {str(n): card for n, card in enumerate(game.legal, 1)}
        if len(by_number) == 1:
            by_number[""] = game.legal[0]
        if typed.isdigit() and typed not in by_number:
            say(f"  The list goes from 1 to {len(game.legal)}.")
            continue
        try:
            game.play(by_number.get(typed) or Card.parse(typed))
            return
        except ValueError as error:
            say(
                f"  {error}".replace("the player's", "your").replace("the player holds", "you hold")
            )
