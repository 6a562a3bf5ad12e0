"""No submission is lost: not to a queue, another team, a restart or the arena's own trouble."""

import asyncio
import os
import shutil
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import httpx
import pytest

from gwhist._internal.channel import Access, bearer
from gwhist.v1 import arena_pb2 as pb
from gwhist.v1.arena_pb2_grpc import ArenaServiceStub
from gwhist_server.api import new_tournament
from gwhist_server.api.uploads import GRACE_S
from gwhist_server.arena import submissions
from gwhist_server.model.errors import Outage
from gwhist_server.model.limits import MAX_SUBMISSIONS_AT_ONCE, UPLOAD_IS_KEPT
from gwhist_server.store import teams
from support.arena import FIRST_LEGAL, QuickServer, Server, status_of, zipped
from support.browser import Visitor
from support.processes import wait_for

DEADLINE = datetime(2100, 1, 1, tzinfo=UTC)


@pytest.fixture
def clock(monkeypatch):
    """Sets the arena's time of day, in seconds after the deadline."""
    real = time.time

    def set_to(seconds):
        offset = DEADLINE.timestamp() + seconds - real()
        monkeypatch.setattr(time, "time", lambda: real() + offset)

    return set_to


def open_arena(here, *options):
    settings = f'deadline = "{DEADLINE}"\nbank_s = 100'
    return QuickServer(here, "--no-sandbox", *options, settings=settings)


class Gate:
    """A bot that stops, as it starts, until it is let through."""

    def __init__(self, here):
        self._file = here.path / "gate"
        wait = f"while not os.path.exists({str(self._file)!r}): time.sleep(0.01)"
        note = f"open({str(self._file)!r} + f'-{{os.getpid()}}-{{os.getppid()}}', 'w')"
        self.files = {"bot.py": f"import os, time\n{note}\n{wait}\n{FIRST_LEGAL}"}

    def wait_for_starts(self, count):
        """Returns the worker's pid for each."""
        wait_for(lambda: len(list(self._file.parent.glob("gate-*"))) >= count)
        return [int(one.name.split("-")[2]) for one in self._file.parent.glob("gate-*")]

    def open(self):
        self._file.touch()


def begin_upload(server, token, requests):
    stub = ArenaServiceStub(Access(server.address).open_channel())
    return stub.SubmitBot.future(requests, metadata=bearer(token))


def send(server, token, name, files):
    request = pb.SubmitBotRequest(name=name, chunk=zipped(files))
    return begin_upload(server, token, iter([request]))


def send_slowly(server, token, go_on):
    def requests():
        yield pb.SubmitBotRequest(name="mine")
        go_on.wait()
        yield pb.SubmitBotRequest(chunk=zipped({"bot.py": "# slow\n" + FIRST_LEGAL}))

    call = begin_upload(server, token, requests())
    wait_for(lambda: list(server.data.glob("inbox/*/upload.zip")))
    return call


def wait_for_arrivals(server, count):
    wait_for(lambda: len(list(server.data.glob("inbox/*/submission.json"))) == count)


def versions(server):
    return {bot.name: bot.version for bot in server.organiser.ListBots(pb.ListBotsRequest()).bots}


def test_a_fix_sent_in_time_counts_however_long_it_queues(here, clock):
    server, gate = open_arena(here), Gate(here)
    token = server.team("a")
    clock(-600)
    first = send(server, token, "mine", gate.files)
    gate.wait_for_starts(1)
    fix = send(server, token, "mine", {"bot.py": FIRST_LEGAL})
    wait_for_arrivals(server, 2)
    clock(10 * GRACE_S)
    gate.open()
    assert first.result().bot.version != fix.result().bot.version == versions(server)["mine"]
    assert status_of(lambda: server.submit(token, "mine")) == "FAILED_PRECONDITION"
    assert status_of(lambda: server.submit("gw_wrong", "mine")) == "UNAUTHENTICATED"
    first, second = [line for line in server.printed().splitlines() if "Refused" in line]
    assert "team a" in first and "deadline passed" in first and "that token" in second


