"""gwhist tournaments, watch and standings"""

from typing import Annotated

from typer import Argument

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_json, print_table, say
from gwhist_server.cli.output.progress import watch_to_the_end
from gwhist_server.cli.output.standings import report
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.model.format import Format
from gwhist_server.model.times import utc
from gwhist_server.rpc.descriptions import pairing_words
from gwhist_server.rpc.documents import document, documents

_Latest = Annotated[str, Argument(metavar="ID", help="Default: the latest tournament.")]


@on_an_arena
def tournaments(as_json: options.Json = False, *, target: Target) -> None:
    """List tournaments, newest first."""
    with target.connect(only_looking=True) as client:
        found = client.ListTournaments(pb.ListTournamentsRequest()).tournaments
    if as_json:
        print_json(documents(found))
    elif found:
        print_table(
            [">Id", "Started (UTC)", ">Bots", ">Matches", "Format", "State", "Name"],
            map(_row, found),
        )
    else:
        say("No tournaments yet: start one with `gwhist tournament`.")


def _row(one: pb.Tournament) -> list[str]:
    state = f"waiting for {one.waiting_for}" if one.waiting_for else document(one)["state"]
    return [
        one.id,
        utc(one.created_at),
        str(one.bots),
        f"{one.matches_done:,} of {one.matches_total:,}",
        f"{pairing_words(one)}, {Format.unpack(one.format).describe()}",
        state + ", hidden" * one.hidden,
        one.name,
    ]


@on_an_arena
def watch(
    tournament: _Latest = "",
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    *,
    target: Target,
) -> None:
    """Follow a tournament to its end, and show its results."""
    options.check_one_form(as_json, as_csv)
    with target.connect(only_looking=True) as client:
        request = pb.GetTournamentRequest(id=tournament, without_ratings=True)
        watch_to_the_end(client, client.GetTournament(request).tournament, as_json, as_csv)


@on_an_arena
def standings(
    tournament: _Latest = "",
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    *,
    target: Target,
) -> None:
    """Show a tournament's results as they stand."""
    options.check_one_form(as_json, as_csv)
    with target.connect(only_looking=True) as client:
        report(client, tournament, as_json=as_json, as_csv=as_csv)
