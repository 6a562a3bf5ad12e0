"""Matches on a real Dask scheduler and real workers."""

import asyncio
import random
import shutil
import signal
import socket
from unittest import mock

import psutil
import pytest
import trustme

import gwhist
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.execution.cluster import connection
from gwhist_server.model.errors import BadInput
from support.arena import FIRST_LEGAL, QuickServer, zipped
from support.cluster import DaskCluster, address_of
from support.processes import is_gone, wait_for
from support.system import need_sandbox

# Stops in its first match on a worker that has the variable, and says so there.
STALLS = """
    if "STALL" in os.environ:
        open(os.environ["STALL"], "w").close()
        time.sleep(1000)
    return self.rng.choice(obs.legal)
"""


def results(tournament):
    played = sorted((m["bots"], m["hands_won"], m["faults"]) for m in tournament["matches"])
    return played, tournament["standings"], tournament["ratings"]


def bots_of(worker):
    family = psutil.Process(worker.pid).children(recursive=True)
    return [one for one in family if "gwhist._internal.hosted" in cmdline(one)]


def cmdline(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


@pytest.mark.long
def test_a_seeded_tournament_is_the_same_on_two_workers_though_one_is_killed(here):
    cluster, stalled = DaskCluster(here), here.path / "stalled"
    doomed, survivor = cluster.worker(env={"STALL": str(stalled)}), cluster.worker()
    field = here.bot("a", STALLS), here.bot("b", STALLS), "greedy", "counter"
    play = "tournament", *field, "--hands", 10, "--seed", 7, "--bank-s", 1000
    local = here.json(*play, "--data", "local")
    address_of(survivor), address_of(doomed)
    arena = here.start(*play, "--cluster", cluster.address)
    wait_for(stalled.exists)
    stranded = bots_of(doomed)
    doomed.kill()
    assert arena.wait() == 0, arena.printed()
    assert f"Worker {address_of(doomed)} has gone" in arena.printed()
    assert "Traceback" not in arena.printed()
    assert results(here.json("standings")) == results(local)
    assert stranded
    wait_for(lambda: all(map(is_gone, stranded)))


def test_submitted_code_goes_only_to_fit_workers_once_and_is_sandboxed_over_tls(here):
    need_sandbox()
    authority = trustme.CA()
    authority.cert_pem.write_to_path(here.path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        here.path / "both.pem"
    )
    cluster = DaskCluster(here, "--tls-ca-file", "ca.pem", "--tls-cert", "both.pem")
    other = shutil.copytree(gwhist.__path__[0], here.path / "other/gwhist") / "__init__.py"
    other.write_text(other.read_text().replace(gwhist.__version__, "0.0.1"))
    outdated = cluster.worker(env={"PYTHONPATH": str(here.path / "other")})
    unconfined = cluster.worker(env={"PATH": "/nowhere"})
    tls = "--cluster-ca", "ca.pem", "--cluster-cert", "both.pem"
    server = QuickServer(here, "--no-sandbox", "--cluster", cluster.address, *tls)
    token = server.team("a")
    files = {
        "bot.py": f"import os\nprint(open('built').read(), os.path.exists({str(here.path)!r}))\n"
        + FIRST_LEGAL,
        "bot.toml": 'build = ["sh", "-c", "date +%s%N > built"]',
        "weights": random.Random(0).randbytes(5 * 2**20),
    }
    data = zipped(files)
    pieces = [data[at : at + 2**19] for at in range(0, len(data), 2**19)]
    server.client(token).SubmitBot(pb.SubmitBotRequest(name="mine", chunk=p) for p in pieces)

    tournament = server.begin("mine", "random", cycles=4)
    next(update for update in server.watch(tournament) if "working sandbox" in update.waiting_for)
    named = (
        f"Worker {address_of(outdated)} gets no matches: it has gwhist 0.0.1",
        f"Worker {address_of(unconfined)} gets no submitted bots: bwrap is not installed",
    )
    wait_for(lambda: all(line in server.printed() for line in named))
    assert len(server.finish(server.begin("random", "greedy"))) == 1

    practice = server.client(token).Challenge(pb.ChallengeRequest(opponent="random", hands=2))
    assert sum(practice.match.hands_won) == 2

    fit = cluster.worker(threads=4)
    matches = server.finish(tournament)
    assert len(matches) == 4 and not any(match.faults for match in matches)
    logs = [server.organiser.GetLogs(pb.GetLogsRequest(match=m.id, bot="mine")) for m in matches]
    (printed,) = {found.logs[0].text for found in logs}
    assert printed.endswith("False\n")
    assert fit.printed().count("out-of-band function 'receive'") == 2  # One bundle, in two pieces.
    for worker in (outdated, unconfined):
        assert "'receive'" not in worker.printed() and not list(worker.folder.rglob("*.zip"))
    assert server.metrics()["gwhist_cluster_workers refused"] == 1
    assert "give --cluster to `gwhist serve`" in here.refused("tournament", "--cluster", "x:1")
    server.stop()


@pytest.mark.long
def test_a_cancelled_match_stops_and_a_lost_scheduler_is_waited_for(here):
    cluster, stalled = DaskCluster(here), here.path / "stalled"
    worker = cluster.worker(env={"STALL": str(stalled)})
    server = QuickServer(here, "--cluster", cluster.address)
    here.run("tournament", here.bot("a", STALLS), "random", "--bank-s", 1000, "--detach")
    wait_for(stalled.exists)
    server.organiser.CancelTournament(pb.CancelTournamentRequest(id="1"))
    wait_for(lambda: not bots_of(worker))

    cluster.scheduler.send_signal(signal.SIGKILL)
    updates = server.watch(server.begin("greedy", "random"))
    next(update for update in updates if "scheduler" in update.waiting_for)
    cluster.start()
    cluster.worker()
    assert list(updates)[-1].matches_done == 1
    assert [sum(match.hands_won) for match in server.matches()] == [4]
    server.stop()


def test_a_wrong_cluster_is_explained_before_anything_is_scheduled(here, monkeypatch):
    monkeypatch.setattr(connection, "_CONNECT_S", 0.1)
    assert "tcp://HOST:8786" in here.refused("tournament", "--cluster", "nonsense")
    assert "--cluster-cert" in here.refused("tournament", "--cluster", "h:1", "--cluster-ca", "x")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        option = "--cluster", f"127.0.0.1:{silent.getsockname()[1]}"
        (here.path / "gwhist-data").mkdir(exist_ok=True)
        for command, status in ((["tournament"], 130), (["serve", "--listen", "127.0.0.1:0"], 0)):
            waiting = here.start(*command, *option)
            with silent.accept()[0]:
                waiting.send_signal(signal.SIGINT)
                assert (waiting.wait(), waiting.printed()) == (status, "")
        assert "not a scheduler" in here.refused("tournament", *option, status=1)
    assert here.json("tournaments") == []


def test_what_a_worker_lacks_is_not_held_against_a_bot(here):
    """Neither bot can start on the worker, as if it lacked their runtime."""
    cluster = DaskCluster(here)
    worker = cluster.worker(env={"ON_A_WORKER": "1"})
    picky = here.bot("picky", top="assert 'ON_A_WORKER' not in os.environ")
    here.write("built/bot.py", FIRST_LEGAL)
    here.write("built/bot.toml", """build = ["sh", "-c", 'test -z "$ON_A_WORKER"']""")
    result = here.run("tournament", picky, "built", "--hands", 2, "--cluster", cluster.address)
    assert f"did not start on worker {address_of(worker)}" in result.stderr
    (match,) = here.json("matches")
    assert (match["outcome"], match["faults"]) == ("played", [])


async def test_a_task_that_is_given_up_is_released_and_dasks_own_wait_is_not_cancelled():
    class Pending(asyncio.Future):
        def release(self):
            self.set_exception(RuntimeError("released"))

    link, pending = connection.Connection("127.0.0.1:1", None, None, None), Pending()
    link._client = mock.Mock(**{"submit.return_value": pending})
    task = asyncio.create_task(link.run_task("a worker", max, b""))
    await asyncio.sleep(0)
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled() and str(pending.exception()) == "released"


def test_a_cluster_beyond_loopback_needs_tls_or_a_choice():
    # Nothing is dialled until it is asked to connect.
    with pytest.raises(BadInput, match="without TLS"):
        connection.Connection("cluster.invalid:8786", None, None, None)
    accepted = connection.Connection("cluster.invalid:8786", None, None, None, insecure=True)
    assert accepted.address == "tcp://cluster.invalid:8786"
