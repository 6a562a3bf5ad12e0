"""Where each platform puts the student, the time and the file's own name in its download."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

_CANVAS = re.compile(r"(?=_(?P<late>(?:LATE|late)_)?(?P<id>\d+)_\d+_(?P<name>.+))", re.DOTALL)
_MOODLE = re.compile(r"(?P<who>.+)_(?P<n>\d+)_assignsubmission_[a-z]+_?(?P<name>.*)", re.DOTALL)
_BLACKBOARD = re.compile(r"(?P<who>.+)_attempt_(?P<when>\d{4}(-\d\d){5})_?(?P<name>.*)", re.DOTALL)
_BRIGHTSPACE = re.compile(
    r"(?P<ids>\d+-\d+) - (?P<who>.+?) - (?P<day>[^-]*\d{4}) (?P<clock>\d\d?[_:]?\d\d)"
    r"(?P<half> ?[AP]M)?(?: - (?P<name>.+))?",
    re.DOTALL | re.IGNORECASE,
)
_DAYS = "%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y"
RESUBMITTED = re.compile(r"-(\d{1,2}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})(?=(\.\w+)?$)")
"""What Canvas adds to the name of a file that it has seen before."""


class Sender(NamedTuple):
    """One way to read a file's or a folder's name."""

    who: str
    """The part that all the files of a hand-in share."""
    name: str
    """The file's own."""
    names: tuple[str, ...]
    """Texts of which the first that fits is a team's or a student's."""
    id: str = ""
    attempt: str = ""
    """Attempts sort by this, if it begins with a year."""
    is_late: bool | None = None
    """Canvas says so, and gives no time."""
    before_name: str = ""
    """What the platform puts before a name: `group`, `title` or nothing."""


def readings(entry_name: str) -> Iterator[Sender]:
    """None if it has no platform's layout. A group's name can make Canvas's ambiguous."""
    if found := _MOODLE.fullmatch(entry_name):
        # The number is Moodle's own. A group's folder may have the student after a hyphen.
        who = f"{found['who']}_{found['n']}"
        names, number = _endings(found["who"], "-"), f"Participant {found['n']}"
        yield Sender(who, found["name"], names, number, before_name="group")
    elif found := _BLACKBOARD.fullmatch(entry_name):
        # The assignment's title comes first.
        names = _endings(found["who"], "_")[1:]
        yield Sender(found["who"], found["name"], names, attempt=found["when"], before_name="title")
    elif found := _BRIGHTSPACE.fullmatch(entry_name):
        who, names = f"{found['ids']} - {found['who']}", (found["who"], *found["who"].split(" - "))
        yield Sender(who, found["name"] or "", names, attempt=_sortable(found))
    else:
        for found in _CANVAS.finditer(entry_name):
            names, who = (entry_name[: found.start()],), entry_name[: found.end("id")]
            yield Sender(who, found["name"], names, found["id"], is_late=bool(found["late"]))


def _endings(text: str, separator: str) -> tuple[str, ...]:
    parts = text.split(separator)
    return tuple(separator.join(parts[n:]) for n in range(len(parts)))


def _sortable(found: re.Match[str]) -> str:
    clock, half = re.sub(r"\D", "", found["clock"]).zfill(4), (found["half"] or "").strip()
    text = f"{re.sub('[,.]', '', found['day'])} {clock}{half}"
    for day in _DAYS:
        with suppress(ValueError):
            moment = datetime.strptime(text, day + (" %I%M%p" if half else " %H%M"))
            return f"{moment:%Y-%m-%d-%H-%M-00}"
    return f"?{text}"
