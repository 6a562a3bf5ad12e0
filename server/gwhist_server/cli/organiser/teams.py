"""gwhist team ..."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.organiser.corrections import disqualify, reinstate
from gwhist_server.cli.organiser.roster import read_roster
from gwhist_server.cli.output.console import print_json, print_rows, print_table, remark, say
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.errors import BadInput
from gwhist_server.rpc.documents import document, documents
from gwhist_server.text import check_team_name, counted

team = Typer(
    help="Add, list, remove and disqualify teams, and replace tokens.", no_args_is_help=True
)

_Name = Annotated[str, Argument(metavar="NAME")]


def _show_token(issued: pb.TeamToken, as_json: bool) -> None:
    if as_json:
        print_json(document(issued))
    else:
        say(f"Token for {issued.name}: {issued.token}")
        say("Pass it on now: only its hash is kept.", "dim")


@team.command()
@on_an_arena
def add(name: _Name, as_json: options.Json = False, *, target: Target) -> None:
    """Add a team, and print its token."""
    request = pb.AddTeamsRequest(names=[check_team_name(name)])
    with target.connect() as client:
        _show_token(client.AddTeams(request).teams[0], as_json)


@team.command("import")
@on_an_arena
def import_roster(
    file: Annotated[Path, Argument(metavar="ROSTER.csv", help="With a column 'team' or 'name'.")],
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """Add a roster's teams, and print the roster as CSV with a token column added."""
    roster = read_roster(file)
    names = list({name.casefold(): name for name in reversed(roster.teams)}.values())[::-1]
    with target.connect() as client:
        teams = client.AddTeams(pb.AddTeamsRequest(names=names, skip_existing=True)).teams
    tokens = {one.name.casefold(): one.token for one in teams}
    if as_json:
        print_json(documents(teams))
    else:
        rows = zip(roster.rows, roster.teams, strict=True)
        print_rows(
            [[*roster.headings, "token"], *([*row, tokens[name.casefold()]] for row, name in rows)]
        )
    added = sum(map(bool, tokens.values()))
    remark(f"Added {counted(added, 'team')}.")
    if added < len(tokens):
        remark(
            f"Already there: {len(tokens) - added}. Their tokens still work, but cannot be "
            "shown again: `gwhist team rotate NAME` makes a new one."
        )


@team.command("list")
@on_an_arena
def list_teams(as_json: options.Json = False, *, target: Target) -> None:
    """List the teams and their bots."""
    with target.connect(only_looking=True) as client:
        teams = client.ListTeams(pb.ListTeamsRequest()).teams
    if as_json:
        print_json(documents(teams))
    elif teams:
        print_table(
            ["Team", "Since", "Bots"],
            (
                [
                    t.name,
                    t.created_at[:10],
                    "(disqualified)" if t.disqualified else ", ".join(t.bots),
                ]
                for t in teams
            ),
        )
    else:
        say("No teams yet: add one with `gwhist team add NAME`.")


@team.command()
@on_an_arena
def rotate(
    name: Annotated[str | None, Argument(metavar="NAME")] = None,
    organiser: Annotated[
        bool, Option("--organiser", help="Make the token for organising from another machine.")
    ] = False,
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """Replace a token. The old one stops working at once."""
    if organiser == (name is not None):
        raise BadInput("give either a team's name or --organiser")
    request = pb.RotateTokenRequest(
        team=name and check_team_name(name), organiser=organiser or None
    )
    with target.connect() as client:
        _show_token(client.RotateToken(request).team, as_json)


@team.command()
@on_an_arena
def remove(name: _Name, *, target: Target) -> None:
    """Remove a team and withdraw its bots. Their matches stay."""
    with target.connect(only_looking=True) as client:
        client.RemoveTeam(pb.RemoveTeamRequest(name=check_team_name(name)))
    say(f"Removed {name}.")


team.command()(disqualify)
team.command()(reinstate)
