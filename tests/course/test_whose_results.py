"""A result belongs to the team and the students that earned it."""

import csv
import io

import pytest

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.execution.local_pool import LocalPool
from support.arena import FIRST_LEGAL, QuickServer, status_of


@pytest.fixture
def server(here):
    here.write("baseline.py", FIRST_LEGAL)
    return QuickServer(here)


def import_roster(here, text):
    here.write("roster.csv", text)
    return here.json("team", "import", "roster.csv")


def test_a_team_that_submits_the_organisers_file_does_not_get_its_results(here, server):
    token = server.team("Blue")
    here.run("tournament", "baseline.py", "random", "--hands", 1)
    first, again = (server.submit(token, "baseline") for _ in range(2))
    assert first.is_new and not again.is_new and first.bot.version == again.bot.version
    assert [(m["bot"], m["note"]) for m in here.json("marks", 1)] == [
        (None, "not in this tournament")
    ]
    asking = pb.GetLogsRequest(match="1")
    assert status_of(lambda: server.client(token).GetLogs(asking)) == "PERMISSION_DENIED"


def test_a_purge_waits_for_the_tournament_of_the_organisers_copy(here, server, monkeypatch):
    server.submit(server.team("Blue"), "mine")
    monkeypatch.setattr(LocalPool, "can_start", lambda *_: False)
    here.run("tournament", "baseline.py", "random", "--detach")
    purge = "team", "remove", "Blue", "--purge"
    assert "baseline would be erased too" in here.refused(*purge, status=1)
    here.run("cancel", 1)
    here.run(*purge)


def test_a_new_team_does_not_get_the_marks_of_a_removed_one_of_its_name(here, server):
    server.submit(server.team("Blue"), "ace")
    server.finish(server.begin("ace", "random"))
    here.run("team", "remove", "Blue")
    import_roster(here, "team,name\nBlue,Zed Ray")
    assert [(m["bot"], m["note"]) for m in here.json("marks", 1)] == [(None, "entered nothing")]


def test_teammates_who_share_a_first_name_and_an_address_stay_two(here):
    for _ in range(2):
        rows = "team,name,email\nBlue,Wei Zhang,blue@x.org\nBlue,Wei Li,blue@x.org"
        (team,) = import_roster(here, rows)
        assert [one["name"] for one in team["members"]] == ["Wei Zhang", "Wei Li"]


def test_a_name_alone_gives_no_mark_to_namesakes(here):
    import_roster(here, "team,name,email\nBlue,Ann Lee,ann@x.org\nRed,Bo Ng,bo@x.org")
    here.run("tournament", "random", "greedy", "--hands", 1)
    here.write("grades.csv", "name,id\nAnn Lee,1001\nAnn Lee,2002\nBo Ng,3003")
    printed = here.run("marks", 1, "--roster", "grades.csv")
    assert [row["team"] for row in csv.DictReader(io.StringIO(printed.stdout))] == ["", "", "Red"]
    assert "cannot tell who they are: Ann Lee" in printed.stderr


def test_a_withdrawn_bot_is_called_so_in_marks_and_ratings(here, server):
    server.submit(server.team("Blue"), "ace")
    here.run("withdraw", "ace")
    server.finish(server.begin("greedy", "random"))
    assert [mark["note"] for mark in here.json("marks", 1)] == ["withdrew"]
    assert "It is withdrawn" in here.run("ratings", "ace").stdout
