"""Names, and making users' text safe to show."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import PureWindowsPath
from urllib.parse import parse_qs, urlsplit

from gwhist_server.errors import BadInput

_NAME_LENGTH = 32
_TEAM_NAME_LENGTH = 64
_NAME = re.compile(rf"[A-Za-z0-9][A-Za-z0-9_-]{{0,{_NAME_LENGTH - 1}}}")
PARAMETERS_IN_A_NAME = re.compile(r"[A-Za-z0-9_.,=-]{1,50}")
# Control characters other than tab and newline, direction overrides, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

_FORMULA_STARTS = "=", "+", "-", "@", "\t", "\r"
_PLAIN_NUMBER = re.compile(r"-(\d+([.,]\d+)?)?")  # Moodle writes a lone dash for no grade.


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


def names_of(name: str, label: str) -> set[str]:
    """In lower case, what a user may call a bot that played under that name."""
    plain = name.partition("@")[0]
    return {one.lower() for one in (name, plain, f"{plain}@{label}")}


def slug(file_stem: str) -> str:
    """The nearest valid bot name: `Zoë's bot` gives `Zoe-s-bot`."""
    plain = unicodedata.normalize("NFKD", file_stem).encode("ascii", "ignore").decode()
    words = "-".join(re.findall(r"[\w-]+", plain))
    return words.lstrip("-_")[:_NAME_LENGTH] or "bot"


def script_name(path: str) -> str:
    """The last part of the path if it is a .py file's, for showing, and otherwise nothing."""
    name = one_line(PureWindowsPath(path[-1000:]).name, 255)
    return name if name.lower().endswith(".py") else ""


def printable(text: str) -> str:
    """The text with whatever could steer a terminal spelled out as an escape."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 300) -> str:
    line = printable(" ".join(text[: 4 * limit].split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def quoted(text: str) -> str:
    """For quoting a value in an error message, however long or odd it is."""
    return repr(text if len(text) <= 80 else text[:79] + "…")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], limit: int = 20) -> str:
    more = f" and {len(items) - limit:,} more" * (len(items) > limit)
    return ("; " if any("," in one for one in items[:limit]) else ", ").join(items[:limit]) + more


def check_team_name(written: str) -> str:
    """The name with its spaces and accents in one standard form."""
    name = unicodedata.normalize("NFC", " ".join(written[:1000].split()))
    if not 0 < len(name) <= _TEAM_NAME_LENGTH or printable(name) != name:
        raise BadInput(
            f"{quoted(written)} cannot be a team's name: use 1 to {_TEAM_NAME_LENGTH} characters, "
            "none of them a control character"
        )
    return name


def check_line(written: str, what: str, limit: int) -> str:
    """A short text that a person typed, with its spaces in one standard form."""
    line = unicodedata.normalize("NFC", " ".join(written[: 10 * limit].split()))
    if len(line) > limit or printable(line) != line:
        raise BadInput(f"{what} can have at most {limit:,} characters, and no control character")
    return line


def parse_time(written: str, what: str) -> datetime:
    """Without an offset, it is in this machine's time zone."""
    text = written.strip()
    with suppress(ValueError, OverflowError):
        if ":" in text:
            return datetime.fromisoformat(text.upper()).astimezone()
    raise BadInput(
        f"{what} {quoted(text)} must have a date and a time, like 2030-01-31 23:59, "
        "with an offset such as +01:00 unless it is in this machine's time zone"
    )


def utc(stored: str) -> str:
    """A stored time, to the minute."""
    return stored[:16].replace("T", " ")


def database_label(url: str) -> str:
    """Which database a URL names, with no password, whether before the host or in the query."""
    parts = urlsplit(url.strip())
    sockets = parse_qs(parts.query).get("host", [])
    return f"postgresql://{parts.netloc.rpartition('@')[2] or ''.join(sockets)}{parts.path}"


def csv_text(rows: Iterable[Sequence[object]], separator: str = ",", newline: str = "\n") -> str:
    """With no cell that a spreadsheet would run as a formula."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=newline)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        is_formula = value.startswith(_FORMULA_STARTS) and not _PLAIN_NUMBER.fullmatch(value)
        return printable(f"'{value}" if is_formula else value)
    return str(value).lower() if isinstance(value, bool) else value


def percent(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def duration(seconds: float) -> str:
    minutes, hours = round(seconds / 60), seconds / 3600
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{minutes} min" if minutes < 120 else f"{hours:.1f} h"
