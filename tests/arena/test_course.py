"""Submitting, and the rest of an organiser's term."""

import csv
import io
import json
import shutil
import zipfile

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.analysis.verify import verify
from support.arena import FIRST_LEGAL, QuickServer, Server, offer_wheel, status_of, zipped
from support.processes import wait_for


def test_versions_trials_rolling_back_and_withdrawing(here):
    server = QuickServer(here)
    team = server.as_team(server.team("a"))
    here.write("mine/.git/config", "secret")
    here.write("mine/env/pyvenv.cfg", "")
    here.write("mine/bot.py", "import numpy\n" + FIRST_LEGAL)
    first = here.json("submit", "mine", *team)
    assert here.json("submit", "mine", *team) == first | {"is_new": False}

    here.bot("mine/bot.py", "return 1 / 0")
    refused = here.run("submit", "mine", *team, status=1).stderr
    assert "return 1 / 0" in refused and "ZeroDivisionError" in refused
    assert [bot["version"] for bot in here.json("bots")] == [first["version"]]

    tournament = server.begin("mine", "random", hands=200)
    here.bot("mine/bot.py", "return obs.legal[-1]")
    assert here.json("submit", "mine", *team)["version"] != first["version"]
    assert first["version"] in server.finish(tournament)[0].versions
    assert here.json("rollback", "mine", *team)["version"] == first["version"]
    here.run("download", "mine", *team)
    assert zipfile.ZipFile(here.path / "mine.zip").namelist() == ["bot.py"]
    assert "--seed cannot be used with mine" in here.refused(
        "tournament", "mine.zip", "random", "--seed", 1
    )
    here.run("withdraw", "MINE", *team)
    assert server.online() == set() and [row["name"] for row in here.json("ratings")] == ["random"]


def test_no_remote_bot_enters_after_the_deadline(here):
    server = QuickServer(here, "--deadline", "2020-01-01 12:00")
    late = here.refused("connect", here.bot("far"), *server.as_team(server.team("a")), status=1)
    assert "2020-01-01" in late and not here.json("bots")


def test_an_upload_left_open_does_not_outlast_its_token(here):
    server = QuickServer(here)

    def requests():
        yield pb.SubmitBotRequest(name="mine")
        wait_for(lambda: list(server.data.glob("inbox/*/upload.zip")))
        server.organiser.RotateToken(pb.RotateTokenRequest(team="a"))
        yield pb.SubmitBotRequest(chunk=zipped({"bot.py": FIRST_LEGAL}))

    client = server.client(server.team("a"))
    assert status_of(lambda: client.SubmitBot(requests())) == "PERMISSION_DENIED"


def test_a_roster_hand_ins_benchmarks_exports_and_a_backup(here):
    server = QuickServer(here)
    here.write("roster.csv", "Name;Team\nAda;red\nBo;Red\nCy;blue\n")
    rows = list(csv.DictReader(io.StringIO(here.run("team", "import", "roster.csv").stdout)))
    assert [row["Name"] for row in rows] == ["Ada", "Bo", "Cy"]
    whose = [server.client(row["token"]).GetIdentity(pb.GetIdentityRequest()).team for row in rows]
    assert whose == ["red", "red", "blue"]
    here.bot("in/red.py")
    here.bot("in/broken.py", top="import red")
    assert status_of(lambda: server.submit(rows[2]["token"], "red")) == "PERMISSION_DENIED"
    (here.path / "in" / "blue.zip").write_bytes(zipped({"blue/bot.py": FIRST_LEGAL + "\n"}))
    printed = here.run("submit", "--all", "in", status=1).stderr
    assert "Accepted 2 of 3. Refused: broken" in printed and "No module named 'red'" in printed
    here.run("submit", "greedy")
    assert [team["bots"] for team in here.json("team", "list")] == [["blue"], ["red"]]
    server.finish(here.json("tournament", "--hands", 2, "--detach")["id"])

    records = [json.loads(line) for line in here.run("export").stdout.splitlines()]
    assert [record["id"] for record in records] == ["1", "2", "3"]
    for record in records:
        verify(record)
    assert [len(record["hands"]) for record in records] == [2, 2, 2]
    here.run("backup", "copy")
    assert here.json("ratings", "--data", "copy") == here.json("ratings") != []
    (match,) = here.json("tournament", "red", "blue", "--hands", 1, "--data", "copy")["matches"]
    assert (match["id"], sum(match["hands_won"]), match["faults"]) == ("4", 1, [])

    def identify(token):
        return status_of(lambda: server.client(token).GetIdentity(pb.GetIdentityRequest()))

    new = here.json("team", "rotate", "RED")["token"]
    here.run("team", "remove", "blue")
    tokens = rows[0]["token"], new, rows[2]["token"]
    assert list(map(identify, tokens)) == ["UNAUTHENTICATED", "OK", "UNAUTHENTICATED"]
    assert server.online() == {"greedy", "red"}


