"""What runs under `python bot.py` runs in the sandbox, and what cannot says why."""

import io
import subprocess
import sys
import unicodedata

import pytest

from gwhist_server.hosting.bundle import inspect, pack
from gwhist_server.model.limits import Limits
from support.arena import FIRST_LEGAL, offer_wheel, zipped

PICK = "def pick(cards):\n    return cards[0]\n"


def check(here, bot, *options, status=0):
    return here.json("check", bot, "--hands", 1, *options, status=status)


def test_pools_pickles_and_helpers(here):
    here.write("mine/__init__.py", "NAME = 'mine'")
    here.write("mine/tactics.py", "from statistics import pick")
    here.write("mine/statistics.py", PICK)
    here.write("mine/queue.py", "OWN = True")
    here.write("mine/random.py", "import random\nassert random.choice")
    here.write(
        "mine/bot.py",
        """
        import getpass, multiprocessing, pathlib, pickle, pwd, os, socket
        class Weights:
            at = 0
        if __name__ == "__main__":
            raise SystemExit(pickle.dump(Weights(), open("w.pkl", "wb")))
        import queue, random
        import numpy as np
        from gwhist import Bot
        from . import NAME
        from .tactics import pick
        from statistics import pick as same
        assert queue.OWN and random.choice and NAME == "mine" and same is pick
        assert [getpass.getuser()] == [user.pw_name for user in pwd.getpwall()]
        assert pwd.getpwuid(os.getuid()).pw_dir == os.environ["HOME"]
        assert socket.gethostbyname("localhost") and not os.path.exists("/etc/shadow")
        (pathlib.Path.home() / "note").write_text("")
        def choose(weights, cards):
            return pick(cards[weights.at:])
        class Mine(Bot):
            def __init__(self):
                self.weights = pickle.load(open("w.pkl", "rb"))
                kinds = "spawn", "forkserver"
                self.pools = [multiprocessing.get_context(kind).Pool(1) for kind in kinds]
            def play(self, obs):
                pool = self.pools[len(obs.tricks) % 2]
                return np.int64(pool.apply(choose, (self.weights, obs.legal)))
        """,
    )
    subprocess.run([sys.executable, "-P", "bot.py"], cwd=here.path / "mine", check=True)
    assert check(here, "mine")["sandboxed"]


def test_a_lone_file_brings_such_helpers_too(here):
    here.write("statistics.py", PICK)
    here.write("near.py", "N = 1")
    bot = here.bot(
        "lone", "return pick(obs.legal)", "from statistics import pick\nfrom .near import N"
    )
    assert check(here, bot)["ok"]
    assert not here.json("tournament", bot, "random", "--hands", 1)["matches"][0]["faults"]


def test_helpers_named_like_standard_modules(here):
    here.write("mine/statistics.py", "import tactics\n" + PICK)
    here.write("mine/tactics.py", "import statistics\ndef pick(c): return statistics.pick(c)")
    here.write("mine/random.py", "import numpy.random\nSEEN = 0\ndef seen(): return SEEN")
    here.write("mine/email.py", "OWN = True")
    here.write("mine/queue/__init__.py", "from .inner import OWN")
    here.write("mine/queue/inner.py", "OWN = True")
    here.write("mine/csv.py", "raise SystemExit('nothing imports this')")
    top = """
import builtins, multiprocessing, pickle, types
import random, email.message, queue.inner, statistics, tactics
from random import *
assert isinstance(builtins.__import__, types.BuiltinFunctionType)
random.SEEN = 1
assert seen() == 1 and random.choice([1]) and email.OWN and email.message.Message and queue.OWN
assert pickle.loads(b"cstatistics\\npick\\n.") is statistics.pick and tactics.pick([1])
if multiprocessing.current_process().name == "MainProcess":
    assert multiprocessing.get_context("spawn").Pool(1).apply(statistics.pick, ([1],))
"""
    here.write("mine/bot.py", FIRST_LEGAL + top)
    assert check(here, "mine")["ok"]


def test_numpy_integers_in_a_batch(here):
    many = "def play_many(self, views):\n        return np.array([obs.legal[0] for obs in views])"
    here.write("many.py", f"import numpy as np\nfrom gwhist import Bot\nclass B(Bot):\n    {many}")
    assert check(here, "many.py")["ok"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("encoding", ["flagged", "utf-8", "cp437"])
def test_zips_with_accents_are_one_version(here, form, encoding):
    name = "données.txt" if encoding == "cp437" else unicodedata.normalize(form, "données.txt")
    files = {"bot.py": FIRST_LEGAL + "open('données.txt')", "Icon\r": "", "__MACOSX/._Icon\r": ""}
    if encoding == "flagged":
        data = zipped(files | {name: ""})
    else:
        stand_in = "#" * len(name.encode(encoding))
        data = zipped(files | {stand_in: ""}).replace(stand_in.encode(), name.encode(encoding))
    here.write("plain/données.txt", "")
    here.write("plain/Icon\r", "")
    here.write("plain/bot.py", files["bot.py"])
    (here.path / "saved.zip").write_bytes(data)
    digests = {
        pack(here.path / bot, io.BytesIO(), Limits()).digest for bot in ("saved.zip", "plain")
    }
    assert len(digests) == 1
    assert inspect(io.BytesIO(data), Limits()).digest in digests


@pytest.mark.parametrize(
    ("top", "words"),
    [
        ("sys.exit()", "sys.exit(None) (Mine.py, line 3)"),
        ("def (", "(Mine.py, line 3)"),
        ("x = bytearray(2**31)", "out of memory: keep all its processes under 1,024 MB"),
        ("open('log', 'w')", "write under /tmp"),
        (
            "import subprocess; subprocess.run('no-such')",
            "'no-such'. That program is not installed",
        ),
    ],
)
def test_a_fault_names_its_cause_and_the_authors_file(here, top, words):
    report = check(here, here.bot("Mine", top=top), status=1)
    assert words in report["faults"][0]["detail"]
    assert 'File "Mine.py"' in report["log"] and "bot.py" not in report["log"]


def test_a_submitted_file_keeps_its_name_in_later_matches(here):
    here.run(
        "submit",
        here.bot("my_file", "return 1 / (obs.hand_number < 4) and obs.legal[0]"),
        "--name",
        "ace",
    )
    here.run("tournament", "ace", "random", "--hands", 5)
    assert 'File "my_file.py"' in here.run("logs", 1).stdout


@pytest.mark.parametrize("options", [(), ("--no-sandbox",)])
@pytest.mark.parametrize("key", ["command", "build"])
def test_a_missing_program_is_the_bots_fault(here, key, options):
    here.write("mine/bot.py", FIRST_LEGAL)
    here.write("mine/bot.toml", f'{key} = ["no-such"]')
    (fault,) = check(here, "mine", *options, status=1)["faults"]
    assert "'no-such' was not found" in fault["detail"] and fault["kind"] == "no_show"


def test_a_requirement_cannot_displace_the_sdks_packages(here):
    old = {"google/protobuf/__init__.py": "raise ImportError('too old')", "google/other.py": ""}
    offer_wheel(here.path, "protobuf", old)
    env = offer_wheel(here.path, "needy", requires="protobuf")
    here.write("mine/requirements.txt", "needy")
    here.write("mine/bot.py", FIRST_LEGAL + "import needy, google.other")
    assert here.json("check", "mine", "--hands", 1, env=env)["ok"]
