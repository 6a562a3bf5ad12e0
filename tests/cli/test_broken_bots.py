"""A gallery of bots that go wrong, each a real process."""

import pytest

from gwhist_server.hosting.process import OWN_LOG_BYTES
from support.processes import wait_for

RAW = """
    import os, grpc
    from gwhist._internal.stream import Stream
    from gwhist.v1.referee_pb2 import *
    channel = grpc.insecure_channel(os.environ["GWHIST_SERVER"])
    stream = Stream(channel, os.environ["GWHIST_TOKEN"], Hello())
    for message in stream:
        batch = message.batch
        if message.HasField("match_start"):
            stream.send(PlayRequest(ready=Ready(key_hash=message.match_start.key_hash)))
        elif batch.id:
            stream.send(PlayRequest(answer=Answer(%s)))
"""
ORPHAN = "import subprocess; subprocess.run('sleep 600 & setsid sleep 600 &', shell=True)"
ENDLESS_THREAD = "import threading; threading.Thread(target=time.sleep, args=[600]).start()"
OK = "return obs.legal[0]"

# The body of play, code at the top of the file, the fault, and words that the log must hold.
GALLERY = {
    "illegal": ("return obs.face_up", "", "illegal", "is not in the player's hand"),
    "string": ("return str(obs.legal[0])", "", "illegal", "which is not a card"),
    "index": ("return 20", "", "illegal", "Card.from_index"),
    "raises": ("return 1 / 0", "", "error", 'raises.py", line 7, in play'),
    "leaks": ("raise ValueError(os.environ['GWHIST_TOKEN'])", "", "error", "ValueError: [token]"),
    "exits": (
        "print('bye'); sys.exit(3)",
        ENDLESS_THREAD,
        "crash",
        "[crash] it called sys.exit(3) (exits.py, line 6)",
    ),
    "segfaults": ("os.kill(os.getpid(), 11)", "", "crash", "signal 11"),
    "hangs": ("print('thinking'); 10**10**10", ORPHAN, "timeout", "thinking"),
    "typo": (OK, "def (", "no_show", "SyntaxError"),
    "quits": (OK, "os._exit(1)", "no_show", "status 1"),
    "floods": (OK, "print('x' * 50_000_000, 'the end', file=sys.stderr)", None, "x the end"),
    "slow": (OK, "time.sleep(5); print('loaded')", None, "loaded"),
    "orphans": (OK, ORPHAN, None, ""),
}


def play(here, bot, *options):
    (match,) = here.json("tournament", bot, "greedy", "--hands", 4, "--bank-s", 3, *options)[
        "matches"
    ]
    logs = {log["bot"]: log["text"] for log in here.json("logs", match["id"])}
    wait_for(lambda: not here.survivors())
    assert logs.pop("greedy") == ""
    return match, *logs.values()


@pytest.mark.parametrize("name", GALLERY)
def test_each_gets_its_fault_and_leaves_nothing_behind(here, name):
    body, top, kind, words = GALLERY[name]
    match, log = play(here, here.bot(name, body, top or "\n"))
    assert [(fault["bot"], fault["kind"]) for fault in match["faults"]] == [(name, kind)] * bool(
        kind
    )
    assert words in log and len(log) < OWN_LOG_BYTES + 5_000
    assert "Traceback" not in str(match)
    assert match["rated"] == (kind != "no_show")
    assert not kind or match["points"][match["bots"].index("greedy")] == 1


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ("batch_id=batch.id, cards=b'garbage'", "protocol"),
        ("batch_id=1, cards=bytes(turn.legal[0] for turn in batch.turns)", "timeout"),
    ],
)
def test_garbage_and_stale_answers(here, answer, kind):
    here.write("raw/run.py", RAW % answer)
    here.write("raw/bot.toml", 'command = ["python", "run.py"]')
    assert [fault["kind"] for fault in play(here, "raw")[0]["faults"]] == [kind]


def test_broken_bots_spoil_nobody_elses_match(here):
    here.real_workers = True
    broken = [here.bot(name, *GALLERY[name][:2]) for name in ("exits", "typo")]
    options = "--hands", 10, "--seed", 3, "--jobs", 2
    (alone,) = here.json("tournament", "greedy", "random", *options)["matches"]
    together = here.json("tournament", "greedy", "random", *broken, *options)
    (same,) = [match for match in together["matches"] if not match["faults"]]
    assert here.json("replay", same["id"])["hands"] == here.json("replay", alone["id"])["hands"]
    assert {f["bot"] for match in together["matches"] for f in match["faults"]} == {
        "exits",
        "typo",
    }
    assert "typo" not in [row["name"] for row in together["ratings"]]


def test_hooks_batches_and_a_file_named_like_the_standard_library(here):
    here.write("helper.py", "GREETING = 'hello'")
    here.write(
        "random.py",
        """
        import random, helper
        from gwhist import Bot

        class Batched(Bot):
            def __init__(self):
                self.ended = set()
            def on_match_start(self, match):
                print(helper.GREETING, match.opponent, match.hands, match.bank_s)
                raise KeyError("only logged")
            def play_many(self, observations):
                assert all(0 < obs.time_left <= 3 for obs in observations)
                return [random.choice(obs.legal) for obs in observations]
            def on_hand_end(self, result):
                self.ended.add((result.hand_number, len(result.observation.tricks)))
            def on_match_end(self, result):
                print(sorted(self.ended), result.hands_won + result.hands_lost, len(result.key))

        class HelperBelowTheBot:
            pass
        """,
    )
    match, log = play(here, "random.py")
    assert not match["faults"]
    assert "hello greedy 4 3.0" in log and "only logged" in log
    assert "[(0, 26), (1, 26), (2, 26), (3, 26)] 4 64" in log


def test_a_short_batch_is_explained(here):
    here.write(
        "short.py", "import gwhist\nclass B(gwhist.Bot):\n  def play_many(self, all): return []"
    )
    (fault,) = play(here, "short.py")[0]["faults"]
    assert (fault["kind"], fault["hands"]) == ("error", 4) and "returned 0 cards for 2" in fault[
        "detail"
    ]
