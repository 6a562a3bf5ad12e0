"""The arena under test, its bots, and everything else that a failure can strike."""

import math
from contextlib import suppress

import psutil

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.errors import ArenaError
from support.arena import FIRST_LEGAL, Server, zipped
from support.cluster import DaskCluster
from support.processes import wait_for
from support.proxy import Proxy

SOUND = "return self.rng.choice(obs.legal)"
SETTINGS = "jobs = 2\nwait_s = 600"
VICTIM = "soak-victim"
# The faults that each is written to make, in some of its matches.
BROKEN = {
    "cheat": (
        {"illegal", "error"},
        "if self.rng.random() < 0.01: return obs.unseen[0]\n"
        "if self.rng.random() < 0.01: raise ValueError('oops')\n",
    ),
    "quitter": ({"crash"}, "if self.rng.random() < 0.003: os._exit(3)\n"),
    "sleeper": ({"timeout"}, "if self.rng.random() < 0.0002: time.sleep(600)\n"),
}
REMOTE = ("remote-cut", "remote-victim")
TWINS = ("castor", "pollux")
VICTIMS = {"hosted-victim": {"crash", "no_show"}, "remote-victim": {"disconnect", "no_show"}}


class World:
    def __init__(self, here, bots, on_cluster, database):
        self.here, self.database = here, database
        self.temporary = here.path / "tmp"
        self.temporary.mkdir()
        here.env |= {"TMPDIR": str(self.temporary), "DASK_TEMPORARY_DIRECTORY": str(here.path)}
        options = ["--db", database.new_database()] if database else []
        self.cluster = DaskCluster(here) if on_cluster else None
        self.workers = [self.cluster.worker() for _ in range(2 * on_cluster)]
        options += ["--cluster", self.cluster.address] if on_cluster else []
        self.server = Server(here, *options, settings=SETTINGS)
        self.proxy = Proxy(self.server.port)
        self._token = self.server.team("soak")
        self.uploads, self.others, self.assignments = [], {}, []

        self._twins = {name: self.server.team(name) for name in TWINS}
        self.field = ["greedy", *REMOTE]
        self._host("hosted-victim", top=f"open('/proc/self/comm', 'w').write('{VICTIM}')")
        for name, (_, misdeed) in BROKEN.items():
            # They behave in the four hands of a trial.
            self._host(
                name, "".join(f"if obs.hand_number > 3:\n  {x}" for x in misdeed.splitlines(1))
            )
        while len(self.field) < max(8, bots):
            self._host(f"sound-{len(self.field)}")
        self.remote = {name: self.connect(name) for name in REMOTE}
        wait_for(lambda: self.server.online() == {*self.field} - {"greedy"})

    def _host(self, name, misdeed="", top=""):
        file = self.here.path / self.here.bot(name, misdeed + SOUND, f"# {name}\n{top}")
        assert not self.server.submit(self._token, name, {"bot.py": file.read_text()}).problem
        self.field.append(name)

    def connect(self, name):
        address = self.proxy.address if name == "remote-cut" else self.server.address
        file = self.here.bot(name, SOUND)
        return self.here.start("connect", file, "--server", address, "--token", self._token)

    def upload(self):
        source = (
            self.here.path / self.here.bot("newcomer", SOUND, f"# {len(self.uploads)}")
        ).read_text()
        answer = self.server.submit(self._token, "newcomer", {"bot.py": source})
        assert not answer.problem, answer.problem
        self.uploads.append(answer.bot.version)

    def begin_another(self, options):
        """A small tournament beside the round robin."""
        field = ["hosted-victim", *BROKEN, self.field[-1]]
        self.others[self.server.begin(*field, hands=self.hands, options=options)] = options

    def begin_assignment(self):
        """Two teams hand in bots that play alike, and the soak's own team whatever it sent last."""
        name = f"milestone {len(self.assignments)}"
        terms = {"due": "2999-01-01 00:00Z", "against": [{"name": "greedy"}], "hands": self.hands}
        self.server.organiser.SaveAssignment(pb.SaveAssignmentRequest(name=name, **terms))
        for twin, token in self._twins.items():
            files = zipped({"bot.py": f"{FIRST_LEGAL}# {twin}, {name}"})
            request = pb.SubmitBotRequest(name=twin, chunk=files, assignment=name)
            assert not self.server.client(token).SubmitBot(iter([request])).problem
        self.server.organiser.RunAssignment(pb.RunAssignmentRequest(name=name))
        self.assignments.append(name)

    def begin(self, matches, hands):
        pairs = math.comb(len(self.field), 2)
        self.cycles, self.hands = math.ceil(matches / pairs), hands
        self.total = self.cycles * pairs
        self.tournament = self.server.begin(*self.field, cycles=self.cycles, hands=hands)

    def played(self):
        """0 while the arena cannot say."""
        with suppress(ArenaError):
            listed = self.server.organiser.ListTournaments(pb.ListTournamentsRequest())
            return next(one.matches_done for one in listed.tournaments if one.id == self.tournament)
        return 0

    def processes(self, matches):
        """Those that the arena or a worker has started, and that pass a test."""
        found = []
        for parent in (self.server.process, *self.workers):
            for process in psutil.Process(parent.pid).children(recursive=True):
                with suppress(psutil.Error):
                    found += [process] if matches(process) else []
        return found

    def close(self):
        self.proxy.__exit__()
