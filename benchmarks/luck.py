"""How much of a hand's variance is left once its luck is taken out, and what measuring it costs."""

import argparse
import operator
import os
import statistics
import time

from gwhist import Card
from gwhist_server.model.luck import UNITS_IN_A_HAND
from gwhist_server.model.record import Hand
from support.processes import temporary_workplace

PAIRS = ("exact", "counter"), ("champion", "exact")


def measure(here, pair, hands, rules):
    from gwhist_server.analysis.luck import measure_luck

    options = "--hands", hands, "--seed", "luck", "--rules", rules
    (match,) = here.json("tournament", *pair, *options, process=True)["matches"]
    record = here.json("replay", match["id"])
    played = [Hand(bytes(map(Card.parse, one["plays"])), one["winner"]) for one in record["hands"]]
    began = time.process_time()
    luck = measure_luck(bytes.fromhex(record["key"]), rules, played)
    cost = (time.process_time() - began) / hands
    luck = [one / UNITS_IN_A_HAND for one in luck]
    won = [1 - hand.winner for hand in played]
    left = statistics.variance(map(operator.sub, won, luck)) / statistics.variance(won)
    error = 1.96 * statistics.stdev(luck) / hands**0.5
    print(
        f"{' v '.join(pair)}: variance left {left:.2f}, mean luck "
        f"{statistics.fmean(luck):+.3f} ± {error:.3f}, {1000 * cost:.1f} ms a hand",
        flush=True,
    )
    return left


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in a worker.
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=4000)
    parser.add_argument("--rules", default="standard")
    args = parser.parse_args()
    with temporary_workplace() as here:
        left = [measure(here, pair, args.hands, args.rules) for pair in PAIRS]
    print(f"mean variance left {statistics.fmean(left):.2f}")
