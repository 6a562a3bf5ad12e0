"""Makes each hand-in of a platform's download into a bot's bundle."""

import re
import shutil
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path

from gwhist_server.course.hand_ins import HandIn, files_under, sort_download
from gwhist_server.course.layouts import RESUBMITTED
from gwhist_server.course.owners import ALONE, Owners
from gwhist_server.hosting import bundle
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.limits import LARGEST, Limits
from gwhist_server.model.names import slug
from gwhist_server.model.text import listed

_BOT_CLASS = re.compile(rb"(?m)^class \w+\(.*Bot\b")
_MAIN_FILES = "bot.py", "bot.toml"


def pack_hand_ins(
    source: Path, owners: Owners, limits: Limits, scratch: Path
) -> tuple[list[HandIn], dict[str, str]]:
    """The hand-ins in a folder or a zip, and the files that are skipped, each with the reason."""
    skipped: dict[str, str] = {}
    if (folder := source if source.is_dir() else scratch / "download") != source:
        folder.mkdir()
        bundle.extract(source, folder, source.name, LARGEST, skipped)
    download = sort_download(folder, owners, is_zip=folder != source)

    def names_under(*entries: Path) -> list[str]:
        return [str(file.relative_to(folder)) for entry in entries for file in files_under(entry)]

    skipped |= {name: why for entry, why in download.skipped.items() for name in names_under(entry)}
    by_name, repeats, numbers = defaultdict(list), set(), count()
    for hand_in in download.hand_ins:
        name = owners.bot_name(hand_in.team) if hand_in.team else slug(hand_in.who)
        for attempt in (hand_in, *hand_in.earlier):
            attempt.name, attempt.team = name, hand_in.team
            attempt.files = names_under(*attempt.entries)
            attempt.archive = scratch / f"{next(numbers)}.packed"
            attempt.problem = attempt.problem or _pack(attempt, limits)
        if hand_in.digest:
            by_name[hand_in.name.lower()].append(hand_in)
    # Teammates may each have handed in the same files. If theirs differ, none is chosen.
    for namesakes in by_name.values():
        first, *others = sorted(namesakes, key=lambda hand_in: (hand_in.is_late, hand_in.sent_at))
        if any(other.digest != first.digest for other in others):
            whose = listed([hand_in.who for hand_in in namesakes])
            for hand_in in namesakes:
                hand_in.problem = BadInput(f"several hand-ins differ ({whose})", ALONE)
                hand_in.earlier = []
            continue
        for other in others:
            repeats.add(other)
            first.earlier = sorted(first.earlier + other.earlier, key=lambda a: a.sent_at)[::-1]
            skipped |= dict.fromkeys(other.files, f"the same as the hand-in of {first.who}")
    return sorted({*download.hand_ins} - repeats, key=lambda hand_in: hand_in.files), skipped


def _pack(hand_in: HandIn, limits: Limits) -> ArenaError | None:
    folder = hand_in.archive.with_suffix("")
    try:
        with hand_in.archive.open("wb") as archive:
            root = assemble(hand_in, folder, limits)
            hand_in.digest = bundle.pack(root, archive, limits, label=hand_in.who).digest
    except (ArenaError, OSError) as error:
        return error if isinstance(error, ArenaError) else ArenaError(str(error))
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    return None


def assemble(hand_in: HandIn, folder: Path, limits: Limits) -> Path:
    """Copies it into a new folder, and returns the one in there that is the bot."""
    folder.mkdir()
    names = Counter(RESUBMITTED.sub("", name) for name in hand_in.entries.values())
    for entry, name in hand_in.entries.items():
        plain = RESUBMITTED.sub("", name) if hand_in.is_from_a_platform else name
        if entry.is_dir():
            bundle.copy_files(entry, folder, limits)
        elif names[plain] > 1:
            shutil.copyfile(entry, folder / name)
        else:
            shutil.copyfile(entry, folder / plain)
            if plain != name and entry.suffix.lower() not in (".py", ".zip", ".toml"):
                shutil.copyfile(entry, folder / name)  # The number may be the student's own.
    zips = [file for file in _files(folder) if file.suffix.lower() == ".zip"]
    if len(zips) == 1 and not any(map(_is_code, _files(folder))):
        archive = zips[0].rename(folder.with_suffix(".zip"))
        bundle.extract(archive, folder, zips[0].name, limits)
    elif zips and not any(map(_is_code, _files(folder))):
        raise BadInput(
            f"it has several zips ({listed([file.name for file in zips])}): submit one by itself"
        )
    root = _root(folder)
    scripts = [file for file in root.iterdir() if file.suffix.lower() == ".py"]
    is_lone_file = len(scripts) == 1 and scripts[0].name.lower() in map(str.lower, names)
    bots = (
        scripts
        if is_lone_file
        else [file for file in scripts if _BOT_CLASS.search(file.read_bytes())]
    )
    has_main = any(file.name.lower() == "bot.py" for file in scripts) or _has_command(root)
    if len(bots) == 1 and not has_main and (is_lone_file or len(scripts) > 1):
        bots[0].rename(root / "bot.py")
    return root


def _files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.is_file())


def _is_code(file: Path) -> bool:
    return file.suffix.lower() == ".py" or file.name.lower() == "bot.toml"


def _has_command(root: Path) -> bool:
    manifests = (file for file in root.iterdir() if file.name.lower() == "bot.toml")
    return any(b"command" in file.read_bytes().lower() for file in manifests)


def _root(folder: Path) -> Path:
    """The topmost folder with a bot's main file, or else with a Bot class."""
    code = [file for file in _files(folder) if _is_code(file)]
    found = [file for file in code if file.name.lower() in _MAIN_FILES]
    with_class = [file for file in code if _BOT_CLASS.search(file.read_bytes())]
    found = found + with_class or code
    depth = min((len(file.parts) for file in found), default=0)
    roots = sorted({file.parent for file in found if len(file.parts) == depth})
    if len(roots) > 1:
        places = listed([str(file.relative_to(folder)) for file in roots])
        raise BadInput(f"it has a bot in each of {places}: submit one by itself")
    return roots[0] if roots else folder
