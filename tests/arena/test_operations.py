"""Metrics, and what an outage does."""

import os
import shutil
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.access import Caller
from gwhist_server.arena.folder import DataFolder
from gwhist_server.arena.inbox import Inbox, Submission
from gwhist_server.arena.settings import load_settings
from gwhist_server.scheduling.tournament_queue import TournamentQueue
from support.arena import QuickServer, Server
from support.postgres import PostgresServer
from support.processes import GWHIST, wait_for
from support.proxy import Proxy

GATE = """
    open({0!r} + ".reached", "w").close()
    while not os.path.exists({0!r}):
        time.sleep(0.01)
    return obs.legal[0]
"""


def waits_for(updates, words):
    return next(update for update in updates if words in update.waiting_for)


def with_own_mounts(script):
    """So that the arena can have a small file system that nothing else sees."""
    rights = ["--mount"] if os.geteuid() == 0 else ["--mount", "--map-root-user"]
    return ["unshare", *rights, "sh", "-c", script, "sh", *GWHIST]


def fill(ballast):
    with suppress(OSError), open(ballast, "wb", buffering=0) as file:
        for _ in range(4096):
            file.write(bytes(4096))


def test_metrics_count_matches_faults_the_queue_and_bots_online(here):
    server = QuickServer(here, "--web", "127.0.0.1:0")
    gate = here.path / "gate"
    cheat = here.bot("cheat", GATE.format(str(gate)).replace("legal[0]", "unseen[0]"))
    here.start("connect", cheat, *server.as_team(server.team("a")))
    wait_for(server.online)
    tournament = server.begin("cheat", "random", cycles=3, bank_s=100)
    wait_for(gate.with_suffix(".reached").exists)
    during = server.metrics()
    assert (during["gwhist_matches_running"], during["gwhist_matches_queued"]) == (1, 2)
    assert (during["gwhist_bots_online"], during["gwhist_paused"]) == (1, 0)
    gate.touch()
    server.finish(tournament)
    wait_for(lambda: server.metrics()["gwhist_matches_total tournament played"] == 3)
    after = server.metrics()
    assert (after["gwhist_faults_total illegal"], after["gwhist_hands_total"]) == (3, 12)
    assert after["gwhist_loop_lag_seconds_count"] > 0
    scraped = httpx.get(f"{server.site}/metrics", trust_env=False)
    assert scraped.headers["content-type"].startswith("text/plain; version=0.0.4")
    assert 'gwhist_faults_total{kind="illegal"} 3.0' in scraped.text


def test_a_lost_database_pauses_the_tournament_and_costs_no_bot_anything(here):
    with closing(PostgresServer()) as postgres:
        server = QuickServer(here, "--db", postgres.new_database())
        gate = here.path / "gate"
        with Proxy(server.port) as proxy:
            access = "--server", proxy.address, "--token", server.team("a")
            bot = here.start("connect", here.bot("far", GATE.format(str(gate))), *access)
            wait_for(server.online)
            tournament = server.begin("far", "random", cycles=3, bank_s=100)
            updates = server.watch(tournament)
            next(updates)
            wait_for(gate.with_suffix(".reached").exists)
            postgres.stop()
            paused = waits_for(updates, "database")
            assert paused.matches_done == 0 and str(postgres.port) not in paused.waiting_for
            assert server.metrics()["gwhist_paused"] == 1
            # Even a bot that must reconnect meanwhile finishes its match.
            proxy.cut()
            gate.touch()
            key_hash = wait_for(lambda: " against random" in bot.printed() and bot.printed())
            key_hash = key_hash.partition("key hash ")[2][:64]
            postgres.start()
            assert list(updates)[-1].matches_done == 3
        matches = server.matches()
        assert len(matches) == 3 and not any(match.faults for match in matches)
        assert server.organiser.record(matches[-1].id).key_hash.hex() == key_hash
        assert server.printed().count("Paused") == 1
        server.stop()


def test_a_full_disk_pauses_the_tournament_and_loses_nothing(here):
    mount = 'mount -t tmpfs -o size=8m tmpfs gwhist-data && exec "$@"'
    server = Server(here, "--no-sandbox", command=with_own_mounts(mount))
    server.submit(server.team("a"), "mine")

    updates = server.watch(server.begin("mine", "random", cycles=4))
    fill(server.data / "ballast")
    waits_for(updates, "disk is full")
    assert b"".join(piece.chunk for piece in server.organiser.BackUp(pb.BackUpRequest()))
    (server.data / "ballast").unlink()
    assert list(updates)[-1].matches_done == 4
    matches = server.matches()
    assert len(matches) == 4 and all(sum(m.hands_won) == 4 and not m.faults for m in matches)
    assert "disk is full" in server.printed()
    server.stop()


