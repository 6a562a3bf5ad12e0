"""gwhist new"""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gwhist_bots import BUILT_INS
from gwhist_server.cli.output.console import say
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.names import check_bot_name

STARTERS = Path(__file__).with_name("starter")


class Language(StrEnum):
    PYTHON = "python"
    C = "c"
    CPP = "cpp"
    JAVA = "java"
    RUST = "rust"
    JS = "js"


def new(
    name: Annotated[str, Argument(metavar="NAME", help="The folder to make.")],
    lang: Annotated[Language, Option(case_sensitive=False, help="Its language.")] = Language.PYTHON,
) -> None:
    """Write a starter bot."""
    folder = Path(name)
    if check_bot_name(folder.name).lower() in BUILT_INS:
        raise BadInput(f"{folder.name} is a built-in's name: choose another")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ArenaError(f"{folder} exists already, and has been left alone: choose another name")
    folder.mkdir(parents=True, exist_ok=True)
    templates = sorted((STARTERS / lang).glob("*.txt"))
    for template in templates:
        (folder / template.stem).write_bytes(template.read_bytes())
    typed = shlex.quote(str(folder))
    say(f"Wrote {' and '.join(str(folder / one.stem) for one in templates)}. Next:")
    say(f"  gwhist check {typed}\n  gwhist duel {typed} greedy")
    if lang == Language.PYTHON:
        say(f"  python {typed}/test_bot.py")
