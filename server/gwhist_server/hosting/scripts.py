"""Makes scripts that were saved on Windows run. No other file is ever changed."""

import codecs
import re
from pathlib import Path

from gwhist_server.model.limits import MB

_SHEBANG = re.compile(rb"#![ \t]*/.*")
_SHELL = re.compile(rb"[/ ](ba|da|k|z)?sh\b")
_MAX_SCRIPT_BYTES = 16 * MB


def fix_script(file: Path) -> None:
    """The kernel reads a BOM or a CR as part of the first line, and a shell a CR in any line."""
    with file.open("rb") as opened:
        shebang = _SHEBANG.match(opened.readline(256).removeprefix(codecs.BOM_UTF8))
    if not (shebang or file.suffix == ".sh") or file.stat().st_size > _MAX_SCRIPT_BYTES:
        return
    script = file.read_bytes().removeprefix(codecs.BOM_UTF8)
    if shebang and not _SHELL.search(shebang[0]):
        first, newline, rest = script.partition(b"\n")
        file.write_bytes(first.removesuffix(b"\r") + newline + rest)
    elif b"\0" not in script:  # With a NUL, it has binary data appended.
        file.write_bytes(script.replace(b"\r\n", b"\n"))
