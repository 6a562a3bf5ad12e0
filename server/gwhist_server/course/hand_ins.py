"""Sorts a platform's download into hand-ins, each with its files and its team."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import yaml

from gwhist_server.course.layouts import Sender, readings
from gwhist_server.course.owners import ALONE, Owners
from gwhist_server.hosting.bundle_files import is_junk
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.limits import MB
from gwhist_server.model.member import Member, words_of
from gwhist_server.model.text import one_line

_METADATA = "submission_metadata.yml"
_MAX_METADATA_MB = 50
_MAX_WRAPPERS = 4
_NO_BOT = "no .py file, zip or bot.toml"


@dataclass(eq=False)
class HandIn:
    who: str
    """The part of its path that says whose it is."""
    sender: Sender | None
    """None if its name has no platform's layout."""
    is_from_a_platform: bool
    entries: dict[Path, str] = field(default_factory=dict)
    """Files and folders, each with the name that its student gave it."""
    team: str = ""
    problem: ArenaError | None = None
    sent_at: str = ""
    """By the platform's stamp, which without an offset is in this machine's time zone."""
    earlier: list["HandIn"] = field(default_factory=list)
    """Its student's other attempts, newest first."""
    # Once it is packed:
    name: str = ""
    files: list[str] = field(default_factory=list)
    archive: Path = Path()
    digest: str = ""

    @property
    def is_late(self) -> bool:
        return bool(self.sender and self.sender.is_late)


class _Submitted(NamedTuple):
    members: list[Member]
    at: str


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
        sender = _sender_of(entry, owners)
        who, name, when = (
            (sender.who, sender.name, sender.attempt)
            if sender
            else (_own_name(entry), entry.name, "")
        )
        if entry.name == _METADATA or (when and name == ".txt"):
            download.skipped[entry] = "the platform's own"
        else:
            new = HandIn(who, sender, bool(sender) or entry.name in submitters)
            new.sent_at = submitters[who].at if who in submitters else _stamp(when)
            attempts[who if sender else entry.name].setdefault(when, new).entries[entry] = name
    for by_time in attempts.values():
        last, *others = (by_time[when] for when in sorted(by_time, reverse=True))
        for earlier in others:
            download.skipped |= dict.fromkeys(earlier.entries, "an earlier attempt")
        if others and any(when.startswith("?") for when in by_time):
            last.problem = BadInput("the dates of its attempts cannot be read", ALONE)
        else:
            last.earlier = list(filter(_may_hold_a_bot, others))
        if not _may_hold_a_bot(last):
            last.problem = BadInput(f"it has {_NO_BOT}")
        if last.is_from_a_platform or not last.problem:
            download.hand_ins.append(last)
        else:
            download.skipped |= dict.fromkeys(last.entries, _NO_BOT)
    _keep_names_after_title(download.hand_ins)
    _assign(download.hand_ins, owners, submitters, is_zip or folder != source)
    return download


def _sender_of(entry: Path, owners: Owners) -> Sender | None:
    """Of several readings, the one that the roster bears out best."""
    return max(readings(entry.name), key=lambda sender: len(owners.clues(sender)), default=None)


def _stamp(attempt: str) -> str:
    is_a_time = attempt[:1].isdigit()
    return f"{attempt[:10]} {attempt[11:].replace('-', ':')}" if is_a_time else ""


def _own_name(entry: Path) -> str:
    return entry.name if entry.is_dir() else entry.stem


def _is_a_wrapper(entry: Path, owners: Owners) -> bool:
    if entry.is_symlink() or not entry.is_dir() or any(readings(entry.name)):
        return False
    inside = _entries(entry)
    if any(child.name.lower() in ("bot.py", "bot.toml") for child in inside):
        return False
    for child in inside:
        with suppress(ArenaError):
            if (
                child.name == _METADATA
                or any(readings(child.name))
                or owners.team_in(_own_name(child))
            ):
                return True
    return len(inside) == 1 and _is_a_wrapper(inside[0], owners)


def _may_hold_a_bot(hand_in: HandIn) -> bool:
    if not hand_in.is_from_a_platform and all(map(Path.is_dir, hand_in.entries)):
        return True
    files = (file for entry in hand_in.entries for file in files_under(entry))
    return any(file.suffix.lower() in (".py", ".zip", ".toml") for file in files)


def _keep_names_after_title(hand_ins: list[HandIn]) -> None:
    """Only what all share can be the title, so the login `ana_lopez` is not `lopez`."""
    titled = {h: h.sender for h in hand_ins if h.sender and h.sender.before_name == "title"}
    texts = sorted(sender.who for sender in titled.values())

    def begins_all(title: str) -> bool:
        return texts[0].startswith(title) and texts[-1].startswith(title)

    for hand_in, sender in titled.items():
        names = (name for name in sender.names if begins_all(sender.who.removesuffix(name)))
        hand_in.sender = sender._replace(names=tuple(names))


def _assign(
    hand_ins: list[HandIn], owners: Owners, submitters: dict[str, _Submitted], is_packed: bool
) -> None:
    columns = zip(*(words_of(hand_in.who) for hand_in in hand_ins), strict=False)
    shared = len(list(takewhile(lambda words: len(words) > len(set(words)) == 1, columns)))
    for hand_in in hand_ins:
        try:
            if hand_in.who in submitters:
                hand_in.team = owners.team_of(submitters[hand_in.who].members)
            elif hand_in.sender:
                hand_in.team = owners.team_from(hand_in.sender)
            else:
                hand_in.team = owners.team_in(hand_in.who, shared)
        except (BadInput, NotFound) as error:
            # A plain file that names no team, in a folder that the organiser filled, is theirs.
            is_a_students = hand_in.is_from_a_platform or (
                owners.has_members and (is_packed or shared)
            )
            if isinstance(error, BadInput) or is_a_students:
                hand_in.problem = error


def _submitters(file: Path) -> dict[str, _Submitted]:
    """Gradescope names its folders by number, and their students in this file."""
    if not file.is_file():
        return {}
    if file.stat().st_size > _MAX_METADATA_MB * MB:
        raise BadInput(f"{file.name} is larger than {_MAX_METADATA_MB} MB, which is the limit")
    try:
        return {
            folder: _Submitted(
                [
                    Member(
                        who.get(":name", "").strip(),
                        who.get(":email", "").strip(),
                        "",
                        (who.get(":sid", "").strip(),),
                    )
                    for who in details[":submitters"]
                ],
                re.sub(r"\.\d+ ?| (?=[-+Z])", "", details.get(":created_at", "")),
            )
            for folder, details in yaml.load(file.read_bytes(), yaml.BaseLoader).items()
        }
    except (yaml.YAMLError, RecursionError, AttributeError, KeyError, TypeError) as error:
        raise BadInput(f"{file.name} does not list submitters: {one_line(str(error))}") from None
