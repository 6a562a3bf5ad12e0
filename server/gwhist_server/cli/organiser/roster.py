"""gwhist team import"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_json, print_rows, print_table, remark
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.course.roster import NO_COLUMN, read_roster
from gwhist_server.course.sheets import MAX_MB
from gwhist_server.model.limits import MB
from gwhist_server.rpc.descriptions import import_summary, member_names
from gwhist_server.rpc.documents import documents


def roster_bytes(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(MAX_MB * MB + 1)


@on_an_arena
def import_roster(
    file: Annotated[Path, Argument(metavar="ROSTER", help="CSV, tab-separated text or .xlsx.")],
    column: Annotated[
        str,
        Option(metavar="NAME", help=f"That of the teams, or `{NO_COLUMN}`.", show_default=False),
    ] = "",
    group_prefix: Annotated[
        str,
        Option(
            metavar="TEXT", help="Of a student's groups, the team begins so.", show_default=False
        ),
    ] = "",
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """Add a roster's teams and members, and print it as CSV with a token column added."""
    roster = read_roster(roster_bytes(file), str(file), column)
    chosen = roster.team_column(column)
    teams = roster.teams(chosen, group_prefix)
    requests = roster.requests(teams, individual=chosen is None, dry_run=dry_run)
    with target.connect(only_looking=dry_run) as client:
        done = client.ImportRoster(requests)
    if as_json:
        print_json(documents(done.teams))
    elif dry_run:
        rows = ([one.name, "new" * one.is_new, member_names(one.members)] for one in done.teams)
        print_table(["Team", "", "Members"], rows)
    else:
        print_rows(roster.with_tokens(teams, done))
    for line in import_summary(roster, chosen, teams, done, dry_run=dry_run):
        remark(line)
