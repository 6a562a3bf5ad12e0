import re
import subprocess
import sys

import numpy as np

from gwhist import DECK, Card, Game
from gwhist.batch import GameBatch
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.analysis.stage_one import doubtful_plays
from gwhist_server.cli.output import progress
from support.arena import QuickServer, offer_wheel, status_of
from support.docs import code_in
from support.games import random_game
from support.processes import ROOT, wait_for


def test_the_tutorial(here):
    here.run("new", "mybot")
    assert "left alone" in here.refused("new", "mybot", status=1)
    subprocess.run([sys.executable, "mybot/test_bot.py"], cwd=here.path, check=True)
    checked = here.json("check", "mybot")
    assert checked["ok"] and checked["sandboxed"] and checked["turns"] == 260
    assert here.json("duel", "mybot", "greedy", "--seed", 1)["verdict"] == "worse"
    assert "Stage one earned" in here.run("review", 1, "--as", "mybot", "--hand", 0).stdout

    second, third = code_in("tutorial.md")
    here.write("mybot/bot.py", second)
    assert here.json("rerun", 1, "mybot", "--hand", 0)["differences"]
    here.write("mybot/bot.py", third)
    result = here.json("duel", "mybot", "greedy", "--until-sure", "--seed", 1)
    assert (result["verdict"], result["sure"]) == ("better", True) and result["trick_margin"] > 0
    assert here.json("ratings") == []


def test_a_duel_swaps_seats_so_twins_split_every_deal(here):
    here.bot("old/mine.py")
    result = here.json("duel", here.bot("mine"), "old/mine.py", "--first-to", 4)
    assert (
        result["bots"] == ["mine", "mine-2"] and result["deals"]["split"] == result["hands_won"][0]
    )
    assert (result["win_rate"], result["trick_margin"], result["verdict"]) == (0.5, 0, "undecided")
    there, back = (here.json("replay", leg) for leg in result["matches"])
    assert there["hands"] == back["hands"] and there["bots"] == back["bots"][::-1]
    assert "must be even" in here.refused("duel", "random", "greedy", "--hands", 3)


def test_check_takes_any_language_and_fails_on_a_fault(here):
    assert "no faults" in here.run("check", ROOT / "bots" / "examples" / "node").stdout
    printed = here.run("check", here.bot("bad", "return 1 / 0"), status=1).stdout
    assert "return 1 / 0" in printed and "Fault       error" in printed


def test_review_accounts_for_every_trick_and_rerun_repeats_random_choices(here):
    here.bot(
        "mine", "assert obs.hand_number != 2 or obs.stage == 1; return self.rng.choice(obs.legal)"
    )
    here.run("tournament", "mine.py", "exact", "--hands", 6, "--tables", 4, "--seed", 1)
    review, record = here.json("review", 1), here.json("replay", 1)
    side = record["bots"].index("mine")
    assert [hand["hand"] for hand in review["hands"]] == [0, 1, 3, 4, 5]
    assert {one["bot"] for hand in review["hands"] for one in hand["mistakes"]} == {"mine"}
    for reviewed in review["hands"]:
        hand = record["hands"][reviewed["hand"]]
        game = Game(
            *(map(Card.parse, hand[pile]) for pile in ("leader_hand", "dealer_hand", "stock"))
        )
        for card in hand["plays"]:
            game.play(Card.parse(card))
        lost = sum(one["tricks_lost"] for one in reviewed["mistakes"])
        assert game.tricks_won[hand["dealer"] == side] == reviewed["tricks_earned"][side] - lost
        threw_it = reviewed["tricks_earned"][side] >= 7 and hand["winner"] != side
        assert sum(one["lost_the_hand"] for one in reviewed["mistakes"]) == threw_it

    result = here.run("rerun", 1, "mine.py", shows_traceback=True)
    assert "1 of 144 turns" in result.stdout and 'mine.py", line 6' in result.stderr
    here.bot("mine", "breakpoint()\nreturn obs.legal[0]")
    debugged = here.run(
        "rerun",
        1,
        "mine.py",
        "--hand",
        2,
        "--trick",
        14,
        input="p obs.stage * 21\nc\n",
        process=True,
    )
    assert "(Pdb) 42" in debugged.stdout and "(error)" in debugged.stdout
    assert here.run("rerun", 1, "mine.py", input="q\n", process=True).stdout.count("(Pdb)") == 1
    here.bot("mine", "sys.exit(0)")
    stepped = here.run("rerun", 1, "mine.py", "--pdb", input="q\n", process=True).stdout
    assert stepped.count("(Pdb)") == 1 and "mine.py(6)play()" in stepped
    assert "called sys.exit(0) (mine.py, line 6)" in here.refused("rerun", 1, "mine.py", status=1)


