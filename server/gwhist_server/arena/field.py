"""Turns the bots that an organiser names into versions that can be run."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_bots import BUILT_INS
from gwhist_server.arena import lookup
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.errors import ArenaError, BadInput, NotFound
from gwhist_server.hosting.built_ins import built_in_digest
from gwhist_server.hosting.sandbox import sandbox_problem
from gwhist_server.model.version import LABEL_LENGTH, Source, Status, Version
from gwhist_server.store import bots, bundles
from gwhist_server.text import check_guest_name, quoted

MAX_BOTS = 1_000


def choose_field(
    arena: Arena, db: Connection, caller: Caller, choices: Sequence[pb.BotChoice], *, sandbox: bool
) -> list[Version]:
    """By name, so that the order in which they were given changes nothing."""
    if sandbox and arena.host.no_sandbox:
        raise ArenaError("--sandbox cannot be had: this arena was started with --no-sandbox")
    if not choices:
        names = [version.name for version in bots.entrants(db)] or list(BUILT_INS)
        choices = [pb.BotChoice(name=name) for name in names]
    if len(choices) > MAX_BOTS:
        raise BadInput(f"a tournament can have at most {MAX_BOTS:,} bots")
    field: dict[str, Version] = {}
    for choice in choices:
        if choice.name.lower() in field:
            raise BadInput(
                f"two bots are named {quoted(choice.name)}: rename one's file or folder, "
                "or give it a name in bot.toml"
            )
        field[choice.name.lower()] = choose(arena, db, caller, choice, sandbox=sandbox)
    if len(field) < 2:
        raise BadInput(
            f"a tournament needs at least two bots, and there is only {choices[0].name}: "
            f"add another, such as {'counter' if 'greedy' in field else 'greedy'}"
        )
    seen = set()
    for version in field.values():
        # A remote bot is connected in one version at a time.
        if (key := (version.bot_id, version.is_remote or version.label)) in seen:
            raise BadInput(f"{version.name} is named twice, and can play only once")
        seen.add(key)
    return [field[name] for name in sorted(field)]


def choose(
    arena: Arena, db: Connection, caller: Caller, choice: pb.BotChoice, *, sandbox: bool = False
) -> Version:
    version = _uploaded(db, choice) if choice.bundle else named(db, choice.name)
    if version.source == Source.PATH and caller.is_local and not sandbox:
        return replace(version, origin=choice.origin)
    return runnable(arena, version, sandbox=sandbox)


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


def _current(db: Connection, name: str) -> Version:
    if name.lower() in BUILT_INS:
        label = built_in_digest(name.lower())[:LABEL_LENGTH]
        return bots.add_version(db, name.lower(), label, Source.BUILT_IN, "", None)
    current = bots.current(db, name)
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
    return bots.add_version(db, choice.name, label, Source.PATH, choice.bundle, None)
