"""Keeps the site running in a process of its own, at low priority.

Pages and the solver then take no time from the referee or from bots.
"""

import asyncio
import logging
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from gwhist_server.arena.settings import Settings
from gwhist_server.concurrency.tasks import Supervisor
from gwhist_server.hosting.child import Child, ChildFailed
from gwhist_server.hosting.launch import BACKGROUND
from gwhist_server.model.errors import ArenaError
from gwhist_server.rpc.listening import split_address, web_address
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
    cert, key = (str(file) if file else None for file in (settings.tls_cert, settings.tls_key))
    config = SiteConfig(
        host,
        port,
        addresses.local,
        addresses.public,
        addresses.site_key,
        cert,
        key,
        settings.limits,
        settings.web_games,
        addresses.wheels,
    )
    site = Child("gwhist_server.web.process:start", BACKGROUND.prefix(), idle_s=math.inf)
    tasks = Supervisor()

    async def restart_when_it_dies() -> None:
        while True:
            status = await site.wait()
            log.warning("The site stopped with status %s, and will be started again.", status)
            await asyncio.sleep(_RESTART_S)
            try:
                await site.call(config)
            except (ArenaError, ChildFailed):
                await site.stop()  # Or it would be taken for a site that runs.
                raise

    try:
        try:
            port = await site.call(config)
        except ArenaError:
            if settings.web:
                raise
            # Nobody asked for the default port, and another arena may have it.
            port = await site.call(replace(config, port=0))
        except ChildFailed as failure:
            remedy = "go without it with {web} off"
            raise ArenaError(f"the site did not start ({failure})", remedy) from None
        config = replace(config, port=port)
        tasks.keep_running("the site", restart_when_it_dies)
        addresses.on_site(
            url := f"{'https' if settings.tls_cert else 'http'}://{host}:{config.port}/"
        )
        yield url
    finally:
        await tasks.cancel_all()
        await site.stop()
