"""The built-ins' win rates against each other, and their time for a turn."""

import argparse
import importlib
import math
import time
from collections import Counter
from itertools import combinations

from gwhist._internal.loader import find_bot_class
from gwhist.local import play_match
from gwhist_bots import BUILT_INS
from gwhist_server.hosting.built_ins import QUICK_BUILT_INS

TURNS_A_HAND = 26


def timed(name, seconds):
    bot = find_bot_class(importlib.import_module(BUILT_INS[name]), name)()
    play_many = bot.play_many

    def play_and_time(observations):
        began = time.process_time()
        cards = play_many(observations)
        seconds[name] += time.process_time() - began
        return cards

    bot.play_many = play_and_time
    return bot


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", default=list(QUICK_BUILT_INS))
    parser.add_argument("--hands", type=int, default=4000)
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--seed", type=int, default=2030)
    options = parser.parse_args()
    seconds = Counter()
    for weaker, stronger in combinations(options.bots, 2):
        pair = timed(stronger, seconds), timed(weaker, seconds)
        rate = play_match(*pair, options.hands, rules=options.rules, seed=options.seed).win_rate
        error = 1.96 * math.sqrt(rate * (1 - rate) / options.hands)
        print(f"{stronger} against {weaker}: {rate:.1%} ± {100 * error:.1f}", flush=True)
    turns = TURNS_A_HAND * options.hands * (len(options.bots) - 1)
    for name in options.bots:
        print(f"{name}: {1000 * seconds[name] / turns:.3f} ms a turn")


if __name__ == "__main__":
    main()
