"""The failures. Each returns what it did, or nothing if it found nothing to strike just now."""

import math
import signal
import sys
from contextlib import suppress

import psutil

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.execution.local_pool import WORKER
from soak.world import REMOTE, VICTIM
from support.processes import wait_for

BUSY = "import time\nend = time.monotonic() + 2\nwhile time.monotonic() < end: pass"
PAIRINGS = {"against": [{"name": "greedy"}]}, {"podium": 2, "max_matches": 12}, {"knockout": True}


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


def crowd_the_machine(world, rng):
    for _ in range(4 * psutil.cpu_count()):
        world.here.start("-S", "-c", BUSY, command=[sys.executable])
    return "started four busy processes a core, for 2 s"


def upload(world, rng):
    world.upload()
    return "uploaded a bot"


def rematch(world, rng):
    bot = rng.choice([name for name in world.field if name not in REMOTE])
    if not any(
        not one.voided for one in world.server.matches(tournament=world.tournament, bot=bot)
    ):
        return None
    request = pb.RematchRequest(tournament=world.tournament, bot=bot, reason={"text": "soak"})
    world.server.organiser.Rematch(request)
    return f"replayed the matches of {bot}"


def begin_other_pairings(world, rng):
    for options in PAIRINGS:
        world.begin_another(options)
    return "began a gauntlet, a podium and a knockout"


def begin_assignment(world, rng):
    world.begin_assignment()
    return "began to grade an assignment"


def _kill_one(processes, rng):
    with suppress(psutil.NoSuchProcess, IndexError):
        # Not rng.choice, whose use of the generator would depend on how many there are.
        processes[int(rng.random() * len(processes))].kill()
        return True
    return False


def plan(rng, world, count):
    """Pairs of a number of matches and the failure that follows them, in order."""
    kinds = [kill_server, kill_match_worker, kill_hosted_bot, kill_remote_bot, cut_connection]
    kinds += [crowd_the_machine, upload]
    kinds += [kill_dask_worker] * bool(world.cluster) + [kill_database] * bool(world.database)
    bots = len(world.field)
    # Remote bots' matches are played first, and should be there to be disturbed.
    remote_share = 1 - math.comb(bots - len(REMOTE), 2) / math.comb(bots, 2)
    failures = []
    for number in range(count):
        kind = kinds[number % len(kinds)]
        share = remote_share if kind in (kill_remote_bot, cut_connection) else 1
        failures.append((int(rng.uniform(0, 0.6 * share * world.total)), kind))
    # These add many matches, so they are few, and come on top of the count.
    for kind in [rematch, begin_other_pairings, begin_assignment] * math.ceil(count / 200):
        failures.append((1 + int(rng.uniform(0, 0.3 * world.total)), kind))
    return sorted(failures, key=lambda failure: failure[0])


def inject(failure, world, rng):
    def strike():
        assert world.played() < world.total, f"it ended before {failure.__name__} found a target"
        return failure(world, rng)

    return wait_for(strike, 180)
