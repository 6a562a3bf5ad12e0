"""The failures. Each returns what it did, or nothing if it found nothing to strike just now."""

import math
import signal
from contextlib import suppress

import psutil

from gwhist_server.execution.local_pool import WORKER
from soak.world import REMOTE, VICTIM
from support.processes import wait_for


def kill_server(world, rng):
    world.server.stop(signal.SIGKILL)
    world.server.start()
    return "killed the server"


def kill_match_worker(world, rng):
    workers = world.processes(lambda one: WORKER in one.cmdline())
    return _kill_one(workers, rng) and "killed a match's worker process"


def kill_hosted_bot(world, rng):
    victims = world.processes(lambda one: one.name() == VICTIM)
    return _kill_one(victims, rng) and "killed a hosted bot"


def kill_remote_bot(world, rng):
    world.remote["remote-victim"].kill()
    world.remote["remote-victim"] = world.connect("remote-victim")
    return "killed a remote bot"


def cut_connection(world, rng):
    return world.proxy.cut() and "cut a remote bot's connection"


def kill_dask_worker(world, rng):
    world.workers.pop(rng.randrange(len(world.workers))).kill()
    world.workers.append(world.cluster.worker())
    return "killed a Dask worker"


def kill_database(world, rng):
    world.database.stop()
    wait_for(lambda: world.server.metrics()["gwhist_paused"])
    world.database.start()
    return "killed the database"


def _kill_one(processes, rng):
    with suppress(psutil.NoSuchProcess, IndexError):
        # Not rng.choice, whose use of the generator would depend on how many there are.
        processes[int(rng.random() * len(processes))].kill()
        return True
    return False


def plan(rng, world, count):
    """Pairs of a number of matches and the failure that follows them, in order."""
    kinds = [kill_server, kill_match_worker, kill_hosted_bot, kill_remote_bot, cut_connection]
    kinds += [kill_dask_worker] * bool(world.cluster) + [kill_database] * bool(world.database)
    bots = len(world.field)
    # Remote bots' matches are played first, and should be there to be disturbed.
    remote_share = 1 - math.comb(bots - len(REMOTE), 2) / math.comb(bots, 2)
    failures = []
    for number in range(count):
        kind = kinds[number % len(kinds)]
        share = remote_share if kind in (kill_remote_bot, cut_connection) else 1
        failures.append((int(rng.uniform(0, 0.6 * share * world.total)), kind))
    return sorted(failures, key=lambda failure: failure[0])


def inject(failure, world, rng):
    def strike():
        assert world.played() < world.total, f"it ended before {failure.__name__} found a target"
        return failure(world, rng)

    return wait_for(strike, 180)
