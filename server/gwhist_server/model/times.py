"""Times and durations, as people type and read them, and as they are stored."""

import re
import time
from contextlib import suppress
from datetime import UTC, datetime

from gwhist_server.model.errors import BadInput
from gwhist_server.model.text import quoted

_TIME = re.compile(r"(?P<day>.{8,20}?)[ ,T]+(?P<hour>\d\d?)(?P<rest>:[\d:.]+) ?(?P<half>[AP]M)?")
_DAYS = "%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"


def parse_time(written: str, field: str) -> datetime:
    """Without an offset, it is in this machine's zone. Without seconds, it is the minute's end."""
    text = written.strip()
    with suppress(ValueError, OverflowError):
        if ":" in text:
            moment = datetime.fromisoformat(_in_iso_form(text, field)).astimezone()
            if not 1970 < moment.year < 5000:
                raise BadInput(f"{quoted(text)} must be in the years 1971 to 4999", field=field)
            return moment if re.search(r"\d:\d\d:\d", text) else moment.replace(second=59)
    raise BadInput(
        f"{quoted(text)} must have a date and a time, like 2030-01-31 23:59, "
        "with an offset such as +01:00 unless it is in this machine's time zone",
        field=field,
    )


def _in_iso_form(text: str, field: str) -> str:
    days = set()
    if found := _TIME.match(text.upper()):
        for form in _DAYS:
            with suppress(ValueError):
                days.add(str(datetime.strptime(re.sub(r"\W+", " ", found["day"]), form).date()))
    if not found or not days:
        return text.upper()
    if len(days) > 1:
        problem = f"{quoted(text)} could be {' or '.join(sorted(days))}: write the date like that"
        raise BadInput(problem, field=field)
    half = found["half"] or ""
    hour = datetime.strptime(found["hour"] + half, "%I%p" if half else "%H")
    return f"{days.pop()} {hour:%H}{found['rest']}{found.string[found.end() :]}"


def now() -> str:
    return stored_time(time.time())


def stored_time(moment: datetime | float) -> str:
    """Such texts sort as their times do."""
    moment = moment if isinstance(moment, datetime) else datetime.fromtimestamp(moment, UTC)
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def utc(stored: str) -> str:
    """A stored time, to the minute."""
    return stored[:16].replace("T", " ")


def duration(seconds: float) -> str:
    minutes, hours = round(seconds / 60), seconds / 3600
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{minutes} min" if minutes < 120 else f"{hours:.1f} h"
