"""Getting to one decision, and improving on it."""

import json
import re

import pytest

from gwhist import Observation
from gwhist.records import read_games
from gwhist_server.cli.author.tune import Try, best_values
from support.arena import QuickServer, status_of
from support.docs import example, run_code
from support.processes import wait_for

STATEFUL = """
from gwhist import Bot
class Mine(Bot):
    turns = {}
    def play(self, obs):
        self.turns[obs.hand_number] = self.turns[obs.hand_number] + 1 if obs.tricks else 1
        print("turn", obs.hand_number, len(obs.tricks) + 1, "." * 1000)
        return self.rng.choice(obs.legal)
"""
TUNABLE = """
from gwhist import Bot
class Mine(Bot):
    def __init__(self, sound=0, noise=0.0):
        self.sound = sound
    def play(self, obs):
        return obs.legal[0] if self.sound else None
"""


def test_any_one_decision_is_reproduced_with_what_it_printed(here):
    here.write("mine.py", STATEFUL)
    here.run("tournament", "mine.py", "greedy", "--hands", 5, "--tables", 3)
    assert here.run("logs", 1, "--bot", "mine").stdout.count("turn ") == 5 * 26
    for options, turns in ((["--hand", 4], 26), (["--hand", 3, "--trick", 8], 1)):
        done = here.run("rerun", 1, "mine.py", *options, "--json", process=True)
        found = json.loads(done.stdout)
        assert (found["turns"], found["differences"]) == (turns, [])
        assert done.stderr.count("turn ") == done.stderr.count(f"turn {options[1]} ") == turns
    obs = Observation.parse(found["positions"][0])
    assert (obs.hand_number, len(obs.tricks)) == (3, 7)

    kinds = here.json("review", "--tournament", 1, "--as", "mine", "--no-estimates")["kinds"]
    mistakes = [
        m
        for h in here.json("review", 1, "--as", "mine", "--no-estimates")["hands"]
        for m in h["mistakes"]
    ]
    assert sum(kind["count"] for kind in kinds) == len(mistakes) > 0
    assert mistakes[0]["played"] in map(str, Observation.parse(mistakes[0]["position"]).legal)
    here.write("games.jsonl", here.run("export", "--bot", "mine").stdout)
    version = here.json("ratings", "mine")["versions"][0]["version"]
    games = read_games(here.path / "games.jsonl")
    assert {game.versions[game.bots.index("mine")] for game in games} == {version}


def test_a_timeout_and_ctrl_c_say_where_the_bot_was(here):
    stuck = "if (obs.hand_number, len(obs.tricks)) == (2, 4):\n    ponder()\nreturn obs.legal[0]"
    bot = here.bot("mine", stuck, "def ponder():\n    time.sleep(60)")
    clock = "--hands", 4, "--bank-s", 0.5, "--sandbox"
    (match,) = here.json("tournament", bot, "random", *clock, process=True)["matches"]
    assert match["faults"][0]["detail"].startswith("hand 2, trick 5: ")
    assert "in ponder" in here.run("logs", 1).stdout
    here.bot("mine", stuck, "def ponder():\n    raise KeyboardInterrupt")
    said = here.run("rerun", 1, bot, status=130, process=True, shows_traceback=True).stderr
    assert "in ponder" in said and "hand 2, trick 5" in said


def test_a_gauntlets_rows_share_deals_which_stay_hidden_until_it_is_over(here):
    server = QuickServer(here)
    here.write("mine.py", TUNABLE)
    variants = "mine.py@sound=1", "mine.py@sound=2", "--against", "greedy", "--hands", 2
    here.run("tournament", *variants), here.run("tournament", *variants)
    keys = [server.client("").record(str(number)).key for number in range(1, 5)]
    assert keys[0] == keys[1] != keys[2] == keys[3]
    here.run("tournament", *variants, "--cycles", 5000, "--detach")
    wait_for(lambda: server.matches(tournament="3"))
    assert status_of(lambda: server.client("").record("5")) == "FAILED_PRECONDITION"


