"""The site's process. It reads a SiteConfig, prints its port, and serves until its input closes."""

import gc
import logging
import pickle
import socket
import sys
import threading

import uvicorn

from gwhist_server.rpc.listening import open_port
from gwhist_server.web.app import build_app
from gwhist_server.web.config import SiteConfig
from gwhist_server.web.render import load_templates

_MAX_CONNECTIONS = 2_000


def main() -> None:
    config: SiteConfig = pickle.load(sys.stdin.buffer)
    logging.basicConfig(format="%(asctime)s Site: %(message)s", level=logging.ERROR)
    listener = open_port(config.host, config.port)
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

    def stop_with_the_arena() -> None:
        sys.stdin.read()
        logging.disable()  # Requests that are cut short now are no error.
        server.should_exit = True

    threading.Thread(target=stop_with_the_arena, daemon=True).start()
    load_templates()
    gc.freeze()
    print(listener.getsockname()[1], flush=True)
    server.run([listener])


if __name__ == "__main__":
    main()
