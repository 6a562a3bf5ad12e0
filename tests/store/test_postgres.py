"""What is particular to an arena on PostgreSQL."""

from contextlib import closing, suppress

import psycopg
import pytest

from gwhist_server.model.errors import ArenaError, BadInput, Outage
from gwhist_server.scheduling import outages
from gwhist_server.store import state
from gwhist_server.store.postgres import Postgres
from support.arena import QuickServer, Server
from support.postgres import PASSWORD
from support.processes import free_port, wait_for

pytestmark = pytest.mark.xdist_group("postgres")


def test_the_commands_give_the_same_results_as_on_sqlite(here, postgres):
    url = postgres.new_database()
    play = "tournament", here.bot("mine"), "greedy", "--hands", 6, "--seed", 1
    on_postgres = here.json(*play, "--db", url)
    assert on_postgres["ratings"] == here.json(*play, "--data", "lite")["ratings"]
    assert not (here.path / "gwhist-data/gwhist.db").exists()
    ratings = here.json("ratings", "--data", "elsewhere", env={"GWHIST_DB": url})
    assert ratings == on_postgres["ratings"]

    # Forgetting the database must not look like an empty arena.
    refusal = here.refused("ratings", status=1)
    assert "--db" in refusal and url.rpartition("@")[2] in refusal and PASSWORD not in refusal

    assert "left aside" in here.run("ratings", "--data", "lite", "--db", url).stderr
    assert not (here.path / "lite/database.txt").exists()
    here.run(*play, "--data", "lite", "--db", url)
    assert "database.txt" in here.refused("ratings", "--data", "lite", status=1)
    here.write("gwhist-data/settings.toml", f'db = ["{url}"]')
    assert PASSWORD not in here.refused("ratings")

    here.write("gwhist-data/settings.toml", f'wait_s = 5\r\nDB = "{url}"\r\n')
    here.run("backup", "copy")
    assert PASSWORD not in (here.path / "copy/settings.toml").read_text()
    assert here.json("ratings", "--data", "copy") == ratings
    here.run("verify", on_postgres["matches"][0]["id"], "--data", "copy")


def test_two_arenas_cannot_schedule_on_one_database(here, postgres):
    url = postgres.new_database()
    server = Server(here, "--db", url)
    second = "--db", url, "--data", "second"
    assert "already playing" in here.refused("tournament", "random", "greedy", *second, status=1)
    assert here.json("tournaments", *second) == []
    with closing(Postgres(url)) as looking, closing(Postgres(postgres.new_database())) as idle:
        assert looking.is_claimed() and not idle.is_claimed()
    other = postgres.url("other")
    assert "leave out --db" in here.refused("ratings", "--db", other, status=1)
    assert "leave out --db" in here.refused("ratings", env={"GWHIST_DB": other}, status=1)
    assert PASSWORD not in server.printed()
    server.process.kill()
    with closing(Postgres(url)) as successor:

        def claims():
            with suppress(ArenaError):
                return successor.claim() is None

        wait_for(claims)


def test_an_arena_that_lost_its_claim_writes_nothing_until_it_has_it_back(postgres):
    url = postgres.new_database()
    with closing(Postgres(url)) as first:
        first.upgrade()
        first.claim()
        name = url.rpartition("/")[2]
        postgres.execute(
            f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '{name}'"
        )
        with closing(Postgres(url)) as second:
            second.claim()
            for expected in ("cannot be used", "another arena", "another arena"):
                with pytest.raises(Outage, match=expected), first.write() as db:
                    state.put(db, "writer", "first")

        def is_back():
            with suppress(Outage):
                return first.check() is None

        wait_for(is_back)
        with first.read() as db:
            assert state.get(db, "writer") == ""
        with pytest.raises(BadInput, match="NUL"), first.write() as db:
            state.put(db, "writer", "\0")


def test_a_wrong_database_is_explained_without_its_password(here, postgres):
    latin = postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0")
    for url, status, cause in [
        (postgres.url("absent"), 1, "does not exist"),
        (postgres.url("postgres").replace(PASSWORD, PASSWORD * 2), 1, "authentication failed"),
        (f"postgres://arena@127.0.0.1:{free_port()}/x?password={PASSWORD}", 1, "refused"),
        (latin, 1, "UTF8"),
        (postgres.url("x").replace(PASSWORD, f"a/b@{PASSWORD}"), 2, "%-encoded"),
        (f"mysql://arena:{PASSWORD}@127.0.0.1/x", 2, "postgresql://"),
    ]:
        refusal = here.refused("ratings", "--db", url, status=status)
        assert cause in refusal and PASSWORD not in refusal


def test_a_database_that_stalls_pauses_the_tournament(here, postgres, monkeypatch):
    monkeypatch.setattr(outages, "STALL_S", 0.2)
    url = postgres.new_database()
    server = QuickServer(here, "--db", url)
    with psycopg.connect(url) as blocker:
        blocker.execute("LOCK TABLE records")
        updates = server.watch(server.begin("random", "greedy", cycles=2))
        next(update for update in updates if "does not answer" in update.waiting_for)
    assert list(updates)[-1].matches_done == len(server.matches()) == 2


def test_a_backup_restores_into_postgresql_and_goes_on(here, postgres):
    here.run("team", "add", "a")
    here.run("submit", here.bot("mine"), "--team", "a")
    here.run("tournament", "mine", "random", "--hands", 2)
    here.run("backup", "copy")
    there = "--data", "grown", "--db", postgres.new_database()
    here.run("restore", "copy", *there)
    for command in (["standings"], ["team", "list"], ["history"], ["replay", 1]):
        assert here.json(*command, *there) == here.json(*command)
    assert (
        here.json("tournament", "mine", "greedy", "--hands", 1, *there)["matches"][0]["id"] == "2"
    )
    assert "holds an arena already" in here.refused("restore", "copy", *there, status=1)
    here.run("team", "remove", "a", "--purge", *there)
    assert "mine" not in here.run("matches", *there).stdout
