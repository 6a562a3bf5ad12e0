"""A tournament of hosted, remote and broken bots, played while its parts are killed.

The seed fixes which failure comes after which match. Deals are secret, as in any competition.
"""

import argparse
import random
import signal
import time
from contextlib import ExitStack, closing

from soak import audit
from soak.failures import inject, plan
from soak.world import World
from support.postgres import PostgresServer
from support.processes import temporary_workplace, wait_for

STALL_S = 180


def soak(options, stack):
    database = options.postgres and stack.enter_context(closing(PostgresServer()))
    here = stack.enter_context(temporary_workplace())
    world = stack.enter_context(closing(World(here, options.bots, options.cluster, database)))
    world.begin(options.matches, options.hands)
    print(f"{len(world.field)} bots, {world.total} matches, {options.failures} failures to come")
    rng = random.Random(options.seed)
    for after, failure in plan(rng, world, options.failures):
        wait_until_played(world, after)
        print(f"after match {world.played()}: {inject(failure, world, rng)}", flush=True)
    wait_until_played(world, world.total)
    for other in world.others:
        world.server.finish(other)
    for check in audit.CHECKS:
        print(f"ok: {check(world)}", flush=True)


def wait_until_played(world, count):
    while (played := world.played()) < count:
        wait_for(lambda played=played: world.played() > played, STALL_S)


def main():
    parser = argparse.ArgumentParser(prog="scripts/soak", description=__doc__)
    parser.add_argument("--matches", type=int, default=2000, help="at least this many")
    parser.add_argument("--failures", type=int, default=50)
    parser.add_argument("--bots", type=int, default=16, help="at least 8")
    parser.add_argument("--hands", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cluster", action="store_true", help="on two Dask workers")
    parser.add_argument("--postgres", action="store_true", help="on PostgreSQL, and kill that too")
    options, began = parser.parse_args(), time.monotonic()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        soak(options, stack)
    print(f"The soak passed in {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main()
