"""Bots and builds that pry or take too much, in real bubblewrap."""

import socket

import psutil
import pytest

from gwhist.v1 import arena_pb2 as pb
from gwhist.v1.game_pb2 import FAULT_KIND_CRASH, FAULT_KIND_ERROR
from support.arena import FIRST_LEGAL, Server
from support.processes import ROOT, is_gone, wait_for
from support.system import need_sandbox

PRY = """
import glob, os, socket, sys
found = [path for path in {paths!r} if os.path.exists(path)]
environments = [file for file in glob.glob("/proc/*/environ") if os.access(file, os.R_OK)]
found += [file for file in environments if b"TEST_MARK" in open(file, "rb").read()]
# Python is mounted where it is installed, which may be under /tmp.
found += [path for path in glob.glob("/tmp/*") if not sys.prefix.startswith(path + "/")]
found += glob.glob("/proc/[0-9][0-9][0-9]*")
attempts = [lambda: socket.create_connection(("127.0.0.1", {port})), lambda: open("/x", "w")]
attempts += [lambda: os.sched_setaffinity(0, range(64)), lambda: os.memfd_create("x")]
for number, attempt in enumerate(attempts):
    try:
        attempt()
        found.append(number)
    except OSError:
        pass
open("/tmp/left-behind", "w").close()
print("found", found, "root" * (os.getuid() == 0))
"""
GREED = {
    "memory": "x = b'x' * 400_000_000",
    "shared-memory": "import mmap; m = mmap.mmap(-1, 2**29); "
    "[(m.write(b'x' * 2**20), m.madvise(mmap.MADV_DONTNEED)) for _ in range(512)]",
    "dev-zero": "import mmap; mmap.mmap(os.open('/dev/zero', os.O_RDWR), 2**29)",
    "children": "[os.fork() or (b'x' * 80_000_000, time.sleep(60)) for _ in range(5)]; "
    "time.sleep(60)",
    "disk": "[open(f'/tmp/{n}', 'wb').write(bytes(2**20)) for n in range(20)]",
    "processes": "[os.fork() or time.sleep(60) for _ in range(100)]",
}
LIMITS = "memory_mb = 300\ndisk_mb = 8\nunpacked_mb = 4\nprocesses = 40\nbuild_s = 30"

pytestmark = pytest.mark.xdist_group("sandbox")


@pytest.fixture(scope="module")
def server(shared):
    need_sandbox()
    server = Server(shared, settings=LIMITS)
    server.token = server.team("a")
    return server


def building(code):
    return {
        "bot.py": FIRST_LEGAL,
        "bot.toml": 'build = ["python", "make.py"]',
        "make.py": f"import os, time\n{code}",
    }


def test_a_bot_and_its_build_find_nothing(server):
    server.submit(server.token, "neighbour")
    paths = [server.data, *server.data.glob("cache/*"), ROOT / "pyproject.toml", "/etc/shadow"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        pry = PRY.format(paths=list(map(str, paths)), port=listener.getsockname()[1])
        in_play = "print(open('built').read(), os.access('/bot', os.W_OK))\n"
        files = building("import sys; sys.stdout = open('built', 'w')\n" + pry)
        assert server.submit(
            server.token, "pry", files | {"bot.py": pry + in_play + FIRST_LEGAL}
        ).HasField("bot")
        (match,) = server.finish(server.begin("pry", "neighbour"))
    (log,) = server.organiser.GetLogs(pb.GetLogsRequest(match=match.id, bot="pry")).logs
    assert log.text.split() == ["found", "[]", "found", "[]", "False"] and not match.faults


@pytest.mark.parametrize("kind", GREED)
def test_a_greedy_bot_loses_its_own_match_and_no_more(server, kind):
    bot = f"""import os, time\n{FIRST_LEGAL}
    def on_match_start(self, match):
        if match.opponent == "greedy":
            self.play = self.grab
    def grab(self, obs):
        {GREED[kind]}
        return obs.legal[0]"""
    assert server.submit(server.token, kind, {"bot.py": bot}).HasField("bot")
    (match,) = server.finish(server.begin(kind, "greedy", bank_s=30))
    assert [f.bot for f in match.faults if f.kind in (FAULT_KIND_CRASH, FAULT_KIND_ERROR)] == [kind]
    assert len(match.faults) == 1 and match.hands_won[list(match.bots).index(kind)] == 0


@pytest.mark.parametrize("code", [*GREED.values(), GREED["disk"].replace("/tmp/", "")])
def test_a_greedy_build_is_refused(server, code):
    assert "the build" in server.submit(server.token, "builder", building(code)).problem


def test_a_builds_links_lead_nowhere_outside(server):
    code = f"os.symlink({str(server.data / 'gwhist.db')!r}, 'loot'); os.symlink('bot.py', 'alias')"
    look = "import os; print(sorted(os.listdir()))\n"
    response = server.submit(server.token, "links", building(code) | {"bot.py": look + FIRST_LEGAL})
    assert "'alias'" in response.log and "loot" not in response.log


def test_no_sandboxed_process_outlives_a_killed_arena(here):
    here.bot("spins", "os.system('setsid sleep 600 &'); time.sleep(600)")
    scratch = here.path / "t"
    scratch.mkdir()
    arena = here.start(
        "tournament",
        "spins.py",
        "random",
        "--sandbox",
        "--bank-s",
        600,
        env={"TMPDIR": str(scratch)},
    )

    def family():
        processes = psutil.Process(arena.pid).children(recursive=True)
        return any(not is_gone(one) and one.name() == "sleep" for one in processes) and processes

    processes = wait_for(family)
    for victim in (*psutil.Process(arena.pid).children(), arena):
        victim.kill()
    wait_for(lambda: all(map(is_gone, processes)) and not list(scratch.glob("gwhist-*")))
