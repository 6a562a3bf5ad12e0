"""Copies bundles from the store to where bots are run."""

import os
import shutil
import tempfile

from gwhist_server.hosting.host import Host
from gwhist_server.model.program import Program
from gwhist_server.store import bundles
from gwhist_server.store.database import Database


def is_fetched(host: Host, program: Program) -> bool:
    return not program.bundle or host.archive(program.bundle).exists()


def fetch(database: Database, host: Host, program: Program) -> None:
    host.cache.mkdir(mode=0o700, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=host.cache, prefix="fetch-") as folder,
        database.read() as db,
    ):
        with open(f"{folder}/bundle.zip", "wb") as file:
            file.writelines(bundles.chunks(db, program.bundle))
        os.replace(file.name, host.archive(program.bundle))


def sweep(host: Host) -> None:
    """Remove the unfinished work of an arena that was killed."""
    for prefix in ("fetch", "upload", "backup", "waste"):
        for folder in host.cache.glob(f"{prefix}-*"):
            shutil.rmtree(folder, ignore_errors=True)
