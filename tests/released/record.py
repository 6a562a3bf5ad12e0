"""Records a release for test_released.py. Run it with that release's Python and test helpers:

PYTHONPATH=RELEASE/tests:tests RELEASE/.venv/bin/python -m released.record tests/released/COMMIT
"""

import gzip
import json
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from gwhist_server.hosting.built_ins import built_in_digest
from gwhist_server.model.limits import Limits
from gwhist_server.web.app import build_app
from gwhist_server.web.config import SiteConfig
from released import surface
from support.arena import Server
from support.postgres import PostgresServer
from support.processes import temporary_workplace, wait_for

LOOKS = [
    *("ratings", "ratings --rules free", "ratings ace", "bots", "team list", "tournaments"),
    *("matches", "standings 1", "standings 2", "standings 3", "standings 4", "replay 1"),
    *("replay 9", "logs 1", "verify 1", "review 1"),
]
# Their values change from run to run, so only their keys are held.
ACTIONS = [
    *("team add green", "team rotate green", "team import roster.csv", "submit ace --team Blue"),
    *("rollback ace", "challenge ace random --hands 1", "duel random greedy --hands 2"),
    *("tournament random greedy --hands 1", "watch", "check ace --hands 1"),
    *("rerun 1 ace --as king", "doctor"),
]


def write_inputs(here):
    here.write("roster.csv", "team\nyellow\n")
    here.bot("ace/bot.py", "return obs.legal[len(obs.legal) // 2]")


def play_a_term(here, *options):
    """Returns the teams' tokens."""
    server = Server(here, "--jobs", 1, *options)
    tokens = {name: server.team(name) for name in ("Blue", "Zoë's team", "gone")}
    for name, team, play in [
        ("ace", "Blue", "print('first'); return obs.legal[0]"),
        ("king", "Zoë's team", "return obs.legal[-1] if obs.hand_number < 5 else None"),
        ("jack", "gone", "return obs.legal[0]"),
    ]:
        here.bot(f"{name}/bot.py", play)
        here.run("submit", name, *server.as_team(tokens[team]))
    server.finish(server.begin("ace", "king", "jack", hands=6))
    here.bot("ace/bot.py", "return obs.legal[-1]")
    here.run("submit", "ace", *server.as_team(tokens["Blue"]))
    here.run("team", "remove", "gone")
    server.finish(server.begin("ace", "king", "greedy", hands=4))
    here.run("void", 2)
    here.run("tournament", "random", "greedy", "--first-to", 2, "--rules", "free", "--seed", 1)
    here.run("challenge", "greedy", "--hands", 2, *server.as_team(tokens["Blue"]))
    here.run("duel", "greedy", "counter", "--hands", 4)
    far = here.start("connect", here.bot("far"), *server.as_team(tokens["Zoë's team"]))
    wait_for(lambda: "far" in server.online())
    far.kill()
    tournament = server.begin("ace", "king", "greedy", cycles=2, hands=4)
    next(update for update in server.watch(tournament) if update.matches_done >= 2)
    server.stop()
    return tokens


def record_data(here, *options):
    tokens = play_a_term(here, *options)
    return {"tokens": tokens, "looks": {one: here.json(*one.split(), *options) for one in LOOKS}}


def save(file, data):
    file.write_bytes(gzip.compress(data, mtime=0))


def main(folder):
    with temporary_workplace() as here:
        save(folder / "sqlite.json.gz", json.dumps(record_data(here)).encode())
        save(folder / "gwhist.db.gz", (here.path / "gwhist-data/gwhist.db").read_bytes())
        write_inputs(here)
        found = {
            "keys": {one: sorted(surface.keys_in(here.json(*one.split()))) for one in ACTIONS},
            "flags": surface.flags(lambda *words: here.run(*words, env={"COLUMNS": "300"}).stdout),
            "routes": surface.routes(build_app(SiteConfig("", 0, "", "", None, None, Limits(), 0))),
            "sdk": surface.sdk(),
        }
        found["built_ins"] = {n: built_in_digest(n) for n in found["sdk"]["gwhist_bots.BUILT_INS"]}
        (folder / "surface.json").write_text(json.dumps(found, indent=1) + "\n")
    with temporary_workplace() as here, closing(PostgresServer()) as postgres:
        url = postgres.new_database()
        save(folder / "postgres.json.gz", json.dumps(record_data(here, "--db", url)).encode())
        dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", url])
        statements = [line for line in dump.splitlines() if not line.startswith((b"--", b"\\"))]
        save(folder / "postgres.sql.gz", b"\n".join(statements))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
