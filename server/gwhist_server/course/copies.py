"""Finds files that several teams have, or that are a built-in's or a starter's."""

import codecs
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

_BOILERPLATE = {"bot.toml", "requirements.txt", "test_bot.py", ".gitignore", ".gitattributes"}
_BOILERPLATE |= {"license", "license.txt", "license.md", ".gwhist-parameters.json", "py.typed"}


def _digests(folder: Path) -> Iterable[tuple[str, str]]:
    """Each file's, whatever its name and line ends, and its path."""
    for file in sorted(folder.rglob("*")):
        if (
            file.is_file()
            and file.name.lower().replace(".py.txt", ".py") not in _BOILERPLATE
            and file.suffix != ".pyc"
        ):
            data = file.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").strip()
            if data:
                yield hashlib.sha256(data).hexdigest(), file.relative_to(folder).as_posix()


class Copies:
    def __init__(self, provided: Mapping[str, Path]) -> None:
        """`provided` are the folders that gwhist itself has, by what to call them."""
        self._provided = {
            digest: f"{label}{path.removesuffix('.txt')}"
            for label, folder in provided.items()
            for digest, path in _digests(folder)
        }
        self._holders: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)

    def add(self, team: str, bot: str, folder: Path) -> None:
        for digest, path in _digests(folder):
            self._holders[digest].append((team, f"{bot}/{path}"))

    def groups(self) -> list[dict[str, Any]]:
        files: defaultdict[tuple[tuple[str, ...], str], list[str]] = defaultdict(list)
        for digest, holders in self._holders.items():
            teams = tuple(sorted({team for team, _ in holders}))
            same_as = self._provided.get(digest, "")
            if len(teams) > 1 or same_as:
                files[teams, same_as] += [path for _, path in holders]
        return [
            {"teams": list(teams), "same_as": same_as or None, "files": paths}
            for (teams, same_as), paths in sorted(files.items())
        ]
