"""gwhist rerun"""

import pdb
import sys
from bdb import BdbQuit
from collections.abc import Callable, Iterator
from contextlib import nullcontext, redirect_stdout
from typing import Annotated, Any

from typer import Argument, Option

from gwhist import Bot, HandResult, Observation
from gwhist._bot import RNG_SEED
from gwhist._cards import BY_NUMBER
from gwhist._internal.driver import authors_traceback
from gwhist._internal.wire import FAULT_KINDS, unpack_match_start
from gwhist.v1 import arena_pb2 as pb
from gwhist.v1.referee_pb2 import MatchStart
from gwhist_server.cli import options
from gwhist_server.cli.author.local_bot import LocalBot, local_bot
from gwhist_server.cli.output.console import print_json, print_note, print_result, print_table
from gwhist_server.cli.results.matches import check_hand_number, side_named
from gwhist_server.cli.target import Target
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.format import Format, check_range
from gwhist_server.model.record import FaultKind
from gwhist_server.model.text import counted, one_line
from gwhist_server.referee.deals import rng_seed
from gwhist_server.referee.tables import Tables
from gwhist_server.rpc.documents import Document

_MAX_LISTED = 50


def rerun(
    target: Target,
    match: options.MatchId,
    bot: Annotated[str, Argument(metavar="BOT", help="A Python bot on this machine.")],
    hand: options.OnlyHand = None,
    trick: Annotated[
        int | None, Option(help="With --hand: only the turn in this trick, 1 to 26.")
    ] = None,
    place_of: Annotated[
        str | None,
        Option("--as", metavar="NAME", help="Whose turns. Default: the bot of its name."),
    ] = None,
    debug: Annotated[bool, Option("--pdb", help="Step into each turn with the debugger.")] = False,
    as_json: options.Json = False,
) -> None:
    """Feed recorded turns to a bot in this process, and show where it now plays differently."""
    if trick is not None:
        check_range("trick", trick, 1, 26)
        if hand is None:
            raise BadInput("--trick needs --hand")
    with target.connect(read_only=True) as client:
        record = client.record(match)
    check_hand_number(record, hand or 0)
    with (
        redirect_stdout(sys.stderr) if as_json else nullcontext(),
        local_bot(bot, in_process=True) as local,
    ):
        if local.make_bot is None:
            raise BadInput(f"rerun needs a Python bot, and {local.name} has a command")
        side = side_named(record, place_of) if place_of else _own_side(record, local)
        try:
            turns = list(_feed(local.make_bot, record, side, hand, trick, debug))
        except Exception as error:
            print_note(authors_traceback(error).rstrip())
            raise ArenaError(f"{local.name} raised outside of play") from None
    changes = [turn for turn in turns if turn["now"] != turn["recorded"]]
    if as_json:
        print_json({"turns": len(turns), "differences": changes})
        return
    if changes:
        print_table(
            [">Hand", ">Trick", "Face up", "Led", "Recorded", "Now"],
            (
                [str("-" if value is None else value) for value in turn.values()]
                for turn in changes[:_MAX_LISTED]
            ),
        )
    cut = f" The first {_MAX_LISTED} are shown: see --hand." if changes[_MAX_LISTED:] else ""
    print_result(f"It plays {len(changes):,} of {counted(len(turns), 'turn')} differently.{cut}")


def _own_side(record: pb.GetRecordResponse, local: LocalBot) -> int:
    """The side with its name, and failing that the one that differs only in what follows an @."""
    names = [name.lower() for name in record.match.bots]
    if local.guest_name.lower() in names:
        return names.index(local.guest_name.lower())
    plain = [name.partition("@")[0] for name in names]
    if plain.count(local.name.lower()) != 1:
        raise BadInput(f"say whose turns with --as {' or --as '.join(record.match.bots)}")
    return plain.index(local.name.lower())


class _Debugger(pdb.Pdb):
    has_quit = False

    def set_quit(self) -> None:
        self.has_quit = True
        super().set_quit()


def _choose(bot: Bot, batch: list[Observation], debug: bool) -> list[str]:
    """Calls the method that the author wrote, so that the debugger stops there."""
    plays_one = type(bot).play_many is Bot.play_many
    method: Callable[[Any], Any] = bot.play if plays_one else bot.play_many
    argument = batch[0] if plays_one else batch
    if debug:
        debugger = _Debugger()
        returned = debugger.runcall(method, argument)
        if debugger.has_quit:
            raise BdbQuit
    else:
        returned = method(argument)
    cards = [returned] if plays_one else () if returned is None else returned
    return [str(card) for card, _ in zip(cards, batch, strict=True)]


def _feed(
    make_bot: Callable[[], Bot],
    record: pb.GetRecordResponse,
    side: int,
    hand: int | None,
    trick: int | None,
    debug: bool,
) -> Iterator[Document]:
    """In the match's own batches and with its seed, so that an unchanged bot plays the same."""
    format = Format.unpack(record.format)
    RNG_SEED.set(rng_seed(record.key, side))
    bot = make_bot()
    start = MatchStart(
        key_hash=record.key_hash, format=record.format, opponent=record.match.bots[1 - side]
    )
    bot.on_match_start(unpack_match_start(start))
    tables, is_over, has_raised = Tables(format, record.key), False, False
    while not is_over and any(waiting := tables.next_round()):
        if max(table.number for asked in waiting for table in asked) >= len(record.hands):
            return
        views = [
            Observation(table.view(side), format.rules, format.bank_s)
            for table in waiting[side]
            if hand in (None, table.number) and trick in (None, len(table.game.plays) // 2 + 1)
        ]
        batches = [[obs] for obs in views] if type(bot).play_many is Bot.play_many else [views]
        for batch in filter(None, batches):
            try:
                choices = _choose(bot, batch, debug)
            except BdbQuit:
                return
            except Exception as error:
                if not has_raised:
                    print_note(authors_traceback(error).rstrip())
                has_raised = True
                choices = [one_line(f"{type(error).__name__}: {error}", 60)] * len(batch)
            yield from (_compare(obs, now, record) for obs, now in zip(batch, choices, strict=True))
        for table in (*waiting[0], *waiting[1]):
            recorded = record.hands[table.number]
            if upcoming := recorded.plays[len(table.game.plays) :]:
                tables.play(table, BY_NUMBER[upcoming[0]])
            else:
                kind = FaultKind(FAULT_KINDS.word(recorded.forfeit))
                tables.forfeit([table], 1 - recorded.winner, kind, recorded.reason)
                is_over |= kind not in (FaultKind.ILLEGAL, FaultKind.ERROR)
        for table, ended in tables.take_just_closed():
            if hand in (None, table.number) and trick is None:
                last_view = Observation(table.view(side), format.rules, format.bank_s)
                bot.on_hand_end(
                    HandResult(table.number, ended.winner == side, ended.forfeit, last_view)
                )


def _compare(obs: Observation, now: str, record: pb.GetRecordResponse) -> Document:
    hand = record.hands[obs.hand_number]
    upcoming = hand.plays[2 * len(obs.tricks) + (obs.led is not None) :]
    return {
        "hand": obs.hand_number,
        "trick": len(obs.tricks) + 1,
        "face_up": obs.face_up and str(obs.face_up),
        "led": obs.led and str(obs.led),
        "recorded": str(BY_NUMBER[upcoming[0]])
        if upcoming
        else f"({FAULT_KINDS.word(hand.forfeit)})",
        "now": now,
    }
