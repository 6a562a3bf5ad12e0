"""Bots that speak the line protocol: each starter, and each way to get it wrong."""

import subprocess
from pathlib import Path

import pytest

from support.arena import QuickServer
from support.processes import wait_for
from support.system import need_program

TOOLS = {"c": "cc", "cpp": "c++", "java": "javac", "rust": "rustc", "js": "node"}
LOOP = """
    import os, sys
    for line in sys.stdin:
        word, *pairs = line.split()
        fields = dict(pair.split("=", 1) for pair in pairs)
        if word == "match":
            {ready}
        if word == "turn":
            card = fields["legal"][:2]
            {answer}
        {always}
"""


def write(here, ready="print('ready')", answer="print(card)", always="sys.stdout.flush()"):
    here.write("mine/run.py", LOOP.format(ready=ready, answer=answer, always=always))
    here.write("mine/bot.toml", 'protocol = "Lines"\ncommand = ["python", "-E", "run.py"]')
    return "mine"


def tools_outside_usr(language):
    tool = need_program(TOOLS[language])
    if language == "rust":
        home = subprocess.check_output([tool, "--print", "sysroot"], text=True).strip()
    else:
        home = Path(tool).resolve().parents[1]
    return () if Path(home).is_relative_to("/usr") else ("--sandbox-path", home)


@pytest.mark.parametrize("language", TOOLS)
def test_each_starter_builds_in_the_sandbox_and_beats_random(here, language):
    here.run("new", "mine", "--lang", language)
    report = here.json("check", "mine", "--hands", 100, *tools_outside_usr(language))
    assert report["ok"] and report["sandboxed"] and report["hands_won"][0] > 55
    assert language != "java" or "MaxRAM=1024m" in report["log"]


def test_a_turn_holds_the_whole_view_and_no_more(here):
    write(
        here,
        "print(' Ready\\r\\n')",
        "print(card.lower())",
        "sys.stdout.flush(); sys.stderr.write(line)",
    )
    here.run("tournament", "mine", "random", "--hands", 1)
    record, log = here.json("replay", 1), here.json("logs", 1, "--bot", "mine")[0]["text"]
    lines = [line.split() for line in log.splitlines()]
    assert [line[0] for line in lines] == ["match", *["batch", "turn"] * 26, "result", "end"]
    first, result, end = (dict(pair.split("=") for pair in lines[n][1:]) for n in (2, -2, -1))
    hand, seat = record["hands"][0], int(first["seat"])
    assert seat == (record["bots"][hand["dealer"]] == "mine")
    assert set(first["hand"].split(",")) == set(hand["dealer_hand" if seat else "leader_hand"])
    assert (first["face_up"], first["trump"]) == (hand["stock"][0], hand["stock"][0][1])
    assert first["led"] == first["plays"] == hand["plays"][0] * seat and first["drawn"] == ""
    assert result["plays"].split(",") == hand["plays"] and len(result["winners"].split(",")) == 26
    assert end["key"] == record["key"] and log.count(record["key"]) == 1


@pytest.mark.parametrize(
    ("mistake", "kind", "words"),
    [
        ({"always": "word == 'match' and sys.stdout.flush()"}, "timeout", "flush standard output"),
        ({"answer": "print(card, end='')"}, "timeout", "with no newline"),
        ({"ready": "print('loading...')"}, "no_show", "'loading...' where `ready` was due"),
        ({"answer": "print('I play', card)"}, "protocol", "all else to standard error"),
        ({"answer": "print(card, card, sep='\\n')"}, "protocol", "when no answer was due"),
        (
            {"answer": "while True: print('x' * 99, end='')"},
            "protocol",
            "1,024 bytes with no newline",
        ),
        ({"answer": "while True: print()"}, "protocol", "empty lines"),
        ({"answer": "os._exit(0)"}, "crash", "before its input ended"),
    ],
)
def test_each_mistake_is_named(here, mistake, kind, words):
    options = "--hands", 1, "--bank-s", 1
    (fault,) = here.json("check", write(here, **mistake), *options, status=1)["faults"]
    assert fault["kind"] == kind and words in fault["detail"]
    wait_for(lambda: not here.survivors())


def test_it_can_be_connected_and_submitted(here):
    server = QuickServer(here)
    team = server.as_team(server.team("a"))
    here.run("submit", write(here), *team)
    here.start("connect", "mine", "--name", "far", *team)
    wait_for(lambda: "far" in server.online())
    matches = server.finish(server.begin("mine", "far", cycles=2))
    assert [(sum(match.hands_won), len(match.faults)) for match in matches] == [(4, 0)] * 2


@pytest.mark.parametrize("toml", ['protocol = "lines"', 'protocol = "x"\ncommand = ["a"]'])
def test_a_wrong_manifest_is_refused(here, toml):
    here.write("mine/bot.toml", toml)
    assert "protocol" in here.refused("check", "mine")
