"""Decides which arena a command is for, and connects to it."""

import json
import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import gwhist
from gwhist._internal.channel import Access
from gwhist.v1.arena_pb2 import GetIdentityRequest, GetIdentityResponse
from gwhist_server.arena.folder import DataFolder, Endpoint, is_locked, login_file
from gwhist_server.arena.settings import Settings, load_settings
from gwhist_server.cli.output.console import print_note
from gwhist_server.model.errors import ArenaError, BadInput, Forbidden, Unauthenticated, Unavailable
from gwhist_server.model.release import fits, install_command
from gwhist_server.model.text import database_label
from gwhist_server.rpc.client import Client

_PROBE_S = 10
_POLL_S = 0.1
_SERVE_START_S = 120

# The variables are read below, because a flag of one kind beats a variable of the other.
_option = partial(Option, rich_help_panel="Which arena")
_DB = "Keep the data in PostgreSQL: postgresql://USER@HOST/NAME. Default: GWHIST_DB."
_SERVER = (
    "An arena elsewhere, with TLS unless it is on this machine or written http://HOST:PORT. "
    "Default: GWHIST_SERVER, or your login."
)
Data = Annotated[
    Path | None,
    _option(metavar="DIR", help="The data folder. Default: GWHIST_DATA, or ./gwhist-data."),
]
Db = Annotated[str | None, _option(metavar="URL", help=_DB)]
Server = Annotated[str | None, _option(metavar="HOST:PORT", help=_SERVER)]
Token = Annotated[str | None, _option(help="Your token for that server. Default: GWHIST_TOKEN.")]
Ca = Annotated[
    Path | None, _option(metavar="FILE", help="An authority to trust for it. Default: GWHIST_CA.")
]


@contextmanager
def open_client(access: Access) -> Iterator[Client]:
    with access.open_channel() as channel:
        yield Client(channel, access)


@contextmanager
def _ending_with(note: str) -> Iterator[None]:
    """At the end, where it is seen, or as part of the error."""
    try:
        yield
    except ArenaError as error:
        error.add_note(note)
        note = ""
        raise
    finally:
        if note:
            print_note(f"{note}.")


def checked(access: Access) -> Access:
    try:
        access.check()
    except ValueError as error:
        raise BadInput(str(error)) from None
    return access


