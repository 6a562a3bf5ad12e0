"""Lets remote bots in."""

import asyncio
import logging
import re
import time
from dataclasses import replace

from sqlalchemy import Connection

from gwhist.v1.referee_pb2 import Hello
from gwhist_server.arena import entrants
from gwhist_server.arena.access import Caller, logging_refusal, token_hash
from gwhist_server.arena.core import Arena
from gwhist_server.arena.deadlines import check_deadline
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
    called_at = time.time()
    caller = replace(await asyncio.to_thread(arena.identify, token), called_at=called_at)
    caller.require_team()
    arena.quotas.connections.spend(caller.team_id)
    if not _LABEL.fullmatch(hello.version):
        raise BadInput(
            f"{quoted(hello.version)} cannot be a version: use 1 to 64 letters, digits, '.', '+', "
            "'-' and '_', starting with a letter or digit"
        )

    def register() -> tuple[Version, str]:
        # Coming back must not wait for a long write: the bot's clock may be running.
        with arena.database.read() as db:
            if (version := bots.current(db, hello.name)) and _is_back(version, caller, hello):
                return version, _warning(db, version)
        with logging_refusal(caller, "a remote bot"), arena.database.write() as db:
            version = _register(arena, db, caller, hello)
            return version, _warning(db, version)

    version, warning = await asyncio.to_thread(register)
    log.info("%s connected, version %s", version.name, version.label)
    link = arena.scheduler.lobby.link_for(version, credentials)
    link.greeting = warning
    return link


def _is_back(version: Version, caller: Caller, hello: Hello) -> bool:
    return (
        version.is_entered
        and version.is_remote
        and (version.label, version.team_id) == (hello.version, caller.team_id)
    )


def _register(arena: Arena, db: Connection, caller: Caller, hello: Hello) -> Version:
    bots.free_name(db, hello.name)
    known = bots.current(db, hello.name)
    if not known:
        check_deadline(arena, caller)
    owner = entrants.claim_name(arena, db, caller, hello.name, caller.team_id)
    same = bots.labelled(db, hello.name, hello.version)
    if same and (same.source != Source.REMOTE or same.maker_id != owner):
        raise ArenaError(f"version {same.label} of {same.name} is another bot: choose a new label")
    if same and same.is_entered:
        return same
    try:
        check_deadline(arena, caller)
        if known and known.is_entered and not known.is_remote:
            raise ArenaError(
                f"{known.name} is a hosted bot, which this would replace: connect under "
                f"another name with --name, or first run `gwhist withdraw {known.name}`"
            )
    except ArenaError:
        # It may still finish the tournaments that began with it, without becoming current.
        if same and same.id in tournaments.awaited_versions(db, same.bot_id):
            return same
        raise
    if not same:
        arena.quotas.remote_versions.spend(caller.team_id)
    version = bots.add_version(db, hello.name, hello.version, Source.REMOTE, "", owner)
    return bots.enter(db, version, Source.REMOTE, owner)


def _warning(db: Connection, version: Version) -> str:
    for version_id in tournaments.awaited_versions(db, version.bot_id):
        awaited = bots.by_id(db, {version_id})[version_id]
        if version_id != version.id and awaited.is_remote:
            return (
                f"A tournament began with version {awaited.label}, and this one "
                "cannot stand in for it. Connect that version, or its matches are walkovers."
            )
    return ""
