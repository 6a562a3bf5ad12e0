"""gwhist play"""

import asyncio
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Annotated

from typer import Argument, Option

from gwhist import DECK
from gwhist._internal.stream import Responder
from gwhist.v1.referee_pb2 import MatchEnd, PlayRequest, PlayResponse
from gwhist_server.cli import options
from gwhist_server.cli.author.local_bot import local_bot
from gwhist_server.cli.author.person import Person
from gwhist_server.cli.output.console import print_note, print_result
from gwhist_server.model.errors import ArenaError
from gwhist_server.model.format import Format
from gwhist_server.referee.deals import draw_key
from gwhist_server.referee.link import Link
from gwhist_server.referee.match import play_match
from gwhist_server.referee.player import Entry

_BANK_S = 3600
_CARDS = {int(card): card for card in DECK}


def play(
    bot: Annotated[
        str, Argument(metavar="BOT", help="A built-in, or a bot of your own.")
    ] = "greedy",
    hands: Annotated[int, Option(help="How many to play.")] = 1,
    rules: options.Rules = None,
    seed: options.Seed = None,
) -> None:
    """Play against a bot yourself, with no clock."""
    format = Format(rules.value if rules else "standard", hands, tables=1, bank_s=_BANK_S)
    with local_bot(bot) as local, closing(_Table(local.name, format, draw_key(seed))) as table:
        players = Responder(local.start_match), Responder(Person)
        try:
            for side, message in table.messages():
                if request := players[side].respond(message):
                    if side == 0:
                        _check_bot(local.name, message, request)
                    table.links[side].receive(request)
        except EOFError:
            print_result("\nYou left the table.")
        finally:
            players[0].finish(MatchEnd(verdict="VERDICT_NO_RESULT"))


class _Table:
    """The referee. Its loop runs only between messages, so no player's thinking is timed."""

    def __init__(self, bot: str, format: Format, key: bytes) -> None:
        self._runner = asyncio.Runner()
        self._inbox: asyncio.Queue[tuple[int, PlayResponse]] = asyncio.Queue()
        self.links = Link(bot), Link("you")
        for side, link in enumerate(self.links):
            link.connect(partial(self._deliver, side))
        entries = Entry(bot, self.links[0]), Entry("you", self.links[1])
        self._match = self._runner.get_loop().create_task(play_match(entries, format, key))

    def _deliver(self, side: int, message: PlayResponse) -> None:
        self._inbox.put_nowait((side, message))

    def messages(self) -> Iterator[tuple[int, PlayResponse]]:
        """Each with the side that it is for, until both have had MatchEnd."""
        ended = 0
        while ended < 2:
            side, message = self._runner.run(self._inbox.get())
            ended += message.HasField("match_end")
            yield side, message

    def close(self) -> None:
        self._runner.close()


def _check_bot(name: str, asked: PlayResponse, request: PlayRequest) -> None:
    """A fault stops the game, so that its author sees it at once."""
    answer = request.answer
    for failure in (request.ready.failure, answer.batch_failure, *answer.failures.values()):
        if failure.summary:
            print_note(failure.trace.rstrip())
            raise ArenaError(f"{name} failed: {failure.summary}")
    for turn in asked.batch.turns:
        if len(answer.cards) != 1 or answer.cards not in turn.legal:
            played = " ".join(str(_CARDS.get(number, number)) for number in answer.cards)
            raise ArenaError(f"{name} made an illegal play: {played or 'no card'}")
