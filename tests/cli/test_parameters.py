"""BOT@key=value and NAME@VERSION."""

import pytest

from gwhist_server.cli.parameters import name_with, parse_parameters
from gwhist_server.model.errors import BadInput
from gwhist_server.model.names import check_guest_name
from support.arena import QuickServer

TUNED = """
    from gwhist import Bot

    class Tuned(Bot):
        def __init__(self, at=0, note=None):
            self.at = at
            print(repr((at, note)))

        def play(self, obs):
            return obs.legal[self.at]
"""


def test_values_are_typed_and_any_of_them_makes_a_safe_name():
    parsed = parse_parameters("f=1e-3, b=TRUE,a=-2,n=None,s='3',t=x=y@z,e=,z=007")
    assert list(parsed) == list("abefnstz")
    assert list(parsed.values()) == [-2, True, "", 0.001, None, "3", "x=y@z", "007"]
    values = "<b>", "<i>", "../x", "é", "x" * 200, "x" * 201, "3", 3
    assert len({check_guest_name(name_with("mine", {"p": value})) for value in values}) == 8
    for wrong in ("a", "a=1,2", "1a=2", "a=1,a=2", "a=" + "(" * 1000):
        with pytest.raises(BadInput):
            parse_parameters(wrong)


def test_a_sweep_has_a_row_and_a_version_for_each_value(here):
    here.write("a@b/mine.py", TUNED)
    bots = [f"a@b/mine.py{end}" for end in ("", "@at=-1", "@note=x,at=0")]
    played = here.json("tournament", *bots, "--hands", 2)
    versions = {row["name"]: row["version"] for row in played["standings"]}
    assert versions.keys() == {"mine", "mine@at=-1", "mine@at=0,note=x"}
    assert len(set(versions.values())) == 3
    match = here.json("matches", "--bot", "mine@at=-1")[0]["id"]
    assert here.json("logs", match, "--bot", "mine@at=-1")[0]["text"] == "(-1, None)\n"
    assert not here.json("rerun", match, "a@b/mine.py@at=-1")["differences"]
    assert here.json("rerun", match, "a@b/mine.py@at=0", "--as", "mine@at=-1")["differences"]
    assert here.json("ratings", "mine@at=-1")["versions"][0]["version"] == versions["mine@at=-1"]
    here.run("report", "-o", "site")
    assert (here.path / "site/bot-mine@at=-1.html").exists()


def test_mistakes_are_named(here):
    here.write("tuned.py", TUNED)
    here.write("other/bot.toml", 'command = ["true"]')
    assert "keyword argument 'deep'" in here.run("check", "tuned.py@deep=1", status=1).stdout
    assert "has no __init__" in here.refused("play", here.bot("plain") + "@deep=1")
    assert "only a Python bot" in here.refused("check", "other@deep=1")
    assert "is a built-in" in here.refused("check", "greedy@deep=1")
    assert "no file or folder absent.py " in here.refused("check", "absent.py@deep=1")
    assert "not a parameter" in here.refused("check", "tuned.py@deep")
    here.write("tuned.py@x=1/bot.py", TUNED)
    assert "(0, None)" in here.run("check", "tuned.py@x=1", "--hands", 1).stdout


def test_an_entrants_versions_can_be_named_and_meet(here):
    server = QuickServer(here)
    team = "--token", server.team("a")
    here.write("mine.py", TUNED)
    old, new = (here.json("submit", f"mine.py@at={at}", *team)["version"] for at in (-1, 0))
    played = here.json("tournament", "mine", f"mine@{old}", "--hands", 2)
    names = {f"mine@{old}", f"mine@{new}"}
    assert {row["name"] for row in played["standings"]} == {*played["matches"][0]["bots"]} == names
    assert here.json("logs", 1, "--bot", f"mine@{old}")[0]["text"] == "(-1, None)\n"
    assert here.json("verify", 1)["verified"]
    assert "is either bot" in here.refused("replay", 1, "--as", "mine")
    assert here.json("bots")[0]["version"] == new
    practice = here.json("challenge", f"mine@{old}", "greedy", "--hands", 1, *team)
    assert practice["versions"][0] == old and len(here.json("matches", "--bot", f"mine@{new}")) == 1
    assert f"it has {old}, {new}" in here.refused("duel", "mine@1.2", "greedy")
    assert "named twice" in here.refused("tournament", "MINE@" + new, "mine@" + old, "Mine")

    here.run("download", f"mine@{old}", *team)
    assert not here.json("rerun", 1, "mine.zip", "--as", f"mine@{old}")["differences"]
    assert here.json("submit", "mine.zip", *team)["version"] == old
    assert here.json("rollback", f"mine@{new}", *team)["version"] == new
