"""gwhist backup and gwhist restore"""

import os
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated
from zipfile import ZipFile

from typer import Argument

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.backup import copy_files, last_settings
from gwhist_server.arena.folder import DataFolder
from gwhist_server.arena.startup import database_of
from gwhist_server.cli.output.console import print_note, print_result
from gwhist_server.cli.output.errors import OLD_TOKENS
from gwhist_server.cli.target import Data, Db, Target
from gwhist_server.files.saving import draft_of, write_private
from gwhist_server.hosting.cleanup import scratch_folder
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.store.postgres import Postgres
from gwhist_server.store.sqlite import SQLite


def backup(
    target: Target,
    destination: Annotated[Path, Argument(metavar="NEW-FOLDER", help="Where to put the copy.")],
) -> None:
    """Copy an arena, even while it plays, to a new data folder."""
    copy = DataFolder(destination)
    if copy.database.exists():
        raise ArenaError(f"{destination} holds an arena already: name a new folder")
    is_local = target.remote() is None
    if is_local and not (target.folder.database.exists() or target.settings().db):
        raise NotFound(f"there is no arena in {target.folder.path}: name its folder with --data")
    url = target.settings().db if is_local else None
    if is_local and not target.token and (url or not target.folder.database_note.exists()):
        # Straight to the destination, so that it needs no room on the arena's own disk.
        with closing(database_of(target.folder, url)) as database:
            copy.create()
            copy_files(target.folder, last_settings(target.folder), copy)
            with draft_of(copy.database) as draft:
                database.copy_to(draft)
    else:
        with target.connect() as client:
            _receive(client.BackUp(pb.BackUpRequest()), copy)
    print_result(f"Backed up. To use the copy: gwhist serve --data {destination}")
    print_note(OLD_TOKENS)
    if "GWHIST_DB" in os.environ:
        print_note("Unset GWHIST_DB first: the copy is in SQLite.")


def _receive(pieces: Iterator[pb.BackUpResponse], copy: DataFolder) -> None:
    first = next(pieces)  # A refusal comes now, before anything is made.
    if not first.files_chunk:
        problem = "that arena's release sends no settings, so a copy would be open to all"
        raise ArenaError(problem, "back it up on its own machine")
    copy.create()
    # The database appears last, so that half a backup is none.
    with draft_of(copy.database) as draft, TemporaryFile(dir=copy.path) as files:
        with draft.open("wb") as database:
            for piece in chain([first], pieces):
                files.write(piece.files_chunk)
                database.write(piece.chunk)
        with ZipFile(files) as archive:
            archive.extractall(copy.path)
        copy.settings.chmod(0o600)


def restore(
    source: Annotated[Path, Argument(metavar="BACKUP", help="A backup, or an idle data folder.")],
    data: Data = None,
    db: Db = None,
) -> None:
    """Copy a backup into an empty PostgreSQL database. The backup is not changed."""
    target, backup = Target(data, db=db), DataFolder(source)
    if not backup.database.is_file():
        raise NotFound(f"{source} is no backup: it has no {backup.database.name}")
    if not (url := target.settings().db):
        raise BadInput(
            f"name a database with --db. On SQLite, just run `gwhist serve --data {source}`"
        )
    if target.folder.database.exists():
        raise ArenaError(
            f"{target.folder.path} holds an arena in SQLite: name a new folder with --data"
        )
    settings = last_settings(backup)
    with scratch_folder() as scratch, closing(Postgres(url)) as database:
        with closing(SQLite(backup.database)) as original:
            original.copy_to(scratch / "copy.db")
        with closing(SQLite(scratch / "copy.db")) as copy:
            copy.upgrade()
            database.restore(copy)
    target.folder.create()
    write_private(target.folder.database_note, database.label)
    copy_files(backup, settings, target.folder)
    print_result(
        f"Restored into {database.label}. To use it: gwhist serve --data {target.folder.path} "
        "--db URL"
    )
    print_note(OLD_TOKENS)
