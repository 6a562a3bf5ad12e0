"""Sorts a platform's download into hand-ins, each with its files and its team."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

import yaml

from gwhist_server.course.owners import Owners
from gwhist_server.hosting.bundle_files import is_junk
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.limits import MB
from gwhist_server.model.member import Member, words_of
from gwhist_server.model.text import one_line

# What platforms put between the sender and the file's own name.
_PREFIXES = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"(?P<who>.+)_assignsubmission_[a-z]+_?(?P<name>.*)",
        r"(?P<who>.+)_attempt_(?P<when>\d{4}(-\d\d){5})_?(?P<name>.*)",
        r"(?P<who>.+?_\d+)_\d{3,}_(?P<name>.+)",
    )
]
_METADATA = "submission_metadata.yml"
_MAX_METADATA_MB = 50
_MAX_WRAPPERS = 4


@dataclass
class HandIn:
    who: str
    """The part of its path that says whose it is."""
    is_from_a_platform: bool
    entries: dict[Path, str] = field(default_factory=dict)
    """Files and folders, each with the name that its student gave it."""
    team: str = ""
    problem: ArenaError | None = None
    # Once it is packed:
    name: str = ""
    files: list[str] = field(default_factory=list)
    archive: Path = Path()
    digest: str = ""

    @property
    def is_late(self) -> bool:
        return "_LATE_" in self.who


@dataclass
class Download:
    hand_ins: list[HandIn] = field(default_factory=list)
    skipped: dict[Path, str] = field(default_factory=dict)
    """With the reasons."""


def files_under(path: Path) -> list[Path]:
    if path.is_symlink() or not path.is_dir():
        return [path]
    return [file for entry in _entries(path) for file in files_under(entry)]


def _entries(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not is_junk(entry.name))


def sort_download(source: Path, owners: Owners, *, is_zip: bool) -> Download:
    folder = source
    for _ in range(_MAX_WRAPPERS):
        if len(entries := _entries(folder)) == 1 and _is_a_wrapper(entries[0], owners):
            folder = entries[0]
    download, submitters = Download(), _submitters(folder / _METADATA)
    attempts: defaultdict[str, dict[str, HandIn]] = defaultdict(dict)
    for entry in _entries(folder):
        who, when, name = _split(entry)
        if entry.name == _METADATA or (when and name == ".txt"):
            download.skipped[entry] = "the platform's own"
        else:
            new = HandIn(who, name != entry.name or entry.name in submitters)
            key = who if new.is_from_a_platform else entry.name
            attempts[key].setdefault(when, new).entries[entry] = name
    for by_time in attempts.values():
        for when, hand_in in by_time.items():
            if when < max(by_time):
                download.skipped |= dict.fromkeys(hand_in.entries, "an earlier attempt")
            elif _may_hold_a_bot(hand_in):
                download.hand_ins.append(hand_in)
            else:
                download.skipped |= dict.fromkeys(hand_in.entries, "no .py file, zip or bot.toml")
    _assign(download.hand_ins, owners, submitters, is_zip or folder != source)
    return download


def _split(entry: Path) -> tuple[str, str, str]:
    """Who sent it, when, and its own name."""
    for found in filter(None, (prefix.fullmatch(entry.name) for prefix in _PREFIXES)):
        return found["who"], found.groupdict().get("when", ""), found["name"]
    return entry.name if entry.is_dir() else entry.stem, "", entry.name


def _is_a_wrapper(entry: Path, owners: Owners) -> bool:
    if entry.is_symlink() or not entry.is_dir() or _split(entry)[2] != entry.name:
        return False
    inside = _entries(entry)
    if any(child.name.lower() in ("bot.py", "bot.toml") for child in inside):
        return False
    for child in inside:
        with suppress(ArenaError):
            if (
                child.name == _METADATA
                or _split(child)[2] != child.name
                or owners.team_in(_split(child)[0])
            ):
                return True
    return len(inside) == 1 and _is_a_wrapper(inside[0], owners)


def _may_hold_a_bot(hand_in: HandIn) -> bool:
    if not hand_in.is_from_a_platform and all(map(Path.is_dir, hand_in.entries)):
        return True
    files = (file for entry in hand_in.entries for file in files_under(entry))
    return any(file.suffix.lower() in (".py", ".zip", ".toml") for file in files)


def _assign(
    hand_ins: list[HandIn], owners: Owners, submitters: dict[str, list[Member]], is_packed: bool
) -> None:
    columns = zip(*(words_of(hand_in.who) for hand_in in hand_ins), strict=False)
    shared = len(list(takewhile(lambda words: len(words) > len(set(words)) == 1, columns)))
    for hand_in in hand_ins:
        try:
            if hand_in.who in submitters:
                hand_in.team = owners.team_of(submitters[hand_in.who])
            else:
                hand_in.team = owners.team_in(hand_in.who, shared)
        except (BadInput, NotFound) as error:
            # A plain file that names no team, in a folder that the organiser filled, is theirs.
            is_a_students = hand_in.is_from_a_platform or (
                owners.has_members and (is_packed or shared)
            )
            if isinstance(error, BadInput) or is_a_students:
                hand_in.problem = error


def _submitters(file: Path) -> dict[str, list[Member]]:
    """Gradescope names its folders by number, and their students in this file."""
    if not file.is_file():
        return {}
    if file.stat().st_size > _MAX_METADATA_MB * MB:
        raise BadInput(f"{file.name} is larger than {_MAX_METADATA_MB} MB, which is the limit")
    try:
        return {
            folder: [
                Member(
                    who.get(":name", "").strip(),
                    who.get(":email", "").strip(),
                    "",
                    (who.get(":sid", "").strip(),),
                )
                for who in details[":submitters"]
            ]
            for folder, details in yaml.load(file.read_bytes(), yaml.BaseLoader).items()
        }
    except (yaml.YAMLError, RecursionError, AttributeError, KeyError, TypeError) as error:
        raise BadInput(f"{file.name} does not list submitters: {one_line(str(error))}") from None
