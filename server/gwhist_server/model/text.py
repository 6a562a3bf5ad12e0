"""Text for messages, with users' own made safe to show."""

import re
import unicodedata
from collections.abc import Sequence
from urllib.parse import parse_qs, urlsplit

from gwhist_server.model.errors import BadInput

# Control characters other than tab and newline, direction overrides, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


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
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ("; " if any("," in item for item in items[:limit]) else ", ").join(items[:limit]) + more


def tags(*pairs: tuple[str, object]) -> str:
    """Each text whose condition holds, with commas between them."""
    return ", ".join(text for text, condition in pairs if condition)


def check_line(written: str, field: str, limit: int) -> str:
    """A short text that a person typed, with its spaces in one standard form."""
    line = unicodedata.normalize("NFC", " ".join(written[: 10 * limit].split()))
    if len(line) > limit or printable(line) != line:
        raise BadInput(f"takes {limit:,} characters at most, and no control character", field=field)
    return line


def database_label(url: str) -> str:
    """Which database a URL names, with no password, whether before the host or in the query."""
    parts = urlsplit(url.strip())
    sockets = parse_qs(parts.query).get("host", [])
    return f"postgresql://{parts.netloc.rpartition('@')[2] or ''.join(sockets)}{parts.path}"


def percent(part: float, whole: float) -> str:
    return f"{part / whole:.1%}" if whole else "-"
