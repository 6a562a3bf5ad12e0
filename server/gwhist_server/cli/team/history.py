"""gwhist history"""

from typing import Annotated

from typer import Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_csv, print_json, print_table, say
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.rpc.descriptions import outcome_words
from gwhist_server.rpc.documents import documents


@on_an_arena
def history(
    team: Annotated[str, Option(metavar="NAME", help="Only this team's.", show_default=False)] = "",
    as_json: options.Json = False,
    as_csv: options.Csv = False,
    *,
    target: Target,
) -> None:
    """List every submission, rollback and withdrawal, late and refused ones too."""
    options.check_one_form(as_json, as_csv)
    with target.connect(only_looking=True) as client:
        found = client.history(team)
    if as_json:
        print_json(documents(found))
    elif as_csv:
        print_csv([field.name for field in pb.HistoryEntry.DESCRIPTOR.fields], documents(found))
    elif found:
        rows = (
            [
                one.at[:19].replace("T", " "),
                one.team,
                one.action,
                one.bot,
                one.version,
                outcome_words(one),
            ]
            for one in found
        )
        print_table(["Began (UTC)", "Team", "What", "Bot", "Version", "Outcome"], rows)
    else:
        say("Nothing has been submitted yet.")