def remembered_login() -> Access | None:
    try:
        return Access(**json.loads(login_file().read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, TypeError):
        raise ArenaError(f"{login_file()} is damaged: run `gwhist logout`, then log in") from None


@dataclass(frozen=True)
class Target:
    """What the user gave on the command line."""

    data: Data = None
    db: Db = None
    server: Server = None
    token: Token = None
    ca: Ca = None
    prefers_folder: bool = False
    """Only --server leads to a server."""

    @property
    def folder(self) -> DataFolder:
        path = self.data or os.environ.get("GWHIST_DATA") or "gwhist-data"
        return DataFolder(Path(os.path.expanduser(path)))

    @property
    def _url(self) -> str | None:
        return self.db or os.environ.get("GWHIST_DB") or None

    def remote(self) -> Access | None:
        """A flag beats a variable, and both beat a login. Between equals, a server wins."""
        if self.prefers_folder and not self.server:
            return None
        is_local = self.data or self.db
        server = self.server or (None if is_local else os.environ.get("GWHIST_SERVER"))
        if not server and (is_local or any(map(os.environ.get, ("GWHIST_DATA", "GWHIST_DB")))):
            return None
        login = remembered_login()
        # A remembered token goes only to the server that it was given for.
        known = Access(server) if server and not (login and login.server == server) else login
        if known is None:
            return None
        token = self.token or os.environ.get("GWHIST_TOKEN") or known.token
        ca = str(self.ca or os.environ.get("GWHIST_CA") or known.ca)
        return checked(Access(known.server, token, ca))

    def running(self) -> Access | None:
        """The server, or else the `serve` that runs in the data folder, once it has started."""
        if access := self.remote():
            return access
        give_up_at, has_waited = time.monotonic() + _SERVE_START_S, False
        while not (endpoint := self._answering()):
            if not is_locked(self.folder.serve_lock):
                return None
            if time.monotonic() > give_up_at:
                raise ArenaError(f"the `serve` in {self.folder.path} does not answer: see its log")
            if not has_waited:
                print_note(f"Waiting for the `serve` in {self.folder.path}, which is starting...")
            has_waited = True
            time.sleep(_POLL_S)
        self._check_same_database(endpoint)
        return self._local(endpoint)

    def _answering(self) -> Endpoint | None:
        if endpoint := self.folder.endpoint():
            with (
                suppress(ArenaError),
                open_client(Access(endpoint.address, endpoint.token)) as client,
            ):
                client.GetIdentity(GetIdentityRequest(), timeout=_PROBE_S)
                return endpoint
        return None

    def settings(self, file: Path | None = None, **flags: Any) -> Settings:
        return load_settings(file or self.folder.settings, db=self._url, **flags)

    @contextmanager
    def connect(self, *, read_only: bool = False, **flags: Any) -> Iterator[Client]:
        """`flags` are settings for a private arena. With `read_only`, no data folder is made."""
        with ExitStack() as stack:
            if not (running := self.running()):
                # Imported late, which saves a command sent to a server 56% of its time.
                from gwhist_server.rpc.private import private_arena

                # Asked again, because a `serve` started with this command has its lock by now.
                running = self.running()
            access = running or self._local(
                stack.enter_context(private_arena(*self._private_parts(stack, read_only, flags)))
            )
            client = stack.enter_context(open_client(access))
            client.is_private = not running
            try:
                if self.remote():
                    warn_of_another_release(access, client.GetIdentity(GetIdentityRequest()))
                yield client
            except (Unauthenticated, Forbidden, Unavailable) as error:
                if self.remote() and not (self.server or os.environ.get("GWHIST_SERVER")):
                    error.add_note(
                        f"You are logged in to {access.server}: to work locally, "
                        "run `gwhist logout`"
                    )
                raise

    def _private_parts(
        self, stack: ExitStack, read_only: bool, flags: dict[str, Any]
    ) -> tuple[DataFolder, Settings]:
        folder, settings = self.folder, self.settings(**flags)
        if "cluster" not in flags:  # Only a command that has the option plays on a cluster.
            settings = replace(settings, cluster=None)
        is_new, path = not (folder.path.exists() or settings.db), folder.path.absolute()
        if is_new and self.token and not self.data:
            raise BadInput("--token is for a server: name it with --server HOST:PORT")
        if read_only and not folder.path.exists():
            folder = DataFolder(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        folder.create()
        if is_new:
            what = (
                f"There is no data folder {path}"
                if read_only
                else f"This made a new data folder, {path}"
            )
            stack.enter_context(_ending_with(f"{what}. For another, use --data"))
        return folder, settings

    def _local(self, endpoint: Endpoint) -> Access:
        """With --token the organiser acts as that team."""
        return checked(Access(endpoint.address, self.token or endpoint.token))

    def _check_same_database(self, endpoint: Endpoint) -> None:
        if self._url and endpoint.database != database_label(self._url):
            raise ArenaError(
                f"the `serve` that runs in {self.folder.path} keeps its data in "
                f"{endpoint.database}: leave out --db and GWHIST_DB, or use another --data"
            )


def warn_of_another_release(access: Access, who: GetIdentityResponse) -> None:
    """Only a warning, so that it never costs a team its submission."""
    if not fits(who.release):
        host = access.server.rpartition("/")[2].rpartition(":")[0]
        wheels = re.sub(r"(?<=//)(0\.0\.0\.0|\[::\])", lambda _: host, who.wheels)
        remedy = (
            f"run\n  {install_command(wheels, who.release)}"
            if wheels
            else "ask its organiser for that."
        )
        releases = f"this is gwhist {gwhist.__version__}, but the arena has {who.release}"
        print_note(f"Warning: {releases}: {remedy}")
