"""What 36 people on the site cost a tournament, and the memory that they leave behind."""

import os
import random
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil

from benchmarks import history
from benchmarks.site import PAGES
from support.arena import Server
from support.processes import temporary_workplace

READERS, BOTS, STORED, PERIOD_S, THINKING_S = 36, 45, 990, 10, 2
ROUNDS, REST_S = 8, 40
PAGES = [page for page in PAGES if not page.startswith("/matches/")] + [f"/matches/{STORED}"]


def read(site):
    rng, end, pages = random.Random(), time.monotonic() + PERIOD_S, 0
    with httpx.Client(base_url=site, trust_env=False, timeout=60) as reader:
        while time.monotonic() < end:
            time.sleep(rng.uniform(0, 2 * THINKING_S))
            reader.get(rng.choice(PAGES)).raise_for_status()
            reader.get(
                f"/api/matches/{STORED - rng.randrange(20)}/hands/{rng.randrange(100)}/review"
            )
            pages += 1
    return pages


def read_together(site):
    os.nice(19)  # Real readers have their own machines.
    with ThreadPoolExecutor(READERS) as pool:
        return sum(pool.map(read, [site] * READERS))


def memory_mb(server):
    root = psutil.Process(server.process.pid)
    total = root.memory_info().rss
    for process in root.children(recursive=True):
        with suppress(psutil.Error):  # Bots come and go, and are left out.
            total += process.memory_info().rss * ("hosting.child" in " ".join(process.cmdline()))
    return total / 2**20


def matches_in_a_period(server):
    before = server.metrics()["gwhist_matches_total tournament played"]
    time.sleep(PERIOD_S)
    return server.metrics()["gwhist_matches_total tournament played"] - before


def measure(here, readers):
    history.fill(here.path / "gwhist-data", BOTS, STORED)
    here.run("cancel", 1)
    server = Server(here, "--web", "127.0.0.1:0")
    server.finish(server.begin("random", "greedy"))
    server.begin("random", "greedy", hands=100, cycles=1000)
    alone, crowded, pages, before = 0, 0, 0, memory_mb(server)
    for _ in range(ROUNDS):  # In turn, because the machine's own speed drifts.
        alone += matches_in_a_period(server)
        reading = readers.submit(read_together, server.site)
        crowded += matches_in_a_period(server)
        pages += reading.result()
    during = memory_mb(server)
    time.sleep(REST_S)
    print(
        f"{pages} pages and reviews slowed play by {1 - crowded / alone:.0%}. Memory: "
        f"{before:.0f} MB before, {during:.0f} MB at their end, {memory_mb(server):.0f} MB later"
    )


if __name__ == "__main__":
    with ProcessPoolExecutor(1) as pool, temporary_workplace() as here:
        pool.submit(int).result()  # It must be forked before gRPC starts.
        measure(here, pool)
