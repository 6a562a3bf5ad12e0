"""gwhist connect"""

import os
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from gwhist._internal.channel import Access
from gwhist._internal.session import Session
from gwhist._internal.stream import Responder
from gwhist.v1.referee_pb2 import Hello
from gwhist_server.cli.author.local_bot import local_bot
from gwhist_server.cli.bot_argument import path_in
from gwhist_server.cli.output.console import print_result
from gwhist_server.cli.target import Target
from gwhist_server.model.errors import BadInput
from gwhist_server.model.names import check_bot_name


def connect(
    target: Target,
    bot: Annotated[str, Argument(metavar="BOT", help="A .py file, folder or zip.")],
    name: Annotated[str | None, Option(help="Default: from bot.toml, or the file's name.")] = None,
    version: Annotated[
        str | None,
        Option(metavar="LABEL", help="Ratings belong to it. Default: a hash of the files."),
    ] = None,
) -> None:
    """Enter a bot that runs on this machine, and play match after match."""
    if path_in(bot) is None:
        raise BadInput(f"there is no file or folder {bot}: connect takes a bot of your own")
    # Absolute, because the bot is run from its own folder.
    remote, local = target.remote(), replace(target, data=target.folder.path.absolute())
    if remote and remote.ca:
        remote = remote._replace(ca=os.path.abspath(remote.ca))
    access = remote or local.running()
    if access is None:
        raise BadInput(
            "connect needs an arena that is running: give --server, or run `gwhist login`"
        )

    def find_arena() -> Access:
        # A local `serve` that has restarted has a new port and token.
        return remote or local.running() or access

    with local_bot(bot) as local_copy:
        label = f"r-{local_copy.digest[:10]}" if version is None else version
        hello = Hello(name=local_copy.name if name is None else check_bot_name(name), version=label)
        Session(find_arena, hello, Responder(local_copy.start_match), print_result).run()
    print_result("Left the arena.")