@pytest.mark.parametrize(("late_s", "status"), [(1, "OK"), (GRACE_S + 1, "FAILED_PRECONDITION")])
def test_an_upload_begun_in_time_has_the_grace_to_arrive(here, clock, late_s, status):
    server, go_on = open_arena(here), threading.Event()
    call = send_slowly(server, server.team("a"), go_on)
    clock(late_s)
    go_on.set()
    assert call.code().name == status and not list(server.data.glob("inbox/*"))


def test_on_the_site_an_upload_dates_from_when_its_request_arrived(here):
    server = open_arena(here, "--web", "127.0.0.1:0")
    visitor = Visitor(server.site).sign_in(server.team("a"))
    fields, files = {"csrf_token": visitor.csrf_token()}, {"file": ("mine.py", FIRST_LEGAL)}
    upload = httpx.Request("POST", "/", data=fields, files=files)

    def slow_body():
        yield upload.read()[:10]
        Visitor(server.site).get("/team")  # The site has the headers by the time that it answers.
        here.write("gwhist-data/settings.toml", f'deadline = "{datetime.now(UTC)}"')
        yield upload.read()[10:]

    headers = {name: upload.headers[name] for name in ("content-type", "content-length")}
    assert visitor.post("/team/submit", content=slow_body(), headers=headers).status_code == 200
    next_second = int(time.time()) + 1
    wait_for(lambda: time.time() >= next_second)
    assert visitor.send_form("/team/submit", files).status_code == 400
    history = [(entry.late, entry.refused) for entry in server.organiser.history()]
    assert history == [(False, False), (True, True)]


def test_a_browser_that_waits_for_a_killed_arena_is_told_that_its_upload_is_kept(here):
    server, gate = Server(here, "--no-sandbox", "--web", "127.0.0.1:0"), Gate(here)
    visitor = Visitor(server.site).sign_in(server.team("a"))
    with ThreadPoolExecutor() as threads:
        files = {"file": ("mine.py", gate.files["bot.py"])}
        waiting = threads.submit(visitor.send_form, "/team/submit", files)
        gate.wait_for_starts(1)
        server.stop(signal.SIGKILL)
    assert waiting.result().status_code == 503 and UPLOAD_IS_KEPT in waiting.result().text
    gate.open()
    restarted = QuickServer(here, "--no-sandbox")
    assert [entry.refused for entry in wait_for(restarted.organiser.history)] == [False]


def test_a_slow_upload_does_not_replace_one_that_began_later(here):
    server, go_on = open_arena(here), threading.Event()
    token = server.team("a")
    slow = send_slowly(server, token, go_on)
    later = server.submit(token, "mine").bot.version
    go_on.set()
    assert "a later submission" in slow.details() and versions(server) == {"mine": later}


def test_one_teams_refusal_leaves_another_teams_identical_files_alone(here):
    server, gate = open_arena(here), Gate(here)
    files = {"bot.py": gate.files["bot.py"] + "open('table').read()", "table": ""}
    stays = send(server, server.team("a"), "stays", files)
    leaves = send(server, server.team("b"), "leaves", files)
    gate.wait_for_starts(2)
    leaves.cancel()
    server.organiser.RemoveTeam(pb.RemoveTeamRequest(name="b"))
    gate.open()
    assert stays.result().HasField("bot")
    wait_for(lambda: "Refused a submission by team b" in server.printed())
    assert not server.finish(server.begin("stays", "random"))[0].faults


def test_it_outlasts_its_caller_a_killed_worker_a_removed_cache_and_a_restart(here, clock):
    here.real_workers = True
    server, gate = open_arena(here), Gate(here)
    files = {"bot.py": gate.files["bot.py"] + "open('table').read()", "table": ""}
    call = send(server, server.team("a"), "mine", files)
    (worker,) = gate.wait_for_starts(1)
    call.cancel()
    clock(10 * GRACE_S)
    os.kill(worker, signal.SIGKILL)
    gate.wait_for_starts(2)
    server.stop()
    server.start()
    gate.wait_for_starts(3)
    shutil.rmtree(server.data / "cache")
    gate.open()
    wait_for(lambda: "mine" in versions(server) and not list(server.data.glob("inbox/*")))


def test_a_caller_is_told_that_a_stopping_arena_has_kept_it(here):
    server, gate = open_arena(here), Gate(here)
    call = send(server, server.team("a"), "mine", gate.files)
    gate.wait_for_starts(1)
    server.stop()
    assert call.code().name == "UNAVAILABLE" and UPLOAD_IS_KEPT in call.details()