def test_a_duels_first_leg_keeps_its_cards_until_the_second_is_over(here):
    server, gate = QuickServer(here, "--jobs", 1), here.path / "gate"
    waits = f"""
        if obs.seat == 0:
            while not os.path.exists({str(gate)!r}):
                time.sleep(0.01)
        return obs.legal[0]
    """
    duel = here.start("duel", here.bot("mine", waits), "random", "--hands", 2, "--bank-s", 200)
    wait_for(server.matches)
    assert status_of(lambda: server.client("").record("1")) == "FAILED_PRECONDITION"
    gate.touch()
    assert duel.wait() == 0
    assert server.client("").record("1").key == server.client("").record("2").key


def test_a_person_plays_a_whole_hand(here):
    printed = here.run("play", "greedy", "--seed", 1, input="zz\n" + "1\n" * 26).stdout
    assert "'zz' is not a card" in printed and re.search(r"You (win|lose) the hand", printed)
    assert "You left" in here.run("play", ROOT / "bots" / "examples" / "node", input="1\n").stdout


def test_a_person_is_told_the_rule_and_a_bots_illegal_play_stops_the_game(here):
    every_card = "".join(f"{card}\n" for card in DECK)
    printed = here.run("play", "random", "--hands", 2, "--seed", 1, input=every_card * 52).stdout
    assert "is not in your hand" in printed and "does not follow suit" in printed
    assert len(re.findall(r"Hands: you \d, random \d", printed)) == 2
    assert printed.count("take it.") + printed.count("takes it.") == 52
    cheat = here.bot("cheat", "return obs.unseen[0]")
    assert "cheat made an illegal play" in here.refused("play", cheat, input="1\n", status=1)


def test_stage_one_is_reviewed_on_what_the_player_could_know(here, monkeypatch):
    here.run("tournament", "random", "champion", "--hands", 3, "--seed", 1)
    plays = [play for hand in here.json("review", 1)["hands"] for play in hand["stage_one"]]
    assert len(plays) > 5 and {play["bot"] for play in plays} == {"random"}
    assert all(0.02 <= p["estimated_loss"] < 1 and p["played"] != p["preferred"] for p in plays)
    monkeypatch.setattr(progress, "_LINE_EVERY_S", -1)
    printed = here.run("review", 1)
    assert "(estimates)" in printed.stdout and "2 of 3 hands reviewed" in printed.stderr
    assert "(estimates)" not in here.run("review", 1, "--no-estimates").stdout

    def judged(seed):
        batch = GameBatch.sample(random_game(1, 12).observe(0), 1, seed)
        deal = [bytes(DECK[i] for i in part) for part in np.split(batch._deals[:, 0], [13, 26])]
        piles = dict(zip(("leader_hand", "dealer_hand", "stock"), deal, strict=True))
        hand = pb.Hand(plays=bytes(batch.game(0).plays), **piles)
        return doubtful_plays(pb.Match(bots="ab", rules="RULES_STANDARD"), hand, 1, [0])

    assert judged(1) == judged(2) != []


def test_rerun_builds_a_bot_and_installs_what_this_python_lacks(here):
    here.run("tournament", here.bot("mine"), "random", "--hands", 1)
    here.env |= offer_wheel(here.path, "tiny")
    here.bot("new/bot.py", "return obs.legal[int(open('built').read())]", top="import tiny")
    here.write("new/bot.toml", """build = ["sh", "-c", "echo 0 > built"]""")
    here.write("new/requirements.txt", "tiny==1.0\npytest")
    result = here.run("rerun", 1, "new", "--as", "mine", process=True)
    assert "0 of 26 turns" in result.stdout and "Installing tiny==1.0 for" in result.stderr
    assert not (here.path / "new/built").exists()
