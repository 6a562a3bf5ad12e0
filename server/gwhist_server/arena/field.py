"""Turns the bots that an organiser names into contestants."""

from collections.abc import Sequence

from sqlalchemy import Connection

from gwhist.v1 import arena_pb2 as pb
from gwhist_bots import BUILT_INS
from gwhist_server.arena import lookup, uploads
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.errors import ArenaError, BadInput, NotFound
from gwhist_server.hosting.built_ins import built_in_digest
from gwhist_server.hosting.sandbox import sandbox_problem
from gwhist_server.store import bots
from gwhist_server.store.bots import Source, Status, Version
from gwhist_server.store.tournaments import Contestant
from gwhist_server.text import check_bot_name, quoted

MAX_BOTS = 1_000


def choose_field(
    arena: Arena, db: Connection, caller: Caller, choices: Sequence[pb.BotChoice], *, sandbox: bool
) -> list[Contestant]:
    """By name, so that the order in which they were given changes nothing."""
    if sandbox and arena.host.no_sandbox:
        raise ArenaError("--sandbox cannot be had: this arena was started with --no-sandbox")
    if not choices:
        names = [version.name for version in bots.entrants(db)] or list(BUILT_INS)
        choices = [pb.BotChoice(name=name) for name in names]
    if len(choices) > MAX_BOTS:
        raise BadInput(f"a tournament can have at most {MAX_BOTS:,} bots")
    field: dict[str, Contestant] = {}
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
    return [field[name] for name in sorted(field)]


def choose(
    arena: Arena, db: Connection, caller: Caller, choice: pb.BotChoice, *, sandbox: bool = False
) -> Contestant:
    version = _uploaded(arena, db, choice) if choice.bundle else named(db, choice.name)
    if version.source == Source.PATH and caller.is_local and not sandbox:
        return Contestant(version, origin=choice.origin)
    return contestant_for(arena, version, sandbox=sandbox)


def contestant_for(arena: Arena, version: Version, *, sandbox: bool = False) -> Contestant:
    if version.source == Source.REMOTE:
        return Contestant(version)
    contestant = Contestant(version, sandboxed=sandbox or version.source != Source.BUILT_IN)
    check_can_run(arena, contestant)
    return contestant


def check_can_run(arena: Arena, contestant: Contestant) -> None:
    """On a cluster it is the workers' sandboxes that count."""
    if contestant.sandboxed and not arena.scheduler.cluster:
        require_sandbox(arena)


def require_sandbox(arena: Arena) -> None:
    if not arena.host.no_sandbox and (problem := sandbox_problem()):
        raise ArenaError(
            f"this needs the arena's sandbox, but {problem}. Bots can still play with "
            "`gwhist connect`, and the organiser can see more with `gwhist doctor`"
        )


def named(db: Connection, name: str) -> Version:
    """A built-in, or an entrant's current version."""
    if name.lower() in BUILT_INS:
        label = built_in_digest(name.lower())[: uploads.LABEL_LENGTH]
        return bots.add_version(db, name.lower(), label, Source.BUILT_IN, "", None)
    versions = bots.versions_of(db, name)
    if versions and versions[0].status == Status.ENTRANT:
        return lookup.current_version(versions)
    if versions and versions[0].status == Status.WITHDRAWN:
        raise NotFound(f"{versions[0].name} has been withdrawn: submit it again to enter it")
    hint = lookup.suggestion(name, [*BUILT_INS, *(one.name for one in bots.entrants(db))])
    raise NotFound(
        f"there is no bot {quoted(name)}{hint}: name a file with its .py, a folder, a zip, "
        f"an entrant, or a built-in ({', '.join(BUILT_INS)})"
    )


def _uploaded(arena: Arena, db: Connection, choice: pb.BotChoice) -> Version:
    known = bots.versions_of(db, check_bot_name(choice.name))
    if same := next((version for version in known if version.bundle == choice.bundle), None):
        return same
    if known and known[0].team_id is not None:
        raise BadInput(
            f"the name {known[0].name} belongs to team {lookup.current_version(known).team}, whose "
            "bot has other files: rename your file or folder, or move away to name the entrant"
        )
    uploads.keep(arena, db, choice.bundle)
    label = choice.bundle[: uploads.LABEL_LENGTH]
    return bots.add_version(db, choice.name, label, Source.PATH, choice.bundle, None)
