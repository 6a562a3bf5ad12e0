"""gwhist doctor"""

import asyncio
import os
import platform
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from importlib.util import find_spec

import gwhist
from gwhist import solver
from gwhist_server.arena.folder import DataFolder
from gwhist_server.arena.settings import Settings
from gwhist_server.arena.startup import cluster_of
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_json, print_result
from gwhist_server.cli.output.errors import describe_error
from gwhist_server.cli.target import Data, Db, Target
from gwhist_server.concurrency.cpu_meter import can_refund
from gwhist_server.execution.cores import default_jobs, usable_cores
from gwhist_server.hosting.sandbox import MIN_KERNEL, sandbox_problem
from gwhist_server.model.errors import ArenaError
from gwhist_server.model.text import counted
from gwhist_server.rpc.listening import credentials_for
from gwhist_server.store.postgres import Postgres
from gwhist_server.store.sqlite import SQLite

_LOW_DISK_GB = 1


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str


def doctor(as_json: options.Json = False, data: Data = None, db: Db = None) -> None:
    """Say what works on this machine, and how to mend the rest."""
    target = Target(data, db=db)
    checks = [*_check_machine(), *_check_folder(target.folder), *_check_settings(target)]
    if as_json:
        print_json([asdict(check) for check in checks])
        return
    for check in checks:
        mark, style = ("ok ", "") if check.ok else ("FIX", "yellow")
        print_result(f"{mark}  {check.name:<12} {check.detail}", style)


def _check_machine() -> Iterator[Check]:
    system = f"Python {platform.python_version()}, {platform.system()}"
    yield Check("gwhist", True, f"{gwhist.__version__} on {system}")
    if solver.COMPILED:
        yield Check("solver", True, "compiled")
    else:
        remedy = "install a C compiler and Python's headers (python3-dev), then gwhist again"
        yield Check("solver", False, f"in Python, which is as exact but far slower: {remedy}")
    if problem := sandbox_problem():
        yield Check(
            "sandbox", False, f"{problem}. Until then, `submit` is refused; all else works."
        )
    else:
        yield Check("sandbox", True, "bubblewrap works, so submitted bots can be hosted")
    if sys.platform == "linux":
        yield _check_kernel(platform.release())
    cores = len(usable_cores())
    load = os.getloadavg()[0] if hasattr(os, "getloadavg") else 0  # Windows keeps none.
    if load > cores:
        remedy = "stop other work before a rated tournament, as bots would think less"
        yield Check("load", False, f"{load:.1f} processes want {counted(cores, 'core')}: {remedy}")
    if cores < 2:
        yield Check("cores", False, "a match's two bots share the only core: add one, or more time")
    elif not shutil.which("taskset"):
        yield Check(
            "cores", False, f"{cores}, but bots cannot be pinned without util-linux's taskset"
        )
    else:
        yield Check(
            "cores", True, f"{cores}, each bot on its own; --jobs defaults to {default_jobs()}"
        )


def _check_kernel(release: str) -> Check:
    if tuple(map(int, re.findall(r"\d+", release)[:2])) < MIN_KERNEL:
        problem = "counts all bots' processes against each one's limit, so honest bots may fail"
        return Check(
            "kernel", False, f"{release} {problem}: use {'{}.{}'.format(*MIN_KERNEL)} or newer"
        )
    if not can_refund():
        problem = "does not say how long a process waits for a core, so that is charged to bots"
        return Check("kernel", False, f"{release} {problem}: keep the machine free of other work")
    return Check("kernel", True, release)


def _check_folder(folder: DataFolder) -> Iterator[Check]:
    path = folder.path.absolute()
    nearest = next(place for place in (path, *path.parents) if os.path.exists(place))
    free_gb = shutil.disk_usage(nearest).free / 2**30
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        yield Check(
            "data folder", False, f"{nearest} cannot be written: choose another with --data"
        )
    elif free_gb < _LOW_DISK_GB:
        yield Check("data folder", False, f"{path} has only {free_gb:.1f} GB free: make room")
    elif os.name == "posix" and nearest == path and path.stat().st_mode & 0o077:
        yield Check("data folder", False, f"other users can read it: run `chmod 700 {path}`")
    else:
        yield Check("data folder", True, f"{path}, with {free_gb:,.0f} GB free")


def _check_settings(target: Target) -> Iterator[Check]:
    try:
        credentials_for(settings := target.settings())
    except (ArenaError, OSError) as error:
        yield Check(
            "settings",
            False,
            describe_error(error) if isinstance(error, ArenaError) else str(error),
        )
        return
    file = target.folder.settings
    yield Check("settings", True, str(file) if file.exists() else "no file, so the defaults")
    if settings.allow_requirements and not find_spec("pip"):
        remedy = "install it there, as with `uv pip install pip`"
        yield Check("requirements", False, f"{sys.executable} has no pip: {remedy}")
    if settings.db or target.folder.database.exists():
        try:
            yield Check("database", True, _describe_database(target.folder, settings.db))
        except ArenaError as error:
            yield Check("database", False, describe_error(error))
    if settings.cluster:
        try:
            yield Check("cluster", True, asyncio.run(_describe_cluster(settings)))
        except ArenaError as error:
            yield Check("cluster", False, describe_error(error))


def _describe_database(folder: DataFolder, url: str | None) -> str:
    with closing(Postgres(url) if url else SQLite(folder.database)) as database:
        database.examine()
        return database.label


async def _describe_cluster(settings: Settings) -> str:
    cluster = cluster_of(settings)
    assert cluster is not None
    async with cluster.connected():
        return f"{cluster.address}, with {counted(len(await cluster.workers()), 'worker')}"
