"""A term from the command line, and what else a course or a club needs."""

import csv
import io
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import gwhist_bots
from gwhist.v1 import arena_pb2 as pb
from support.arena import FIRST_LEGAL, QuickServer, status_of, zipped
from support.browser import Visitor
from support.processes import wait_for

ROSTER = """Student,ID,Email,Group
"Quist, Ann",1,aquist@x.org,Zebra Finches
"Ito, Bo",2,bo@x.org,Zebra Finches
"Ray, Cy",3,cy@x.org,Herons
"Fox, Di",4,di@x.org,Wrens
"Ng, Ed",5,ed@x.org,Owls
"Orr, Flo",6,flo@x.org,
"""
TALKER = """
from gwhist import Bot
class B(Bot):
    def on_match_start(self, match):
        print({!r})
    def play(self, obs):
        return obs.legal[-1]
"""


def rows_of(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def everything_in(folder):
    """Its bytes, with the logs unpacked."""
    data = b"".join(bytes(f) + f.read_bytes() for f in folder.rglob("*") if f.is_file())
    with closing(sqlite3.connect(folder / "gwhist.db")) as db:
        logs = db.execute("SELECT first_log, second_log FROM records").fetchall()
    return (data + b"".join(zlib.decompress(log) for pair in logs for log in pair)).lower()


def test_a_term(here):
    server = QuickServer(here, "--web", "127.0.0.1:0")
    here.write("roster.csv", ROSTER)
    tokens = {
        row["Group"]: row["token"] for row in rows_of(here.run("team", "import", "roster.csv"))
    }
    staff = server.as_team(here.json("staff", "add", "Tutor")["token"])
    hand_ins = {
        "quistann_1_5001_bot.py": TALKER.format("kumquat"),
        "raycy_LATE_3_5002_bot-1.py": TALKER.format("hello"),
    }
    (here.path / "submissions.zip").write_bytes(zipped(hand_ins))
    here.run("submit", "--all", "submissions.zip")

    here.run("tournament", "--against", "greedy", "--hands", 4, "--name", "Milestone")
    milestone = rows_of(here.run("marks", 1))
    assert [bool(row["win_rate_v_greedy"]) for row in milestone] == [
        True,
        False,
        False,
        True,
        True,
        False,
    ]

    here.write("gwhist-data/settings.toml", 'deadline = "2001-01-01 00:00"\nresults = "teams"')
    wrens, bot = server.as_team(tokens["Wrens"]), here.bot("wren")
    assert "deadline passed" in here.run("submit", bot, *wrens, status=1).stderr
    assert (
        status_of(lambda: server.client("").GetRatings(pb.GetRatingsRequest())) == "UNAUTHENTICATED"
    )
    assert "no extension" in here.refused("team", "extend", "wrens", "1999-01-01 00:00")
    here.run("team", "extend", "wrens", "2999-01-01 00:00")
    here.run("submit", bot, *wrens)
    assert status_of(lambda: server.submit(tokens["Owls"], "owl")) == "FAILED_PRECONDITION"
    history = [(one["team"], one["late"], one["refused"]) for one in here.json("history", *staff)]
    assert history[1:] == [
        ("Herons", True, False),
        ("Wrens", True, True),
        ("Wrens", False, False),
        ("Owls", True, True),
    ]
    assert len(here.json("history", *wrens)) == 2

    here.run("submit", "counter")
    here.run("tournament", "--hands", 4, "--name", "Final", "--hidden")
    here.run(
        "rematch", 2, "--bot", "Zebra-Finches", "--reason", "Ann Quist's appeal, for Zebra Finches"
    )
    marks = rows_of(here.run("marks", 2, "--roster", "roster.csv", *staff))
    places = {row["name"]: row["place"] for row in here.json("standings", 2)["standings"]}
    assert [row["bot"] for row in marks] == [*["Zebra-Finches"] * 2, "Herons", "wren", "", ""]
    assert [row["note"].partition(":")[0] for row in marks[4:]] == ["refused", "no team"]
    assert all(int(row["place"]) == places[row["bot"]] for row in marks[:4])
    assert min(row["team_place"] for row in marks[:4]) == "1"
    here.run("reveal", 2)
    assert "kumquat" in here.run("logs", 1, *staff).stdout + here.run("logs", 2, *staff).stdout
    assert "only read" in here.refused("void", 2, *staff, status=1)
    own = Visitor(server.site).sign_in(tokens["Zebra Finches"])
    assert "Quist" in own.get("/team").text and "Ray" not in own.get("/team").text

    before = {row["name"]: row["mu"] for row in here.json("ratings")}
    traces = b"zebra", b"quist", b"kumquat", b"bo@x.org"
    assert all(trace in everything_in(server.data) for trace in traces)
    here.run("team", "remove", "zebra finches", "--purge")
    here.run("backup", "copy")
    pages = "/", "/matches", "/tournaments/2", "/api/matches", "/api/tournaments/2"
    site = "".join(Visitor(server.site).sign_in(tokens["Herons"]).get(page).text for page in pages)
    for kept in (
        everything_in(server.data),
        everything_in(here.path / "copy"),
        site.lower().encode(),
    ):
        assert b"herons" in kept and not [trace for trace in traces if trace in kept]
    assert {row["name"]: row["mu"] for row in here.json("ratings")} | {
        "Zebra-Finches": before["Zebra-Finches"]
    } == before
    assert len(here.json("rematch", 2, "--bot", "wren")["standings"]) == 4
    here.run("staff", "remove", "tutor")
    assert "does not know that token" in here.refused("history", *staff, status=1)


def test_copies_are_listed_and_the_built_ins_can_be_hidden(here):
    server = QuickServer(here)
    greedy = Path(gwhist_bots.__path__[0], "greedy.py").read_text()
    sent = {
        "a": FIRST_LEGAL,
        "b": FIRST_LEGAL.replace("\n", "\r\n"),
        "c": greedy,
        "d/..": FIRST_LEGAL + "#",
    }
    for team, code in sent.items():
        assert not server.submit(
            token := server.team(team), f"{team[0]}1", {"bot.py": code}
        ).problem
    found = [(one["teams"], one["same_as"]) for one in here.json("copies")]
    assert found == [(["a", "b", "d/.."], None), (["c"], "built-in greedy.py")]
    here.run("download", "--all", "-o", "all")
    assert (here.path / "all/c/c1/bot.py").read_text() == greedy and (
        here.path / "all/d/d1"
    ).is_dir()
    borrowed = "from gwhist_bots.champion import Champion\nclass B(Champion): pass"
    assert "hides the built-ins" in server.submit(token, "cheat", {"bot.py": borrowed}).problem


def test_joining_logs_in(here):
    server = QuickServer(here, settings='join_code = "Trumps"')
    here.run("join", server.address, "--code", "trumps", "--team", "a")
    assert "`gwhist logout`" in here.refused("team", "add", "b", status=1)
    here.run("logout")
    assert [team["name"] for team in here.json("team", "list")] == ["a"]


def test_the_ladder_follows_the_settings_and_a_broken_file_changes_nothing(here):
    server = QuickServer(here, settings='results = "organiser"')
    for name in ("greedy", "random"):
        here.run("submit", name)
    here.write("gwhist-data/settings.toml", "results = [")
    assert status_of(lambda: server.client("").matches()) == "UNAUTHENTICATED"
    assert "stay as they were" in server.printed() and not server.matches()
    here.write("gwhist-data/settings.toml", "ladder = true\njobs = 2")
    wait_for(server.client("").matches)
    assert "jobs needs a restart" in server.printed()
