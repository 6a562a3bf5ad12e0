"""gwhist login, join and logout"""

import json
import os
import sys
from getpass import getpass
from typing import Annotated

from typer import Argument, Option

from gwhist._internal.channel import Access
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.folder import login_file
from gwhist_server.cli.output.console import print_result
from gwhist_server.cli.target import (
    Ca,
    Server,
    Target,
    Token,
    checked,
    open_client,
    warn_of_another_release,
)
from gwhist_server.files.saving import write_private
from gwhist_server.model.errors import BadInput
from gwhist_server.model.member import member_names
from gwhist_server.model.text import tags
from gwhist_server.model.times import utc


def login(
    address: Annotated[str | None, Argument(metavar="HOST:PORT", help="The arena.")] = None,
    server: Server = None,
    token: Token = None,
    ca: Ca = None,
) -> None:
    """Remember a server and token for later commands. Asks for the token if need be."""
    access = Target(server=address or server, token=token, ca=ca).remote()
    if access is None:
        raise BadInput("name the arena: gwhist login HOST:PORT")
    if not (token or os.environ.get("GWHIST_TOKEN")):
        typed = getpass("Token: ") if sys.stdin.isatty() else sys.stdin.readline()
        access = access._replace(token=typed.strip() or access.token)
        access = checked(access)
    with open_client(access) as client:
        who = client.GetIdentity(pb.GetIdentityRequest())
    _remember(access, who)


def join(
    address: Annotated[str, Argument(metavar="HOST:PORT", help="The arena.")],
    team: Annotated[str, Option(metavar="NAME", help="What to call your new team.")],
    code: Annotated[str, Option(help="The join code, from the organiser.")],
    ca: Ca = None,
) -> None:
    """Make a team with a club's join code, and log in as it."""
    access = checked(Access(address, "", str(ca or os.environ.get("GWHIST_CA", ""))))
    with open_client(access) as client:
        made = client.JoinArena(pb.JoinArenaRequest(code=code, team=team)).team
    print_result(f"Token for {made.name}: {made.token}")
    print_result("Keep it, and share it with your team: it is shown only now.", "dim")
    with open_client(access := access._replace(token=made.token)) as client:
        _remember(access, client.GetIdentity(pb.GetIdentityRequest()))


def _remember(access: Access, who: pb.GetIdentityResponse) -> None:
    login_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    access = access._replace(ca=access.ca and os.path.abspath(access.ca))
    write_private(login_file(), json.dumps(access._asdict()))
    warn_of_another_release(access, who)
    role = tags(
        ("the organiser", who.organiser),
        (who.student, who.student),
        (f"team {who.team}", who.team),
        ("staff", who.staff),
    )
    print_result(f"Logged in to {access.server} as {role or 'a spectator'}.")
    print_result(
        "Commands now go there. For a local one, add --data DIR or run `gwhist logout`.", "dim"
    )
    if who.members:
        print_result(f"Its members: {member_names(who.members)}.")
    if who.deadline:
        print_result(f"The deadline is {utc(who.deadline)} UTC.")


def logout() -> None:
    """Forget the remembered server and token."""
    login_file().unlink(missing_ok=True)
    print_result("Logged out. Commands now use the data folder.")
