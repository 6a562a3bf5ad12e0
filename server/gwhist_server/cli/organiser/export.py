"""gwhist export and gwhist backup"""

import json
import os
import re
import tempfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.folder import DataFolder
from gwhist_server.cli.output.console import remark, say
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.errors import ArenaError, NotFound
from gwhist_server.rpc.documents import record_document

_DB_SETTING = re.compile(rb"""(?im)^(\xef\xbb\xbf)?[ \t]*["']?db["']?[ \t]*=.*""")


def save_chunks(chunks: Iterable[bytes], file: Path) -> None:
    """The file appears whole or not at all."""
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".gwhist-") as folder:
        with open(f"{folder}/part", "wb") as part:
            part.writelines(chunks)
            part.flush()
            os.fsync(part.fileno())
        os.replace(part.name, file)


@on_an_arena
def export(
    tournament: Annotated[
        str, Option(metavar="ID", help="Only this tournament's.", show_default=False)
    ] = "",
    *,
    target: Target,
) -> None:
    """Print every match record as JSON Lines, oldest first."""
    with target.connect(only_looking=True) as client:
        for match in reversed(client.matches(tournament=tournament)):
            print(json.dumps(record_document(client.record(match.id)), separators=(",", ":")))


@on_an_arena
def backup(
    destination: Annotated[Path, Argument(metavar="NEW-FOLDER", help="Where to put the copy.")],
    *,
    target: Target,
) -> None:
    """Copy an arena, even while it plays, to a new data folder."""
    copy = DataFolder(destination)
    if copy.database.exists():
        raise ArenaError(f"{destination} holds an arena already: name a new folder")
    is_local = target.remote() is None
    if is_local and not (target.folder.database.exists() or target.settings().db):
        raise NotFound(f"there is no arena in {target.folder.path}: name its folder with --data")
    with target.connect() as client:
        chunks = (piece.chunk for piece in client.BackUp(pb.BackUpRequest()))
        first = next(chunks)  # A refusal comes now, before anything is made.
        copy.create()
        save_chunks(chain([first], chunks), copy.database)
    if is_local and target.folder.settings.exists():
        # The copy must not lead back to the database that it was taken from.
        copy.settings.write_bytes(_DB_SETTING.sub(b"", target.folder.settings.read_bytes()))
    say(f"Backed up. To use the copy: gwhist serve --data {destination}")
    if "GWHIST_DB" in os.environ:
        remark("Unset GWHIST_DB first: the copy is in SQLite.")
    missing = "TLS files" if copy.settings.exists() else "settings, TLS files"
    remark(f"The copy holds no {missing} or options of `serve`: give those again.")
