"""One long match between two random bots, whole command, beside bare TCP. All on one core."""

import argparse
import json
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time

import gwhist_bots.random_bot
from benchmarks.memory import peaks_of_family
from support.processes import GWHIST

ECHO = """
import socket, sys
peer = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
while data := peer.recv(64):
    peer.sendall(data)
"""


def baseline(plays):
    """Plays a second, where a play is one round trip with one of two echoing processes."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-c", ECHO, str(listener.getsockname()[1])]
        echoes = [subprocess.Popen(command) for _ in range(2)]
        peers = [listener.accept()[0] for _ in echoes]
    for peer in peers:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    began = time.perf_counter()
    for play in range(plays):
        peer = peers[play % 2]
        peer.sendall(b"your turn\n")
        peer.recv(64)
    elapsed = time.perf_counter() - began
    for peer in peers:
        peer.close()
    for echo in echoes:
        echo.wait()
    return plays / elapsed


def match(hands, tables, more, language):
    """Plays a second, and the peak memory of the largest process."""
    with tempfile.TemporaryDirectory() as folder:
        bots = ["random", shutil.copy(gwhist_bots.random_bot.__file__, f"{folder}/twin.py")]
        if language:
            bots = [f"{folder}/one", f"{folder}/other"]
            for bot in bots:
                new = [*GWHIST, "new", bot, "--lang", language]
                subprocess.run(new, check=True, capture_output=True)
        command = [*GWHIST, "tournament", *bots, "--data", f"{folder}/data", "--json"]
        command += ["--hands", str(hands), "--tables", str(tables), *more]
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        with peaks_of_family(process.pid) as peaks:
            printed = process.communicate()[0]
            elapsed = time.perf_counter() - began
    (played,) = json.loads(printed)["matches"]
    assert sum(played["hands_won"]) == hands and not played["faults"]
    return 52 * hands / elapsed, max(peaks.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=5000)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-luck", action="store_true")
    parser.add_argument("--lang", help="two starters in this language, for the random bots")
    options = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    ratios = []
    for _ in range(options.runs):
        bare = baseline(100_000)
        speed, peak = match(
            options.hands, options.tables, ["--no-luck"] * options.no_luck, options.lang
        )
        ratios.append(speed / bare)
        print(
            f"gwhist {speed:,.0f} plays/s, baseline {bare:,.0f} plays/s, "
            f"ratio {ratios[-1]:.2f}, peak memory {peak:.0f} MB in the largest process"
        )
    print(f"median ratio {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()
