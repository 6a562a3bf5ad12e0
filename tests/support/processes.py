"""Running the real command, and waiting on conditions."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import textwrap
import time
import uuid
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
GWHIST = [str(Path(sys.executable).with_name("gwhist"))]


def wait_for(condition, timeout=90):
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting for {condition}"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE or not process.is_running()
    except psutil.NoSuchProcess:
        return True


class Workplace:
    """A folder in which a user types commands."""

    def __init__(self, path):
        self.path = path
        self.mark = uuid.uuid4().hex
        self.env = {name: value for name, value in os.environ.items() if "GWHIST" not in name}
        self.env |= {"TEST_MARK": self.mark, "XDG_CONFIG_HOME": str(path / "config")}
        self._started = []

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

    def run(self, *arguments, status=0, env=None, **options):
        result = subprocess.run(
            [*GWHIST, *map(str, arguments)],
            cwd=self.path,
            env=self.env | (env or {}),
            capture_output=True,
            text=True,
            **options,
        )
        assert result.returncode == status, result.stdout + result.stderr
        if status == 0:
            assert "Traceback" not in result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def refused(self, *arguments, status=2, **options):
        """The one line that explains the refusal."""
        result = self.run(*arguments, status=status, **options)
        assert result.stderr.startswith("Error: ") and result.stderr.count("\n") == 1, result.stderr
        return result.stderr

    def start(self, *arguments, command=GWHIST, env=None):
        log = self.path / f"process-{len(self._started)}.log"
        with log.open("w") as file:
            process = subprocess.Popen(
                [*command, *map(str, arguments)],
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
        for process in self._started:
            process.kill()
            process.wait()


@contextmanager
def temporary_workplace():
    with tempfile.TemporaryDirectory() as folder, closing(Workplace(Path(folder))) as here:
        yield here
