"""Turns a bot that a caller names into a version that can be run."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_bots import BUILT_INS
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.hosting.built_ins import built_in_digest
from gwhist_server.hosting.sandbox import sandbox_problem
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.names import check_guest_name, script_name
from gwhist_server.model.text import quoted
from gwhist_server.model.version import LABEL_LENGTH, Source, Status, Version
from gwhist_server.store import bots, bundles

_MAX_SEED_CHARACTERS = 200


def choose(db: Connection, choice: pb.BotChoice) -> Version:
    version = _uploaded(db, choice) if choice.bundle else named(db, choice.name)
    return replace(version, origin=choice.origin)


def as_run_for(arena: Arena, caller: Caller, version: Version, *, sandbox: bool) -> Version:
    """Only the local organiser's own files are trusted."""
    if version.source == Source.PATH and caller.is_local and not sandbox:
        return version
    return runnable(arena, replace(version, origin=""), sandbox=sandbox)


def runnable(arena: Arena, version: Version, *, sandbox: bool = False) -> Version:
    """Marked for the sandbox if it needs that. Raises if there is none."""
    if not version.is_remote:
        version = replace(version, sandboxed=sandbox or version.source != Source.BUILT_IN)
    check_can_run(arena, [version])
    return version


def check_can_run(arena: Arena, field: Sequence[Version]) -> None:
    """On a cluster it is the workers' sandboxes that count."""
    if any(version.sandboxed for version in field) and not arena.settings.cluster:
        require_sandbox(arena)


def require_sandbox(arena: Arena) -> None:
    if not arena.host.no_sandbox and (problem := sandbox_problem()):
        remedy = "meanwhile, bots can play with {Play}"
        raise ArenaError(f"this needs the arena's sandbox, but {problem}", remedy)


def check_seed(seed: str | None, field: Sequence[Version]) -> None:
    if len(seed or "") > _MAX_SEED_CHARACTERS:
        raise BadInput(f"can be at most {_MAX_SEED_CHARACTERS} characters", field="seed")
    for version in field:
        if seed is not None and version.source in (Source.SUBMITTED, Source.REMOTE):
            raise BadInput(
                f"cannot be used with {version.name}, a {version.source} bot: it could search for "
                "the seed, and so learn every hidden card",
                field="seed",
            )


def built_in(db: Connection, name: str) -> Version:
    """With the code of this release."""
    label = built_in_digest(name.lower())[:LABEL_LENGTH]
    return bots.add_version(db, name.lower(), label, Source.BUILT_IN)


def named(db: Connection, text: str) -> Version:
    """A built-in or an entrant: its current version, unless @VERSION follows."""
    name, at, label = text.partition("@")
    if name.lower() in BUILT_INS:
        version = built_in(db, name)
        return lookup.labelled([version], label) if at else version
    versions = bots.shown_as(db, name)
    if not versions or versions[0].source == Source.PATH:
        hint = lookup.suggestion(name, [*BUILT_INS, *(bot.name for bot in bots.entrants(db))])
        raise NotFound(
            f"there is no bot {quoted(name)}{hint}",
            "name a file with its .py, a folder, a zip, an entrant, or a built-in "
            f"({', '.join(BUILT_INS)})",
        )
    version = lookup.labelled(versions, label) if at else lookup.current(versions)
    if version.disqualified:
        raise ArenaError(f"{version.name} cannot play: team {version.team} is disqualified")
    if version.status != Status.ENTRANT:
        raise NotFound(f"{version.name} has been withdrawn", "submit it again to enter it")
    return version


def _uploaded(db: Connection, choice: pb.BotChoice) -> Version:
    """Files that an entrant of that name has sent are that entrant's, however they are named."""
    digest, name = choice.bundle, check_guest_name(choice.name)
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise BadInput("must be a value that UploadBundle returned", field="bundle")
    for bot in bots.named(db, name):
        for version in bots.versions_of(db, bot.id, bundle=digest, source=Source.SUBMITTED):
            return version
    if not bundles.exists(db, digest):
        raise NotFound("that bundle is not here", "upload it again")
    label, file_name = digest[:LABEL_LENGTH], script_name(choice.origin)
    return bots.add_version(db, name, label, Source.PATH, bundle=digest, file_name=file_name)
