"""A class's whole job: every team hands in, each bot meets ten others, and marks are written."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.memory import peak_mb
from support.arena import FIRST_LEGAL, Server
from support.processes import temporary_workplace


def measure(here, size):
    server = Server(here)
    tokens = [server.team(f"team {n}") for n in range(size)]

    def hand_in(n):
        assert server.submit(tokens[n], f"bot{n}", {"bot.py": f"{FIRST_LEGAL}N = {n}"}).bot.name

    times = [time.perf_counter()]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(hand_in, range(size)))
    times.append(time.perf_counter())
    played = server.finish(server.begin(hands=100, options={"opponents": 10}))
    times.append(time.perf_counter())
    assert len(here.json("marks", 1, process=True)) == size
    times.append(time.perf_counter())
    assert not any(match.faults for match in played)
    began, entered, ended, marked = times
    print(
        f"{size} entrants: hand-ins {entered - began:.0f} s, {len(played):,} matches "
        f"{ended - entered:.0f} s, marks {marked - ended:.1f} s, {(marked - began) / size:.2f} s "
        f"for each entrant, arena's peak {peak_mb(server.process.pid):.0f} MB"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[50, 500])
    for size in parser.parse_args().sizes:
        with temporary_workplace() as here:
            measure(here, size)
