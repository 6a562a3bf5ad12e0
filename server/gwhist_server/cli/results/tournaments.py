"""gwhist ratings, standings, watch and tournaments"""

from typing import Annotated

from typer import Argument, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_csv, print_json, print_list
from gwhist_server.cli.output.progress import watch_to_the_end
from gwhist_server.cli.output.ratings import print_board, print_bot
from gwhist_server.cli.output.standings import report
from gwhist_server.model.format import Format
from gwhist_server.model.text import tags
from gwhist_server.model.times import utc
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.descriptions import pairing_words
from gwhist_server.rpc.documents import document, documents


def ratings(
    client: Client,
    output: options.Output,
    bot: Annotated[str, Argument(metavar="BOT", help="Show its versions and opponents.")] = "",
    rules: Annotated[
        options.RuleSet, Option(case_sensitive=False, help="Each has its own ratings.")
    ] = options.RuleSet.STANDARD,
    raw: Annotated[bool, Option("--raw", help="Count hands as played, luck and all.")] = False,
) -> None:
    """Show the leaderboard, or one bot's record."""
    if name := bot.removesuffix(".py"):
        found = client.GetBot(pb.GetBotRequest(name=name, rules=rules.packed, raw=raw))
        rows = [version.rating for version in found.versions if version.HasField("rating")]
    else:
        rows = list(client.GetRatings(pb.GetRatingsRequest(rules=rules.packed, raw=raw)).ratings)
    if output.as_json:
        print_json(document(found) if name else documents(rows))
    elif output.as_csv:
        print_csv(documents(rows), list(document(pb.Rating())))
    elif name:
        print_bot(found)
    else:
        print_board(rows, tags((f"Ratings, {rules} rules", True), ("luck left in", raw)))


def tournaments(client: Client, as_json: options.Json = False) -> None:
    """List tournaments, newest first."""
    found = client.ListTournaments(pb.ListTournamentsRequest()).tournaments
    headings = ">Id", "Started (UTC)", ">Bots", ">Matches", "Format", "State", "Name"
    if_empty = "No tournaments yet: start one with `gwhist tournament`."
    print_list(found, as_json, headings, _row, if_empty)


def _row(row: pb.Tournament) -> list[str]:
    state = f"waiting for {row.waiting_for}" if row.waiting_for else document(row)["state"]
    return [
        row.id,
        utc(row.created_at),
        str(row.bots),
        f"{row.matches_done:,} of {row.matches_total:,}",
        f"{pairing_words(row)}, {Format.unpack(row.format).describe()}",
        tags((state, True), ("hidden", row.hidden)),
        row.name,
    ]


def watch(client: Client, output: options.Output, tournament: options.Latest = "") -> None:
    """Follow a tournament to its end, and show its results."""
    request = pb.GetTournamentRequest(id=tournament, without_ratings=True)
    watch_to_the_end(client, client.GetTournament(request).tournament, output)


def standings(client: Client, output: options.Output, tournament: options.Latest = "") -> None:
    """Show a tournament's results as they stand."""
    report(client, tournament, output)
