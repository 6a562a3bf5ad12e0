"""gwhist new"""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from gwhist_bots import BUILT_INS
from gwhist_server.cli.output.console import say
from gwhist_server.errors import ArenaError, BadInput
from gwhist_server.text import check_bot_name

_STARTER = Path(__file__).with_name("starter")


def new(name: Annotated[str, Argument(metavar="NAME", help="The folder to make.")]) -> None:
    """Write a starter bot, with a test of its own."""
    folder = Path(name)
    if check_bot_name(folder.name).lower() in BUILT_INS:
        raise BadInput(f"{folder.name} is a built-in's name: choose another")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ArenaError(f"{folder} exists already, and has been left alone: choose another name")
    folder.mkdir(parents=True, exist_ok=True)
    for template in _STARTER.glob("*.txt"):
        (folder / template.stem).write_bytes(template.read_bytes())
    typed = shlex.quote(str(folder))
    say(f"Wrote {folder / 'bot.py'} and its test. Next:")
    say(f"  gwhist check {typed}\n  gwhist duel {typed} greedy\n  python {typed}/test_bot.py")
