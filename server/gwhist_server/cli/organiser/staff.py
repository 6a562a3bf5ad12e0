"""gwhist staff ..."""

from typing import Annotated

from typer import Argument, Typer

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.organiser.teams import show_token
from gwhist_server.cli.output.console import print_json, print_table, say
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.rpc.documents import documents

staff = Typer(help="Tokens that read everything, and change nothing.", no_args_is_help=True)

_Name = Annotated[str, Argument(metavar="NAME")]


@staff.command()
@on_an_arena
def add(name: _Name, as_json: options.Json = False, *, target: Target) -> None:
    """Add a member of staff, and print their token."""
    with target.connect() as client:
        show_token(client.AddStaff(pb.AddStaffRequest(name=name)), as_json)


@staff.command("list")
@on_an_arena
def list_staff(as_json: options.Json = False, *, target: Target) -> None:
    """List the staff."""
    with target.connect(only_looking=True) as client:
        found = client.ListStaff(pb.ListStaffRequest()).staff
    if as_json:
        print_json(documents(found))
    elif found:
        print_table(["Name", "Since"], ([one.name, one.created_at[:10]] for one in found))
    else:
        say("No staff yet: add some with `gwhist staff add NAME`.")


@staff.command()
@on_an_arena
def remove(name: _Name, *, target: Target) -> None:
    """Revoke a staff token. It stops working at once."""
    with target.connect(only_looking=True) as client:
        client.RemoveStaff(pb.RemoveStaffRequest(name=name))
    say(f"{name} is no longer staff.")
