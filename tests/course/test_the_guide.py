"""Follows docs/organising.md, command by command, on a clock that the test moves."""

import csv
import io
import re
import shlex
import time
from datetime import datetime

import pytest

from gwhist_server.model import times
from support.arena import FIRST_LEGAL, zipped
from support.docs import code_in

ROSTER = """Name,Email,Team
Ann Lee,ann@example.org,Herons
Bo Ito,bo@example.org,Herons
Cy Ray,cy@example.org,Wrens
Di Fox,di@example.org,Wrens
Ed Ng,ed@example.org,Owls
Flo Orr,flo@example.org,Owls
"""


@pytest.fixture
def move_to(monkeypatch):
    """Moves the time that calls are dated by. The rest of the machine keeps its own."""
    real = time.time

    def move_to(text):
        shift = datetime.fromisoformat(text).timestamp() - real()
        monkeypatch.setattr(time, "time", lambda: real() + shift)
        assert times.now() >= times.stored_time(real() + shift - 1)

    return move_to


@pytest.mark.long
def test_a_term_of_three_assignments(here, move_to):
    blocks = iter(code_in("organising.md", "sh"))

    def follow():
        notes = ""
        for line in next(blocks).replace("\\\n", "").splitlines():
            command, _, saved = line.partition(" > ")
            words = shlex.split(command)[1:]
            done = here.run(*words, *(["--hands", 6] if words[:2] == ["assignment", "add"] else []))
            if saved:
                here.write(saved, done.stdout)
            notes += done.stderr
        return notes

    def grades(name, *options):
        return {row["name"]: row for row in here.json("grades", name, *options)}

    def submit(student, bot, choice):
        file = here.bot(bot, f"return obs.legal[{choice}]")
        return here.json("submit", file, "--token", tokens[student])

    here.write("roster.csv", ROSTER)
    book = re.sub(r",\w+\n", ",,,\n", ROSTER).replace(",,,", ",Basics (1),Search (2),Final (3)", 1)
    here.write("gradebook.csv", book)
    move_to("2030-01-10 12:00")
    follow()
    rows = csv.DictReader(io.StringIO((here.path / "tokens.csv").read_text()))
    tokens = {row["Name"]: row["token"] for row in rows}
    assert submit("Bo Ito", "heron", 0)["assignment"] == "Basics"
    submit("Cy Ray", "wren", -1)
    move_to("2030-02-02 09:00")
    follow()
    basics = grades("Basics")
    assert [bool(row["version"]) for row in basics.values()] == [1, 1, 0, 0, 1, 1]

    week_5 = ROSTER.replace("bo@example.org,Herons", "bo@example.org,Owls")
    here.write("week-5.csv", week_5.replace("Flo Orr,flo@example.org,Owls\n", ""))
    follow()
    move_to("2030-03-02 00:04")
    assert submit("Bo Ito", "owl", -1)["days_late"] == 1
    assert submit("Ann Lee", "heron", -1)["days_late"] == 0
    (here.path / "submissions.zip").write_bytes(zipped({"foxdi_4_51_bot.py": FIRST_LEGAL}))
    move_to("2030-03-05 09:00")
    follow()
    search = grades("Search")
    assert {name: row["days_late"] for name, row in search.items()} == {
        "Ann Lee": 0,
        "Bo Ito": 1,
        "Ed Ng": 1,
        "Cy Ray": 0,
        "Di Fox": 0,
    }
    assert search["Bo Ito"]["grade"] == pytest.approx(0.9 * search["Ann Lee"]["grade"], abs=0.01)
    assert grades("Basics", "--token", tokens["Bo Ito"]) == {"Bo Ito": basics["Bo Ito"]}

    assert f"regrade: {search['Cy Ray']['grade']:g}" in follow()
    appealed = grades("Search")
    assert appealed["Di Fox"]["grade"] == 18 and appealed | {"Di Fox": search["Di Fox"]} == search
    here.run("team", "disqualify", "Wrens", "--reason", "Copied for the final")
    move_to("2030-04-02 09:00")
    follow()
    assert grades("Final")["Cy Ray"]["note"] == "disqualified"
    assert (grades("Basics"), grades("Search")) == (basics, appealed)
    assert grades("Search", "--data", "before-appeals") == search
    assert grades("Basics", "--data", "archive") == basics
    uploaded = csv.DictReader(io.StringIO((here.path / "upload-1.csv").read_text()))
    assert {row["Name"]: float(row["Basics (1)"]) for row in uploaded} == {
        name: row["grade"] for name, row in basics.items()
    }
