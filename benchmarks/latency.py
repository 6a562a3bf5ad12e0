"""A 100-hand match against a remote bot that is 100 ms away."""

import time

from support.arena import Server
from support.processes import temporary_workplace, wait_for
from support.proxy import Proxy


def measure(here):
    server = Server(here)
    with Proxy(server.port, round_trip_s=0.1) as proxy:
        access = "--server", proxy.address, "--token", server.team("far")
        here.start("connect", here.bot("far"), *access)
        wait_for(server.online)
        for _ in range(3):
            began = time.perf_counter()
            (match,) = server.finish(server.begin("far", "random", hands=100))
            assert not match.faults
            print(f"100 hands over a 100 ms round trip: {time.perf_counter() - began:.1f} s")


if __name__ == "__main__":
    with temporary_workplace() as here:
        measure(here)
