"""Finds files that several teams have, or that are a built-in's or a starter's."""

import codecs
import hashlib
import zipfile
from collections import defaultdict
from pathlib import Path, PurePosixPath
from typing import IO

import gwhist_bots
from gwhist.v1 import arena_pb2 as pb

STARTERS = Path(__file__).with_name("starter")
_BOILERPLATE = {"bot.toml", "requirements.txt", "test_bot.py", ".gitignore", ".gitattributes"}
_BOILERPLATE |= {"license", "license.txt", "license.md", ".gwhist-parameters.json", "py.typed"}


def _digest(path: str, content: bytes) -> bytes:
    """The same whatever its name and line ends. Empty if a copy of it would mean nothing."""
    data = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").strip()
    is_boilerplate = PurePosixPath(path).name.lower() in _BOILERPLATE or path.endswith(".pyc")
    return b"" if is_boilerplate or not data else hashlib.sha256(data).digest()


class Copies:
    def __init__(self) -> None:
        self._holders: defaultdict[bytes, list[tuple[str, str]]] = defaultdict(list)
        self._provided = {}
        for label, folder in (("built-in", Path(gwhist_bots.__path__[0])), ("starter", STARTERS)):
            for file in filter(Path.is_file, sorted(folder.rglob("*"))):
                path = file.relative_to(folder).as_posix().removesuffix(".txt")
                self._provided[_digest(path, file.read_bytes())] = f"{label} {path}"

    def add(self, team: str, bot: str, archive: IO[bytes]) -> None:
        with zipfile.ZipFile(archive) as files:
            for path in sorted(files.namelist()):
                if digest := _digest(path, files.read(path)):
                    self._holders[digest].append((team, f"{bot}/{path}"))

    def groups(self) -> list[pb.Copies]:
        files: defaultdict[tuple[tuple[str, ...], str], list[str]] = defaultdict(list)
        for digest, holders in self._holders.items():
            teams = tuple(sorted({team for team, _ in holders}))
            same_as = self._provided.get(digest, "")
            if len(teams) > 1 or same_as:
                files[teams, same_as] += [path for _, path in holders]
        return [
            pb.Copies(teams=teams, same_as=same_as or None, files=paths)
            for (teams, same_as), paths in sorted(files.items())
        ]
