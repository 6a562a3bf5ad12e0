"""gwhist new"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gwhist_bots import BUILT_INS
from gwhist_server.cli.output.console import print_result, shell_word
from gwhist_server.course.copies import STARTERS
from gwhist_server.model.errors import ArenaError
from gwhist_server.model.names import check_bot_name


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
    check_bot_name(folder.name)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ArenaError(f"{folder} exists already, and has been left alone: choose another name")
    folder.mkdir(parents=True, exist_ok=True)
    templates = sorted((STARTERS / lang).glob("*.txt"))
    for template in templates:
        (folder / template.stem).write_bytes(template.read_bytes())
    typed = shell_word(f"./{name}" if name.lower() in BUILT_INS else str(folder))
    print_result(f"Wrote {' and '.join(str(folder / file.stem) for file in templates)}. Next:")
    print_result(f"  gwhist check {typed}\n  gwhist duel {typed} greedy")
    if lang == Language.PYTHON:
        print_result(f"  python {shell_word(str(folder / 'test_bot.py'))}")
