"""Real bots on a machine that is busy, or suspended."""

import signal
import sys
import time

import psutil
import pytest

from gwhist_server.execution import match_runner
from support.arena import Server
from support.processes import wait_for

pytestmark = pytest.mark.xdist_group("fair time")

SPIN = """
    def spin(seconds):
        began = time.thread_time()
        while time.thread_time() - began < seconds:
            pass
"""
TIGHT = "--hands", 2, "--move-ms", 20, "--bank-s", 0.3
BUSY = "import time\nend = time.monotonic() + 60\nwhile time.monotonic() < end: pass"


def play(here, body):
    bot = here.bot("mine", f"{body}\nreturn obs.legal[0]", SPIN)
    (match,) = here.json("tournament", bot, "random", *TIGHT)["matches"]
    return match, match["bots"].index("mine")


def test_on_a_busy_machine_only_its_own_time_is_charged(here):
    for _ in range(3 * psutil.cpu_count()):
        here.start("-c", BUSY, command=[sys.executable])
    match, side = play(here, "spin(0.012)")
    assert not match["faults"] and match["wall_s"][side] > match["cpu_s"][side] >= 0.55
    (fault,) = play(here, "time.sleep(0.2)")[0]["faults"]
    assert fault["kind"] == "timeout" and "s of wall time, with 0.0" in fault["detail"]


def test_crowding_its_own_core_is_charged(here):
    crowd = "import multiprocessing as m; m.get_context('fork').Pool(4).map(spin, [0.03] * 4, 1)"
    assert [fault["kind"] for fault in play(here, crowd)[0]["faults"]] == ["timeout"]


def test_work_in_children_that_nobody_waits_for_is_charged(here):
    hide = """
import contextlib, signal
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for _ in range(3):
    for _ in range(6):
        os.fork() or (spin(0.004), os._exit(0))
    with contextlib.suppress(ChildProcessError):
        os.wait()"""
    match, side = play(here, hide)
    assert [fault["kind"] for fault in match["faults"]] == ["timeout"]
    assert match["cpu_s"][side] > 0.3


def test_check_and_the_trial_warn_of_a_pace_that_would_not_last(here):
    slow = here.bot("slow", "spin(0.012)\nreturn obs.legal[0]", SPIN)
    checked = here.json("check", slow, "--hands", 1, "--move-ms", 2)
    assert checked["ok"] and "would run out of time" in checked["warnings"][0]
    here.write("gwhist-data/settings.toml", "move_ms = 2")
    assert "would run out of time" in here.json("submit", slow)["warnings"][0]
    assert not here.json("check", slow, "--hands", 4)["warnings"]


def test_a_trial_has_a_low_priority_among_sessions_too(here):
    tell = here.bot("tell", top="print(os.nice(0), open('/proc/self/autogroup').read())")
    assert here.json("submit", tell)["log"].split()[::3] == ["10", "10"]


@pytest.mark.long
def test_a_hosted_bot_outlasts_a_suspended_arena(here):
    server, gate = Server(here, "--no-sandbox"), here.path / "gate"
    server.submit(token := server.team("a"), "hosted")
    held = f"open('{gate}', 'a').close(); time.sleep(0.01); return obs.legal[0]"
    here.start("connect", here.bot("far", held), *server.as_team(token))
    wait_for(lambda: "far" in server.online())
    tournament = server.begin("far", "hosted", hands=10)
    wait_for(gate.exists)
    server.process.send_signal(signal.SIGSTOP)
    try:
        wait_for(lambda: "Offline" in here.path.joinpath("process-1.log").read_text())
    finally:
        server.process.send_signal(signal.SIGCONT)
    wait_for(lambda: "Match 1" in server.printed())
    (match,) = here.json("matches", "--tournament", tournament)
    assert not match["faults"] and "could not play" not in server.printed()
    assert [one is None for one in match["cpu_s"]] == [name == "far" for name in match["bots"]]


def test_a_crash_beside_a_suspension_is_the_arenas_failure(here, monkeypatch):
    real, stalls = match_runner.play_match, [0.6]

    async def stalled_once(*arguments):
        time.sleep(stalls.pop() if stalls else 0)
        return await real(*arguments)

    monkeypatch.setattr(match_runner, "SUSPENDED_S", 0.5)
    monkeypatch.setattr(match_runner, "play_match", stalled_once)
    flag = here.path / "crashed"
    once = f"os.path.exists('{flag}') or os.mkdir('{flag}') or os._exit(1)\nreturn obs.legal[0]"
    done = here.run("tournament", here.bot("once", once), "random", "--hands", 1)
    assert "was suspended" in done.stderr and not here.json("matches")[0]["faults"]
