"""A round robin of trivial Python bots in the sandbox, whole command, then a cold `ratings`."""

import argparse
import statistics
import time

from benchmarks.memory import peaks_of_family
from support.processes import temporary_workplace


def measure(here, bots):
    files = [here.bot(f"bot{n}", top=f"NUMBER = {n}") for n in range(bots)]
    began = time.perf_counter()
    process = here.start("tournament", *files, "--sandbox", "--csv")
    with peaks_of_family(process.pid, every_s=5) as peaks:
        assert process.wait() == 0, process.printed()
        elapsed = time.perf_counter() - began
    matches = here.json("matches", "--limit", bots * bots)
    assert not any(match["faults"] for match in matches)
    print(
        f"{len(matches)} matches in {elapsed:.0f} s, {elapsed / len(matches):.3f} s each, "
        f"peak memory {max(peaks.values(), default=0):.0f} MB in the largest process"
    )
    times = []
    for _ in range(9):
        began = time.perf_counter()
        here.run("ratings", process=True)
        times.append(time.perf_counter() - began)
    print(f"gwhist ratings: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=30)
    with temporary_workplace() as here:
        measure(here, parser.parse_args().bots)


if __name__ == "__main__":
    main()
