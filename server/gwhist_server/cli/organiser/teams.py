"""gwhist team ..."""

from typing import Annotated

from typer import Argument, Option, Typer

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.organiser.corrections import disqualify, reinstate
from gwhist_server.cli.organiser.roster import import_roster
from gwhist_server.cli.output.console import print_json, print_table, say
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.model.errors import BadInput
from gwhist_server.model.names import check_team_name
from gwhist_server.model.times import parse_time, utc
from gwhist_server.rpc.descriptions import member_names
from gwhist_server.rpc.documents import document, documents

team = Typer(help="Teams: their members, tokens and extensions.", no_args_is_help=True)

_Name = Annotated[str, Argument(metavar="NAME")]


def show_token(issued: pb.TeamToken | pb.AddStaffResponse, as_json: bool) -> None:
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
        show_token(client.AddTeams(request).teams[0], as_json)


team.command("import")(import_roster)


@team.command("list")
@on_an_arena
def list_teams(as_json: options.Json = False, *, target: Target) -> None:
    """List the teams, with their bots and members."""
    with target.connect(only_looking=True) as client:
        teams = client.ListTeams(pb.ListTeamsRequest()).teams
    if as_json:
        print_json(documents(teams))
    elif teams:
        print_table(["Team", "Since", "Bots", "Members", ""], map(_row, teams))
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
        show_token(client.RotateToken(request).team, as_json)


@team.command()
@on_an_arena
def extend(
    name: _Name,
    time: Annotated[str, Argument(metavar="TIME", help="Like '2030-02-02 23:59', or `none`.")],
    *,
    target: Target,
) -> None:
    """Give one team a deadline of its own."""
    moment = "" if time.strip().lower() == "none" else parse_time(time, "the time").isoformat()
    with target.connect(only_looking=True) as client:
        request = pb.ExtendDeadlineRequest(team=check_team_name(name), time=moment)
        deadline = client.ExtendDeadline(request).deadline
    say(
        f"The deadline of {name} is {utc(deadline)} UTC."
        if deadline
        else f"{name} has no deadline."
    )


@team.command()
@on_an_arena
def remove(
    name: _Name,
    purge: Annotated[
        bool, Option("--purge", help="Also erase its members, names, code and logs, for good.")
    ] = False,
    *,
    target: Target,
) -> None:
    """Remove a team and withdraw its bots. Their matches stay."""
    with target.connect(only_looking=True) as client:
        client.RemoveTeam(pb.RemoveTeamRequest(name=check_team_name(name), purge=purge))
    say(
        f"Erased {name}. Older backups, reports and exports still hold it."
        if purge
        else f"Removed {name}. Its members are no longer in the marks."
    )


def _row(one: pb.Team) -> list[str]:
    notes = "(disqualified)" * one.disqualified, one.extension and f"until {utc(one.extension)} UTC"
    return [
        one.name,
        one.created_at[:10],
        ", ".join(one.bots),
        member_names(one.members),
        " ".join(filter(None, notes)),
    ]


team.command()(disqualify)
team.command()(reinstate)
