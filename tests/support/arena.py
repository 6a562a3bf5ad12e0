"""A real arena, and ways to talk to it."""

import io
import json
import logging
import re
import signal
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from unittest import mock

import grpc
import pytest
from prometheus_client.parser import text_string_to_metric_families

from gwhist._internal.channel import Access
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.arena.folder import DataFolder
from gwhist_server.arena.rating_process import RatingProcess, rate_here
from gwhist_server.arena.settings import load_settings
from gwhist_server.model.errors import ArenaError
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.private import on_a_thread
from gwhist_server.rpc.serving import serving
from gwhist_server.web.supervisor import running_site
from support.processes import GWHIST, captured_log, wait_for
from support.system import need_sandbox

FIRST_LEGAL = (
    "from gwhist import Bot\nclass B(Bot):\n    def play(self, obs):\n        return obs.legal[0]\n"
)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def client_for(access):
    return Client(access.open_channel(), access)


class Server:
    """In a process of its own, for tests that signal it, or give it another environment."""

    def __init__(self, workplace, *options, settings="", command=GWHIST):
        if command != GWHIST:
            need_sandbox()  # It may have mounts of its own, which take the same rights.
        self.workplace, self.options, self.port, self.command = workplace, options, 0, command
        self.data = workplace.path / "gwhist-data"
        workplace.write("gwhist-data/settings.toml", settings)
        self.start()

    def start(self):
        """Again on the same port, after a stop."""
        self._launch("--listen", f"127.0.0.1:{self.port}", "--web", "off", *self.options)
        self.port = int(re.search(r"Listening on 127.0.0.1:(\d+)", self.printed())[1])
        self.address = f"127.0.0.1:{self.port}"
        self.site = "".join(re.findall(r"The site is at (\S+)/", self.printed()))
        local = json.loads((self.data / "serve.json").read_text())
        self.organiser = client_for(Access(local["address"], local["token"]))

    def _launch(self, *options):
        self.process = self.workplace.start("serve", *options, command=self.command)
        self.printed = self.process.printed
        wait_for(lambda: "Listening on" in self.printed() or self.process.poll() is not None)
        assert self.process.poll() is None, self.printed()
        if self.command != GWHIST:  # It may have mounts of its own.
            self.data = Path(f"/proc/{self.process.pid}/cwd/gwhist-data")

    def stop(self, stop_signal=signal.SIGTERM):
        self.process.send_signal(stop_signal)
        assert self.process.wait() == (-stop_signal if stop_signal == signal.SIGKILL else 0)
        assert "Traceback" not in self.printed(), self.printed()

    def client(self, token):
        return client_for(Access(self.address, token))

    def team(self, name):
        """Returns its token."""
        return self.organiser.AddTeams(pb.AddTeamsRequest(names=[name])).teams[0].token

    def as_team(self, token):
        return ["--server", self.address, "--token", token]

    def submit(self, token, name, files=None):
        if "--no-sandbox" not in self.options:
            need_sandbox()
        data = files if isinstance(files, bytes) else zipped(files or {"bot.py": FIRST_LEGAL})
        return self.client(token).SubmitBot(iter([pb.SubmitBotRequest(name=name, chunk=data)]))

    def online(self):
        bots = self.organiser.ListBots(pb.ListBotsRequest()).bots
        return {bot.name for bot in bots if bot.online}

    def metrics(self):
        """By name, with any labels' values after it."""
        text = self.organiser.GetMetrics(pb.GetMetricsRequest()).text
        samples = (s for family in text_string_to_metric_families(text) for s in family.samples)
        return {
            " ".join([sample.name, *sample.labels.values()]): sample.value for sample in samples
        }

    def watch(self, tournament_id):
        """Its progress, as a spectator sees it."""
        call = self.client("").WatchTournament(pb.WatchTournamentRequest(id=tournament_id))
        return (update.tournament for update in call)

    def matches(self, **request):
        return self.organiser.matches(**request)

    def begin(self, *names, jobs=None, cycles=None, seed=None, options=None, **format):
        choices = [pb.BotChoice(name=name) for name in names]
        request = pb.StartTournamentRequest(
            bots=choices, jobs=jobs, cycles=cycles, seed=seed, format={"hands": 4} | format
        )
        request.MergeFrom(pb.StartTournamentRequest(**options or {}))
        return self.organiser.StartTournament(request).tournament.id

    def finish(self, tournament_id):
        """Waits for the tournament to end, and returns its matches."""
        list(self.organiser.WatchTournament(pb.WatchTournamentRequest(id=tournament_id)))
        return self.matches(tournament=tournament_id)


class QuickServer(Server):
    """The same arena on a thread of this process, which starts in a tenth of the time."""

    def _launch(self, *options):
        words = " ".join(map(str, options)).removeprefix("--").split(" --")
        pairs = (word.partition(" ") for word in words)
        flags = {name.replace("-", "_"): value or True for name, _, value in pairs}
        no_sandbox, log = flags.pop("no_sandbox", False), io.StringIO()
        settings = load_settings(self.data / "settings.toml", **flags)
        self.printed = log.getvalue

        @asynccontextmanager
        async def serve():
            async with (
                serving(DataFolder(self.data), settings, no_sandbox=no_sandbox) as addresses,
                running_site(settings, addresses) as site,
            ):
                yield f"Listening on {addresses.public}\nThe site is at {site}\n"

        with ExitStack() as stack:
            stack.enter_context(self.workplace.entered())
            stack.enter_context(captured_log(log, logging.INFO))
            # A child process only keeps a large arena's ratings off its loop.
            stack.enter_context(mock.patch.object(RatingProcess, "rate", staticmethod(rate_here)))
            log.write(stack.enter_context(on_a_thread(serve)))
            self._running = stack.pop_all()
        self.workplace.servers.append(self)

    def stop(self, *, expect_traceback=False):
        self.workplace.servers.remove(self)
        self._running.close()
        assert ("Traceback" in self.printed()) == expect_traceback, self.printed()


def refusal_of(call, *arguments, **options):
    with pytest.raises(ArenaError) as caught:
        call(*arguments, **options)
    return caught.value


def status_of(call):
    """The status code's name, once the call, streaming or not, has ended."""
    try:
        if isinstance(result := call(), Iterator):
            list(result)
    except grpc.RpcError as error:
        return error.code().name
    except ArenaError as error:
        return error.status
    return "OK"


def offer_wheel(folder, name, more_files=None, requires=""):
    """Writes a wheel of an empty module, and returns the variables that lead pip to it alone."""
    info = f"{name}-1.0.dist-info"
    files = {
        f"{name}.py": "",
        f"{info}/RECORD": "",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n"
        + f"Requires-Dist: {requires}\n" * bool(requires),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    } | (more_files or {})
    (folder / f"{name}-1.0-py3-none-any.whl").write_bytes(zipped(files))
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder)}
