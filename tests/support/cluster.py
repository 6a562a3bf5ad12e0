"""A real `dask scheduler` and real `dask worker`s on loopback. They share no folder."""

import re
import sys

from support.processes import free_port, wait_for

DASK = [sys.executable, "-m", "dask"]


class DaskCluster:
    def __init__(self, workplace, *tls):
        self.workplace, self.tls, self.port = workplace, tls, free_port()
        self.address = f"{'tls' if tls else 'tcp'}://127.0.0.1:{self.port}"
        self._workers = 0
        self.start()

    def start(self):
        self.scheduler = self.workplace.start(
            *("scheduler", "--host", self.address, "--no-dashboard", *self.tls),
            *("--dashboard-address", "127.0.0.1:0"),
            command=DASK,
            env={"DASK_TEMPORARY_DIRECTORY": str(self.workplace.path / "dask")},
        )
        wait_for(lambda: "Scheduler at" in self.scheduler.printed())

    def worker(self, *, env=None, threads=2):
        self._workers += 1
        folder = self.workplace.path / f"worker-{self._workers}"
        process = self.workplace.start(
            *("worker", self.address, "--no-nanny", "--nthreads", threads, "--host", "127.0.0.1"),
            *("--no-dashboard", "--dashboard-address", "127.0.0.1:0"),
            *("--local-directory", folder, *self.tls),
            command=DASK,
            env=env,
        )
        process.folder = folder
        return process


def address_of(worker):
    wait_for(lambda: "Registered to" in worker.printed())
    return re.search(r"Start worker at: +(\S+)", worker.printed())[1]
