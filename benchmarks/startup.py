"""What each start-up trick saves: the CPU time of a process with it, and with it undone."""

import argparse
import resource
import statistics
import subprocess
import sys

from support.arena import Server
from support.processes import temporary_workplace

COMMAND = "from gwhist_server.__main__ import main; main()"
IMPORTS = "import gc; gc.set_threshold(50_000); import {}"
# Without a referee it fails at once, which leaves only its start.
BOT = "import runpy; runpy.run_module('gwhist._internal.hosted', run_name='__main__')"
NO_GC_TUNING = "import gc; gc.set_threshold = gc.freeze = lambda *_: None"
NO_STAND_INS = (
    "import contextlib, gwhist._internal.deferral as d; "
    "d.deferring = lambda *_: contextlib.nullcontext()"
)
EVERY_COMMAND = (
    "import gwhist_server.cli.app as a; b = a._build_app; a._build_app = lambda _: b('')"
)


def seconds(here, code, arguments):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    env = here.env | {"GWHIST_TOKEN": "", "GWHIST_SERVER": "unix:/absent" * (code.endswith(BOT))}
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, cwd=here.path, env=env, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def measure(here, runs):
    here.run("tournament", "random", "greedy", "--hands", 2, "--data", "local")
    server = f"--server {Server(here).address}"
    for trick, undo, code, arguments in [
        ("gc tuning", NO_GC_TUNING, COMMAND, "ratings --data local"),
        ("one command's imports", IMPORTS.format(EVERY_COMMAND[7:]), COMMAND, f"ratings {server}"),
        (
            "no private arena",
            IMPORTS.format("gwhist_server.rpc.private"),
            COMMAND,
            f"bots {server}",
        ),
        ("no pydantic", IMPORTS.format("pydantic.type_adapter"), COMMAND, f"bots {server}"),
        ("no numpy", IMPORTS.format("numpy"), COMMAND, "matches --data local"),
        ("no Alembic", IMPORTS.format("alembic.command"), COMMAND, "matches --data absent"),
        ("a bot's stand-in modules", NO_STAND_INS, BOT, "--module gwhist_bots.greedy"),
    ]:
        pairs = [
            [seconds(here, one, arguments.split()) for one in (code, f"{undo}; {code}")]
            for _ in range(runs)
        ]
        saved = 1 - statistics.median(with_it / without for with_it, without in pairs)
        typical = statistics.median(with_it for with_it, _ in pairs)
        print(f"{trick}: saves {saved:.0%}, leaving {typical:.2f} s ({arguments.split()[0]})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=15)
    with temporary_workplace() as here:
        measure(here, parser.parse_args().runs)
