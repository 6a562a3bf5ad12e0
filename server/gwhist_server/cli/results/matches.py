"""gwhist matches, replay, logs and export"""

import json
from typing import Annotated

from typer import Option

from gwhist._internal.wire import FAULT_KINDS
from gwhist.v1 import arena_pb2 as pb
from gwhist.v1 import game_pb2
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_json, print_list, print_note, print_result, write
from gwhist_server.cli.output.hands import hand_lines, print_heading
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.names import positions_named
from gwhist_server.model.text import quoted, tags
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.descriptions import luck_words
from gwhist_server.rpc.documents import document, documents, record_document, score_of

_OnlyBot = Annotated[str, options.text_option("NAME", "Only this bot's.")]
_OnlyTournament = Annotated[str, options.text_option("ID", "Only this tournament's.")]


def matches(
    client: Client,
    bot: _OnlyBot = "",
    tournament: _OnlyTournament = "",
    limit: Annotated[int | None, Option(min=1, max=10**9, help="Only the newest so many.")] = None,
    as_json: options.Json = False,
) -> None:
    """List finished matches, newest first."""
    found = client.matches(bot=bot, tournament=tournament, limit=limit)
    headings = ">Match", ">Bot", "Score", "Bot", "In", ""
    hint = "No matches yet: play some with `gwhist tournament`."
    print_list(found, as_json, headings, _row, hint if client.is_private else "No matches to list.")


def _row(match: pb.Match) -> list[str]:
    notes = tags(
        *((f"{fault.bot}: {FAULT_KINDS.word(fault.kind)}", True) for fault in match.faults),
        ("free rules", match.rules == game_pb2.RULES_FREE),
        ("unrated", not match.rated),
        ("voided", match.voided),
        ("hidden", match.hidden),
    )
    place = f"tournament {match.tournament}" if match.tournament else document(match)["kind"]
    notes = "; ".join(filter(None, (notes, luck_words(match))))
    return [match.id, match.bots[0], score_of(match), match.bots[1], place, notes]


def logs(
    client: Client, match: options.MatchId, bot: _OnlyBot = "", as_json: options.Json = False
) -> None:
    """Show what bots printed in a match, and their tracebacks."""
    found = client.GetLogs(pb.GetLogsRequest(match=match, bot=bot)).logs
    if as_json:
        print_json(documents(found))
    for log in () if as_json else found:
        print_result(f"── {log.bot} ──", "bold")
        print_result(log.text.rstrip() or "(nothing)")


def export(client: Client, tournament: _OnlyTournament = "", bot: _OnlyBot = "") -> None:
    """Print every match record as JSON Lines, oldest first."""
    for match in reversed(client.matches(tournament=tournament, bot=bot)):
        try:
            record = record_document(client.record_when_allowed(match.id))
        except ArenaError as error:
            if type(error) is not ArenaError:  # That kind alone says that its deals are in play.
                raise
            print_note(f"Left out: {error.message}.")
            continue
        if not write(json.dumps(record, separators=(",", ":"))):
            break


def replay(
    client: Client,
    match: options.MatchId,
    hand: options.OnlyHand = None,
    view: Annotated[
        str | None, Option("--as", metavar="BOT", help="Only what this bot was shown.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Show a match trick by trick."""
    if as_json and (hand is not None or view):
        raise BadInput("--json prints the whole record, for `verify`: leave out --hand and --as")
    record = client.record(match)
    if as_json:
        print_json(record_document(record))
        return
    side = side_named(record, view) if view else None
    if hand is not None:
        check_hand_number(record, hand)
    print_heading(record, side)
    for number in range(len(record.hands)) if hand is None else [hand]:
        if not write("\n".join(hand_lines(record, number, side))):
            break


def check_hand_number(record: pb.GetRecordResponse, hand: int) -> None:
    if not 0 <= hand < len(record.hands):
        has = f"hands 0 to {len(record.hands) - 1}" if record.hands else "no hands"
        raise NotFound(f"there is no hand {hand}: match {record.match.id} has {has}")


def side_named(record: pb.GetRecordResponse, name: str) -> int:
    match = record.match
    sides = positions_named(name, zip(match.bots, match.versions, strict=True))
    if not sides or match.bots[sides[0]] != match.bots[sides[-1]]:
        problem = "is either bot" if sides else "did not play"
        raise NotFound(
            f"{quoted(name)} {problem} in match {match.id}: name {' or '.join(match.bots)}"
        )
    return sides[0]
