"""How many results a second the arena can take in."""

import asyncio
import random
import time
from contextlib import closing
from dataclasses import replace

from benchmarks import history
from gwhist_server.store.postgres import Postgres
from gwhist_server.store.sqlite import SQLite
from gwhist_server.tournament.pool import Pool
from gwhist_server.tournament.round_robin import RoundRobin
from gwhist_server.tournament.scheduler import Scheduler
from support.arena import Server
from support.cluster import DaskCluster
from support.postgres import PostgresServer
from support.processes import temporary_workplace

ENTRANTS, SLOTS, CLUSTER_MATCHES = 80, 64, 200


class InstantMatches:
    """Takes the conductor's place, so that only scheduling and storing are timed."""

    def __init__(self, database):
        self.database, self._rng = database, random.Random(1)
        self._record = history.real_record(self._rng)

    async def play(self, booking, worker, links):
        await asyncio.sleep(0.1)
        return replace(self._record, key=self._rng.randbytes(32))


async def results_a_second(database):
    database.upgrade()
    database.claim()
    scheduler = Scheduler(InstantMatches(database), Pool(SLOTS))
    with database.write() as db:
        tournament, _ = history.add_tournament(db, ENTRANTS)
        scheduler.add(RoundRobin(db, tournament, SLOTS * 2, 0))
    running, began = asyncio.create_task(scheduler.run()), time.perf_counter()
    while scheduler.tournaments:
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
