"""Running the command, and waiting on conditions."""

import io
import json
import logging
import os
import socket
import subprocess
import sys
import tempfile
import textwrap
import time
import uuid
from contextlib import (
    chdir,
    closing,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
    suppress,
)
from pathlib import Path
from unittest import mock

import psutil

from gwhist_server.cli.app import run_command
from support.in_process import matches_in_process
from support.system import need_program, need_sandbox

ROOT = Path(__file__).parents[2]
GWHIST = [str(Path(sys.executable).with_name("gwhist"))]
NODE_BOT = ROOT / "bots" / "examples" / "node"


def wait_for(condition, timeout=90):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting for {condition}"
        time.sleep(0.02)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE or not process.is_running()
    except psutil.NoSuchProcess:
        return True


@contextmanager
def captured_log(stream, level):
    logger, handler = logging.getLogger("gwhist_server"), logging.StreamHandler(stream)
    handler.setLevel(level)
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def _need_what_it_takes(arguments):
    """Skips the test if this machine cannot run the command as it is meant."""
    if str(NODE_BOT) in arguments:
        need_program("node")
    if "--sandbox" in arguments or (arguments[:1] == ["check"] and "--no-sandbox" not in arguments):
        need_sandbox()


def _run_here(arguments, typed, *, with_log):
    out, err, status = io.StringIO(), io.StringIO(), 0
    main = sys.modules["__main__"]
    with (
        redirect_stdout(out),
        redirect_stderr(err),
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()))),
        # A command may load a bot, which adds its folder and becomes the main module.
        mock.patch.object(sys, "path", sys.path.copy()),
        captured_log(err, logging.WARNING) if with_log else nullcontext(),
    ):
        try:
            run_command(arguments)
        except SystemExit as leaving:
            status = leaving.code or 0
        finally:
            sys.modules["__main__"] = sys.modules["__mp_main__"] = main
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())


class Workplace:
    """A folder in which a user types commands."""

    def __init__(self, path):
        self.path = path
        self.mark = uuid.uuid4().hex
        self.env = {name: value for name, value in os.environ.items() if "GWHIST" not in name}
        self.env |= {"TEST_MARK": self.mark, "XDG_CONFIG_HOME": str(path / "config")}
        self._started = []
        self.real_workers = False
        """Whether an arena in this process plays its matches in others, as it does for users."""
        self.servers = []
        """Those on a thread of this process."""

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text), encoding="utf-8")
        return file

    def bot(self, name, play="return obs.legal[0]", top=""):
        """Writes a bot whose play method has that body, and returns the file's name."""
        head = "import os, sys, time\nfrom gwhist import Bot, Card\n" + textwrap.dedent(top)
        body = textwrap.indent(textwrap.dedent(play), " " * 8)
        name = name if name.endswith(".py") else f"{name}.py"
        self.write(name, f"{head}\nclass Mine(Bot):\n    def play(self, obs):\n{body}\n")
        return name

    def run(self, *arguments, status=0, env=None, input="", process=False, shows_traceback=False):
        """In this process, which is much quicker, unless the test needs one of its own."""
        arguments, env = list(map(str, arguments)), self.env | (env or {})
        _need_what_it_takes(arguments)
        if process:
            options = {"capture_output": True, "text": True, "input": input}
            result = subprocess.run([*GWHIST, *arguments], cwd=self.path, env=env, **options)
        else:
            with self.entered(env):
                result = _run_here(arguments, input, with_log=not self.servers)
        if "bubblewrap" in result.stdout + result.stderr:
            need_sandbox()
        assert result.returncode == status, result.stdout + result.stderr
        if status == 0:
            assert ("Traceback" in result.stderr) == shows_traceback, result.stderr
        return result

    @contextmanager
    def entered(self, env=None):
        with (
            chdir(self.path),
            mock.patch.dict(os.environ, env or self.env, clear=True),
            nullcontext() if self.real_workers else matches_in_process(),
        ):
            yield

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def refused(self, *arguments, status=2, **options):
        """The one line that explains the refusal."""
        result = self.run(*arguments, status=status, **options)
        assert result.stderr.startswith("Error: ") and result.stderr.count("\n") == 1, result.stderr
        return result.stderr

    def start(self, *arguments, command=GWHIST, env=None):
        arguments = list(map(str, arguments))
        _need_what_it_takes(arguments)
        log = self.path / f"process-{len(self._started)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                [*command, *arguments],
                cwd=self.path,
                env=self.env | (env or {}),
                stdout=file,
                stderr=file,
                start_new_session=True,
            )
        process.printed = log.read_text
        self._started.append(process)
        return process

    def survivors(self):
        """Every process that came from a command run here, outside the sandbox."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.environ().get("TEST_MARK") == self.mark and not is_gone(process):
                    found.append(process)
        return found

    def close(self):
        for server in self.servers.copy():
            server.stop()
        for process in self._started:
            process.kill()
            process.wait()


@contextmanager
def temporary_workplace():
    with tempfile.TemporaryDirectory() as folder, closing(Workplace(Path(folder))) as here:
        yield here
