"""A person at a terminal, as one side of a match."""

import random
import sys
from collections.abc import Iterable

from gwhist import Card, Observation
from gwhist._internal.wire import unpack_match_start, unpack_view
from gwhist.sampler import sample_game
from gwhist.v1.referee_pb2 import Answer, Batch, HandEnd, MatchEnd, MatchStart, Ready
from gwhist_server.cli.output.cards import show_card, show_hand
from gwhist_server.cli.output.console import Styled, print_result, write


class Person:
    """Raises EOFError if they leave."""

    def __init__(self, start: MatchStart) -> None:
        self.ready = Ready(key_hash=start.key_hash)
        self._match = unpack_match_start(start)
        self._tricks_shown = self._won = 0
        print_result("Type a card, like QH or 10d, or its number in the list. q leaves.", "dim")

    def answer(self, batch: Batch) -> Answer:
        self._show_endings(batch.finished)
        obs = unpack_view(batch.turns[0], self._match.rules, batch.time_left)
        if not obs.tricks:
            trumps = f"{obs.trump.symbol} ({obs.trump.name.lower()})"
            print_result(f"\nHand {obs.hand_number}. Trumps are {trumps}.", "bold")
        self._show_tricks(obs)
        self._show_turn(obs)
        return Answer(batch_id=batch.id, cards=bytes([_ask(obs)]))

    def finish(self, end: MatchEnd) -> None:
        self._show_endings(end.finished)

    def _show_endings(self, finished: Iterable[HandEnd]) -> None:
        for end in finished:
            obs = unpack_view(end.view, self._match.rules, 0)
            self._show_tricks(obs)
            self._tricks_shown, self._won = 0, self._won + end.won
            tricks = "{} tricks to {}".format(*obs.tricks_won)
            print_result(f"\nYou {'win' if end.won else 'lose'} the hand, {tricks}.", "bold")
            if self._match.hands != 1:
                lost = obs.hand_number + 1 - self._won
                print_result(f"Hands: you {self._won}, {self._match.opponent} {lost}.", "bold")

    def _show_tricks(self, obs: Observation) -> None:
        for trick in obs.tricks[self._tricks_shown :]:
            taker = "You take it." if trick.i_won else f"{self._match.opponent} takes it."
            draw = f" You draw {show_card(trick.drawn)}" if trick.drawn else ""
            write(f"  {show_card(trick.lead)} {show_card(trick.reply)}  {taker}{draw}")
            self._tricks_shown += 1
            if self._tricks_shown == 13:
                print_result(
                    "\nThe stock is gone. Take seven of the next thirteen tricks to win.", "bold"
                )

    def _show_turn(self, obs: Observation) -> None:
        score = "score {}-{}".format(*obs.tricks_won)
        stake = f"playing for {show_card(obs.face_up)}" if obs.face_up else score
        write(f"\nTrick {len(obs.tricks) + 1}, trumps {obs.trump.symbol}, {stake}")
        write(f"  You hold  {show_hand(obs.hand)}")
        if obs.led:
            write(f"  {self._match.opponent} leads {show_card(obs.led)}")
        choices = (f"{show_card(c)}{Styled(f'({n})', 'dim')}" for n, c in enumerate(obs.legal, 1))
        write(f"  Choose    {' '.join(choices)}")


def _ask(obs: Observation) -> Card:
    by_number = {str(n): card for n, card in enumerate(obs.legal, 1)}
    if len(by_number) == 1:
        by_number[""] = obs.legal[0]
    while True:
        typed = input("  > ").strip()
        if not sys.stdin.isatty():
            print_result()
        if typed.lower() in ("q", "quit", "exit"):
            raise EOFError
        if typed.isdigit() and typed not in by_number:
            print_result(f"  The list goes from 1 to {len(obs.legal)}.")
            continue
        try:
            card = by_number.get(typed) or Card.parse(typed)
            if card not in obs.legal:
                sample_game(obs, random.Random()).play(card)  # Raises with the rule that it breaks.
            return card
        except ValueError as error:
            objection = str(error).replace("the player's", "your")
            print_result(f"  {objection.replace('the player holds', 'you hold')}")
