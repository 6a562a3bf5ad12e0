"""Lets remote bots in."""

import asyncio
import logging
import re
import time

from sqlalchemy import Connection

from gwhist.v1.referee_pb2 import Hello
from gwhist_server.arena import entrants
from gwhist_server.arena.access import Caller, Role, token_hash
from gwhist_server.arena.core import Arena
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.text import quoted
from gwhist_server.model.version import Source, Version
from gwhist_server.referee.link import Link
from gwhist_server.store import bots, tournaments

_LABEL = re.compile(r"[A-Za-z0-9][A-Za-z0-9.+_-]{0,63}")

log = logging.getLogger(__name__)


async def admit(arena: Arena, token: str, hello: Hello) -> Link:
    credentials = token_hash(token), hello.name.lower(), hello.version
    # A bot in a match is on the clock, so its way back must not depend on the database.
    if bot := arena.scheduler.lobby.in_a_match(credentials):
        arena.quotas.connections.spend(bot.version.team_id)
        return bot.link
    caller = await asyncio.to_thread(arena.identify, token, time.time())
    caller.require(Role.TEAM)
    arena.quotas.connections.spend(caller.team_id)
    if not _LABEL.fullmatch(hello.version):
        raise BadInput(
            f"{quoted(hello.version)} cannot be a version",
            "use 1 to 64 letters, digits, '.', '+', '-' and '_', starting with a letter or digit",
        )
    # Coming back must not wait for a long write: the bot's clock may be running.
    known = await arena.database.run(bots.entrant_named, caller.team_id, hello.name, hello.version)
    back = (v for v in known if v.is_entered and v.is_remote and v.label == hello.version)
    try:
        version = next(back, None)
        version = version or await arena.database.run(_register, arena, caller, hello, write=True)
    except ArenaError as error:
        caller.log_refusal("a remote bot", error.in_full)
        raise
    awaited = await arena.database.run(tournaments.awaited_versions)
    log.info("%s connected, version %s", version.name, version.label)
    link = arena.scheduler.lobby.link_for(version, credentials)
    others = [
        v.label
        for v in awaited
        if v.is_remote and v.bot_id == version.bot_id and v.id != version.id
    ]
    link.greeting = "".join(
        f"A tournament began with version {label}, and this one cannot stand in for it. "
        "Connect that version, or its matches are walkovers."
        for label in others[:1]
    )
    return link


def _register(db: Connection, arena: Arena, caller: Caller, hello: Hello) -> Version:
    if not (known := bots.entrant_named(db, caller.team_id, hello.name, hello.version)):
        caller.check_deadline()
    entrants.check_name(arena, db, caller, hello.name, caller.team_id)
    same = next((version for version in known if version.label == hello.version), None)
    if same and not same.is_remote:
        raise ArenaError(f"version {same.label} of {same.name} is hosted", "choose a new label")
    try:
        caller.check_deadline()
        if any(version.is_entered and not version.is_remote for version in known):
            remedy = "connect under another name, or first withdraw it"
            raise ArenaError(f"{hello.name} is a hosted bot, which this would replace", remedy)
    except ArenaError:
        # It may still finish the tournaments that began with it, without becoming current.
        if same and same in tournaments.awaited_versions(db):
            return same
        raise
    if not same:
        arena.quotas.remote_versions.spend(caller.team_id)
    version = bots.add_version(db, hello.name, hello.version, Source.REMOTE, caller.team_id)
    return entrants.enter(db, version)
