"""Makes one hand-in's files into a bot's folder."""

import re
import shutil
from collections import Counter
from pathlib import Path

from gwhist_server.course.hand_ins import HandIn
from gwhist_server.hosting import bundle
from gwhist_server.model.errors import BadInput
from gwhist_server.model.limits import Limits
from gwhist_server.model.text import listed

_RESUBMITTED = re.compile(r"-\d{1,2}(?=\.\w+$)")
_BOT_CLASS = re.compile(rb"(?m)^class \w+\(.*Bot\b")
_MAIN_FILES = "bot.py", "bot.toml"


def assemble(hand_in: HandIn, folder: Path, limits: Limits) -> Path:
    """Copies it into a new folder, and returns the one in there that is the bot."""
    folder.mkdir()
    names = Counter(_RESUBMITTED.sub("", name) for name in hand_in.entries.values())
    for entry, name in hand_in.entries.items():
        plain = _RESUBMITTED.sub("", name) if hand_in.is_from_a_platform else name
        if entry.is_dir():
            bundle.copy_files(entry, folder, limits)
        elif names[plain] > 1:
            shutil.copyfile(entry, folder / name)
        else:
            shutil.copyfile(entry, folder / plain)
            if plain != name and entry.suffix.lower() not in (".py", ".zip", ".toml"):
                shutil.copyfile(entry, folder / name)  # The number may be the student's own.
    zips = [one for one in _files(folder) if one.suffix.lower() == ".zip"]
    if len(zips) == 1 and not any(map(_is_code, _files(folder))):
        archive = zips[0].rename(folder.with_suffix(".zip"))
        bundle.extract(archive, folder, zips[0].name, limits)
    elif zips and not any(map(_is_code, _files(folder))):
        raise BadInput(
            f"it has several zips ({listed([one.name for one in zips])}): submit one by itself"
        )
    root = _root(folder)
    scripts = [one for one in root.iterdir() if one.suffix.lower() == ".py"]
    is_lone_file = len(scripts) == 1 and scripts[0].name.lower() in map(str.lower, names)
    bots = (
        scripts if is_lone_file else [one for one in scripts if _BOT_CLASS.search(one.read_bytes())]
    )
    has_main = any(one.name.lower() == "bot.py" for one in scripts) or _has_command(root)
    if len(bots) == 1 and not has_main and (is_lone_file or len(scripts) > 1):
        bots[0].rename(root / "bot.py")
    return root


def _files(folder: Path) -> list[Path]:
    return sorted(one for one in folder.rglob("*") if one.is_file())


def _is_code(file: Path) -> bool:
    return file.suffix.lower() == ".py" or file.name.lower() == "bot.toml"


def _has_command(root: Path) -> bool:
    manifests = (one for one in root.iterdir() if one.name.lower() == "bot.toml")
    return any(b"command" in one.read_bytes().lower() for one in manifests)


def _root(folder: Path) -> Path:
    """The topmost folder with a bot's main file, or else with a Bot class."""
    code = [one for one in _files(folder) if _is_code(one)]
    found = [one for one in code if one.name.lower() in _MAIN_FILES]
    with_class = [one for one in code if _BOT_CLASS.search(one.read_bytes())]
    found = found + with_class or code
    depth = min((len(one.parts) for one in found), default=0)
    roots = sorted({one.parent for one in found if len(one.parts) == depth})
    if len(roots) > 1:
        places = listed([str(one.relative_to(folder)) for one in roots])
        raise BadInput(f"it has a bot in each of {places}: submit one by itself")
    return roots[0] if roots else folder
