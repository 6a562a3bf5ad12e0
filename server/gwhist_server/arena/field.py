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


def choose(
    arena: Arena, db: Connection, caller: Caller, choice: pb.BotChoice, *, sandbox: bool = False
) -> Version:
    version = _uploaded(db, choice) if choice.bundle else named(db, choice.name)
    return as_run_for(arena, caller, replace(version, origin=choice.origin), sandbox=sandbox)


def as_run_for(arena: Arena, caller: Caller, version: Version, *, sandbox: bool) -> Version:
    """Only the local organiser's own files are trusted."""
    if version.source == Source.PATH and caller.is_local and not sandbox:
        return version
    return runnable(arena, replace(version, origin=""), sandbox=sandbox)


def runnable(arena: Arena, version: Version, *, sandbox: bool = False) -> Version:
    """Marked for the sandbox if it needs that. Raises if there is none."""
    if not version.is_remote:
        version = replace(version, sandboxed=sandbox or version.source != Source.BUILT_IN)
    check_can_run(arena, version)
    return version


def check_can_run(arena: Arena, version: Version) -> None:
    """On a cluster it is the workers' sandboxes that count."""
    if version.sandboxed and not arena.settings.cluster:
        require_sandbox(arena)


def require_sandbox(arena: Arena) -> None:
    if not arena.host.no_sandbox and (problem := sandbox_problem()):
        raise ArenaError(
            f"this needs the arena's sandbox, but {problem}. Bots can still play with "
            "`gwhist connect`, and the organiser can see more with `gwhist doctor`"
        )


def check_seed(seed: str | None, field: Sequence[Version]) -> None:
    if seed is None:
        return
    if len(seed) > _MAX_SEED_CHARACTERS:
        raise BadInput(f"--seed can be at most {_MAX_SEED_CHARACTERS} characters")
    for version in field:
        if version.source in (Source.SUBMITTED, Source.REMOTE):
            raise BadInput(
                f"--seed cannot be used with {version.name}, a {version.source} bot: it could "
                "search for the seed, and so learn every hidden card"
            )


def named(db: Connection, text: str) -> Version:
    """A built-in or an entrant: its current version, unless @VERSION follows."""
    name, at, label = text.partition("@")
    current = _current(db, name)
    if not at:
        return current
    # Not a former owner's, nor files that the organiser ran under that name.
    own = [
        one
        for one in bots.versions_of(db, name)
        if one.id == current.id
        or (one.source in (Source.SUBMITTED, Source.REMOTE) and one.maker_id == current.team_id)
    ]
    return lookup.labelled(own, label)


def is_built_in(db: Connection, name: str) -> bool:
    """A bot that was entered before a built-in took its name keeps the name."""
    if name.lower() not in BUILT_INS:
        return False
    known = bots.current(db, name)
    return known is None or known.source not in (Source.SUBMITTED, Source.REMOTE)


def _current(db: Connection, name: str) -> Version:
    if is_built_in(db, name):
        label = built_in_digest(name.lower())[:LABEL_LENGTH]
        return bots.add_version(db, name.lower(), label, Source.BUILT_IN, "", None)
    current = bots.current(db, name)
    if current and current.disqualified:
        raise ArenaError(f"{current.name} cannot play: team {current.team} is disqualified")
    if current and current.status == Status.ENTRANT:
        return current
    if current and current.status == Status.WITHDRAWN:
        raise NotFound(f"{current.name} has been withdrawn: submit it again to enter it")
    hint = lookup.suggestion(name, [*BUILT_INS, *(one.name for one in bots.entrants(db))])
    raise NotFound(
        f"there is no bot {quoted(name)}{hint}: name a file with its .py, a folder, a zip, "
        f"an entrant, or a built-in ({', '.join(BUILT_INS)})"
    )


def _uploaded(db: Connection, choice: pb.BotChoice) -> Version:
    if not re.fullmatch("[0-9a-f]{64}", choice.bundle):
        raise BadInput("`bundle` must be a value that UploadBundle returned")
    label, known = choice.bundle[:LABEL_LENGTH], bots.current(db, check_guest_name(choice.name))
    if (same := bots.labelled(db, choice.name, label)) and same.bundle == choice.bundle:
        return same
    if known and known.team_id is not None:
        raise BadInput(
            f"the name {known.name} belongs to team {known.team}, whose bot has other files: "
            "rename your file or folder, or move away to name the entrant"
        )
    if not bundles.exists(db, choice.bundle):
        raise NotFound("that bundle is not here: upload it again")
    return bots.add_version(
        db, choice.name, label, Source.PATH, choice.bundle, None, script_name(choice.origin)
    )
