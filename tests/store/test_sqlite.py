"""What is particular to an arena in a SQLite file."""

import gzip
import signal
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.errors import DatabaseDamaged
from gwhist_server.store.sqlite import SQLite
from support.arena import Server
from support.processes import ROOT

WHOLE = gzip.decompress((ROOT / "tests/released/805fd02/gwhist.db.gz").read_bytes())


def holding(here, data):
    file = here.write("gwhist-data/gwhist.db", "")
    file.write_bytes(data)
    return file


def database_check(here):
    return next(check for check in here.json("doctor") if check["name"] == "database")


@pytest.mark.parametrize("size", [0, 50, 4096, len(WHOLE) // 8192 * 4096, -4096, -512, -1])
def test_a_truncated_file_is_called_damaged_and_left_untouched(here, size):
    file = holding(here, WHOLE[:size])
    for command in ("ratings", "tournament", "backup copy", "team add a"):
        assert "is damaged" in here.refused(*command.split(), status=1), command
    check = database_check(here)
    assert not check["ok"] and "is damaged" in check["detail"]
    assert file.read_bytes() == WHOLE[:size] and not (here.path / "copy/gwhist.db").exists()


@pytest.mark.parametrize("size", [0, 8192, None])
def test_a_log_left_by_a_crash_is_used_only_if_the_file_is_whole(here, size):
    file, log = holding(here, WHOLE), here.path / "gwhist-data/gwhist.db-wal"
    with closing(sqlite3.connect(file, isolation_level=None)) as crashing:
        crashing.execute("UPDATE teams SET name = 'Azure' WHERE name = 'Blue'")
        left = log.read_bytes()
    file.write_bytes(WHOLE[:size])
    log.write_bytes(left)
    if size is None:
        assert here.json("team", "list")[0]["name"] == "Azure"
    else:
        assert "is damaged" in here.refused("ratings", status=1)
        assert (file.read_bytes(), log.read_bytes()) == (WHOLE[:size], left)


def test_doctor_reads_every_page_and_nothing_is_written_once_damage_is_seen(here):
    file = holding(here, WHOLE)
    assert database_check(here)["ok"] and file.read_bytes() == WHOLE
    with closing(sqlite3.connect(file)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'bots'").fetchone()
    file.write_bytes(WHOLE[: 4096 * (page - 1)] + bytes(4096) + WHOLE[4096 * page :])
    assert "is damaged" in database_check(here)["detail"]
    with closing(SQLite(file)) as database:
        with pytest.raises(DatabaseDamaged), database.read() as db:
            db.exec_driver_sql("SELECT * FROM bots").all()
        with pytest.raises(DatabaseDamaged), database.write():
            pass


def test_nothing_needs_a_sqlite_newer_than_3_34(here, monkeypatch):
    def refuse_newer(connection, cursor, statement, *_):
        assert "RETURNING" not in statement and "DROP COLUMN" not in statement

    monkeypatch.setattr(sqlite3.dbapi2, "sqlite_version_info", (3, 34, 1))
    event.listen(Engine, "before_cursor_execute", refuse_newer)
    try:
        holding(here, WHOLE)
        assert here.json("team", "add", "new")["token"]
        played = here.json("tournament", here.bot("mine"), "random", "--hands", 1)
    finally:
        event.remove(Engine, "before_cursor_execute", refuse_newer)
    assert played["state"] == "finished"


def test_a_backup_through_the_server_leaves_it_its_lock_on_the_file(here):
    server = Server(here)
    server.team("before")
    assert list(server.organiser.BackUp(pb.BackUpRequest()))
    assert database_check(here)["ok"]  # The last to close a database removes its log.
    server.team("after")
    server.stop(signal.SIGKILL)
    assert [team["name"] for team in here.json("team", "list")] == ["after", "before"]
