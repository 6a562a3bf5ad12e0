"""gwhist login and gwhist logout"""

import json
import os
import sys
from getpass import getpass
from typing import Annotated

from typer import Argument

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.folder import login_file, write_private
from gwhist_server.cli import options
from gwhist_server.cli.output.console import say
from gwhist_server.cli.target import Target, checked, open_client
from gwhist_server.errors import BadInput


def login(
    address: Annotated[str | None, Argument(metavar="HOST:PORT", help="The arena.")] = None,
    server: options.Server = None,
    token: options.Token = None,
    ca: options.Ca = None,
) -> None:
    """Remember a server and token for later commands. Asks for the token if need be."""
    access = Target(None, address or server, token, ca).remote()
    if access is None:
        raise BadInput("name the arena: gwhist login HOST:PORT")
    if not (token or os.environ.get("GWHIST_TOKEN")):
        typed = getpass("Token: ") if sys.stdin.isatty() else sys.stdin.readline()
        access = access._replace(token=typed.strip() or access.token)
        access = checked(access)
    with open_client(access) as client:
        who = client.GetIdentity(pb.GetIdentityRequest())
    login_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    access = access._replace(ca=access.ca and os.path.abspath(access.ca))
    write_private(login_file(), json.dumps(access._asdict()))
    role = "the organiser" if who.organiser else f"team {who.team}" if who.team else "a spectator"
    say(f"Logged in to {access.server} as {role}.")
    say("Commands now go there. For a local one, add --data DIR or run `gwhist logout`.", "dim")
    if who.deadline:
        say(f"The deadline is {who.deadline[:16].replace('T', ' ')} UTC.")


def logout() -> None:
    """Forget the remembered server and token."""
    login_file().unlink(missing_ok=True)
    say("Logged out. Commands now use the data folder.")
