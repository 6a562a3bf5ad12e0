"""The examples of docs/search-and-learning.md and docs/batches.md, as they are written."""

import codecs
import json
import sys
from contextlib import chdir

import numpy as np
import onnx
import pytest

from gwhist import Card
from gwhist.local import duel
from gwhist.records import read_games
from gwhist_bots.random_bot import Random
from support.docs import code_in, example, run_code
from support.system import need_program

TO_ONNX = """
<ir_version: 9, opset_import: ["": 18]>
score (float[n, 52, 22] inputs) => (float[n, 52] scores) {
    weighed = MatMul(inputs, first)
    biased = Add(weighed, bias)
    hidden = Relu(biased)
    scores = MatMul(hidden, last)
}
"""


def test_the_search_bot():
    assert len(example("search.py").splitlines()) < 60
    search = run_code(example("search.py"))["Search"](simulations=60)
    assert duel(search, Random(), 16, seed=1).verdict == "better"


def test_the_model_learns_and_ships_as_npz_or_onnx(here, monkeypatch):
    """How far it gets depends on the machine's rounding, so `scripts/bench examples` has that."""

    def trained(rounds):
        monkeypatch.setattr(sys, "argv", ["train.py", str(rounds)])
        run_code(example("train.py").replace("GameBatch(512", "GameBatch(192"))
        return run_code(example("bot.py"))

    bot = here.write("learned/bot.py", example("bot.py"))
    with chdir(bot.parent):
        untrained, names = trained(0), trained(40)
        assert duel(names["Learned"](), untrained["Learned"](), 200, seed=1).win_rate > 0.55
        assert here.json("check", "learned", "--hands", 6)["warnings"] == []

        model = onnx.parser.parse_model(TO_ONNX)
        for name in ("first", "bias", "last"):
            model.graph.initializer.append(onnx.numpy_helper.from_array(names[name], name))
        onnx.save(model, "model.onnx")
        inputs = np.random.default_rng(1).random((3, 52, 22), dtype=np.float32)
        assert np.allclose(run_code(example("ONNX"))["score"](inputs), names["score"](inputs), 1e-3)
    here.write("learned/requirements.txt", "numpy\nonnxruntime")
    printed = here.run("check", "learned", "--no-sandbox", "--hands", 1).stdout
    assert "Warning     requirements.txt asks for onnxruntime." in printed


def test_the_c_helper_builds_and_plays_in_the_sandbox(here):
    need_program("cc")
    for name, title in (("bot.py", "with C"), ("helper.c", "helper.c"), ("bot.toml", "bot.toml")):
        here.write(f"helped/{name}", example(title))
    checked = here.json("check", "helped", "--hands", 2)
    assert checked["ok"] and checked["sandboxed"]


def test_the_environments():
    assert run_code(code_in("batches.md")[0])["reward"] in (-1, 1)


def test_records_become_games_however_they_were_saved(here):
    here.bot("mine", "return obs.legal[0] if obs.hand_number != 1 or obs.stage == 1 else None")
    here.run("tournament", "mine.py", "greedy", "random", "--hands", 3, "--rules", "free")
    text, file = here.run("export").stdout, here.path / "matches.jsonl"
    file.write_text(text)
    hands, record = list(read_games(file)), json.loads(text.splitlines()[0])
    assert len(hands) == 9 and [hand.forfeit for hand in hands].count("illegal") == 2
    for hand, written in zip(hands, record["hands"], strict=False):
        assert hand.bots[hand.winner] == record["bots"][written["winner"]]
        assert [card for _, card in hand.turns()] == list(map(Card.parse, written["plays"]))
    assert all(hand.game.winner == (None if hand.forfeit else hand.winner) for hand in hands)
    with chdir(here.path):
        names = run_code(code_in("batches.md")[1])
    assert names["inputs"][range(len(names["targets"])), names["targets"], 1].all()

    for data, count in [
        (codecs.BOM_UTF8 + text.replace("\n", "\r\n\r\n").encode(), 9),
        (text.encode("utf-16"), 9),
        (json.dumps(record, indent=2).encode(), 3),
        (b"", 0),
    ]:
        file.write_bytes(data)
        assert [h.game.plays for h in read_games(file)] == [h.game.plays for h in hands[:count]]
    for wrong in ("{}", "[1]", "nonsense", "[" * 10**5, json.dumps(record | {"hands": [{}]})):
        file.write_text(f"{text}{wrong}\n")
        with pytest.raises(ValueError, match=r"line 4 of .* is not a match record"):
            list(read_games(file))
