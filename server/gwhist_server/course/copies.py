"""Finds code that teams share, or have from a built-in or the docs, by its fingerprints."""

import hashlib
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

import gwhist_bots
from gwhist.v1 import arena_pb2 as pb

STARTERS = Path(__file__).with_name("starter")
_BOILERPLATE = {"bot.toml", "requirements.txt", "test_bot.py", ".gitignore", ".gitattributes"}
_BOILERPLATE |= {"license", "license.txt", "license.md", ".gwhist-parameters.json", "py.typed"}
_CODE = ".py", ".c", ".h", ".cc", ".cpp", ".hpp", ".java", ".kt", ".rs", ".go", ".js", ".ts", ".cs"
_MAX_CODE_BYTES = 256 * 1024
_FINGERPRINT_CHARACTERS, _LEAST_SHARED, _ALIKE = 25, 60, 0.5
_MAX_HOLDERS = 30
"""Code that more teams have is an idiom, or came with the course."""


class _File(NamedTuple):
    digest: bytes
    """The same whatever its name and line ends, and in code its names and comments."""
    prints: set[int]


class Copies:
    def __init__(self) -> None:
        self.has_library = find_spec("copydetect") is not None
        self._files: dict[bytes, _File] = {}
        self._holders: defaultdict[bytes, list[tuple[str, str]]] = defaultdict(list)
        self._prints: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        """By team and bot."""
        self._starters = [self._read(name, data) for name, data in _files_in(STARTERS)]
        built_ins = _files_in(Path(gwhist_bots.__path__[0]))
        self._provided = [(f"built-in {name}", self._read(name, data)) for name, data in built_ins]
        self._provided += [(page, self._read(".py", code)) for page, code in _examples()]

    def add(self, team: str, bot: str, archive: IO[bytes]) -> None:
        with zipfile.ZipFile(archive) as files:
            for path in sorted(files.namelist()):
                if PurePosixPath(path).name.lower() not in _BOILERPLATE:
                    file = self._read(path, files.read(path))
                    self._holders[file.digest].append((team, f"{bot}/{path}"))
                    self._prints[team, bot] |= file.prints

    def groups(self) -> list[pb.Copies]:
        """Equal files first, and then other bots that are much alike, the most first."""
        equal = self._equal()
        told = {
            (pair, g.same_as)
            for g in equal
            for pair in combinations(g.teams, 1 if g.same_as else 2)
        }
        alike: dict[tuple[tuple[str, ...], str], pb.Copies] = {}
        for group in sorted(self._alike(), key=lambda group: -group.similarity):
            if (key := (tuple(group.teams), group.same_as)) not in told:
                alike.setdefault(key, group)
        return [*equal, *alike.values()]

    def _equal(self) -> list[pb.Copies]:
        sources = {file.digest: name for name, file in self._provided}
        meaningless = {file.digest for file in (*self._starters, self._read(".py", b""))}
        files: defaultdict[tuple[tuple[str, ...], str], list[str]] = defaultdict(list)
        for digest, holders in self._holders.items():
            teams = tuple(sorted({team for team, _ in holders}))
            if digest not in meaningless and (len(teams) > 1 or digest in sources):
                files[teams, sources.get(digest, "")] += [path for _, path in sorted(holders)]
        return [
            pb.Copies(teams=teams, same_as=same_as or None, files=paths, similarity=1)
            for (teams, same_as), paths in sorted(files.items())
        ]

    def _alike(self) -> Iterator[pb.Copies]:
        given = set[int]().union(*(file.prints for file in self._starters))
        public = given.union(*(file.prints for _, file in self._provided))
        holders, sizes = defaultdict(list), {}
        for (team, bot), prints in sorted(self._prints.items()):
            own = prints - given
            for name, file in self._provided:
                if share := _share(len(own & file.prints), len(own), len(file.prints - given)):
                    yield pb.Copies(teams=[team], same_as=name, files=[bot], similarity=share)
            sizes[team, bot] = len(own := own - public)
            for fingerprint in own:
                holders[fingerprint].append((team, bot))
        shared = Counter[tuple[tuple[str, str], tuple[str, str]]]()
        for found, count in Counter(map(tuple, holders.values())).items():
            if len({team for team, _ in found}) <= _MAX_HOLDERS:
                shared.update(dict.fromkeys(combinations(found, 2), count))
        for (first, second), count in shared.items():
            if first[0] != second[0] and (share := _share(count, sizes[first], sizes[second])):
                teams, files = zip(first, second, strict=True)
                yield pb.Copies(teams=teams, files=files, similarity=share)

    def _read(self, path: str, content: bytes) -> _File:
        key, suffix = hashlib.sha256(content).digest(), PurePosixPath(f"x{path}").suffix.lower()
        if key not in self._files:
            prints, data = set(), content.replace(b"\r\n", b"\n").strip()
            if self.has_library and suffix in _CODE and len(content) <= _MAX_CODE_BYTES:
                from copydetect.utils import filter_code, hashed_kgrams

                text = filter_code(content.decode("utf-8-sig", "replace"), f"bot{suffix}")[0]
                text = re.sub('[S"]', "", text)  # What is left of strings, and so of docstrings.
                prints, data = (
                    set(hashed_kgrams(text, _FINGERPRINT_CHARACTERS).tolist()),
                    text.encode(),
                )
            self._files[key] = _File(hashlib.sha256(data).digest(), prints)
        return self._files[key]


def _share(shared: int, *sizes: int) -> float:
    """0 unless it is enough to matter."""
    return round(shared / min(sizes), 2) if shared >= max(_LEAST_SHARED, _ALIKE * min(sizes)) else 0


def _files_in(folder: Path) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*")):
        if file.is_file() and file.suffix != ".pyc":
            yield file.relative_to(folder).as_posix().removesuffix(".txt"), file.read_bytes()


def _examples() -> Iterator[tuple[str, bytes]]:
    spec = find_spec("gwhist_docs")
    for folder in (spec and spec.submodule_search_locations) or ():
        for name, page in _files_in(Path(folder)):
            for code in re.findall(rb"(?s)```python\r?\n(.*?)```", page):
                yield f"docs/{name}", code
