"""Solves ratings in a process of its own, so that the referee's loop keeps the interpreter."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gwhist_server.rating.model import Skill

Groups = list[dict[int, "Skill"]]
Wins = Mapping[tuple[int, int], int]


def rate_here(wins: Wins) -> Groups:
    from gwhist_server.rating.solve import rate  # numpy is slow to import.

    return rate(wins)


class RatingProcess:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def rate(self, wins: Wins) -> Groups:
        with self._lock:
            if self._process is None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    start_new_session=True,
                )
            orders, results = self._process.stdin, self._process.stdout
            assert orders is not None and results is not None
            try:
                orders.write(pickle.dumps(dict(wins)))
                orders.flush()
                groups: Groups = pickle.load(results)
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                self.close()
                return rate_here(wins)
            return groups

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError), process:
                pass  # Leaving the block closes its pipes and waits for it.


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            sys.stdout.buffer.write(pickle.dumps(rate_here(pickle.load(sys.stdin.buffer))))
            sys.stdout.buffer.flush()
