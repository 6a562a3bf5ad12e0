"""A real PostgreSQL server on loopback, for as long as a test needs it."""

import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import psycopg

from support.processes import free_port, wait_for
from support.system import need_program

PASSWORD = "s3cret-w0rd"


def _program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return need_program(*map(str, debian[-1:]), name)


class PostgresServer:
    def __init__(self, *, durable=False):
        initdb, self.port, self._durable = _program("initdb"), free_port(), durable
        self._folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        # It refuses to run as root.
        self._how = {"cwd": self._folder, "user": "nobody" if os.geteuid() == 0 else None}
        if self._how["user"]:
            shutil.chown(self._folder, "nobody")
        (self._folder / "password").write_text(PASSWORD)
        options = "-D data -U arena -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N"
        subprocess.run([initdb, *options.split()], check=True, capture_output=True, **self._how)
        self.start()

    def start(self):
        options = f"-D data -h 127.0.0.1 -p {self.port} -c unix_socket_directories="
        options += "" if self._durable else " -F"
        command = [_program("postgres"), *options.split()]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._how)

        def answers():
            assert self._process.poll() is None
            with suppress(psycopg.OperationalError):
                return self.execute("SELECT 1")

        wait_for(answers)

    def stop(self):
        """Without warning its clients."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)

    def url(self, name):
        return f"postgresql://arena:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            return connection.execute(statement).statusmessage

    def new_database(self, options=""):
        name = f"arena_{uuid.uuid4().hex[:8]}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)
