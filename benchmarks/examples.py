"""The bots of docs/search-and-learning.md, in real duels at the default clock."""

import argparse
import subprocess
import sys
import time

from support.docs import example
from support.processes import temporary_workplace


def duel(here, bot, opponent, hands):
    found = here.json("duel", bot, opponent, "--hands", hands, "--seed", "unseen", process=True)
    low, high = found["interval"]
    print(
        f"{bot} v {opponent}: {found['win_rate']:.1%} of {hands:,} hands "
        f"({low:.1%} to {high:.1%}), faults: {found['faults']}",
        flush=True,
    )


def search(here, hands):
    here.write("search.py", example("search.py"))
    print(f"search.py takes {here.json('check', 'search.py')['mean_turn_ms']:.0f} ms a turn")
    duel(here, "search.py", "exact", hands)


def learned(here, hands):
    for name in ("train.py", "bot.py"):
        here.write(f"learned/{name}", example(name))
    began, env = time.monotonic(), here.env | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "train.py", "400"]
    subprocess.run(command, cwd=here.path / "learned", env=env, check=True)
    print(f"Training took {time.monotonic() - began:.0f} s")
    duel(here, "learned", "greedy", hands)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["search", "learned"])
    parser.add_argument("--hands", type=int, default=2000)
    options = parser.parse_args()
    for measure in (learned, search):
        if options.only in (None, measure.__name__):
            with temporary_workplace() as here:
                measure(here, options.hands)