def test_tune_finds_the_better_values_and_goes_on_where_it_stopped(here):
    here.write("mine.py", TUNABLE)
    search = "tune", "mine.py", "--param", "sound=0..1", "--param", "noise=0.0..1.0"
    first = here.json(*search, "--against", "random", "--hands", 80)
    assert (first["best"]["sound"], first["tries"]) == (1, 32) and len(here.json("matches")) == 66
    assert here.json(*search, "--against", "random", "--hands", 90)["tries"] == 36
    assert len(here.json("matches")) == 66 + 2 * (4 + 1)
    assert "--param must be like" in here.refused("tune", "mine.py", "--param", "sound=9..1")


def test_tune_goes_on_past_values_with_which_the_bot_does_not_start(here):
    here.write("mine.py", TUNABLE.replace("= sound\n", "= 1 / sound\n"))
    search = "tune", "mine.py", "--against", "random", "--hands", 80, "--param"
    assert here.json(*search, "sound=0..1")["best"] == {"sound": 1}
    said = here.run(*search, "sound=0..0", "--hands", 10, status=1).stderr
    assert re.search("^Error: .*ZeroDivisionError", said, re.MULTILINE)


@pytest.mark.parametrize(
    ("top", "generator"),
    [
        ("import random; random.seed(42)", "random"),
        ("import numpy as np", "np.random"),
        ("", "Mine().rng"),
    ],
)
def test_a_rerun_repeats_chance_that_is_not_from_the_bots_own_rng(here, top, generator):
    play = f"return obs.legal[int({generator}.random() * len(obs.legal))]"
    here.run("tournament", here.bot("mine", play, top), "greedy", "--hands", 2)
    assert here.json("rerun", 1, "mine.py", process=True)["differences"] == []


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        ([Try(0.4, 0)], [Try(0.6, 1)]),
        ([Try(0, 2)], [Try(0, 0)]),
        ([Try(0.62, 0)], [Try(0.6, 0)] * 9),
    ],
    ids=["win rate", "equal but for forfeits", "one lucky try"],
)
def test_tune_chooses(worse, better):
    assert best_values({"worse": worse, "better": better, "bad": [Try(0, 9)] * 9}) == "better"


def test_a_team_practises_with_a_file_that_is_not_entered(here):
    server = QuickServer(here)
    team = server.as_team(server.team("a"))
    match = here.json(
        "challenge", here.bot("mine", top="print('hello')"), "random", "--hands", 1, *team
    )
    assert sum(match["hands_won"]) == 1 and "hello" in here.run("logs", match["id"], *team).stdout
    assert here.json("bots") == here.json("history") == here.json("ratings") == []
    assert here.json("submit", "mine.py", *server.as_team(server.team("b")))["name"] == "mine"


def test_the_workshops_test_runs(here, monkeypatch):
    here.bot("mine", "return obs.legal[-1]")
    monkeypatch.syspath_prepend(here.path)
    run_code(example("test_mine.py", "workshop.md"))["test_it_keeps_its_trump"]()


def test_a_rerun_has_the_matchs_label_hashes_and_forgiven_hooks(here):
    source = """from gwhist import Bot
class Odd(Bot):
    def on_match_start(self, match):
        self.opponent = match.opponent
        raise ValueError("forgiven")
    def play(self, obs):
        return min(obs.legal, key=lambda card: hash(self.opponent + str(card)))
"""
    server = QuickServer(here)
    server.submit(server.team("red"), "odd", {"bot.py": source})
    server.submit(server.team("blue"), "other")
    (match,) = server.finish(server.begin("odd", "other"))
    found = here.json(
        "rerun", match.id, here.write("odd.py", source), process=True, shows_traceback=True
    )
    assert (found["turns"], found["differences"]) == (4 * 26, [])


def test_an_export_leaves_out_only_a_gauntlet_in_play(here):
    server = QuickServer(here)
    options = {"against": [{"name": "random"}]}
    gauntlet = server.begin("greedy", hands=1, cycles=5_000, options=options)
    wait_for(lambda: server.matches(tournament=gauntlet))
    (match,) = server.finish(server.begin("greedy", "random"))
    done = here.run("export", "--token", server.team("red"))
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == [match.id]
    assert "Left out" in done.stderr
