"""An author's commands on Windows' own Python. scripts/test-windows runs these, under Wine."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from support.arena import Server
from support.processes import wait_for

# Wine has its own use for TMPDIR, so that is set only once Python runs.
MAIN = """import os, runpy
os.environ['TMPDIR'] = os.environ['TEST_TEMPORARY']
runpy.run_module('gwhist_server', run_name='__main__')"""
GWHIST = "wine", os.environ["WINDOWS_PYTHON"], "-c", MAIN
FOLDER = "Zoë's bots 红"


class Windows:
    def __init__(self, here):
        self.here, self.folder = here, here.path / FOLDER
        self.temporary = here.path / "temp é"
        for folder in (self.folder, self.temporary):
            folder.mkdir()
        self._env = here.env | {"TEST_TEMPORARY": f"Z:{self.temporary}", "PYTHONPATH": ""}
        self._env.pop("TMPDIR", None)
        self._env["XDG_CONFIG_HOME"] = f"Z:{here.path}/config"

    def start(self, *words, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command, env = [*GWHIST, *map(str, words)], self._env | options.pop("env", {})
        return subprocess.Popen(command, cwd=self.folder, env=env, encoding="utf-8", **pipes)

    def run(self, *words, typed="", status=0, **options):
        process = self.start(*words, **options)
        out, errors = process.communicate(typed, timeout=200)
        assert process.returncode == status and "Traceback" not in errors, out + errors
        return out

    def json(self, *words, **options):
        return json.loads(self.run(*words, "--json", **options))

    def bot(self, name, body="return obs.legal[0]", top=""):
        return self.here.bot(f"{FOLDER}/{name}", body, top) and name

    def pythons(self):
        found = psutil.process_iter(["name", "environ", "status"])
        alive = (p for p in found if p.info["status"] != psutil.STATUS_ZOMBIE)
        mine = (p for p in alive if (p.info["environ"] or {}).get("TEST_MARK") == self.here.mark)
        return [p for p in mine if p.info["name"].endswith(".exe")]


@pytest.fixture
def windows(here):
    yield (found := Windows(here))
    wait_for(lambda: not found.pythons())


def test_from_a_new_bot_to_its_review(windows):
    checks = {check["name"]: check["ok"] for check in windows.json("doctor")}
    assert checks["solver"] and not checks["sandbox"]
    assert '"my bots\\mine"' in windows.run("new", "my bots/mine")
    assert windows.json("check", "my bots/mine")["ok"]
    assert sum(windows.json("duel", "my bots/mine", "greedy", "--hands", 8)["hands_won"]) == 8
    talker = windows.bot("talker.py", top="print('♠ é 红')")
    (match,) = windows.json("tournament", talker, "exact", "--hands", 4)["matches"]
    assert not match["faults"] and match["luck"] is not None
    assert "♠ é 红" in windows.run("logs", match["id"], env={"PYTHONIOENCODING": "cp437"})
    assert windows.json("review", match["id"])["hands"]
    assert not windows.json("rerun", match["id"], talker)["differences"]
    assert not [*windows.temporary.iterdir()]


def test_a_person_plays_a_hand(windows):
    cards = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]
    assert "13" in windows.run("play", "random", typed="\n".join(cards * 26))


def test_a_bot_on_the_line_protocol_is_an_exe(windows):
    windows.run("new", "fast", "--lang", "c")
    folder, zig = windows.folder / "fast", [sys.executable, "-m", "ziglang", "cc"]
    target = ["-target", "x86_64-windows-gnu"]
    subprocess.run([*zig, *target, "bot.c", "-o", "bot.exe"], cwd=folder, check=True)
    (folder / "bot.toml").write_text('protocol = "lines"\ncommand = ["./bot"]')
    assert windows.json("check", "fast")["ok"]
    assert not [*windows.temporary.iterdir()]


def test_a_team_logs_in_submits_and_connects(windows, here):
    server = Server(here)
    windows.run("login", server.address, typed=server.team("red"))
    assert windows.json("submit", windows.bot("hosted.py"))["accepted"]
    remote = windows.start("connect", windows.bot("far.py"))
    wait_for(lambda: "far" in server.online())
    server.finish(server.begin("far", "hosted"))
    assert not server.matches()[0].faults
    remote.send_signal(signal.SIGINT)
    assert "Left the arena" in remote.communicate(timeout=60)[0]
    assert not [*windows.temporary.iterdir()]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_tournament_leaves_no_process(windows, how):
    began = Path(windows.folder, "began")
    stuck = windows.bot("stuck.py", f"open({f'Z:{began}'!r}, 'w').close(); time.sleep(600)")
    process = windows.start("tournament", stuck, "random", "--bank-s", 900)
    wait_for(began.exists, timeout=60)
    process.send_signal(how)
    errors = process.communicate(timeout=60)[1]
    assert "Traceback" not in errors, errors
    assert how == signal.SIGKILL or "--resume" in errors
