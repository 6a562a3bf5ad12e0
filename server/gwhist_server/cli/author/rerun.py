"""gwhist rerun"""

import os
import pdb
import sys
from bdb import BdbQuit
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stderr, redirect_stdout
from typing import Annotated, Any

from typer import Argument, Option

from gwhist import Bot, HandResult, Observation
from gwhist._cards import BY_NUMBER
from gwhist._internal.driver import authors_traceback, make_seeded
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
from gwhist_server.model.record import ONE_HAND_FAULTS, FaultKind
from gwhist_server.model.text import counted, one_line
from gwhist_server.referee.deals import rng_seed
from gwhist_server.referee.tables import Table, Tables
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
        except KeyboardInterrupt as stop:
            print_note(authors_traceback(stop).rstrip())
            raise
        except Exception as error:
            print_note(authors_traceback(error).rstrip())
            raise ArenaError(f"{local.name} failed to start") from None
    changes = [turn for turn in turns if turn["now"] != turn["recorded"]]
    positions = [] if hand is None else [turn["position"] for turn in turns]
    if as_json:
        print_json({"turns": len(turns), "differences": changes, "positions": positions})
        return
    for turn in () if hand is None else turns if trick else changes:
        print_result(f"Trick {turn['trick']}: {turn['position']}")
    if changes:
        print_table(
            [">Hand", ">Trick", "Face up", "Led", "Recorded", "Now"],
            (
                [str("-" if value is None else value) for value in [*turn.values()][:-1]]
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
    try:
        if debug:
            returned = (debugger := _Debugger()).runcall(method, argument)
            if debugger.has_quit:
                raise BdbQuit
        else:
            returned = method(argument)
    except KeyboardInterrupt as stop:
        turn = f"hand {batch[0].hand_number}, trick {len(batch[0].tricks) + 1}"
        stop.add_note(f"Stopped in {turn}. Position: {batch[0].to_text()}")
        raise
    cards = [returned] if plays_one else () if returned is None else returned
    return [str(card) for card, _ in zip(cards, batch, strict=True)]


@contextmanager
def _silenced(is_silent: bool) -> Iterator[None]:
    """Nor does a `breakpoint()` stop there."""
    with ExitStack() as stack:
        if is_silent:
            nowhere = stack.enter_context(open(os.devnull, "w", encoding="utf-8"))
            stack.enter_context(redirect_stdout(nowhere))
            stack.enter_context(redirect_stderr(nowhere))
            stack.callback(setattr, sys, "breakpointhook", sys.breakpointhook)
            sys.breakpointhook = lambda *_, **__: None
        yield


def _call_hook(hook: Callable[[Any], None], event: object) -> None:
    """As in a match, an exception in it costs nothing."""
    try:
        hook(event)
    except Exception as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next  # Not ours.
        print(authors_traceback(error), end="", file=sys.stderr)


def _feed(
    make_bot: Callable[[], Bot],
    record: pb.GetRecordResponse,
    side: int,
    hand: int | None,
    trick: int | None,
    debug: bool,
) -> Iterator[Document]:
    """Every turn up to the last that is chosen, in the match's own order and with its seed.

    So an unchanged bot plays the same, whatever state it keeps. Only the chosen turns are shown.
    """
    bot, has_raised = make_seeded(make_bot, rng_seed(record.key, side)), False
    opponent = record.opponent_label or record.match.bots[1 - side]
    start = MatchStart(key_hash=record.key_hash, format=record.format, opponent=opponent)
    _call_hook(bot.on_match_start, unpack_match_start(start))
    for event in _events(record, side, one_by_one=type(bot).play_many is Bot.play_many):
        if isinstance(event, HandResult):
            with _silenced(hand not in (None, event.hand_number) or trick is not None):
                _call_hook(bot.on_hand_end, event)
            if event.hand_number == hand:
                return
            continue
        chosen = [
            o for o in event if hand in (None, o.hand_number) and trick in (None, len(o.tricks) + 1)
        ]
        try:
            with _silenced(not chosen):
                choices = _choose(bot, event, debug and bool(chosen))
        except BdbQuit:
            return
        except Exception as error:
            if chosen and not has_raised:
                print_note(authors_traceback(error).rstrip())
                has_raised = True
            choices = [one_line(f"{type(error).__name__}: {error}", 60)] * len(event)
        turns = zip(event, choices, strict=True)
        yield from (
            _compare(obs, now, record) for obs, now in turns if hand is None or obs in chosen
        )
        if chosen and trick:
            return


def _events(
    record: pb.GetRecordResponse, side: int, *, one_by_one: bool
) -> Iterator[list[Observation] | HandResult]:
    """What that side was told: each batch of turns, and each hand's end."""
    format = Format.unpack(record.format)
    tables, is_over = Tables(format, record.key), False

    def seen(table: Table) -> Observation:
        return Observation(table.view(side), format.rules, format.bank_s)

    while not is_over and any(waiting := tables.next_round()):
        if max(table.number for asked in waiting for table in asked) >= len(record.hands):
            return
        views = [*map(seen, waiting[side])]
        yield from ([obs] for obs in views) if one_by_one else filter(None, [views])
        for table in (*waiting[0], *waiting[1]):
            recorded = record.hands[table.number]
            if upcoming := recorded.plays[len(table.game.plays) :]:
                tables.play(table, BY_NUMBER[upcoming[0]])
            else:
                kind = FaultKind(FAULT_KINDS.word(recorded.forfeit))
                tables.forfeit([table], 1 - recorded.winner, kind, recorded.reason)
                is_over |= kind not in ONE_HAND_FAULTS
        for table, ended in tables.take_just_closed():
            yield HandResult(table.number, ended.winner == side, ended.forfeit, seen(table))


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
        "position": obs.to_text(),
    }
