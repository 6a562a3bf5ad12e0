"""Keeps the site running in a process of its own, at low priority.

Pages and the solver then share neither the referee's interpreter nor a bot's turn on a core.
"""

import asyncio
import logging
import pickle
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from gwhist_server.arena.settings import Settings
from gwhist_server.errors import ArenaError
from gwhist_server.hosting.helper import start_helper, stop_helper
from gwhist_server.hosting.launch import BACKGROUND
from gwhist_server.rpc.listening import split_address, web_address, why_not
from gwhist_server.rpc.serving import Addresses
from gwhist_server.web.config import SiteConfig

_RESTART_S = 1

log = logging.getLogger(__name__)


@asynccontextmanager
async def running_site(settings: Settings, addresses: Addresses) -> AsyncIterator[str | None]:
    """Yields its URL, or None if it is switched off."""
    if (address := web_address(settings)) is None:
        yield None
        return
    host, port = split_address(address)
    if reason := why_not(host, port):
        if settings.web:
            raise ArenaError(f"cannot listen on {address}{reason}: choose another with --web")
        port = 0  # Nobody asked for the default port, and another arena may have it.
    keeper = _Keeper(
        SiteConfig(
            host,
            port,
            addresses.local,
            addresses.public,
            str(settings.tls_cert) if settings.tls_cert else None,
            str(settings.tls_key) if settings.tls_key else None,
            settings.limits,
            settings.web_games,
        )
    )
    if not await keeper.start():
        raise ArenaError("the site did not start: see above, or go without it with --web off")
    watching = asyncio.create_task(keeper.restart_when_it_dies())
    try:
        yield f"{'https' if settings.tls_cert else 'http'}://{host}:{keeper.config.port}/"
    finally:
        watching.cancel()
        await stop_helper(keeper.process)


class _Keeper:
    def __init__(self, config: SiteConfig) -> None:
        self.config = config

    async def start(self) -> bool:
        self.process = await start_helper("gwhist_server.web.process", BACKGROUND)
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(pickle.dumps(self.config))
        if port := await self.process.stdout.readline():
            self.config = replace(self.config, port=int(port))
        return bool(port)

    async def restart_when_it_dies(self) -> None:
        while True:
            status = await self.process.wait()
            log.warning("The site stopped with status %s, and will be started again.", status)
            await asyncio.sleep(_RESTART_S)
            await self.start()
