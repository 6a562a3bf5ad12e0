"""Cleaning up that happens however this process dies, kill -9 included."""

import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def scratch_folder(parent: str | None = None) -> Iterator[Path]:
    """Its guard comes first, so that there is no moment at which a kill would leave it behind."""
    folder = Path(parent or tempfile.gettempdir(), f"gwhist-{secrets.token_hex(6)}")
    with guard('read _; rm -rf "$1"', str(folder)):
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def guard(script: str, *arguments: str) -> Iterator[IO[bytes] | None]:
    """A shell script that goes on when its input closes, unless the block ends first."""
    if sys.platform == "win32":
        yield None
        return
    with subprocess.Popen(
        ["/bin/sh", "-c", script, "gwhist-guard", *arguments],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as shell:
        try:
            yield shell.stdin
        finally:
            shell.kill()
