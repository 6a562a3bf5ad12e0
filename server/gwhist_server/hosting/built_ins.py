"""The built-in bots, as the arena sees them."""

import hashlib
import re
from functools import cache
from pathlib import Path

import gwhist_bots

QUICK_BUILT_INS = ("random", "greedy", "counter", "exact", "champion")
"""They play the default tournament. No release has let a user's bot have one of these names."""

_FOLDER = Path(gwhist_bots.__path__[0])


@cache
def built_in_digest(name: str) -> str:
    """Changes with the bot's code or data, so that its ratings start afresh when its play does."""
    digest = hashlib.sha256()
    seen: set[Path] = set()
    modules = [gwhist_bots.BUILT_INS[name].partition(".")[2]]
    for module in modules:
        for file in sorted({*_FOLDER.glob(f"{module}.py"), *_FOLDER.glob(f"{module}/*.*")} - seen):
            seen.add(file)
            content = file.read_bytes().replace(b"\r\n", b"\n")
            digest.update(content)
            modules += [used.decode() for used in re.findall(rb"from gwhist_bots\.(\w+)", content)]
    return digest.hexdigest()
