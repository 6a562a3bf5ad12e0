"""Tells a bot's author which limit a failure came from, by what runtimes print for it."""

import re

from gwhist_server.model.limits import Limits

_TAIL_CHARACTERS = 3_000
_OUT_OF_MEMORY = (
    "MemoryError|[Oo]ut of memory|bad_alloc|memory allocation of|Cannot allocate memory"
    "|MB of memory"
)
_IN_THE_SANDBOX = {
    _OUT_OF_MEMORY: "It ran out of memory: keep all its processes under {0.memory_mb:,} MB",
    "(?i)read-only file system": "Its folder is read-only: write under /tmp, which lasts one match",
    "No space left on device|File too large": "It may write only {0.disk_mb:,} MB",
    "can't start new thread|unable to create native thread|[Cc]annot fork": (
        "It may have only {0.processes} threads and processes in all"
    ),
    "Network is unreachable|name resolution": "It has no network: include all that it needs",
    "(named|from) 'gwhist_bots": "This arena hides the built-ins, so the bot must be your own work",
    "ModuleNotFoundError": "Include that module in its folder, or name it in requirements.txt",
}


def remedy_for(printed: str, limits: Limits | None) -> str:
    """`limits` are the sandbox's, if it had one. Empty if nothing is known."""
    remedies = _IN_THE_SANDBOX if limits else {_OUT_OF_MEMORY: "It ran out of memory"}
    for pattern, remedy in remedies.items():
        if re.search(pattern, printed[-_TAIL_CHARACTERS:]):
            return remedy.format(limits)
    return ""
