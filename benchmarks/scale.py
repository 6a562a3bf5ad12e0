"""The last matches of a round robin, at 30 and at 300 entrants, while ratings are being read."""

import math
import time
from contextlib import closing

from benchmarks import history
from benchmarks.memory import peak_mb, peaks_of_family
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.pairing.tally import Tally
from gwhist_server.rating.solve import rate
from gwhist_server.store import matches
from gwhist_server.store.sqlite import SQLite
from support.arena import Server
from support.processes import temporary_workplace

PLAYED = 150


def measure(here, entrants, stored, cycles):
    history.fill(here.path / "gwhist-data", entrants, stored, cycles)
    server = Server(here)
    with peaks_of_family(server.process.pid, every_s=2) as peaks:
        first, began, slowest = played(server), time.perf_counter(), 0
        while (last := played(server)) < stored + PLAYED:
            asked = time.perf_counter()
            server.organiser.GetRatings(pb.GetRatingsRequest())
            slowest = max(slowest, time.perf_counter() - asked)
            time.sleep(1)
        each = (time.perf_counter() - began) / (last - first)
    lag = server.metrics()
    prompt = lag["gwhist_loop_lag_seconds_bucket 0.1"] / lag["gwhist_loop_lag_seconds_count"]
    server.organiser.GetTournament(pb.GetTournamentRequest())
    assert not any(match.faults for match in server.matches())
    peaks.pop(server.process.pid)
    print(
        f"{entrants} entrants, {last:,} matches stored: {each:.3f} s a match, "
        f"arena's peak {peak_mb(server.process.pid):.0f} MB, "
        f"largest other process {max(peaks.values()):.0f} MB, "
        f"slowest ratings {1000 * slowest:.0f} ms, loop lag under 0.1 s in {prompt:.1%} of samples"
    )
    server.stop()
    with closing(SQLite(server.data / "gwhist.db")) as database, database.read() as db:
        began, tally = time.perf_counter(), Tally(rated_only=True)
        tally.add(matches.official("standard", db, 0))
        rate(tally.rated_wins)
        print(f"  reading and rating every result: {time.perf_counter() - began:.2f} s")
    began = time.perf_counter()
    here.run("ratings", process=True)
    print(f"  a cold `gwhist ratings`: {time.perf_counter() - began:.2f} s")
    print(f"  the database: {(server.data / 'gwhist.db').stat().st_size / 2**20:.0f} MB")


def played(server):
    return server.organiser.ListTournaments(pb.ListTournamentsRequest()).tournaments[0].matches_done


def main():
    for entrants in (30, 300):
        with temporary_workplace() as here:
            measure(here, entrants, math.comb(entrants, 2), cycles=2)


if __name__ == "__main__":
    main()