def test_a_disk_with_no_room_for_a_bundle_is_not_held_against_the_match(here):
    """The database is elsewhere, so it is setting the match up that fails."""
    mount = 'mkdir gwhist-data/cache; mount -t tmpfs -o size=1m tmpfs gwhist-data/cache; exec "$@"'
    server = Server(here, "--no-sandbox", command=with_own_mounts(mount))
    server.submit(server.team("a"), "mine")
    cache = server.data / "cache"
    for cached in cache.iterdir():
        shutil.rmtree(cached) if cached.is_dir() else cached.unlink()
    fill(cache / "ballast")
    updates = server.watch(server.begin("mine", "random"))
    waits_for(updates, "disk is full")
    assert server.metrics()["gwhist_match_retries_total"] == 0
    (cache / "ballast").unlink()
    assert list(updates)[-1].matches_done == 1
    assert [sum(match.hands_won) for match in server.matches()] == [4]


def test_a_backup_needs_no_room_on_the_arenas_disk(here):
    here.run("team", "add", "red", "--data", "source")
    script = """
        mkdir gwhist-data && mount -t tmpfs -o size=1m tmpfs gwhist-data && cp source/* gwhist-data
        cat /dev/zero > gwhist-data/ballast
        TMPDIR=gwhist-data exec "$@"
    """
    backup = here.start("backup", "copy", command=with_own_mounts(script))
    assert backup.wait() == 0, backup.printed()
    assert [team["name"] for team in here.json("team", "list", "--data", "copy")] == ["red"]


def test_a_command_waits_for_a_serve_that_is_starting(here):
    folder = DataFolder(here.path / "gwhist-data")
    folder.create()
    with folder.claim(folder.serve_lock):
        with folder.claim(folder.play_lock):
            command = here.start("tournament", "random", "greedy", "--hands", 1)
            wait_for(lambda: "is starting" in command.printed() or command.poll() is not None)
        server = QuickServer(here)
        assert command.wait() == 0, command.printed()
    assert server.metrics()["gwhist_matches_total tournament played"] == 1


def test_the_arena_stops_with_a_traceback_if_its_scheduler_dies(here, monkeypatch):
    monkeypatch.setattr(TournamentQueue, "count_absence", lambda *_: 1 / 0)
    (here.path / "gwhist-data").mkdir()
    printed = here.run("tournament", "random", "greedy", status=1).stderr
    assert "ZeroDivisionError" in printed and printed.endswith("the scheduler failed\n")
    assert here.json("tournaments")[0]["state"] == "unfinished"


@pytest.mark.parametrize("route", ["server", "folder"])
def test_a_backup_has_the_settings_in_force_and_the_uploads_that_wait(here, route):
    here.write("closed.toml", 'results = "organiser"\nbots_per_team = 3')
    server = Server(here, "--settings", "closed.toml", "--deadline", "2001-01-31 23:59")
    token = here.json("team", "rotate", "--organiser")["token"]
    folder, copy = (DataFolder(here.path / name) for name in ("gwhist-data", "copy"))
    upload = Submission(Caller(is_organiser=True), folder.inbox / "waits", "mine")
    upload.folder.mkdir(parents=True)
    upload.file.write_bytes(b"its files")
    Inbox(folder.inbox, is_durable=True).keep(upload)
    if route == "folder":
        server.stop()
    here.run("backup", "copy", *(server.as_team(token) if route == "server" else ()))
    kept = load_settings(copy.settings)
    assert (kept.results, kept.bots_per_team, kept.deadline_with("").year) == ("organiser", 3, 2001)
    (waiting,) = Inbox(copy.inbox, is_durable=True).waiting()
    assert (waiting.name, waiting.file.read_bytes()) == ("mine", b"its files")


def test_the_documented_service_outlasts_a_bot_that_the_kernel_kills():
    assert (
        "\nOOMPolicy=continue\n" in (Path(__file__).parents[2] / "docs/deployment.md").read_text()
    )
