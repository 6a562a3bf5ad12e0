"""How many results a second the arena can take in."""

import asyncio
import random
import time
from contextlib import closing
from dataclasses import replace

from benchmarks import history
from gwhist_server.arena.scheduler_store import SchedulerStore
from gwhist_server.pairing import pairing_of
from gwhist_server.scheduling.attempts import RemoteLimits
from gwhist_server.scheduling.scheduler import Scheduler
from gwhist_server.store.postgres import Postgres
from gwhist_server.store.sqlite import SQLite
from support.arena import Server
from support.cluster import DaskCluster
from support.postgres import PostgresServer
from support.processes import temporary_workplace

ENTRANTS, SLOTS, CLUSTER_MATCHES = 80, 64, 200


class InstantMatches:
    """Takes the executor's place, so that only scheduling and storing are timed."""

    slots = SLOTS

    def __init__(self):
        self._rng, self._busy = random.Random(1), 0
        self._record = history.real_record(self._rng)

    def can_start(self, match):
        return self._busy < SLOTS

    async def play(self, match, remote):
        self._busy += 1
        await asyncio.sleep(0.1)
        self._busy -= 1
        return replace(self._record, key=self._rng.randbytes(32))


async def results_a_second(database):
    database.upgrade()
    database.claim()
    store, limits = SchedulerStore(database), RemoteLimits(0, 0, 0)
    scheduler = Scheduler(time.monotonic, InstantMatches(), store, limits)
    with database.write() as db:
        tournament, field = history.add_tournament(db, ENTRANTS)
    scheduler.add(replace(tournament, jobs=SLOTS * 2), field, pairing_of(tournament))
    running, began = asyncio.create_task(scheduler.run()), time.perf_counter()
    while scheduler.has_tournaments:
        await asyncio.sleep(0.05)
    running.cancel()
    return tournament.matches_total / (time.perf_counter() - began)


def arena_seconds_for_a_real_match(here):
    cluster = DaskCluster(here)
    cluster.worker(threads=4)
    server = Server(here, "--cluster", cluster.address)
    server.finish(server.begin("random", "greedy"))
    before = server.metrics()["process_cpu_seconds_total"]
    server.begin("random", "greedy", hands=100, cycles=CLUSTER_MATCHES)
    while (now := server.metrics())["gwhist_matches_total tournament played"] <= CLUSTER_MATCHES:
        time.sleep(2)
    return (now["process_cpu_seconds_total"] - before) / CLUSTER_MATCHES


def main():
    with temporary_workplace() as here, closing(PostgresServer(durable=True)) as postgres:
        for database in (SQLite(here.path / "intake.db"), Postgres(postgres.new_database())):
            with closing(database):
                rate = asyncio.run(results_a_second(database))
                print(f"{type(database).__name__}: {rate:.0f} results/s")
        each = arena_seconds_for_a_real_match(here)
        print(f"through Dask: {1000 * each:.1f} ms of the arena's CPU a match, {1 / each:.0f}/s")


if __name__ == "__main__":
    main()