def test_a_tournament_outlives_its_client_shares_with_practice_and_can_be_stopped(here):
    server = QuickServer(here, "--jobs", 1)
    token = server.team("a")
    server.submit(token, "mine")
    client = here.start("tournament", "random", "greedy", "--cycles", 100_000, "--hands", 2)
    wait_for(server.matches)
    client.kill()
    request = pb.ChallengeRequest(opponent="random", hands=2)
    ids = [int(server.client(token).Challenge(request).match.id) for _ in range(2)]
    assert ids[1] > ids[0] + 1, "the tournament plays between practice matches"
    assert not here.json("challenge", "greedy", "--hands", 1, *server.as_team(token))["rated"]

    here.run("cancel", 1)
    (listed,) = here.json("tournaments")
    assert (
        listed["state"] == "cancelled"
        and here.json("watch")["matches_done"] == listed["matches_done"]
    )
    assert {row["name"] for row in here.json("ratings")} == {"random", "greedy"}
    here.run("void", 1)
    assert here.json("ratings") == []
    assert [match.rated for match in server.matches(tournament="1")] == [False] * listed[
        "matches_done"
    ]


def test_the_ladder_rates_entrants_by_itself(here):
    server = QuickServer(here, "--ladder")
    server.submit(server.team("a"), "mine")
    here.run("submit", "greedy")
    wait_for(lambda: len(server.matches()) >= 2)
    second, first = server.matches()[-2:]
    assert {first.kind, second.kind} == {pb.MATCH_KIND_LADDER}
    assert sorted(first.bots) == ["greedy", "mine"] and first.bots[0] == second.bots[1]
    wait_for(lambda: [row["hands"] >= 200 for row in here.json("ratings")] == [True, True])
    server.stop()


def test_requirements_come_from_wheels_and_only_if_allowed(here):
    here.env |= offer_wheel(here.path, "tiny")
    files = {
        "bot.py": "import tiny\n" + FIRST_LEGAL,
        "requirements.txt": "\ufeffnumpy\r\ntiny == 1.0 # why\r\n",
    }
    server = QuickServer(here)
    token = server.team("a")
    assert "installs no packages" in server.submit(token, "mine", files).problem
    server.stop()
    server.options = "--allow-requirements", "--no-sandbox"
    server.start()
    assert server.submit(token, "mine", files).HasField("bot")
    server.stop()
    server.options = ("--allow-requirements",)
    server.start()
    assert not server.finish(server.begin("mine", "random"))[0].faults
    assert "No matching" in server.submit(token, "mine", files | {"requirements.txt": "absent"}).log
    # A build that worked once and fails now is the arena's failure, and so no walkover.
    shutil.rmtree(server.data / "cache")
    (here.path / "tiny-1.0-py3-none-any.whl").unlink()
    assert server.finish(server.begin("mine", "random"))[0].outcome == pb.OUTCOME_NOT_PLAYED


def test_serve_names_its_mistakes(here):
    assert "--insecure" in here.refused("serve", "--listen", "0.0.0.0:0")
    assert "both --tls-cert and --tls-key" in here.refused("serve", "--tls-cert", "x")
    server = QuickServer(here)
    assert "already playing" in here.refused("serve", "--listen", "127.0.0.1:0", status=1)
    assert "in use" in here.refused(
        "serve", "--listen", server.address, "--data", "other", status=1
    )


def test_without_bubblewrap_uploads_are_refused_with_the_remedy(here):
    assert all(check["ok"] for check in here.json("doctor") if check["name"] == "sandbox")
    here.env["PATH"] = str(here.path)
    assert "apt install bubblewrap" in here.run("doctor", process=True).stdout
    server = Server(here)
    assert "apt install bubblewrap" in here.run("submit", here.bot("mine"), status=1).stderr
    assert not server.finish(server.begin("greedy", "random"))[0].faults
