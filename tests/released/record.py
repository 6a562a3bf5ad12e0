"""Records a release for test_released.py. Run it with that release's Python and test helpers:

PYTHONPATH=RELEASE/tests:tests RELEASE/.venv/bin/python -m released.record tests/released/COMMIT

The protocol, which scripts/lint compares with, is recorded by buf:

buf build RELEASE/proto --exclude-source-info -o tests/released/COMMIT/proto.binpb
"""

import gzip
import io
import json
import shutil
import subprocess
import sys
import tarfile
from contextlib import closing
from pathlib import Path

from gwhist_server.hosting.built_ins import built_in_digest
from gwhist_server.model.limits import Limits
from gwhist_server.web.app import build_app
from gwhist_server.web.config import SiteConfig
from released import surface
from support.arena import Server
from support.browser import Visitor
from support.postgres import PostgresServer
from support.processes import temporary_workplace, wait_for

ANY_SITE = SiteConfig("", 0, "", "", "", None, None, Limits(), 0)
LOOKS = [
    *("ratings", "ratings --rules free", "ratings ace", "bots", "team list", "tournaments"),
    *("matches", "replay 1", "replay 9", "logs 1", "verify 1", "review 1", "history"),
    *("corrections", "staff list", "marks 1", "marks 5", "copies"),
    *(f"standings {number}" for number in range(1, 11)),
]
# Their values change from run to run, so only their keys are held.
ACTIONS = [
    *("team add green", "team rotate green", "team import roster.csv", "submit ace --team Blue"),
    *("rollback ace", "challenge ace random --hands 1", "duel random greedy --hands 2"),
    *("tournament random greedy --hands 1", "watch", "check ace --hands 1"),
    *("rerun 11 ace --as king", "doctor"),
]
ROSTER = """name,email,team
Ann Lee,ann@example.org,Blue
Bo Ito,bo@example.org,Blue
Zoë Ünal,zoe@example.org,Zoë's team
Cy Ray,cy@example.org,gone
Di Fox,di@example.org,Purged
Ed Ng,ed@example.org,
"""


def write_inputs(here):
    here.write("roster.csv", "team\nyellow\n")
    here.bot("ace/bot.py", "return obs.legal[len(obs.legal) // 2]")


def play_a_term(here, *options):
    """Returns the tokens, and the browsers' sessions."""
    server = Server(here, "--jobs", 1, "--web", "127.0.0.1:0", *options)
    here.write("class.csv", ROSTER)
    tokens = {team["name"]: team["token"] for team in here.json("team", "import", "class.csv")}
    tokens["staff"] = here.json("staff", "add", "Tutor")["token"]
    tokens["organiser"] = here.json("team", "rotate", "--organiser")["token"]

    def submit(name, team, play, top="", status=0):
        here.bot(f"{name}/bot.py", play, top or f"# {name}")
        here.run("submit", name, *server.as_team(tokens[team]), status=status)

    def play(*arguments):
        here.run("tournament", *arguments, "--hands", 4)

    submit("ace", "Blue", "print('first'); return obs.legal[0]")
    submit("king", "Zoë's team", "return obs.legal[-1] if obs.hand_number < 5 else None")
    for name, team in (("jack", "gone"), ("ten", "Purged"), ("nine", "Purged")):
        submit(name, team, "return obs.legal[0]")
    here.run("tournament", "--hands", 6)
    submit("ace", "Blue", "return 1 / 0", status=1)
    submit("ace", "Blue", "return obs.legal[-1]")
    play("ace", "king", "greedy")
    here.run("void", 2, "--reason", "the wrong field", "--by", "Tutor")
    here.run("tournament", "random", "greedy", "--first-to", 2, "--rules", "free", "--seed", 1)
    # The organiser's file, which a team then sends too.
    here.bot("base/bot.py", top="# base")
    play("base", "random")
    submit("base", "Blue", "return obs.legal[0]")
    play("ace", "king", "jack", "ten", "--against", "greedy", "--name", "Milestone")
    play("ace", "king", "random", "--podium", 1, "--max-matches", 4)
    play("ace", "king", "random", "--knockout")
    play("ace", here.bot("guest"), "--hidden")
    play(here.bot("greedy.py"), "random")
    here.run("void", "--match", 1, "--reason", "a power cut")
    here.run("rematch", 5, "--bot", "king", "--reason", "an appeal")
    here.run("rematch", 5, "--bot", "ten", "--reason", "Di Fox's appeal")
    here.run("team", "disqualify", "Zoë's team", "--reason", "copied")
    here.run("team", "reinstate", "Zoë's team", "--reason", "it was not")
    here.run("team", "extend", "Blue", "2100-01-01 00:00+00:00")
    here.run("team", "remove", "gone")
    here.run("team", "remove", "Purged", "--purge")
    submit("jack", "Blue", "return obs.legal[-1]")
    here.run("withdraw", "jack")
    here.run("challenge", "ace", "greedy", "--hands", 2, *server.as_team(tokens["Blue"]))
    here.run("duel", "greedy", "exact", "--hands", 4)
    far = here.start("connect", here.bot("far"), *server.as_team(tokens["Zoë's team"]))
    wait_for(lambda: "far" in server.online())
    far.kill()
    sessions = {
        name: next(iter(Visitor(server.site).sign_in(tokens[name]).cookies.values()))
        for name in ("Blue", "staff")
    }
    tournament = server.begin("ace", "king", "greedy", cycles=2, hands=4)
    # It is slow to start, so that it is still in the inbox when the arena stops.
    here.bot("queen/bot.py", top="time.sleep(1)")
    next(update for update in server.watch(tournament) if update.matches_done >= 1)
    here.start("submit", "queen", *server.as_team(tokens["Zoë's team"]))
    wait_for(lambda: list(server.data.glob("inbox/*/submission.json")))
    server.stop()
    return {"tokens": tokens, "sessions": sessions}


def record_data(here, *options):
    secrets = play_a_term(here, *options)
    return secrets | {"looks": {look: here.json(*look.split(), *options) for look in LOOKS}}


def packed_inbox(here):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        archive.add(here.path / "gwhist-data/inbox", "inbox")
    return packed.getvalue()


def save(file, data):
    file.write_bytes(gzip.compress(data, mtime=0))


def main(folder):
    with temporary_workplace() as here:
        save(folder / "sqlite.json.gz", json.dumps(record_data(here)).encode())
        save(folder / "gwhist.db.gz", (here.path / "gwhist-data/gwhist.db").read_bytes())
        save(folder / "inbox.tar.gz", packed_inbox(here))
        shutil.rmtree(here.path / "gwhist-data/inbox")
        write_inputs(here)
        found = {
            "keys": {one: sorted(surface.keys_in(here.json(*one.split()))) for one in ACTIONS},
            "flags": surface.flags(lambda *words: here.run(*words, env={"COLUMNS": "300"}).stdout),
            "routes": surface.routes(build_app(ANY_SITE)),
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
