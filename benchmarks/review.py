"""The whole `gwhist review` command, less its start, for each hand of a match."""

import time

from support.processes import temporary_workplace

HANDS = 200


def seconds(here, *words):
    began = time.perf_counter()
    here.run("review", *words, "--json", process=True)
    return time.perf_counter() - began


if __name__ == "__main__":
    with temporary_workplace() as here:
        for pair in (("greedy", "exact"), ("random", "counter")):
            (match,) = here.json("tournament", *pair, "--hands", HANDS, process=True)["matches"]
            spent = seconds(here, match["id"]) - seconds(here, match["id"], "--hand", 0)
            print(f"{' v '.join(pair)}: {1000 * spent / (HANDS - 1):.1f} ms a hand")
