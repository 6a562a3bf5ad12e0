"""Saves a file so that it appears whole or not at all."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def draft_of(file: Path) -> Iterator[Path]:
    """Yields the path to write, which becomes `file` if the block succeeds."""
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".gwhist-") as folder:
        yield (draft := Path(folder, "part"))
        with draft.open("ab") as written:
            os.fsync(written.fileno())
        draft.replace(file)


def save_chunks(chunks: Iterable[bytes], file: Path) -> None:
    with draft_of(file) as draft, draft.open("wb") as part:
        part.writelines(chunks)


def write_private(file: Path, text: str) -> None:
    """So that only its owner can read it."""
    with draft_of(file) as draft:
        draft.touch(mode=0o600)
        draft.write_text(text, encoding="utf-8")
