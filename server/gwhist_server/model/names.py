"""The names of bots and teams."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PureWindowsPath

from gwhist_server.model.errors import BadInput
from gwhist_server.model.text import one_line, printable, quoted

_NAME_LENGTH = 32
_TEAM_NAME_LENGTH = 64
_NAME = re.compile(rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,{_NAME_LENGTH - 1}}}")
PARAMETERS_IN_A_NAME = re.compile(r"[A-Za-z0-9_.,=-]{1,50}")


def check_bot_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise BadInput(
            f"{quoted(name)} cannot be a bot's name: use 1 to {_NAME_LENGTH} letters, digits, "
            "'-' and '_', starting with a letter or digit"
        )
    return name


def check_guest_name(name: str) -> str:
    """A bot that is named by path may have its parameters in its name."""
    plain, _, parameters = name.partition("@")
    check_bot_name(plain if PARAMETERS_IN_A_NAME.fullmatch(parameters) else name)
    return name


def positions_named(typed: str, played: Iterable[tuple[str, str]]) -> list[int]:
    """Which of these names and versions a user means. A name in full beats one without its @."""
    typed, played = typed.lower(), [(name.lower(), label.lower()) for name, label in played]
    plain = [(name.partition("@")[0], label) for name, label in played]
    return [n for n, (name, _) in enumerate(played) if name == typed] or [
        n for n, (name, label) in enumerate(plain) if typed in (name, f"{name}@{label}")
    ]


def slug(file_stem: str) -> str:
    """The nearest valid bot name: `Zoë's bot` gives `Zoe-s-bot`."""
    plain = unicodedata.normalize("NFKD", file_stem).encode("ascii", "ignore").decode()
    words = "-".join(re.findall(r"[\w-]+", plain))
    return words.lstrip("-_")[:_NAME_LENGTH] or "bot"


def script_name(path: str) -> str:
    """The last part of the path if it is a .py file's, for showing, and otherwise nothing."""
    name = one_line(PureWindowsPath(path[-1000:]).name, 255)
    return name if name.lower().endswith(".py") else ""


def check_team_name(written: str) -> str:
    """The name with its spaces and accents in one standard form."""
    name = unicodedata.normalize("NFC", " ".join(written[:1000].split()))
    if not 0 < len(name) <= _TEAM_NAME_LENGTH or printable(name) != name:
        raise BadInput(
            f"{quoted(written)} cannot be a team's name: use 1 to {_TEAM_NAME_LENGTH} characters, "
            "none of them a control character"
        )
    return name


class SimilarNames:
    """Refuses a team's name that may be a slip for another."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {self._key(name): name for name in names}

    def add(self, name: str) -> None:
        if (other := self._names.setdefault(self._key(name), name)) != name:
            raise BadInput(
                f"the teams {quoted(other)} and {quoted(name)} may be one, spelt two ways",
                "spell them alike, or give {allow_similar} if they are two",
            )

    @staticmethod
    def _key(name: str) -> str:
        return re.sub(r"[.。\s]", "", unicodedata.normalize("NFKC", name).casefold())
