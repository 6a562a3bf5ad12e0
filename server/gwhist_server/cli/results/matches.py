"""gwhist matches and gwhist logs"""

from typing import Annotated

from typer import Option

from gwhist._internal.wire import FAULT_KINDS
from gwhist.v1 import arena_pb2 as pb
from gwhist.v1 import game_pb2
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_json, print_table, say
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.rpc.descriptions import luck_words
from gwhist_server.rpc.documents import document, documents, score_of


@on_an_arena
def matches(
    bot: Annotated[str, Option(metavar="NAME", help="Only this bot's.", show_default=False)] = "",
    tournament: Annotated[
        str, Option(metavar="ID", help="Only this tournament's.", show_default=False)
    ] = "",
    limit: Annotated[int | None, Option(min=1, max=10**9, help="Only the newest so many.")] = None,
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """List finished matches, newest first."""
    with target.connect(only_looking=True) as client:
        found = client.matches(bot=bot, tournament=tournament, limit=limit)
    if as_json:
        print_json(documents(found))
    elif not found:
        say("No matches yet: play some with `gwhist tournament`.")
    else:
        print_table([">Match", ">Bot", "Score", "Bot", "In", ""], map(_row, found))


def _row(match: pb.Match) -> list[str]:
    notes = [f"{fault.bot}: {FAULT_KINDS.word(fault.kind)}" for fault in match.faults]
    notes += ["free rules"] * (match.rules == game_pb2.RULES_FREE) + ["unrated"] * (not match.rated)
    notes += ["voided"] * match.voided + ["hidden"] * match.hidden
    return [
        match.id,
        match.bots[0],
        score_of(match),
        match.bots[1],
        f"tournament {match.tournament}" if match.tournament else document(match)["kind"],
        "; ".join(filter(None, (", ".join(notes), luck_words(match)))),
    ]


@on_an_arena
def logs(
    match: options.MatchId,
    bot: Annotated[str, Option(metavar="NAME", help="Only this bot's.", show_default=False)] = "",
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """Show what bots printed in a match, and their tracebacks."""
    with target.connect(only_looking=True) as client:
        found = client.GetLogs(pb.GetLogsRequest(match=match, bot=bot)).logs
    if as_json:
        print_json(documents(found))
        return
    for log in found:
        say(f"── {log.bot} ──", "bold")
        say(log.text.rstrip() or "(nothing)")
