"""The site's process."""

import asyncio
import logging
import os
import socket

import uvicorn

from gwhist_server.hosting.launch import BACKGROUND
from gwhist_server.model.errors import ArenaError
from gwhist_server.web.app import build_app
from gwhist_server.web.config import SiteConfig
from gwhist_server.web.render import load_templates

_MAX_CONNECTIONS = 2_000
_serving: list[asyncio.Task[None]] = []


async def start(config: SiteConfig) -> int:
    """Returns the port, and goes on serving in the background until the process is stopped."""
    logging.basicConfig(format="%(asctime)s Site: %(message)s", level=logging.ERROR)
    logging.getLogger("gwhist_server").setLevel(logging.INFO)
    listener = _listen(config.host, config.port)
    # asyncio sets this only on its own sockets, and without it every answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = uvicorn.Server(
        uvicorn.Config(
            build_app(config),
            ssl_certfile=config.tls_cert,
            ssl_keyfile=config.tls_key,
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            limit_concurrency=_MAX_CONNECTIONS,
            timeout_graceful_shutdown=1,
        )
    )

    load_templates()
    await BACKGROUND.lower_session(os.getpid())
    _serving.append(serving := asyncio.create_task(_serve(server, listener)))
    # What is cut short when the site stops is no error, whichever task is cancelled first.
    logging.root.handlers[0].addFilter(lambda _: not serving.cancelling())
    return int(listener.getsockname()[1])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    takes_both = host == "[::]" and socket.has_dualstack_ipv6()  # As gRPC's port does.
    try:
        return socket.create_server(
            (host.strip("[]"), port), family=family, dualstack_ipv6=takes_both
        )
    except OSError as error:
        problem = f"cannot listen on {host}:{port} ({error.strerror})"
        raise ArenaError(problem, "choose another with {web}") from None


async def _serve(server: uvicorn.Server, listener: socket.socket) -> None:
    try:
        await server.serve([listener])
    except asyncio.CancelledError:
        raise
    except BaseException:
        logging.exception("It failed")
    os._exit(1)  # So that the arena starts it again.
