import os
import re
import signal

import psutil
import pytest

from support.processes import wait_for

# Stops in the match against `random` until the file `go` appears, and says that it has.
STALLS = """
    from pathlib import Path
    from gwhist import Bot

    class Stalls(Bot):
        def on_match_start(self, match):
            if match.opponent == "random":
                Path("stalled").write_text(match.key_hash)
                while not Path("go").exists():
                    __import__("time").sleep(0.02)

        def play(self, obs):
            return self.rng.choice(obs.legal)
"""


def scores(matches):
    return sorted((match["bots"], match["hands_won"]) for match in matches)


def stalled_tournament(here, *options):
    here.write("mine.py", STALLS)
    process = here.start(
        "tournament", "mine.py", "random", "greedy", "--hands", 6, "--jobs", 1, *options
    )
    wait_for(lambda: (here.path / "stalled").exists() and (here.path / "stalled").read_text())
    return process


def test_the_first_command(here):
    printed = here.run("tournament", "--hands", 2, process=True).stdout
    assert all(word in printed for word in ("Standings", "Crosstable", "μ ± σ", "counter", "≈"))


def test_a_seed_repeats_across_jobs_and_is_rated_once(here):
    command = ["tournament", "random", "greedy", "--cycles", 3, "--first-to", 5, "--rules", "FREE"]
    first = here.json(*command, "--seed", 7, "--jobs", 1)
    board = here.json("ratings", "--rules", "free")
    second = here.json(*command, "--seed", 7, "--jobs", 3)
    assert scores(first["matches"]) == scores(second["matches"])
    assert here.json("ratings", "--rules", "free") == board == first["ratings"] == second["ratings"]
    assert len({here.json("replay", match["id"])["key"] for match in first["matches"]}) == 3
    assert here.json("ratings") == []


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_resume_counts_each_match_once(here, stop):
    process = stalled_tournament(here, "--seed", 1)
    os.killpg(process.pid, stop)
    assert process.wait() == (-stop if stop == signal.SIGKILL else 130)
    wait_for(lambda: not here.survivors())
    assert "Traceback" not in process.printed()
    assert stop == signal.SIGKILL or "--resume" in process.printed()

    assert "--resume" in here.run("watch", status=1).stderr
    (here.path / "go").touch()
    here.write("mine.py", "raise SystemExit('an edit changes nothing in a tournament under way')")
    resumed = here.json("tournament", "--resume")
    assert len(resumed["matches"]) == 3 and not any(match["faults"] for match in resumed["matches"])
    assert "no unfinished" in here.refused("tournament", "--resume")

    here.write("mine.py", STALLS)
    whole = here.json("tournament", "greedy", "random", "mine.py", "--hands", 6, "--seed", 1)
    assert scores(whole["matches"]) == scores(resumed["matches"])


def test_a_killed_worker_costs_nobody_and_others_may_look_meanwhile(here):
    process = stalled_tournament(here)
    (seen,) = here.json("tournaments")
    assert (seen["state"], seen["matches_total"]) == ("unfinished", 3)
    assert len(here.json("matches")) == seen["matches_done"] < 3
    assert "already playing" in here.refused("duel", "random", "greedy", status=1)
    assert "already playing" in here.refused("tournament", status=1)
    first_key = (here.path / "stalled").read_text()
    (worker,) = psutil.Process(process.pid).children()
    worker.kill()
    wait_for(lambda: (here.path / "stalled").read_text() not in ("", first_key))
    (here.path / "go").touch()
    assert here.json("watch")["state"] == "finished" and process.wait() == 0
    assert [match["faults"] for match in here.json("matches")] == [[], [], []]
    wait_for(lambda: not here.survivors())


def test_three_failures_of_the_arena_are_reported_and_score_nothing(here):
    here.real_workers = True
    here.bot("killer", "os.kill(os.getppid(), 9); time.sleep(60)")
    result = here.run("tournament", "killer.py", "random", status=1)
    assert "could not play 1 match" in result.stderr
    (match,) = here.json("matches")
    assert (match["outcome"], match["points"], match["faults"]) == ("not_played", [0, 0], [])
    wait_for(lambda: not here.survivors())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("gredy random", "did you mean greedy"),
        ("missing.py random", "no file or folder missing.py"),
        ("random", "at least two"),
        ("mine.py other/MINE.py", "two bots are named"),
        ("--hands 0", "--hands must be from 1"),
        ("--hands 5 --first-to 5", "not both"),
        ("--tables 99999999999", "--tables must be"),
        ("--move-ms nan", "--move-ms must be"),
        ("--jobs 0", "--jobs must be"),
        ("empty.py random", "empty.py has no Bot class"),
        ("two.py random", "several Bot classes"),
        ("--resume --hands 3", "keeps the bots and options"),
    ],
)
def test_mistakes_get_one_clear_message(shared, arguments, cause):
    shared.bot("mine")
    shared.bot("other/MINE.py", "return obs.legal[-1]")
    shared.bot("two", top="class Other(Bot): pass")
    shared.write("empty.py", "def play(obs): pass")
    assert cause in shared.refused("tournament", *arguments.split())


def test_a_data_folder_that_cannot_be_written(here):
    here.write("file", "")
    assert "cannot be made" in here.refused("tournament", "--data", "file/data", status=1)
    assert "is a file" in here.refused("tournament", "--data", "file", status=1)


def test_a_mistyped_data_folder_is_pointed_out_to_a_program_too(here):
    looked = here.run("ratings", "--json", "--data", "mistyped")
    assert looked.stdout == "[]\n" and str(here.path / "mistyped") in looked.stderr


def test_looking_makes_no_folder_and_a_proxy_captures_nothing(here):
    assert here.json("matches") == [] and not (here.path / "gwhist-data").exists()
    proxy = dict.fromkeys(("http_proxy", "https_proxy", "grpc_proxy"), "http://127.0.0.1:1")
    (match,) = here.json("tournament", "random", "greedy", "--hands", 1, env=proxy, process=True)[
        "matches"
    ]
    assert not match["faults"]


def test_a_look_at_the_ratings_loads_no_library_that_it_has_no_use_for(here):
    imports = here.run("ratings", env={"PYTHONPROFILEIMPORTTIME": "1"}, process=True).stderr
    loaded = {line.split()[-1] for line in imports.splitlines()}
    assert "sqlalchemy" in loaded
    assert not loaded & {"pydantic", "alembic", "fastapi", "distributed", "psycopg"}


def test_help_does_not_ask_for_a_value_after_a_flag(here):
    assert re.search(r"--json +Print JSON", here.run("ratings", "--help").stdout)
