"""Cleaning up that happens however this process dies, kill -9 included."""

import ctypes
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


def temporary_root() -> Path:
    """The folder for temporary files, made again if a cleaner has removed it."""
    root = Path(tempfile.gettempdir())
    root.mkdir(parents=True, exist_ok=True)
    return root


@contextmanager
def scratch_folder(parent: str | Path | None = None) -> Iterator[Path]:
    """The script that removes it starts first, so that no kill can leave it behind."""
    folder = Path(parent or temporary_root(), f"gwhist-{secrets.token_hex(6)}")
    with on_death('read _; rm -rf "$1"', str(folder)):
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def on_death(script: str, *arguments: str) -> Iterator[IO[bytes] | None]:
    """Runs a shell script whose input closes if this process dies before the block ends."""
    if sys.platform == "win32":
        yield None
        return
    with subprocess.Popen(
        ["/bin/sh", "-c", script, "gwhist-cleanup", *arguments],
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


def end_descendants_with_this_process() -> None:
    """On Windows, which has no shell to do it. A job ends its processes when its handle closes."""
    if sys.platform == "win32":
        kernel = ctypes.windll.kernel32
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = (ctypes.c_uint32 * 36)()  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, on 64 bits.
        limits[4] = 0x2000  # LimitFlags: JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE.
        kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
