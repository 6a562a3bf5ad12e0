import socket
import time

from support.proxy import Proxy


def test_the_proxy_goes_on_accepting_however_soon_a_connection_is_cut():
    """Otherwise the soak would take its silence for a bot that never came back."""
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        Proxy(server.getsockname()[1]) as proxy,
    ):
        deadline = time.monotonic() + 30
        for _ in range(20):
            with socket.create_connection(proxy.address.split(":"), timeout=30) as client:
                while not proxy.cut():
                    assert time.monotonic() < deadline
                assert client.recv(1) == b""