def test_a_team_has_only_so_many_waiting(here):
    server, gate = open_arena(here), Gate(here)
    token = server.team("a")
    calls = [send(server, token, "mine", gate.files) for _ in range(MAX_SUBMISSIONS_AT_ONCE)]
    wait_for_arrivals(server, len(calls))
    assert status_of(lambda: server.submit(token, "mine")) == "RESOURCE_EXHAUSTED"


@pytest.fixture
def held(here, monkeypatch):
    """Blue's second version of ace has arrived, and its trial waits for `server.release`."""
    server, gate, play_trial = (
        QuickServer(here, "--no-sandbox"),
        threading.Event(),
        submissions.play_trial,
    )
    server.team("Blue")
    server.organiser.RemoveTeam(pb.RemoveTeamRequest(name="Blue"))
    server.token = server.team("Blue")
    server.first = server.submit(server.token, "ace").bot.version

    async def wait_and_play(*arguments):
        await asyncio.to_thread(gate.wait)
        return await play_trial(*arguments)

    def release():
        gate.set()
        return upload.result()

    monkeypatch.setattr(submissions, "play_trial", wait_and_play)
    with ThreadPoolExecutor() as pool:
        upload = pool.submit(server.submit, server.token, "ace", {"bot.py": FIRST_LEGAL + "#"})
        wait_for_arrivals(server, 1)
        server.release = release
        yield server
        gate.set()


def test_a_tournament_does_not_start_without_an_upload_that_has_arrived(here, held, monkeypatch):
    with monkeypatch.context() as impatient:
        impatient.setattr(new_tournament, "_TRIALS_WAIT_S", 0)
        for field in (["ace", "random"], ["--against", "random"]):
            assert "submissions of Blue" in here.refused("tournament", *field, status=1)
        assert held.finish(held.begin("random", "greedy"))
    with ThreadPoolExecutor() as pool:
        starting = pool.submit(held.begin, "ace", "random")
        second = held.release().bot.version
    assert second in held.finish(starting.result())[0].versions


@pytest.mark.parametrize("command", ["rollback", "withdraw"])
def test_an_upload_gives_way_to_a_later_rollback_or_withdrawal(here, held, command):
    is_rollback = command == "rollback"
    here.run(command, "ace", *[held.first] * is_rollback, *held.as_team(held.token))
    assert status_of(held.release) == "FAILED_PRECONDITION"
    assert versions(held) == ({"ace": held.first} if is_rollback else {})


def test_purging_an_earlier_team_of_its_name_leaves_an_upload_alone(held):
    held.organiser.RemoveTeam(pb.RemoveTeamRequest(name="Blue", purge=True, removed_only=True))
    assert held.release().is_new


def test_replacing_a_token_leaves_an_upload_that_has_arrived(held):
    held.organiser.RotateToken(pb.RotateTokenRequest(team="Blue"))
    assert held.release().is_new


def test_a_tournament_that_waits_for_a_trial_is_called_off_with_its_call(held, monkeypatch):
    waiting, wait = [], new_tournament._wait_for_submissions

    async def watched(*arguments):
        waiting.append(asyncio.current_task())
        await wait(*arguments)

    monkeypatch.setattr(new_tournament, "_wait_for_submissions", watched)
    token = held.organiser.RotateToken(pb.RotateTokenRequest(organiser=True)).team.token
    stub = ArenaServiceStub(Access(held.address).open_channel())
    request = pb.StartTournamentRequest(against=[{"name": "random"}])
    call = stub.StartTournament.future(request, metadata=bearer(token))
    (task,) = wait_for(lambda: waiting)
    call.cancel()
    wait_for(task.done)
    held.release()
    assert not held.organiser.ListTournaments(pb.ListTournamentsRequest()).tournaments


def test_an_outage_that_begins_during_an_upload_does_not_lose_it(here, monkeypatch):
    def fail(*_):
        raise Outage("the database cannot be used")

    server, go_on = open_arena(here), threading.Event()
    call = send_slowly(server, server.team("a"), go_on)
    monkeypatch.setattr(teams, "with_token", fail)
    go_on.set()
    assert call.result().is_new
