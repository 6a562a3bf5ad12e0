"""What a backup holds beside the database."""

import json
from contextlib import suppress

import tomlkit

from gwhist_server.arena.folder import DataFolder
from gwhist_server.arena.inbox import Inbox
from gwhist_server.arena.settings import Settings, differences, load_settings
from gwhist_server.files.saving import write_private
from gwhist_server.model.errors import BadInput


def note_settings(folder: DataFolder, settings: Settings) -> None:
    """So that a backup has the options of `serve`, even after that has stopped."""
    written = Settings()
    with suppress(BadInput):
        written = load_settings(folder.settings)
    values = differences(settings, written)
    values.pop("db", None)
    write_private(folder.overrides, json.dumps(values))


def last_settings(folder: DataFolder) -> Settings:
    overrides = json.loads(folder.overrides.read_bytes()) if folder.overrides.exists() else {}
    return load_settings(folder.settings, **overrides)


def copy_files(source: DataFolder, settings: Settings, destination: DataFolder) -> None:
    """The settings, over any that are there, and the uploads that wait.

    Call it before copying the database, which then has any upload that is decided meanwhile.
    """
    values = differences(settings, Settings())
    values.pop("db", None)  # The copy must not lead back to the database that it was taken from.
    kept = differences(load_settings(destination.settings), Settings())
    write_private(destination.settings, tomlkit.dumps(kept | values))
    write_private(destination.restored, "This is a backup that has not been served yet.\n")
    for submission in Inbox(source.inbox, is_durable=True).waiting():
        with suppress(FileNotFoundError):
            submission.copy_to(destination.inbox / submission.folder.name)
