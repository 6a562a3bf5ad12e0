"""Decides which arena a command is for, and connects to it."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Any

import grpc

from gwhist._internal.channel import Access
from gwhist._internal.diagnosis import explain
from gwhist.v1.arena_pb2 import GetIdentityRequest
from gwhist_server.arena.folder import DataFolder, Endpoint, login_file
from gwhist_server.arena.settings import Settings, load_settings
from gwhist_server.cli import options
from gwhist_server.cli.output.console import remark
from gwhist_server.concurrency.locks import is_locked
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.text import database_label
from gwhist_server.rpc.client import Client

_PROBE_S = 10
_POLL_S = 0.1
_SERVE_START_S = 120
_FROM_A_LOGIN = "UNAUTHENTICATED", "PERMISSION_DENIED", "UNAVAILABLE"


@contextmanager
def open_client(
    access: Access, *, is_private: bool = False, is_remembered: bool = False
) -> Iterator[Client]:
    """A call that fails inside the block raises ArenaError."""
    with access.open_channel() as channel:
        try:
            yield Client(channel, access.token, is_private=is_private)
        except grpc.RpcError as error:
            is_usage = error.code().name in (BadInput.status, NotFound.status)
            message = explain(error, access)
            if is_remembered and error.code().name in _FROM_A_LOGIN:
                message += (
                    f". You are logged in to {access.server}: to work locally, run `gwhist logout`"
                )
            raise (BadInput if is_usage else ArenaError)(message) from None


@contextmanager
def _announcing_new_folder(folder: DataFolder) -> Iterator[None]:
    """At the end, where it is seen. The arena that was meant may be somewhere else."""
    made = f"This made a new data folder, {folder.path.absolute()}. For another, use --data"
    try:
        yield
    except ArenaError as error:
        message, made = f"{error.in_full}. {made}" if folder.path.is_dir() else error.in_full, ""
        raise (BadInput if error.status in (BadInput.status, NotFound.status) else ArenaError)(
            message
        ) from None
    finally:
        if made:
            remark(f"{made}.")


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

    data: Path | None = None
    server: str | None = None
    token: str | None = None
    ca: Path | None = None
    db: str | None = None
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
                remark(f"Waiting for the `serve` in {self.folder.path}, which is starting...")
            has_waited = True
            time.sleep(_POLL_S)
        self._check_same_database(endpoint)
        return self._local(endpoint)

    def _answering(self) -> Endpoint | None:
        if endpoint := self.folder.endpoint():
            with Access(endpoint.address).open_channel() as channel, suppress(grpc.RpcError):
                Client(channel, endpoint.token).GetIdentity(GetIdentityRequest(), timeout=_PROBE_S)
                return endpoint
        return None

    def settings(self, file: Path | None = None, **flags: Any) -> Settings:
        return load_settings(file or self.folder.settings, db=self._url, **flags)

    @contextmanager
    def connect(self, *, only_looking: bool = False, **flags: Any) -> Iterator[Client]:
        """`flags` are settings for a private arena."""
        with ExitStack() as stack:
            if not (running := self.running()):
                # Imported late, which saves a command sent to a server 57% of its time.
                from gwhist_server.rpc.private import private_arena

                # Asked again, because a `serve` started with this command has its lock by now.
                running = self.running()
            if not (access := running):
                folder, settings = self._private_parts(stack, only_looking, flags)
                if not (folder.path.exists() or settings.db):
                    stack.enter_context(_announcing_new_folder(folder))
                access = self._local(stack.enter_context(private_arena(folder, settings)))
            is_remembered = bool(self.remote()) and not (
                self.server or os.environ.get("GWHIST_SERVER")
            )
            yield stack.enter_context(
                open_client(access, is_private=running is None, is_remembered=is_remembered)
            )

    def _local(self, endpoint: Endpoint) -> Access:
        """With --token the organiser acts as that team."""
        return checked(Access(endpoint.address, self.token or endpoint.token))

    def _check_same_database(self, endpoint: Endpoint) -> None:
        if self._url and endpoint.database != database_label(self._url):
            raise ArenaError(
                f"the `serve` that runs in {self.folder.path} keeps its data in "
                f"{endpoint.database}: leave out --db and GWHIST_DB, or use another --data"
            )

    def _private_parts(
        self, stack: ExitStack, only_looking: bool, flags: dict[str, Any]
    ) -> tuple[DataFolder, Settings]:
        folder, settings = self.folder, self.settings(**flags)
        if "cluster" not in flags:  # Only a command that has the option plays on a cluster.
            settings = replace(settings, cluster=None)
        if self.token and not (self.data or settings.db or folder.path.exists()):
            raise BadInput("--token is for a server: name it with --server HOST:PORT")
        if only_looking and not folder.path.exists():
            # Looking at an arena that does not exist yet finds it empty, and makes nothing.
            if sys.stderr.isatty() and not settings.db:
                remark(f"There is no data folder {folder.path} yet. Is it elsewhere? Use --data.")
            folder = DataFolder(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        return folder, settings


_OPTIONS = {
    "data": options.Data,
    "db": options.Db,
    "server": options.Server,
    "token": options.Token,
    "ca": options.Ca,
}


def on_an_arena(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options that name an arena, and passes them to it as `target`."""

    @wraps(command)
    def with_options(**given: Any) -> None:
        target = Target(**{name: given.pop(name) for name in _OPTIONS})
        command(**given, target=target)

    parameters = [one for one in signature(command).parameters.values() if one.name != "target"]
    parameters += [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=option)
        for name, option in _OPTIONS.items()
    ]
    with_options.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {one.name: one.annotation for one in parameters}
    return with_options
