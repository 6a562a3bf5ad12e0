"""Each page's time with 200 bots and 20,000 matches, and what 20 visitors cost a bot in play."""

import random
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from benchmarks import history
from gwhist.v1 import arena_pb2 as pb
from support.arena import Server
from support.processes import temporary_workplace, wait_for

BOTS, STORED, VISITORS, BROWSING_S = 200, 20_000, 20, 30
VERIFIERS, LONG_MATCH = 45, 20_000
PAGES = [
    *("/", "/tournaments", "/tournaments/1", "/tournaments/1/ratings", "/bots/bot007", "/matches"),
    *("/matches?bot=bot007&opponent=bot008", f"/matches/{STORED}", "/team", "/play", "/api/docs"),
    "/api/ratings",
]
REPORTS_ITS_BANK = """
    if obs.time_left < 10:
        print("bank", obs.time_left, flush=True)
    return obs.legal[0]
"""


def time_pages(site):
    with httpx.Client(base_url=site, trust_env=False, timeout=60) as visitor:
        for page in PAGES:
            times = [visitor.get(page).raise_for_status().elapsed for _ in range(11)]
            first, *later = (1000 * one.total_seconds() for one in times)
            print(f"{page}: first {first:.0f} ms, then median {statistics.median(later):.0f} ms")


def browse(site, seed, visits):
    rng, end = random.Random(seed), time.monotonic() + BROWSING_S
    with httpx.Client(base_url=site, trust_env=False, timeout=60) as visitor:
        while time.monotonic() < end:
            review = f"/api/matches/{STORED - rng.randrange(20)}/hands/{rng.randrange(100)}/review"
            for page in (rng.choice(PAGES), review):
                visits.append(visitor.get(page).raise_for_status())


def time_home_during_verifications(server):
    (match,) = server.finish(
        server.begin("greedy", "random", hands=LONG_MATCH, options={"no_luck": True})
    )
    with httpx.Client(base_url=server.site, trust_env=False, timeout=600) as visitor:
        visitor.get("/")
        with ThreadPoolExecutor(VERIFIERS) as pool:
            path = f"/api/matches/{match.id}/verification"
            asked, times = [pool.submit(visitor.get, path) for _ in range(VERIFIERS)], []
            while not all(one.done() for one in asked):
                times.append(1000 * visitor.get("/").raise_for_status().elapsed.total_seconds())
    assert all(one.result().json()["verified"] for one in asked)
    print(
        f"/ during {VERIFIERS} verifications of {LONG_MATCH:,} hands: "
        f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
    )


def measure(here):
    history.fill(here.path / "gwhist-data", BOTS, STORED, cycles=2)
    here.run("cancel", 1)
    server = Server(here, "--web", "127.0.0.1:0")
    time_pages(server.site)
    time_home_during_verifications(server)
    token, bot = server.team("a"), here.path / here.bot("far", REPORTS_ITS_BANK)
    remote = here.start("connect", bot, *server.as_team(token))
    server.submit(token, "near", {"bot.py": bot.read_text()})
    wait_for(lambda: "far" in server.online())
    playing, visits = server.begin("near", "far", hands=20, tables=1, cycles=1000), []
    visitors = [
        threading.Thread(target=browse, args=(server.site, n, visits)) for n in range(VISITORS)
    ]
    for visitor in visitors:
        visitor.start()
    for visitor in visitors:
        visitor.join()
    played = server.matches(tournament=playing)
    logs = [server.organiser.GetLogs(pb.GetLogsRequest(match=match.id)).logs for match in played]
    printed = remote.printed() + "".join(log.text for pair in logs for log in pair)
    banks = [float(line.split()[1]) for line in printed.splitlines() if line.startswith("bank")]
    print(
        f"{len(visits)} requests during {len(played)} one-table matches: "
        f"{sum(len(match.faults) for match in played)} faults, "
        f"lowest bank {min(banks, default=10):.3f} of 10 s"
    )


if __name__ == "__main__":
    with temporary_workplace() as here:
        measure(here)
