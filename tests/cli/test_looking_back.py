import copy
import csv
import io
import json
import os
import subprocess

import pytest

from gwhist import Card, Game
from gwhist_server.analysis.verify import verify
from gwhist_server.model.errors import ArenaError
from support.processes import GWHIST

pytestmark = pytest.mark.xdist_group("looking back")


@pytest.fixture(scope="module")
def played(shared):
    shared.bot(
        "mine", "print('[bold]\\x1b[2J'); return None if obs.hand_number == 5 else obs.legal[0]"
    )
    shared.json("tournament", "mine.py", "random", "--hands", 4, "--seed", 1)
    shared.bot(
        "mine", "print('[bold]\\x1b[2J'); return None if obs.hand_number == 5 else obs.legal[-1]"
    )
    return shared.json("tournament", "mine.py", "greedy", "random", "--hands", 6, "--seed", 1)


@pytest.fixture(scope="module")
def record(shared, played):
    return shared.json("replay", next(m["id"] for m in played["matches"] if m["faults"]))


def test_the_json_shapes(shared, played, record):
    board, matches = shared.json("ratings"), shared.json("matches")
    assert set(board[0]) >= {
        "name",
        "version",
        "mu",
        "sigma",
        "rating",
        "hands",
        "hands_won",
        "provisional",
    }
    assert [row["rating"] for row in board] == sorted(
        (r["mu"] - 3 * r["sigma"] for r in board), reverse=True
    )
    assert set(played["standings"][0]) >= {"name", "points", "hands_won", "hands"}
    assert sum(row["points"] for row in played["standings"]) == 3
    assert matches[:3] == played["matches"] and shared.json("matches", "--limit", 1) == matches[:1]
    assert set(record) >= {"record_version", "bots", "rules", "format", "key", "key_hash", "hands"}
    assert [hand["forfeit"] for hand in record["hands"]] == [None] * 5 + ["illegal"]


def test_a_record_replays_with_the_sdk(record):
    for hand in record["hands"][:5]:
        game = Game(
            *(map(Card.parse, hand[pile]) for pile in ("leader_hand", "dealer_hand", "stock"))
        )
        for card in hand["plays"]:
            game.play(Card.parse(card))
        assert (game.winner == 1) == (hand["winner"] == hand["dealer"])


def test_the_board_shows_the_current_version_and_the_bot_page_all(shared, played):
    rows = list(csv.DictReader(io.StringIO(shared.run("ratings", "--csv").stdout)))
    assert {row["name"]: row["hands"] for row in rows} == {
        "mine": "12",
        "greedy": "12",
        "random": "16",
    }
    bot = shared.json("ratings", "MINE")
    assert [(v["current"], v["rating"]["hands"]) for v in bot["versions"]] == [
        (False, 4),
        (True, 12),
    ]
    assert bot["versions"][0]["rating"]["provisional"]
    assert {row["opponent"] for row in bot["head_to_head"]} == {"greedy", "random"}
    assert "head to head" in shared.run("ratings", "mine").stdout


def test_one_players_view_hides_the_other_hand(shared, record):
    whole = shared.run("replay", record["id"], "--hand", 0).stdout
    own = shared.run("replay", record["id"], "--hand", 0, "--as", "mine").stdout
    assert "?" in own and "?" not in whole and "Hand 1" not in whole
    # The other's cards in each stage, and the hand's luck, which follows from them.
    assert len(whole.splitlines()) - len(own.splitlines()) == 3
    assert "mine forfeits (illegal)" in shared.run("replay", record["id"]).stdout
    assert "has hands 0 to 5" in shared.refused("replay", record["id"], "--hand", 6)
    assert "no finished match" in shared.refused("replay", "9" * 30)


def test_logs_stay_text(shared, record):
    printed = shared.run("logs", record["id"]).stdout
    assert "[bold]\\x1b[2J" in printed and "\x1b" not in printed
    assert "returned None, which is not a card" in printed


def test_verify_from_the_command_line(shared, record):
    shared.run("verify", record["id"], "--key-hash", record["key_hash"].upper())
    (shared.path / "saved.json").write_text(json.dumps(record), encoding="utf-16")
    assert "Verified 6 hands" in shared.run("verify", "saved.json").stdout
    assert "hash that you gave" in shared.refused(
        "verify", "saved.json", "--key-hash", "0" * 64, status=1
    )
    shared.write("deep.json", "[" * 5_000)
    assert "not JSON" in shared.refused("verify", "deep.json", status=1)


def swap(cards, one, other):
    cards[one], cards[other] = cards[other], cards[one]


@pytest.mark.parametrize(
    ("tamper", "problem"),
    [
        (lambda r: swap(r["hands"][0]["stock"], 3, 5), "the deal"),
        (lambda r: swap(r["hands"], 0, 2), "the deal"),
        (lambda r: swap(r["hands"][1]["plays"], 0, 1), "trick 1"),
        (lambda r: r["hands"][1]["plays"].pop(), "stop short"),
        (lambda r: r["hands"][2].update(winner=1 - r["hands"][2]["winner"]), "other bot"),
        (lambda r: r["hands"][5].update(winner=1 - r["hands"][5]["winner"]), "forfeited"),
        (lambda r: r["hands"][2].update(forfeit="timeout", plays=[]), "faults account for"),
        (lambda r: r["hands"][2].update(dealer=1), "alternate"),
        (lambda r: r["hands"].pop(), "does not end"),
        (lambda r: r.update(key="00" * 32), "hash"),
        (lambda r: r.update(hands_won=[9, 9]), "add up"),
        (lambda r: r.update(points=[7, 0]), "points"),
        (lambda r: r.update(record_version=2), "upgrade"),
        (lambda r: r["hands"][0].update(plays=["ZZ"]), "not a card"),
        (lambda r: r.pop("key"), "key: Field required"),
    ],
)
def test_verify_rejects_a_changed_record(record, tamper, problem):
    verify(record)
    changed = copy.deepcopy(record)
    tamper(changed)
    with pytest.raises(ArenaError, match=problem):
        verify(changed)


@pytest.mark.parametrize("item", ["{}", "[]", '"AS"'])
def test_verify_refuses_a_flood_of_items_before_parsing_them(shared, item):
    shared.write("flood.json", f"[{','.join([item] * 500_000)}]")
    assert "more items than any" in shared.refused("verify", "flood.json", status=1)


def test_a_reader_that_leaves_early_is_no_failure(shared, played):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing) as closed:
        done = subprocess.run(
            [*GWHIST, "replay", "1"], cwd=shared.path, stdout=closed, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr) == (0, b"")
