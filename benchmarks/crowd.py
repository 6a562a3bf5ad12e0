"""200 instant remote bots online and 50 matches at once, while someone keeps asking for ratings."""

import argparse
import asyncio
import statistics
import sys
import time
from pathlib import Path

import grpc

from benchmarks.memory import peak_mb
from gwhist.v1 import arena_pb2 as pb
from gwhist.v1.referee_pb2 import Hello, PlayRequest, Ready
from gwhist.v1.referee_pb2_grpc import RefereeServiceStub
from support.arena import Server
from support.processes import temporary_workplace, wait_for
from support.wire import answer

BOTS, MATCHES_AT_ONCE = 200, 50


async def instant_bot(address, token, name):
    own_connection = [("grpc.use_local_subchannel_pool", 1)]
    async with grpc.aio.insecure_channel(address, own_connection) as channel:
        call = RefereeServiceStub(channel).Play(metadata=[("authorization", f"Bearer {token}")])
        await call.write(PlayRequest(hello=Hello(name=name, version="1")))
        async for message in call:
            if message.HasField("batch"):
                await call.write(answer(message.batch))
            elif message.HasField("match_start"):
                await call.write(PlayRequest(ready=Ready(key_hash=message.match_start.key_hash)))


async def crowd(address, tokens):
    await asyncio.gather(
        *(instant_bot(address, token, f"bot{n}") for n, token in enumerate(tokens))
    )


def measure(here, seconds, tables):
    server = Server(here)
    tokens = [server.team(f"team{n}") for n in range(BOTS)]
    env = {"PYTHONPATH": f"{Path.cwd()}:{Path.cwd()}/tests"}
    here.start(
        "--crowd", server.address, *tokens, command=[sys.executable, "-m", __spec__.name], env=env
    )
    wait_for(lambda: len(server.online()) == BOTS)
    server.begin(jobs=MATCHES_AT_ONCE, hands=100, tables=tables)
    spectator, waits, end = server.client(""), [], time.monotonic() + seconds
    while (began := time.monotonic()) < end:
        spectator.GetRatings(pb.GetRatingsRequest())
        waits.append(1000 * (time.monotonic() - began))
        time.sleep(0.25)
    matches = server.matches()
    print(f"{len(matches)} matches in {seconds} s, {sum(len(m.faults) for m in matches)} faults")
    print(
        f"ratings, {len(waits)} calls: median {statistics.median(waits):.0f} ms, "
        f"95% under {statistics.quantiles(waits, n=20)[-1]:.0f} ms, slowest {max(waits):.0f} ms"
    )
    print(f"server's peak memory {peak_mb(server.process.pid):.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--crowd", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.crowd:
        asyncio.run(crowd(options.crowd[0], options.crowd[1:]))
        return
    with temporary_workplace() as here:
        measure(here, options.seconds, options.tables)


if __name__ == "__main__":
    main()
